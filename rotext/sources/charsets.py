"""Bytes to text: the one place where a character set is chosen."""

import codecs
from functools import lru_cache

_WESTERN = {"iso8859-1", "iso8859-15", "cp1252"}
_NOT_LIKE_ASCII = ("iso2022", "hz", "utf-7", "utf-16", "utf-32")
# Labels that say nothing once the bytes are not UTF-8, and Python codecs that are no charsets.
_UNINFORMATIVE = {"ascii", "utf-8", "utf-8-sig", "punycode", "unicode-escape", "raw-unicode-escape"}


def decode(data: bytes, charset: str = "") -> str:
    """The text in `data`, whose `charset` label may be missing, unknown or wrong."""
    codec = _codec(charset)
    if codec.startswith(_NOT_LIKE_ASCII) and (b"\0" in data) == (codec[:5] in ("utf-1", "utf-3")):
        return data.decode(codec, "replace")
    text = data.decode("utf-8", "replace")
    # Other charsets seldom form UTF-8 sequences, so a few stray bytes among many are only damage.
    if 2 * text.count("\ufffd") <= len(data) - len(text):
        return text.removeprefix("\ufeff")
    if not codec or codec in _WESTERN or codec.startswith(_NOT_LIKE_ASCII):
        codec = _detect(data, western=codec in _WESTERN)
    return data.decode(codec, "replace")


def _detect(data: bytes, western: bool) -> str:
    from turbohtml.detect import Detection, detect

    # Romanian is often sent under a Western label, which turns ă, ş and ţ into ã, º and þ.
    either = frozenset({"windows-1250", "windows-1252"})
    options = Detection(allowed=either) if western else Detection(tld="ro")
    # Without its "<", a <meta> label cannot overrule the evidence of the bytes.
    return detect(data.replace(b"<", b" "), options).codec or "cp1252"


@lru_cache(maxsize=256)
def _codec(charset: str) -> str:
    """Python's name for a charset, or "" if the label is of no use."""
    try:
        name = codecs.lookup(charset).name
        b"\xff".decode(name, "replace")
    except (LookupError, ValueError):
        return ""
    return "" if name in _UNINFORMATIVE else name
