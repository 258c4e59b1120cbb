"""Cuts text at whitespace and numbers the chunks, in NumPy.

`split` and a dictionary would make an object of every chunk, which takes longer than all the rest
of scoring. Here only the chunks that are not in a table of hashes become objects.
"""

import os

import numpy as np

from rotext.bayes.forms import Numbering
from rotext.bayes.keys import Indices, Keys, mix

_SLOT_BITS = 19
_WORD = 8
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_WORD + 1)], np.uint64)


class Chunks(Numbering[bytes]):
    def __init__(self) -> None:
        super().__init__()
        # Secret, so that no mail can be made to collide with a word of another.
        self._seed = np.frombuffer(os.urandom(_WORD), np.uint64)
        self._slot_hashes = np.zeros(1 << _SLOT_BITS, np.uint64)
        self._slot_numbers = np.zeros(1 << _SLOT_BITS, np.int32)

    def cut(self, text: bytes) -> tuple[Indices, Indices]:
        """Where each chunk starts, and its number."""
        padded = b"".join([b" ", text, b" " * _WORD])
        codes = np.frombuffer(padded, np.uint8)
        is_space = (codes == ord(" ")) | (codes - ord("\t") <= ord("\r") - ord("\t"))
        starts, stops = (is_space[1:] != is_space[:-1]).nonzero()[0].reshape(-1, 2).T.copy()
        hashes = self._hashes(padded, starts, stops)
        slots = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.intp)
        numbers = self._slot_numbers.take(slots).astype(np.intp)
        if len(missed := (self._slot_hashes.take(slots) != hashes).nonzero()[0]):
            _, first, copies = np.unique(hashes[missed], return_index=True, return_inverse=True)
            first = missed[first]
            spans = zip(starts[first].tolist(), stops[first].tolist(), strict=True)
            found = self.numbers([text[start:stop] for start, stop in spans])
            numbers[missed] = found[copies]
            self._slot_hashes[slots[first]] = hashes[first]
            # Of two chunks with one slot, only one's hash has stayed there.
            stayed = first[self._slot_hashes[slots[first]] == hashes[first]]
            self._slot_numbers[slots[stayed]] = numbers[stayed]
        return starts, numbers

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
        firsts = more.cumsum() - more
        places = (starts[long] - _WORD * (firsts - 1)).repeat(more) + _WORD * np.arange(more.sum())
        hashes[long] += np.add.reduceat(hashed(places, stops[long].repeat(more)), firsts)
        return hashes
