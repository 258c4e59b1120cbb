"""Cuts text at whitespace and numbers the chunks, in NumPy.

`split` and a dictionary would make an object of every chunk, which takes longer than all the rest
of scoring. Here a chunk is known by its hash alone.
"""

import os
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rotext.bayes.arrays import Indices, Keys, bounds_of, ranges, starts_a_run
from rotext.bayes.keys import mix

_SLOT_BITS = 20
# Clearing so many slots takes longer than scoring one mail, so the first chunks have fewer.
_FIRST_SLOT_BITS, _FIRST_CHUNKS = 16, 5000
_WORD = 8
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_WORD + 1)], np.uint64)


class Cut(NamedTuple):
    starts: Indices
    numbers: Indices
    new: bytes
    """The chunks that were given the next free numbers, one a line."""


class Chunks:
    """A chunk that another has pushed out of its slot is new again when it comes back."""

    def __init__(self) -> None:
        self._count = 0
        # Secret, so that no mail can be made to collide with a word of another.
        self._seed = np.frombuffer(os.urandom(_WORD), np.uint64)
        self._clear(_FIRST_SLOT_BITS)

    def cut(self, text: bytes) -> Cut:
        padded = b"".join([b" ", text, b" " * _WORD])
        codes = np.frombuffer(padded, np.uint8)
        is_space = (codes == ord(" ")) | (codes - ord("\t") <= ord("\r") - ord("\t"))
        starts, stops = (is_space[1:] != is_space[:-1]).nonzero()[0].reshape(-1, 2).T.copy()
        hashes = self._hashes(padded, starts, stops)
        if self._bits != _SLOT_BITS and self._count + len(hashes) > _FIRST_CHUNKS:
            self._clear(_SLOT_BITS)
        slots = (hashes >> np.uint64(64 - self._bits)).view(np.intp)
        numbers = self._slot_numbers.take(slots).astype(np.intp)
        if not len(missed := (self._slot_hashes.take(slots) != hashes).nonzero()[0]):
            return Cut(starts, numbers, b"")

        missed = missed.take(hashes.take(missed).argsort())
        is_first = starts_a_run(hashes.take(missed))
        numbers[missed] = is_first.cumsum() + (self._count - 1)
        new = missed.compress(is_first)
        self._count += len(new)
        # Of two chunks that want one slot, the first gets it.
        kept = new.compress(starts_a_run(slots.take(new)))
        self._slot_hashes[slots[kept]] = hashes[kept]
        self._slot_numbers[slots[kept]] = numbers[kept]
        return Cut(starts, numbers, _lines(codes[1:], starts.take(new), stops.take(new)))

    def _clear(self, bits: int) -> None:
        self._bits = bits
        self._slot_hashes = np.zeros(1 << bits, np.uint64)
        self._slot_numbers = np.zeros(1 << bits, np.int32)

    def _hashes(self, padded: bytes, starts: Indices, stops: Indices) -> Keys:
        """The sum of a hash of every eight bytes. Most chunks end within their first eight."""
        words_at = np.ndarray(len(padded) - _WORD, "<u8", padded, offset=1, strides=1)

        def hashed(places: Indices, ends: Indices) -> Keys:
            left = ends - places
            words = words_at[places] & _MASKS.take(left, mode="clip")
            return mix(mix(words ^ self._seed) + left.view(np.uint64))

        hashes = hashed(starts, stops)
        long = (stops - starts > _WORD).nonzero()[0]
        more = (stops[long] - starts[long] - 1) // _WORD
        firsts = bounds_of(more)[:-1]
        places = (starts[long] - _WORD * (firsts - 1)).repeat(more) + _WORD * np.arange(more.sum())
        hashes[long] += np.add.reduceat(hashed(places, stops[long].repeat(more)), firsts)
        return hashes


def _lines(codes: NDArray[np.uint8], starts: Indices, stops: Indices) -> bytes:
    sizes = stops - starts + 1
    lines = codes.take(ranges(starts, sizes))
    lines[sizes.cumsum() - 1] = ord("\n")
    return lines[:-1].tobytes()
