"""The compiled lexicon: forms to lemmas, and what unknown words' endings suggest."""

import struct
import zlib
from array import array
from collections.abc import Mapping
from functools import cached_property
from mmap import mmap
from typing import Self

import marisa_trie

from rotext.romanian.spelling import fold

LONGEST_ENDING = 7
SHORTEST_STEM = 3

_CHECKSUM = struct.Struct("I")
_SIZES = struct.Struct("3I")  # With the checksum, 16 bytes: the trie stays aligned.


class Lexicon:
    """A read-only view of the bytes that `pack` makes.

    They hold a trie of words, then for each word the number of its lemma in the same trie (or,
    negated, of its standard spelling), then the endings.
    """

    def __init__(self, packed: bytes | mmap) -> None:
        """Raises ValueError if the bytes are damaged."""
        view = memoryview(packed)
        if view[: _CHECKSUM.size] != _CHECKSUM.pack(zlib.crc32(view[_CHECKSUM.size :])):
            raise ValueError("The lexicon is damaged.")
        trie_start = _CHECKSUM.size + _SIZES.size
        targets_start, endings_start, end = _SIZES.unpack_from(view, _CHECKSUM.size)
        self._words = marisa_trie.Trie().map(view[trie_start:targets_start])
        self._targets = view[targets_start:endings_start].cast("i")
        self._packed_endings = view[endings_start:end]

    @classmethod
    def from_dict(cls, lemmas: Mapping[str, str]) -> Self:
        """A small lexicon from forms and their lemmas, both lower case with their diacritics."""
        forms = {lemma: lemma for lemma in lemmas.values()} | dict(lemmas)
        return cls(pack({fold(form): lemma for form, lemma in forms.items()} | forms, {}, {}))

    def find(self, form: str) -> tuple[str, str] | None:
        """A known form's standard spelling and its lemma."""
        number = self._words.get(form)
        if number is None:
            return None
        target = self._targets[number]
        if target < 0:
            form, target = self._words.restore_key(~target), self._targets[~target]
        return form, self._words.restore_key(target)

    def guess(self, folded: str) -> tuple[int, str]:
        """How many letters an unknown word should lose, and what it should gain."""
        endings = self._endings
        for length in range(min(LONGEST_ENDING, len(folded) - SHORTEST_STEM), 0, -1):
            if edit := endings.get(folded[-length:]):
                return int(edit[0]), edit[1:]
        return 0, ""

    @cached_property
    def _endings(self) -> dict[str, str]:
        fields = str(self._packed_endings, "utf-8").split()
        return dict(zip(fields[::2], fields[1::2], strict=True))


def pack(
    lemmas: Mapping[str, str],
    respellings: Mapping[str, str],
    endings: Mapping[str, tuple[int, str]],
) -> bytes:
    """The bytes of a lexicon. Each respelling leads to a key of `lemmas`."""
    words = marisa_trie.Trie(
        sorted({*lemmas, *lemmas.values(), *respellings}),
        num_tries=1,  # Larger than the default, and faster to search.
        cache_size=marisa_trie.HUGE_CACHE,
    )
    targets = array("i", range(len(words)))
    for form, lemma in lemmas.items():
        targets[words[form]] = words[lemma]
    for form, standard in respellings.items():
        targets[words[form]] = ~words[standard]
    edits = " ".join(f"{ending} {cut}{tail}" for ending, (cut, tail) in sorted(endings.items()))
    sections = [words.tobytes(), targets.tobytes(), edits.encode()]
    header = _CHECKSUM.size + _SIZES.size
    ends = [header + sum(map(len, sections[:count])) for count in (1, 2, 3)]
    body = _SIZES.pack(*ends) + b"".join(sections)
    return _CHECKSUM.pack(zlib.crc32(body)) + body
