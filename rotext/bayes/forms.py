"""The distinct forms met so far, numbered, and the features that each one brings."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rotext.bayes.keys import Indices, Keys, Kind, piece_keys, string_keys

# No token holds a space or a tab, so these prefixes set traits and markers apart from words.
TRAIT = " "
MARKER = "\t"
MARKERS = [f"{MARKER}edge", f"{MARKER}subject", f"{MARKER}opening"]
EDGE, SUBJECT, OPENING = range(len(MARKERS))

_LONGEST_PIECED_WORD = 28


class Reading(NamedTuple):
    """What an analyzer makes of some forms, as parallel lists."""

    spellings: list[str]
    terms: list[str]
    is_word: list[bool]


class Features(NamedTuple):
    """The features of a run of forms: `keys[i]` belongs to the `owners[i]`th of them."""

    owners: Indices
    keys: Keys


class Growing:
    """An array that grows at its end in amortised constant time."""

    def __init__(self, empty: NDArray[Any]) -> None:
        self._room = self.values = empty

    def extend(self, values: NDArray[Any]) -> None:
        start, stop = len(self.values), len(self.values) + len(values)
        if stop > len(self._room):
            self._room = np.empty((2 * stop, *values.shape[1:]), self._room.dtype)
            self._room[:start] = self.values
        self._room[start:stop] = values
        self.values = self._room[:stop]


class Forms(dict[str, int]):
    """Numbers each form when it is first looked up, and analyses new forms in bulk."""

    def __init__(self, read: Callable[[list[str]], Reading], pieces: bool) -> None:
        self.names: list[str] = []
        self._read = read
        self._pieces = pieces
        self._terms = Growing(np.empty(0, np.uint64))
        self._spellings: list[str] = []
        for marker in MARKERS:
            self[marker]

    def __missing__(self, form: str) -> int:
        self[form] = number = len(self.names)
        self.names.append(form)
        return number

    def terms(self) -> Keys:
        """The key of each form's term, which also tells its kind."""
        if new := self.names[len(self._spellings) :]:
            self._analyse(new)
        terms: Keys = self._terms.values
        return terms

    def features(self, start: int = 0, stop: int | None = None) -> Features:
        """A form brings its term; with pieces on, a word also brings its spelling and pieces."""
        terms = self.terms()[start:stop]
        owners = np.arange(len(terms))
        if not self._pieces:
            return Features(owners, terms)
        spellings = self._spellings[start:stop]
        spelt = np.flatnonzero(np.fromiter(map(bool, spellings), bool, len(spellings)))
        spellings = list(filter(None, spellings))
        pieced, pieces = piece_keys(spellings)
        return Features(
            np.concatenate([owners, spelt, spelt[pieced]]),
            np.concatenate([terms, string_keys(spellings, Kind.SPELLING), pieces]),
        )

    def _analyse(self, forms: Sequence[str]) -> None:
        terms = list(forms)
        kinds = [_UNSPOKEN.get(form[0], Kind.TERM) for form in forms]
        spellings = [""] * len(forms)
        tokens = [i for i, kind in enumerate(kinds) if kind is Kind.TERM]
        reading = self._read([forms[i] for i in tokens])
        for i, spelling, term, is_word in zip(tokens, *reading, strict=True):
            terms[i] = term
            if not is_word:
                kinds[i] = Kind.PUNCTUATION
            if len(spelling) <= _LONGEST_PIECED_WORD:
                spellings[i] = spelling
        self._terms.extend(string_keys(terms, kinds))
        self._spellings += spellings


_UNSPOKEN = {TRAIT: Kind.TRAIT, MARKER: Kind.MARKER}
