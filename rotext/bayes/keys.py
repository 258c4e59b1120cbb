"""Features as 64-bit keys, so that whole batches are looked up without touching a string.

A key is 4 bits of `Kind`, 48 bits of hash, and 12 zero bits that a batch borrows for the number
of a document. Stored models depend on every constant here.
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

LARGEST_BATCH = 1 << 12
DOCUMENT_BITS = np.uint64(LARGEST_BATCH - 1)
_KIND_SHIFT = np.uint64(60)
_HASH_BITS = np.uint64((1 << 60) - LARGEST_BATCH)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_SHORTEST_PIECE, _LONGEST_PIECE = 3, 6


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
    return (keys >> _KIND_SHIFT).astype(np.intp)


def string_keys(strings: Sequence[str], kinds: Sequence[Kind] | Kind) -> Keys:
    hashes = map(xxh3_64_intdigest, map(str.encode, strings))
    return _stamp(np.fromiter(hashes, np.uint64, len(strings)), kinds)


def pair_keys(left: Keys, right: Keys) -> Keys:
    return _stamp(_mix(left) ^ right, Kind.PAIR)


def piece_keys(words: Sequence[str]) -> tuple[Indices, Keys]:
    """The runs of 3 to 6 letters in each `<word>`: which word each is from, and its key."""
    text = f"<{'><'.join(words)}>" if words else ""
    letters = np.frombuffer(text.encode("utf-32-le"), "<u4").astype(np.uint64)
    lengths = np.fromiter(map(len, words), np.intp, len(words)) + 2
    word = np.repeat(np.arange(len(words)), lengths)
    owners, keys = [], []
    hashes = _mix(letters)
    for size in range(2, _LONGEST_PIECE + 1):
        hashes = _mix(hashes[:-1] + letters[size - 1 :])
        if size >= _SHORTEST_PIECE:
            starts = np.flatnonzero(word[: len(hashes)] == word[size - 1 :])
            owners.append(word[starts])
            keys.append(_stamp(hashes[starts], Kind(size)))
    return np.concatenate(owners), np.concatenate(keys)


def find(table: Keys, keys: Keys) -> tuple[Indices, Indices]:
    """Which of `keys` are in the sorted `table`, and in which rows. Sorted keys are quickest."""
    if not len(table):
        return np.empty(0, np.intp), np.empty(0, np.intp)
    rows = table.searchsorted(keys)
    found = np.flatnonzero(table.take(rows, mode="clip") == keys)
    return found, rows[found]


def distinct(keys: Keys) -> Keys:
    """Like `np.unique`, which is several times slower on large arrays of keys."""
    keys = np.sort(keys)
    is_first = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
    return keys[is_first]


def _mix(values: Keys) -> Keys:
    spread: Keys = values * _GOLDEN
    spread ^= spread >> np.uint64(29)
    return spread


def _stamp(hashes: Keys, kinds: Sequence[Kind] | Kind) -> Keys:
    keys: Keys = (hashes & _HASH_BITS) | (np.array(kinds, np.uint64) << _KIND_SHIFT)
    return keys
