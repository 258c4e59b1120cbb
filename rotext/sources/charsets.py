"""Bytes to text: the one place where a character set is chosen."""

from rotext.document import encodable

# Text in these passes for UTF-8, so their labels come before it.
_NOT_LIKE_ASCII = ("iso-2022", "utf-7", "utf-16le", "utf-16be")


def decode(data: bytes, charset: str = "") -> str:
    """Reads UTF-8 whatever the label says, then as labelled, then as Romanian Windows writes."""
    from bs4.dammit import UnicodeDammit

    order = [charset] if charset.lower().startswith(_NOT_LIKE_ASCII) else []
    order += filter(None, ["utf-8", charset, "cp1250", "iso-8859-16"])
    text = UnicodeDammit(data, user_encodings=order).unicode_markup if data else ""
    return encodable(text or "")
