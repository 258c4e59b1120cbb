"""The mail inside an opaque S/MIME signature (RFC 5652), which is not verified."""

_SIGNED_DATA = bytes.fromhex("06092a864886f70d010702")
_DATA = bytes.fromhex("06092a864886f70d010701")
_LONGEST_TAG_AND_LENGTH = 10
_OCTETS, _PIECES, _CONTENT = 0x04, 0x24, 0xA0
_LONG_FORM = 0x80


def signed_content(data: bytes) -> bytes:
    """As much of it as is there. Nothing if the mail is encrypted instead."""
    if _SIGNED_DATA not in data[: _LONGEST_TAG_AND_LENGTH + len(_SIGNED_DATA)]:
        return b""
    rest, content, at = data.partition(_DATA)[2], bytearray(), 0
    while at + 1 < len(rest) and (tag := rest[at]) in (_CONTENT, _PIECES, _OCTETS):
        size, at = rest[at + 1], at + 2
        if size >= _LONG_FORM:
            end = at + size - _LONG_FORM
            size, at = int.from_bytes(rest[at:end]), end
        if tag == _OCTETS:
            content += rest[at : at + size]
            at += size
    return bytes(content)
