"""The distinct forms met so far, numbered, and the features that each one brings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, count, islice
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from rotext.bayes.keys import Indices, Keys, Kind, kinds_of, piece_keys, string_keys

T = TypeVar("T")

# No token holds a space or a tab, so these first characters set traits and markers apart.
TRAIT = " "
MARKERS = ["\tedge", "\tsubject", "\topening"]
EDGE, SUBJECT, OPENING = range(len(MARKERS))

_LONGEST_PIECED_WORD = 28
_FORMS_AT_ONCE = 4096


class Reading(NamedTuple):
    """What an analyzer makes of some forms."""

    terms: Keys
    spellings: list[str]


class Features(NamedTuple):
    """The features of a run of forms: `keys[i]` belongs to the `owners[i]`th of them."""

    size: int
    owners: Indices
    keys: Keys


class Growing:
    """An array that grows at its end in amortised constant time."""

    def __init__(self, values: NDArray[Any]) -> None:
        self._room = self.values = values

    def extend(self, values: NDArray[Any]) -> None:
        start, stop = len(self.values), len(self.values) + len(values)
        if stop > len(self._room):
            self._room = np.empty((2 * stop, *values.shape[1:]), self._room.dtype)
            self._room[:start] = self.values
        self._room[start:stop] = values
        self.values = self._room[:stop]


class Numbering(defaultdict[T, int]):
    """Numbers each item when it is first looked up, without running any Python."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

    def numbers(self, items: Iterable[T]) -> Indices:
        return np.fromiter(map(self.__getitem__, items), np.intp)

    def since(self, start: int) -> list[T]:
        """The items from number `start` on."""
        return list(islice(reversed(self), len(self) - start))[::-1]


class Forms(Numbering[str]):
    """Analyses new forms in bulk, when their features are first needed."""

    def __init__(self, read: Callable[[list[str]], Reading], pieces: bool) -> None:
        super().__init__()
        self._read = read
        self._pieces = pieces
        self.numbers(MARKERS)
        self._terms = Growing(string_keys(MARKERS, Kind.MARKER))
        self._spellings = [""] * len(MARKERS)

    def terms(self) -> Keys:
        """The key of each form's term, which also tells its kind."""
        if len(self) > len(self._spellings):
            terms, spellings = self._read(self.since(len(self._spellings)))
            self._terms.extend(terms)
            self._spellings += spellings
        keys: Keys = self._terms.values
        return keys

    def features(self, start: int = 0) -> Iterator[Features]:
        """Of the forms from `start` on, in runs, as they are thirty times the size of the forms."""
        for first in range(start, len(self), _FORMS_AT_ONCE):
            yield self._features(first, first + _FORMS_AT_ONCE)

    def _features(self, start: int, stop: int) -> Features:
        """A form brings its term; with pieces on, a token also brings its spelling and pieces."""
        terms = self.terms()[start:stop]
        owners = np.arange(len(terms))
        if not self._pieces:
            return Features(len(terms), owners, terms)
        spellings = self._spellings[start:stop]
        lengths = np.fromiter(map(len, spellings), np.intp, len(spellings))
        is_spelt = (kinds_of(terms) <= Kind.PUNCTUATION) & (lengths <= _LONGEST_PIECED_WORD)
        spelt = is_spelt.nonzero()[0]
        spellings = list(compress(spellings, is_spelt.tolist()))
        pieced, pieces = piece_keys(spellings)
        owners = np.concatenate([owners, spelt, spelt.take(pieced)])
        keys = np.concatenate([terms, string_keys(spellings, Kind.SPELLING), pieces])
        order = np.argsort(owners, kind="stable")
        return Features(len(terms), owners.take(order), keys.take(order))
