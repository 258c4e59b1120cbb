"""Bytes to text: the one place where a character set is chosen."""

import codecs
from functools import lru_cache

_WESTERN = {"iso8859-15", "cp1252"}
_NOT_WESTERN = "ăşţĂŞŢ".encode("cp1250")
_CENTRAL_EUROPEAN = {"iso8859-2", "iso8859-16", "cp1250"}
_ROMANIAN = _NOT_WESTERN + "âîÂÎ".encode("cp1250")
_NOT_LIKE_ASCII = ("iso2022", "hz", "utf-7", "utf-16", "utf-32")
# Labels that say nothing once the bytes are not UTF-8, and Python codecs that are no charsets.
_UNINFORMATIVE = {"ascii", "utf-8", "utf-8-sig", "punycode", "unicode-escape", "raw-unicode-escape"}


def decode(data: bytes, charset: str = "") -> str:
    """The text in `data`, whose `charset` label may be missing, unknown or wrong."""
    codec = _codec(charset)
    if codec.startswith(_NOT_LIKE_ASCII) and (b"\0" in data) == (codec[:5] in ("utf-1", "utf-3")):
        # UTF-7 can spell half of a surrogate pair, which could not be written out again.
        return data.decode(codec, "replace").encode("utf-8", "replace").decode()
    # "CÂŞTIG" and "Îşi" happen to be valid UTF-8 too.
    if codec in _CENTRAL_EUROPEAN and data.translate(None, _ROMANIAN).isascii():
        return data.decode(codec)
    text = data.decode("utf-8", "replace")
    # Other charsets seldom form UTF-8 sequences, so a few stray bytes among many are only damage.
    if 4 * text.count("\ufffd") <= len(data) - len(text):
        return text.removeprefix("\ufeff")
    # Romanian is often sent under a Western label, which turns ă, ş and ţ into ã, º and þ.
    doubtful = codec in _WESTERN and any(letter in data for letter in _NOT_WESTERN)
    if doubtful or not codec or codec.startswith(_NOT_LIKE_ASCII):
        from turbohtml.detect import Detection, detect

        # Without its "<", a <meta> label cannot overrule the evidence of the bytes.
        codec = detect(data.replace(b"<", b" "), Detection(tld="ro")).codec or "cp1250"
    return data.decode(codec, "replace")


@lru_cache(maxsize=256)
def _codec(charset: str) -> str:
    """Python's name for a charset, or "" if the label is of no use."""
    try:
        name = codecs.lookup(charset).name
        b"\xff".decode(name, "replace")
    except (LookupError, ValueError):
        return ""
    if name == "iso8859-1":
        return "cp1252"  # what every mail reader takes it for
    return "" if name in _UNINFORMATIVE else name
