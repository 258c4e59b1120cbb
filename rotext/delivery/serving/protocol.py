"""The spamd protocol: requests from bytes, and replies to bytes."""

import re
import zlib
from collections.abc import Callable, Iterator
from enum import IntEnum
from typing import NamedTuple

from rotext.delivery.headers import stamp, written
from rotext.delivery.verdict import THRESHOLD, Verdict
from rotext.errors import RotextError
from rotext.sources.limits import MAX_MESSAGE_BYTES, MEGABYTE, too_large

PONG = b"SPAMD/1.5 0 PONG\r\n"

_LONGEST_HEAD = 16_384
_OK = "SPAMD/1.1 0 EX_OK"
_FIRST_LINE = re.compile(
    rb"(PING|SKIP|CHECK|SYMBOLS|REPORT|REPORT_IFSPAM|PROCESS|HEADERS|TELL) SPAMC/1\.(\d{1,3})"
)
# Where `spamc --headers` cuts the original to append its body. Any other cut would damage it.
_SPAMC_BODY = re.compile(rb"\r\n\r\n|\n\n")


class Status(IntEnum):
    EX_DATAERR = 65
    EX_UNAVAILABLE = 69
    EX_SOFTWARE = 70
    EX_TEMPFAIL = 75
    EX_PROTOCOL = 76
    EX_NOPERM = 77
    EX_TIMEOUT = 79


class RefusalError(RotextError):
    """A request that gets no verdict. Its message never quotes the request."""

    def __init__(self, message: str, status: Status = Status.EX_PROTOCOL) -> None:
        super().__init__(message)
        self.status = status

    @property
    def reply(self) -> bytes:
        """spamc ignores the status, and would take a blank line after it for success."""
        reason = str(self).encode("unicode_escape")
        return b"SPAMD/1.0 %d %b: %b\r\n" % (self.status, self.status.name.encode(), reason)


class Request(NamedTuple):
    verb: str
    minor_version: int
    headers: dict[str, str]
    """Names and values in lower case."""
    mail: bytes


def read_request(chunks: Iterator[bytes], make_room: Callable[[], None]) -> Request:
    """Reads no further than it must. `make_room` is called before a mail grows past a megabyte."""
    pending = bytearray()
    lines = _lines(chunks, pending)
    if not (first := _FIRST_LINE.fullmatch(next(lines))):
        raise RefusalError("this is no spamd request; start with a line like CHECK SPAMC/1.5")
    verb, minor_version = first[1].decode(), int(first[2])
    if verb in ("PING", "SKIP"):
        return Request(verb, minor_version, {}, b"")
    headers = {}
    while minor_version and (line := next(lines)):  # Version 1.0 has no headers.
        name, colon, value = line.decode("latin-1").lower().partition(":")
        if not colon:
            raise RefusalError("a request header has no colon; end the headers with a blank line")
        headers[name.strip()] = value.strip()
    mail = _body(chunks, pending, _length(headers), make_room)
    if "compress" in headers:
        mail = _inflated(mail, headers["compress"], make_room)
    return Request(verb, minor_version, headers, mail)


def scan_reply(request: Request, verdict: Verdict) -> bytes:
    spam = f"Spam: {verdict.is_spam} ; {verdict.score:.1f} / {THRESHOLD:.1f}"
    body = _scan_body(request, verdict)
    # spamc insists on the length. Exim, which speaks 1.2, cannot parse a report that has it.
    has_length = request.verb in ("PROCESS", "HEADERS") or (
        request.verb != "CHECK" and request.minor_version >= 3
    )
    return _reply([f"Content-length: {len(body)}", spam] if has_length else [spam]) + body


def tell_reply(request: Request, has_changed: bool) -> bytes:
    did = "DidSet" if "local" in request.headers.get("set", "") else "DidRemove"
    return _reply([f"{did}: local"] if has_changed else [])


def lesson_of(request: Request) -> str | None:
    """What a TELL asks for: `spam`, `ham` or `forget`. None if it only concerns remote lists."""
    sets, removes = ("local" in request.headers.get(name, "") for name in ("set", "remove"))
    if sets and removes:
        raise RefusalError("a TELL both sets and removes; send one of them")
    if not sets:
        return "forget" if removes else None
    if (kind := request.headers.get("message-class")) not in ("spam", "ham"):
        raise RefusalError("a TELL names no class; send Message-class: spam or ham")
    return kind


def symbol_of(verdict: Verdict) -> str:
    if verdict.error:
        return "ROTEXT_ERROR"
    return "ROTEXT_SPAM" if verdict.is_spam else "ROTEXT_HAM" if verdict.sure else "ROTEXT_UNSURE"


def _scan_body(request: Request, verdict: Verdict) -> bytes:
    match request.verb:
        case "PROCESS":
            return stamp(request.mail, verdict.fields)
        case "HEADERS":
            return stamp(_head(request), verdict.fields)
        case "SYMBOLS":
            return symbol_of(verdict).encode() + (b"\r\n" if request.minor_version < 3 else b"")
        case verb if verb == "REPORT" or (verb == "REPORT_IFSPAM" and verdict.is_spam):
            return written(verdict.findings)
    return b""


def _head(request: Request) -> bytes:
    end = cut.end() if (cut := _SPAMC_BODY.search(request.mail)) else len(request.mail)
    # spamc, which always states a length, would blank the body from a NUL byte on.
    if "content-length" in request.headers and request.mail.find(b"\0", end) >= 0:
        raise RefusalError(
            "`spamc --headers` would damage this mail's body; use PROCESS", Status.EX_DATAERR
        )
    return request.mail[:end]


def _reply(headers: list[str]) -> bytes:
    return "\r\n".join([_OK, *headers, "", ""]).encode()


def _lines(chunks: Iterator[bytes], pending: bytearray) -> Iterator[bytes]:
    """Leaves in `pending` what came after the last line that was taken."""
    allowed = _LONGEST_HEAD
    while True:
        if length := pending.find(b"\n", 0, allowed) + 1:
            line = bytes(pending[:length])
            del pending[:length]
            allowed -= length
            yield line.rstrip(b"\r\n")
        elif len(pending) >= allowed:
            raise RefusalError(f"the request's headers pass {_LONGEST_HEAD} bytes; send fewer")
        elif chunk := next(chunks, b""):
            pending += chunk
        else:
            raise RefusalError("the request ends inside its headers; send all of it")


def _length(headers: dict[str, str]) -> int | None:
    if (stated := headers.get("content-length")) is None:
        return None  # Haraka gives none, and closes its half of the connection instead.
    if not re.fullmatch("[0-9]{1,18}", stated):
        raise RefusalError("the content-length is not a number; give the mail's size in bytes")
    _check_size(int(stated))
    return int(stated)


def _body(
    chunks: Iterator[bytes], body: bytearray, length: int | None, make_room: Callable[[], None]
) -> bytes:
    while (length is None or len(body) < length) and (chunk := next(chunks, b"")):
        body += chunk
        if len(body) > MEGABYTE:
            make_room()
        if length is None:
            _check_size(len(body))
    # To answer either with PROCESS would hand back part of a mail.
    if length is not None and (len(body) < length or body[length:].strip()):
        raise RefusalError("the mail's size is not its content-length; count its bytes")
    return bytes(memoryview(body)[:length])


def _inflated(packed: bytes, method: str, make_room: Callable[[], None]) -> bytes:
    if method != "zlib":
        raise RefusalError("the compression is unknown; use zlib or none")
    inflater = zlib.decompressobj()
    try:
        mail = inflater.decompress(packed, MEGABYTE)
        if len(mail) == MEGABYTE and not inflater.eof:
            make_room()
            mail += inflater.decompress(inflater.unconsumed_tail, MAX_MESSAGE_BYTES + 1 - MEGABYTE)
    except zlib.error:
        mail = b""
    _check_size(len(mail))
    if not inflater.eof:
        raise RefusalError("the compressed mail is damaged or cut short; send it again")
    return mail


def _check_size(size: int) -> None:
    if size > MAX_MESSAGE_BYTES:
        raise RefusalError(f"the mail is {too_large()}", Status.EX_DATAERR)
