"""Cut a mail into its MIME parts.

The standard `email` parser takes longer than all the rest of classifying, and the compiled
parsers decode headers without regard to wrong charsets, so the cutting is done here.
"""

import re
from collections.abc import Iterator

from rotext.sources.charsets import decode
from rotext.sources.mail.headers import Headers, decode_header
from rotext.sources.mail.transfer import decode_transfer

_FIELD_START = re.compile(rb"[!-9;-~]++[ \t]*+:")
_MEDIA_TYPE = re.compile(r"\W*+([\w.+-]++/[\w.+-]++)", re.A)
_EVIDENT_BOUNDARY = re.compile(rb"^--(\S.{0,200}+)\ncontent-", re.I | re.M)
_CHARSET = re.compile(r"""charset\s*+=[\s"']*+(?:3D"?)?([\w.:-]{1,40})""", re.I | re.A)


class Part:
    """A mail or one of its parts, from bytes whose lines end in a bare line feed."""

    __slots__ = ("body", "headers", "type")

    def __init__(self, raw: bytes, default_type: str = "text/plain") -> None:
        end = raw.find(b"\n\n") if _FIELD_START.match(raw) else 0
        self.headers = Headers(raw[:end] if end >= 0 else raw)
        end = self.headers.size  # Also where the blank line was forgotten.
        self.body = raw[end + 2 :] if raw.startswith(b"\n\n", end) else raw[end:].lstrip(b"\n")
        declared = _MEDIA_TYPE.match(self.headers.raw("content-type"))
        self.type = declared[1].lower() if declared else default_type

    @property
    def disposition(self) -> str:
        return self.headers.raw("content-disposition").partition(";")[0].strip().lower()

    @property
    def filename(self) -> str:
        for field, key in (("content-disposition", "filename"), ("content-type", "name")):
            if key in self.headers.raw(field).lower() and (
                name := self.headers.parameters(field).get(key)
            ):
                return decode_header(name)
        return ""

    def content(self) -> bytes:
        return decode_transfer(self.body, self.headers.raw("content-transfer-encoding"))

    def text(self) -> str:
        charset = _CHARSET.search(self.headers.raw("content-type"))
        text = decode(self.content(), charset[1] if charset else "")
        return text.replace("\r\n", "\n") if "\r" in text else text

    def children(self) -> list[Part]:
        """The parts of a multipart: none if no boundary divides it."""
        declared = self.headers.parameters("content-type").get("boundary", "").rstrip()
        sections = list(_sections(self.body, declared.encode("latin-1"))) if declared else []
        if not sections and (evident := _EVIDENT_BOUNDARY.search(self.body)):
            sections = list(_sections(self.body, evident[1].rstrip()))
        default_type = "message/rfc822" if self.type == "multipart/digest" else "text/plain"
        return [Part(section, default_type) for section in sections]


def _sections(body: bytes, boundary: bytes) -> Iterator[bytes]:
    """What lies between the boundary lines. The closing one may be missing."""
    body, delimiter = b"\n" + body + b"\n", b"\n--" + boundary
    start, line_end = None, 0
    while (found := body.find(delimiter, line_end)) >= 0:
        line_end = body.index(b"\n", found + len(delimiter))
        rest = body[found + len(delimiter) : line_end].rstrip()
        if rest not in (b"", b"--"):
            continue  # a longer boundary that begins like this one
        if start is not None:
            yield body[start:found]
        if rest:
            return
        start = line_end + 1
    if start is not None:
        yield body[start:-1]
