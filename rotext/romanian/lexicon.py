"""The compiled lexicon: forms to lemmas, and what unknown words' endings suggest."""

import struct
from array import array
from collections.abc import Mapping
from functools import cache, cached_property
from mmap import mmap
from typing import Self

import marisa_trie
from xxhash import xxh3_64_digest

from rotext.romanian.spelling import fold

LONGEST_ENDING = 7
SHORTEST_STEM = 3

Edit = tuple[int, str]
"""How many letters a form loses to become its lemma, and what it gains."""

_CHECKSUM_SIZE = 4
_SECTION_ENDS = struct.Struct("3I")
_HEADER_SIZE = _CHECKSUM_SIZE + _SECTION_ENDS.size  # A multiple of 8, as the trie needs.


class Lexicon:
    """A read-only view of the bytes that `pack` makes.

    They hold a trie of words, then for each word the number of its lemma in the same trie (or,
    negated, of its standard spelling), then the endings.
    """

    def __init__(self, packed: bytes | mmap) -> None:
        """Raises ValueError if the bytes are damaged."""
        view = memoryview(packed)
        checksum = _checksum(view[_CHECKSUM_SIZE:])
        if len(view) < _HEADER_SIZE or view[:_CHECKSUM_SIZE] != checksum:
            raise ValueError("The lexicon is damaged.")
        targets_start, endings_start, end = _SECTION_ENDS.unpack_from(view, _CHECKSUM_SIZE)
        self._words = marisa_trie.Trie().map(view[_HEADER_SIZE:targets_start])
        self._word = cache(self._words.restore_key)  # A lemma's forms share one string.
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
            form, target = self._word(~target), self._targets[~target]
        return form, self._word(target)

    @cached_property
    def endings(self) -> dict[str, Edit]:
        """The guesser's rules, by folded ending."""
        fields = str(self._packed_endings, "utf-8").split()
        rules = zip(fields[::2], fields[1::2], strict=True)
        return {ending: (int(edit[0]), edit[1:]) for ending, edit in rules}


def guess(endings: Mapping[str, Edit], folded: str, typed: str) -> str:
    """The lemma that an unknown word's longest listed ending suggests."""
    for start in range(max(SHORTEST_STEM, len(folded) - LONGEST_ENDING), len(folded)):
        if edit := endings.get(folded[start:]):
            return typed[: len(typed) - edit[0]] + edit[1]
    return typed


def pack(
    lemmas: Mapping[str, str],
    respellings: Mapping[str, str],
    endings: Mapping[str, Edit],
) -> bytes:
    """The bytes of a lexicon. Each respelling leads, in the end, to a key of `lemmas`."""
    words = marisa_trie.Trie(
        sorted({*lemmas, *lemmas.values(), *respellings}),
        num_tries=1,  # Larger than the default, and faster to search.
        cache_size=marisa_trie.HUGE_CACHE,
    )
    targets = array("i", range(len(words)))
    for form, lemma in lemmas.items():
        targets[words[form]] = words[lemma]
    for form, standard in respellings.items():
        while standard in respellings:  # `find` follows only one step.
            standard = respellings[standard]
        targets[words[form]] = ~words[standard]
    edits = " ".join(f"{ending} {cut}{tail}" for ending, (cut, tail) in sorted(endings.items()))
    sections = [words.tobytes(), targets.tobytes(), edits.encode()]
    ends = [_HEADER_SIZE + sum(map(len, sections[:count])) for count in (1, 2, 3)]
    body = _SECTION_ENDS.pack(*ends) + b"".join(sections)
    return _checksum(body) + body


def _checksum(body: bytes | memoryview) -> bytes:
    return xxh3_64_digest(body)[:_CHECKSUM_SIZE]
