"""A file or pipe as a stream of chunks, whatever it was compressed or saved as."""

import codecs
import io
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from rotext.errors import InputError
from rotext.sources.charsets import decode
from rotext.sources.limits import MAX_MESSAGE_BYTES, MEGABYTE, too_large

_WIDE_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def open_chunks(file: io.BufferedReader) -> tuple[bytes, Iterator[bytes]]:
    """The first chunk, and all chunks: gzip undone, UTF-16 made UTF-8, no byte-order mark."""
    packed = file.peek(2).startswith(b"\x1f\x8b")
    chunks = _gunzip(file) if packed else iter(partial(file.read, MEGABYTE), b"")
    head = next(chunks, b"")
    if wide := next((codec for mark, codec in _WIDE_MARKS if head.startswith(mark)), None):
        chunks = map(str.encode, codecs.iterdecode(chain([head], chunks), wide, "replace"))
        head = next(chunks, b"")
    head = head.removeprefix(codecs.BOM_UTF8)
    return head, chain([head], chunks)


def read_whole(chunks: Iterable[bytes], limit: int = MAX_MESSAGE_BYTES) -> bytes:
    pieces, size = [], 0
    for chunk in chunks:
        size += len(chunk)
        if size > limit:
            raise too_large(limit)
        pieces.append(chunk)
    return b"".join(pieces)


def text_lines(chunks: Iterable[bytes]) -> Iterator[str]:
    """Decoded lines, each ending in a line feed (but perhaps the last)."""
    pending = bytearray()
    for chunk in chunks:
        # A final carriage return waits for the line feed that may follow it.
        end = max(chunk.rfind(b"\n"), chunk.rfind(b"\r", 0, -1)) + 1
        if end:
            yield from io.StringIO(decode(bytes(pending) + chunk[:end]), newline=None)
            pending.clear()
        pending += chunk[end:]
        if len(pending) > MAX_MESSAGE_BYTES:
            raise InputError(f"a line is {too_large()}")
    yield from io.StringIO(decode(bytes(pending)), newline=None)


def _gunzip(file: io.BufferedReader) -> Iterator[bytes]:
    import gzip
    import zlib

    try:
        with gzip.open(file) as unpacked:
            yield from iter(partial(unpacked.read, MEGABYTE), b"")
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError("the gzip data is damaged or cut short; copy the file again") from error
