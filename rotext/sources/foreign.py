"""The formats that people mistake for readable, each with its cure."""

import re

ZIP, OFFICE = b"PK\3\4", b"\xd0\xcf\x11\xe0"
NOT_TEXT = "not text, mail or a table; save it as UTF-8 text, .eml, CSV or xlsx"
_TAR = (b"ustar\x0000", b"ustar  \0")
_DBOX = re.compile(rb"2 M1e C[0-9a-f]++\n")
_CONTROL_BYTES = bytes([*range(1, 9), *range(14, 26)])


def foreign_format(head: bytes, suffix: str) -> str | None:
    """What it is, and what to do."""
    if head.startswith(b"!BDN") or (head.startswith(OFFICE) and suffix == ".msg"):
        return "a file of Outlook's; export the mail as .eml or mbox, or read it over IMAP"
    if _DBOX.match(head):
        return "a dbox file of Dovecot's, whose indexes say what is deleted; read it over IMAP"
    if head.startswith(b"SQLite format 3\0") and suffix == ".rotext":
        return "a model, not an input; put --model in front of it"
    if head.startswith((b"PAR1\x15", b"ARROW1\0")):
        return "a Parquet or Arrow table; save it as CSV or JSON Lines"
    is_word_processed = head.startswith((ZIP, OFFICE)) and suffix in (".doc", ".docx", ".odt")
    if is_word_processed or head.startswith((b"%PDF-", b"{\\rtf")):
        return "a PDF or a word processor's document; save its text as .txt"
    if head.startswith((ZIP, b"Rar!\x1a", b"7z\xbc\xaf")) or head[257:265] in _TAR:
        return "an archive; unpack it, and give its files or their folder"
    return NOT_TEXT if head.startswith((OFFICE, b"\x89PNG", b"\xff\xd8\xff")) else None


def is_binary(head: bytes) -> bool:
    if b"\0" not in head:
        return False
    controls = len(head) - len(head.translate(None, _CONTROL_BYTES))
    return 100 * controls > len(head)
