"""A mail's header fields: their text, parameters, addresses and dates."""

import binascii
import re
from itertools import compress, groupby, pairwise

from rotext.sources.charsets import decode
from rotext.sources.mail.transfer import decode_base64

MAIL_FIELDS = (
    *("from", "to", "subject", "date", "message-id", "received", "return-path", "delivered-to"),
    *("mime-version", "content-type"),
)
_FIELD = re.compile(r"\n([!-9;-~]++)[ \t]*+:(.*+(?:\n[ \t].*+)*+)")
_OTHER_FIELD = re.compile(
    r"\w\w+-.+|b?cc|sender|references|status|precedence|importance|organization"
)
_ENCODED_WORD = re.compile(rb"=\?([^?\s]{0,60})\?([bq])\?(.*?)(?:\?=|\Z)", re.I | re.S)
_PARAMETER = re.compile(
    r"""[;\s]([\w-]++)(?:\*(\d{1,4}))?(\*)?\s*+=\s*+(?:"((?:[^"\\]|\\.)*+)"?|([^;\n]*+))"""
)
_ESCAPE = re.compile(r"\\(.)")
_BRACKETED_ADDRESS = re.compile(r"<\s*+([^<>\s@]++@[^<>\s]++)\s*+>")
_BARE_ADDRESS = re.compile(r"""(?<![^\s<>(),;:"])([^\s<>(),;:"@]++@[^\s<>(),;:"]++)""")
_QUOTED_NAME = re.compile(r'\s*+"(?:[^"\\]|\\.)*+"(?=\s*+<)')
_LONGEST_DATE = 200


class Headers:
    """The fields of one mail or MIME part. Ask for them by their lower-case names."""

    __slots__ = ("_first", "names", "size", "values")

    def __init__(self, block: bytes) -> None:
        pieces = _FIELD.split(text := "\n" + block.decode("latin-1"))
        # A line between them is no field. An encoded body cannot have begun there.
        if any(pieces[3:-1:3]) and "content-transfer-encoding" not in text.lower():
            pieces = _FIELD.split(text := text[: _end_of_fields(text)])
        self.size = len(text) - 1 - len(pieces[-1]) if len(pieces) > 1 else 0
        """Up to the end of the last field."""
        self.names = list(map(str.lower, pieces[1::3]))
        self.values: list[str] = pieces[2::3]
        """Undecoded: a character for each byte."""
        self._first = dict(zip(self.names[::-1], self.values[::-1], strict=True))

    def __contains__(self, name: str) -> bool:
        return name in self._first

    def raw(self, name: str) -> str:
        """The first field of that name as it was sent, or ""."""
        return self._first.get(name, "").strip(" \t\n")

    def every(self, name: str) -> list[str]:
        """All the fields of that name as they were sent, in order."""
        return list(compress(self.values, map(name.__eq__, self.names)))

    def text(self, name: str) -> str:
        """The first field of that name as a reader sees it, or ""."""
        return decode_header(self._first.get(name, ""))

    def parameters(self, name: str) -> dict[str, str]:
        """A field's `key=value` parameters, undecoded but for RFC 2231's pieces and escapes."""
        pieces: dict[str, dict[int, str]] = {}
        for key, number, escaped, quoted, bare in _PARAMETER.findall(self.raw(name)):
            value = _ESCAPE.sub(r"\1", quoted) if "\\" in quoted else quoted or bare.rstrip()
            if escaped:
                from urllib.parse import unquote_to_bytes

                value = unquote_to_bytes(value.split("'", 2)[-1].encode("latin-1")).decode(
                    "latin-1"
                )
            pieces.setdefault(key.lower(), {})[int(number or 0)] = value
        return {key: "".join(map(by.__getitem__, sorted(by))) for key, by in pieces.items()}

    def date(self) -> float | None:
        """When the mail arrived or, failing that, when it claims to have been sent."""
        from email.utils import mktime_tz, parsedate_tz

        for stamp in (self.raw("received").rpartition(";")[2], self.raw("date")):
            try:
                if parts := parsedate_tz(stamp[:_LONGEST_DATE]):
                    return float(mktime_tz((*parts[:9], parts[9] or 0)))
            except ValueError, OverflowError, IndexError:
                continue
        return None


def is_mail_field(name: str) -> bool:
    return name in MAIL_FIELDS or name.startswith(("x-", "content-"))


def _end_of_fields(block: str) -> int:
    """A broken line may lie among the fields. With no blank line, so may "Tel: 07" in the body."""
    fields = list(_FIELD.finditer(block))
    end = len(block)
    for before, field in reversed(list(pairwise(fields))):
        if is_mail_field(name := field[1].lower()) or _OTHER_FIELD.fullmatch(name):
            break
        if before.end() < field.start():
            end = before.end()
    return end


def mailbox(value: str) -> tuple[str, str]:
    """The display name and the address of the first mailbox in a raw value; either may be ""."""
    # A quoted name may hold an address that is there to mislead.
    start = quoted.end() if (quoted := _QUOTED_NAME.match(value)) else 0
    found = _BRACKETED_ADDRESS.search(value, start) or _BARE_ADDRESS.search(value)
    if not found:
        return decode_header(value), ""
    display = value[: found.start()] or value[found.end() :].partition(",")[0]
    return decode_header(display).strip(" \"'()<>"), decode_header(found[1])


def decode_header(value: str) -> str:
    """A raw value as one line of text, with its encoded words and 8-bit bytes decoded."""
    if not value.isascii() or "=?" in value:
        # Neighbours are decoded together, as mailers cut words in the middle of a character.
        runs = groupby(_pieces(value.encode("latin-1")), key=lambda piece: piece[0])
        value = "".join(decode(b"".join(data for _, data in run), name) for name, run in runs)
    return " ".join(value.split())


def _pieces(value: bytes) -> list[tuple[str, bytes]]:
    """The (charset, bytes) of each encoded word and of the plain text around them."""
    pieces, position = [], 0
    for word in _ENCODED_WORD.finditer(value):
        if (between := value[position : word.start()]).strip():
            pieces.append(("", between))
        if word[2] in b"bB":
            data = decode_base64(word[3])
        else:
            data = binascii.a2b_qp(word[3].replace(b"\n ", b"").replace(b"\n\t", b""), header=True)
        pieces.append((word[1].decode("latin-1").lower().partition("*")[0], data))
        position = word.end()
    return [*pieces, ("", value[position:])]
