"""Undo MIME's transfer encodings, as leniently as a mail reader does."""

import binascii
import re
from contextlib import suppress

_BASE64_NOISE = re.compile(rb"[^A-Za-z0-9+/=]+")
# A line that is neither base64 nor damaged base64: mailing lists append plain footers.
_PLAIN_LINE = re.compile(rb"^(?![ \t]*+[A-Za-z0-9+/=]*+\s*?$|\S{0,80}[A-Za-z0-9+/]{30})", re.M)
_PADDED_SOFT_BREAK = re.compile(rb"=[ \t]+\n")
_UUENCODED = re.compile(rb"^begin [0-7]{3,4} .*\n((?:[ -`]*\n)*)", re.M)


def decode_transfer(body: bytes, encoding: str) -> bytes:
    """The bytes that `body` stands for under a Content-Transfer-Encoding, however it is spelt."""
    encoding = encoding.lower()
    if "quoted" in encoding:
        return binascii.a2b_qp(_PADDED_SOFT_BREAK.sub(b"=\n", body))
    if "64" in encoding:
        footer = _PLAIN_LINE.search(body)
        if not footer:
            return decode_base64(body)
        return decode_base64(body[: footer.start()]) + b"\n" + body[footer.start() :]
    if "uue" in encoding and (block := _UUENCODED.search(body)):
        with suppress(binascii.Error):
            return b"".join(binascii.a2b_uu(line) for line in block[1].splitlines() if line)
    return body


def decode_base64(data: bytes) -> bytes:
    """Decode base64 that may be cut short, unpadded, or padded in the middle."""
    runs = _BASE64_NOISE.sub(b"", data).split(b"=")
    # A single character left over holds less than a byte.
    whole = (run[:-1] if len(run) % 4 == 1 else run for run in runs if run)
    return b"".join(binascii.a2b_base64(run + b"==") for run in whole)
