"""Tell what a file holds, from its name and its first bytes."""

import re
from os.path import splitext
from pathlib import Path

from rotext.errors import InputError
from rotext.sources import compression
from rotext.sources.foreign import NOT_TEXT, OFFICE, ZIP, foreign_format, is_binary
from rotext.sources.mail.body import open_message
from rotext.sources.mail.headers import MAIL_FIELDS
from rotext.sources.mailboxes.emlx import LENGTH_LINE
from rotext.sources.mailboxes.mbox import is_mbox
from rotext.sources.options import Options
from rotext.sources.streams import open_chunks, text_lines

STANDARD_INPUT = "-"
KINDS = {
    **dict.fromkeys([".mbox", ".mbx"], "mbox"),
    **dict.fromkeys([".csv", ".tsv", ".tab"], "delimited"),
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], "workbook"),
    **dict.fromkeys([".jsonl", ".ndjson"], "json lines"),
    **dict.fromkeys([".html", ".htm"], "html"),
    **dict.fromkeys([".eml", ".emlx"], "mail"),
    ".json": "json",
}
_SNIFFED_BYTES = 1 << 16
_BARE_HEADER = re.compile(rb"[\w-]++:.*+\n\r?\n")
_ENVELOPE = re.compile(rb"(?:\n\r?\n|\r\r)From [^\r\n]*+\r?\n?[\w-]++:")
_SENDER = re.compile(rb"^From:", re.M)
_JSON_START = re.compile(rb'\s*+(?:\[\s*+)?\{\s*+"(?:[^"\\]|\\.)*+"\s*+:')
_PAGE_START = re.compile(rb"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:!doctype html|html)[\s>]", re.I)


def suffix_of(name: str) -> str:
    _, suffix = splitext(compression.SUFFIX.sub("", name))  # noqa: PTH122 (Path is slow to make)
    return suffix.lower().rstrip(".")


def kind_of(head: bytes, name: str, options: Options) -> str:
    """One of `KINDS`, "emlx", "fasttext" or "text". Raises InputError for what cannot be read."""
    head, suffix = head[:_SNIFFED_BYTES], suffix_of(name)
    named = KINDS.get(suffix)
    if _is_workbook(head, named):
        return "workbook"
    if foreign := foreign_format(head, suffix):
        raise InputError(foreign)
    if named in (None, "mbox", "mail") and (mail := _mail_kind(head, name, named)):
        return mail
    if is_binary(head):
        raise InputError(NOT_TEXT)
    if named == "mbox":
        raise InputError("not an mbox, as it does not begin with a From line; rename it")
    if named == "workbook" and (head.lstrip().startswith(b"<") or _is_mail(head)):
        raise InputError("a web page or XML under a workbook's name; open it and save it as xlsx")
    if named:
        # Many programs export CSV under an Excel name.
        return "delimited" if named == "workbook" else named
    return _unnamed_kind(head, options)


def is_users_data(path: Path) -> bool:
    """Whether a file is plainly an input, which no slip of the keys should overwrite."""
    if suffix_of(path.name) in (*KINDS, ".txt"):
        return path.stat().st_size > 0
    try:
        with path.open("rb") as file:
            head, _ = open_chunks(file)
        return bool(head.strip()) and kind_of(head, path.name, Options()) != "text"
    except OSError, InputError:
        return False


def _is_workbook(head: bytes, named: str | None) -> bool:
    if head.startswith(ZIP):
        is_evident = b"xl/" in head or b"opendocument.spreadsheet" in head
        return is_evident or named in ("workbook", "delimited")
    return head.startswith(OFFICE) and named == "workbook"


def _mail_kind(head: bytes, name: str, named: str | None) -> str | None:
    # Thunderbird keeps an empty mailbox as an empty file with no suffix.
    is_empty = not head.strip() and (named or not suffix_of(name)) and name != STANDARD_INPUT
    if named != "mail" and (is_empty or is_mbox(head)):
        return "mbox"
    if (length := LENGTH_LINE.match(head)) and _is_mail(head[length.end() :]):
        return "emlx"
    if not _is_mail(head):
        return None
    # An mbox with odd separators would otherwise pass for one long mail.
    if head.startswith(b"From ") and (named == "mbox" or (not named and _ENVELOPE.search(head))):
        raise InputError("its From lines are not an mbox's; export the mailbox again")
    if named == "mbox" and len(_SENDER.findall(head)) > 1:
        raise InputError("mails joined with no From lines are no mbox; give their folder instead")
    return "mail"


def _is_mail(head: bytes) -> bool:
    headers = open_message(head).headers
    known = sum(field in headers for field in MAIL_FIELDS)
    return known > 1 or (known == 1 and _BARE_HEADER.match(head) is not None)


def _unnamed_kind(head: bytes, options: Options) -> str:
    from rotext.sources.tables.delimited import is_delimited

    if _JSON_START.match(head):
        return "json"
    if head.lstrip().startswith(b"__label__"):
        return "fasttext"
    if _PAGE_START.match(head):
        return "html"
    if is_delimited(text_lines([head]), options):
        return "delimited"
    # A table's cells may be padded with NUL, but a text at most ends in it.
    if b"\0\0\0\0" in head.rstrip(b"\0"):
        raise InputError(NOT_TEXT)
    return "text"
