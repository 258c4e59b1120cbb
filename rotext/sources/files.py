"""Read one file or pipe, whatever it holds."""

import io
import os
import re
from collections.abc import Iterator
from pathlib import Path
from stat import S_ISREG

from rotext.document import Document
from rotext.errors import InputError
from rotext.sources.charsets import decode_file, printable
from rotext.sources.kinds import kind_of
from rotext.sources.limits import MAX_TABLE_BYTES
from rotext.sources.mail.message import Item, RawMail
from rotext.sources.mailboxes.emlx import scan_emlx
from rotext.sources.mailboxes.mbox import scan_mbox
from rotext.sources.options import Options
from rotext.sources.streams import open_chunks, read_whole, text_lines

_TAKEOUT = re.compile(rb"From \d+@xxx .*\nX-GM-THRID:")


class OwnOutputError(InputError):
    """The file is where this process's results are going."""


def scan_file(path: Path, label: str | None, options: Options, kind: str = "") -> Iterator[Item]:
    """What a file holds. Errors do not name the file: the caller decides how to report them."""
    try:
        with path.open("rb") as file:
            if _is_own_output(file):
                raise OwnOutputError("the output goes to this same file; send it to another")
            yield from scan_stream(file, printable(path), label, options, kind)
    except OSError as error:
        raise unreadable(error) from error


def _is_own_output(file: io.BufferedReader) -> bool:
    try:
        output = os.fstat(1)
    except OSError:
        return False
    return S_ISREG(output.st_mode) and os.path.samestat(output, os.fstat(file.fileno()))


def unreadable(error: OSError) -> InputError:
    return InputError(f"cannot be read ({error.strerror}); check it and its permissions")


def scan_stream(
    file: io.BufferedReader, name: str, label: str | None, options: Options, kind: str = ""
) -> Iterator[Item]:
    head, chunks = open_chunks(file)
    match kind or kind_of(head, name, options):
        case "mbox" if (options.labelled or options.label) and _TAKEOUT.match(head):
            from rotext.sources.mailboxes.takeout import by_gmail_labels

            yield from by_gmail_labels(scan_mbox(chunks, name, label), name, options.label)
        case "mbox":
            yield from scan_mbox(chunks, name, label)
        case "mail":
            yield RawMail(read_whole(chunks), name, label)
        case "emlx":
            yield from scan_emlx(read_whole(chunks), name, label)
        case "delimited":  # A process for one mail is spared the imports of tables.
            from rotext.sources.tables.delimited import scan_delimited

            yield from scan_delimited(text_lines(chunks, name), name, label, options)
        case "json" | "json lines" as kind:
            from rotext.sources.tables.records import scan_json

            lines = text_lines(chunks, name)
            yield from scan_json(lines, name, label, options, kind == "json lines")
        case "fasttext":
            from rotext.sources.tables.fasttext import scan_fasttext

            yield from scan_fasttext(text_lines(chunks, name), name, label, options)
        case "workbook":
            from rotext.sources.tables.workbooks import scan_workbook

            yield from scan_workbook(read_whole(chunks, MAX_TABLE_BYTES), name, label, options)
        case "html":
            from rotext.sources.html.page import render

            yield Document(render(decode_file(read_whole(chunks))).text, label, name)
        case _:
            yield Document("".join(text_lines([read_whole(chunks)], name)).strip(), label, name)
