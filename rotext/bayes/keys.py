"""Features as 64-bit keys, so that whole batches are looked up without touching a string.

A key is 60 bits of hash, then 4 bits of `Kind`. Stored models depend on every constant here.
"""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Keys = NDArray[np.uint64]
Indices = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

_KIND_BITS = np.uint64(0xF)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_SHORTEST_PIECE, _LONGEST_PIECE = 3, 6
_PIECE_SIZES = np.arange(_SHORTEST_PIECE, _LONGEST_PIECE + 1)


class Kind(IntEnum):
    """What a feature stands for. A piece's number is its length."""

    TERM = 0
    PUNCTUATION = 1
    SPELLING = 2
    PIECE_3 = 3
    PIECE_4 = 4
    PIECE_5 = 5
    PIECE_6 = 6
    PAIR = 7
    TRAIT = 8
    MARKER = 9


def kinds_of(keys: Keys) -> Indices:
    return (keys & _KIND_BITS).view(np.intp)


def string_keys(strings: Sequence[str], kinds: Sequence[int] | Kind) -> Keys:
    hashes = map(xxh3_64_intdigest, map(str.encode, strings))
    return _stamp(np.fromiter(hashes, np.uint64, len(strings)), kinds)


def pair_keys(left: Keys, right: Keys) -> Keys:
    return _stamp(mix(left) ^ right, Kind.PAIR)


def piece_keys(words: Sequence[str]) -> tuple[Indices, Keys]:
    """The runs of 3 to 6 letters in each `<word>`: which word each is from, and its key."""
    text = f"<{'><'.join(words)}>" + " " * _LONGEST_PIECE
    letters = np.frombuffer(text.encode("utf-32-le"), "<u4").astype(np.uint64)
    lengths = np.fromiter(map(len, words), np.intp, len(words)) + 2
    word = np.arange(len(words)).repeat(lengths)
    room = lengths.cumsum().take(word) - np.arange(len(word))
    keys = np.empty((len(word), len(_PIECE_SIZES)), np.uint64)
    hashes = mix(letters[: len(word)])
    for size in range(2, _LONGEST_PIECE + 1):
        hashes = mix(hashes + letters[size - 1 : size - 1 + len(word)])
        if size >= _SHORTEST_PIECE:
            keys[:, size - _SHORTEST_PIECE] = _stamp(hashes, Kind(size))
    fitting = (room[:, None] >= _PIECE_SIZES).ravel().nonzero()[0]
    return word.take(fitting // len(_PIECE_SIZES)), keys.take(fitting)


class Index:
    """Finds keys in a sorted array by their leading bits, twenty times as fast as bisection."""

    def __init__(self, keys: Keys) -> None:
        bits = len(keys).bit_length() + 1
        self._shift = np.uint64(64 - bits)
        # No key is all ones, so this one stops every search and matches none.
        self._keys = np.append(keys, ~np.uint64(0))
        sizes = np.bincount((keys >> self._shift).view(np.intp), minlength=1 << bits)
        self._starts = np.zeros(len(sizes), np.int32)
        np.cumsum(sizes[:-1], out=self._starts[1:])

    def find(self, keys: Keys) -> tuple[Indices, Indices]:
        """Which of `keys` are there, and in which rows."""
        rows = self._starts.take((keys >> self._shift).view(np.intp)).astype(np.intp)
        short = (self._keys.take(rows) < keys).nonzero()[0]
        while len(short):
            further = rows[short] + 1
            rows[short] = further
            short = short[self._keys.take(further) < keys[short]]
        found = (self._keys.take(rows) == keys).nonzero()[0]
        return found, rows[found]


def distinct(keys: Keys) -> Keys:
    """Like `np.unique`, which is several times slower on large arrays of keys."""
    keys = np.sort(keys)
    is_first = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
    return keys[is_first]


def distinct_by_document(documents: Indices, numbers: Indices) -> tuple[Indices, Indices]:
    """Each (document, number) once, in order."""
    codes = distinct(((documents << 32) | numbers).view(np.uint64)).view(np.intp)
    return codes >> 32, codes & 0xFFFFFFFF


def mix(values: Keys) -> Keys:
    spread: Keys = values * _GOLDEN
    spread ^= spread >> np.uint64(32)
    return spread


def _stamp(hashes: Keys, kinds: Sequence[int] | Kind) -> Keys:
    keys: Keys = (hashes & ~_KIND_BITS) | np.array(kinds, np.uint64)
    return keys
