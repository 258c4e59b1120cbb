"""A file or pipe as a stream of chunks, whatever it was compressed or saved as."""

import codecs
import io
import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from rotext.errors import InputError
from rotext.romanian import with_lost_letters
from rotext.sources.charsets import decode_file, wide_charset
from rotext.sources.compression import unpacked_chunks
from rotext.sources.limits import MAX_MESSAGE_BYTES, too_large

log = logging.getLogger(__name__)


def open_chunks(file: io.BufferedReader) -> tuple[bytes, Iterator[bytes]]:
    """The first chunk, and all chunks: decompressed, UTF-16 made UTF-8, no byte-order mark."""
    chunks = unpacked_chunks(file)
    head = next(chunks, b"")
    if wide := wide_charset(head):
        chunks = map(str.encode, codecs.iterdecode(chain([head], chunks), wide, "replace"))
        head = next(chunks, b"")
    head = re.sub(rb"\A(?:\xef\xbb\xbf)+", b"", head)
    return head, chain([head], chunks)


def read_whole(chunks: Iterable[bytes], limit: int = MAX_MESSAGE_BYTES) -> bytes:
    pieces, size = [], 0
    for chunk in chunks:
        size += len(chunk)
        if size > limit:
            raise too_large(limit)
        pieces.append(chunk)
    return b"".join(pieces)


def text_lines(chunks: Iterable[bytes], name: str = "") -> Iterator[str]:
    """Decoded lines, each ending in a line feed (but perhaps the last). Notes need a `name`."""
    for block in _blocks(chunks):
        # Exports pad with NUL, DOS ends a file with Ctrl-Z, and joined files keep byte-order marks.
        saved = decode_file(block.translate(None, b"\0\x1a")).replace("\ufeff", "")
        if (text := with_lost_letters(saved)) != saved and name:
            note_lost_letters(name)
            name = ""
        yield from io.StringIO(text, newline=None)


def note_lost_letters(name: str) -> None:
    log.warning(
        "%s: letters such as ș were lost, and are guessed; save the original as UTF-8", name
    )


def _blocks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, cut only at the ends of lines."""
    pending = bytearray()
    for chunk, more in pairwise(chain(chunks, [b""])):
        if len(pending) > MAX_MESSAGE_BYTES:
            raise InputError(f"a line is {too_large()}")
        # A final carriage return waits for the line feed that may follow it. The last chunk stays
        # whole, as a line on its own is too little to tell a code page by.
        end = max(chunk.rfind(b"\n"), chunk.rfind(b"\r", 0, -1)) + 1 if more else 0
        if end:
            yield bytes(pending) + chunk[:end]
            pending.clear()
        pending += chunk[end:]
    yield bytes(pending)
