"""Bytes to text: the one place where a character set is chosen."""

import re
from pathlib import Path

from resiliparse.parse.encoding import bytes_to_str, map_encoding_to_html5

from rotext.document import encodable
from rotext.romanian import ungarbled

# Text in these passes for UTF-8, so their labels come before it.
_NOT_LIKE_ASCII = {"iso-2022-jp", "iso-2022-kr", "utf-7", "utf-16le", "utf-16be", "utf-32"}
# Under any other label a reader is shown the bytes singly, whatever they start with.
_MAYBE_WIDE = {"", "utf-16", "unicode", "ucs-2"}
# With no byte-order mark, Latin text shows as every second byte being next to nothing.
_WIDE_START = re.compile(
    rb"(?P<utf_32>\xff\xfe\0\0|\0\0\xfe\xff)|(?P<utf_16>\xff\xfe|\xfe\xff)"
    rb"|(?P<utf_16_le>(?:[^\0][\0-\2]){8})|(?P<utf_16_be>(?:[\0-\2][^\0]){8})"
)
# Romanian ones that browsers lack. Not every codec of Python's is safe to run on a stranger's word.
_OLD_ROMANIAN = {"ibm852": "cp852", "cp852": "cp852", "x-mac-romanian": "mac-romanian"}
_UTF8_ROMANIAN = re.compile("ă|ș|ț".encode())
_OF_FILES = ("cp1250", "iso8859-2", "iso8859-16", "cp852")
# What Windows-1250 would garble. Without these, chardet's choice is close to a toss-up.
_TELLTALES = {"iso8859-16": "„”€".encode("iso8859-16"), "cp852": "ăâî".encode("cp852")}
# Excel on a Mac, which chardet takes for Windows: "ân", "ât" and "în".
_MACINTOSH = re.compile(rb"\x89(?<=[^aeiou\W]\x89)[nt]| \x94n ")


def decode(data: bytes, charset: str = "") -> str:
    """Reads UTF-8 whatever the label says, then as labelled, then as Romanian Windows writes."""
    label = charset.lower().removeprefix("unicode-1-1-")  # as Exchange writes it
    wide = label in _MAYBE_WIDE and wide_charset(data)
    first = label if label in _NOT_LIKE_ASCII else wide or "utf-8"
    # Browsers take "ASCII" to mean Western European; in mail it means nothing.
    labelled = "ascii" not in label and map_encoding_to_html5(label)
    others = _OLD_ROMANIAN.get(label) or labelled or "utf-8", "cp1250", "iso8859-16"
    return ungarbled(encodable(bytes_to_str(data, first, fallback_encodings=others)))


def wide_charset(data: bytes) -> str | None:
    """The codec of UTF-16 or UTF-32, which show in the first bytes."""
    return start.lastgroup if (start := _WIDE_START.match(data)) else None


def decode_file(data: bytes) -> str:
    """With no label to go by. UTF-8 is spared chardet, whose start would double a short run."""
    try:
        return ungarbled(data.decode())
    except UnicodeDecodeError:
        if _UTF8_ROMANIAN.search(data):  # Rows in another charset were appended to it.
            return "".join(map(decode, data.splitlines(keepends=True)))
        if _MACINTOSH.search(data):
            return decode(data, "x-mac-romanian")
        from chardet import detect

        # It reads only so far, and plain lines tell it nothing.
        lines = b"\n".join(line for line in data.splitlines() if not line.isascii())
        found = detect(lines, include_encodings=_OF_FILES, no_match_encoding=None)["encoding"] or ""
        is_borne_out = any(byte in lines for byte in _TELLTALES.get(found, b""))
        return decode(data, found if is_borne_out else "")


def printable(name: str | Path) -> str:
    """A path or an argument as valid text, even if it was not written in the locale's charset."""
    text = str(name)
    return text if text.isprintable() else decode(text.encode(errors="surrogateescape"))
