"""Files that were compressed, by hand or by Dovecot."""

import io
import re
from collections.abc import Iterator
from functools import partial
from importlib import import_module

from rotext.errors import InputError
from rotext.sources.limits import MEGABYTE

SUFFIX = re.compile(r"\.(?:gz|bz2|xz|zst)\Z", re.I)
# Each group is named for its module in the standard library.
_SIGNATURE = re.compile(
    rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P))"
    rb"|(?P<lzma>\xfd7zXZ\0)|(?P<zstd>\(\xb5/\xfd)"
)
_ONLY_FOR_DOVECOT = (b"CRYPTED\3\7", b"Dovecot-LZ4\r")


def unpacked_chunks(file: io.BufferedReader) -> Iterator[bytes]:
    head = file.peek(1)
    if head.startswith(_ONLY_FOR_DOVECOT):
        raise InputError("Dovecot has encrypted it, or packed it with LZ4; read it over IMAP")
    if packed := _SIGNATURE.match(head):
        return _decompressed(file, str(packed.lastgroup))
    return iter(partial(file.read, MEGABYTE), b"")


def _decompressed(file: io.BufferedReader, method: str) -> Iterator[bytes]:
    try:
        with import_module(f"compression.{method}").open(file) as unpacked:
            yield from iter(partial(unpacked.read, MEGABYTE), b"")
    except ImportError as error:
        raise InputError(f"this Python was built without {method}; unpack the file") from error
    except MemoryError:
        raise
    except Exception as error:  # Each module has errors of its own, with no common base.
        raise InputError(
            "the compressed data is damaged or cut short; copy the file again"
        ) from error
