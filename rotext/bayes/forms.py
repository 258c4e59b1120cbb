"""The distinct forms met so far, numbered, and the features that each one brings."""

from collections.abc import Callable, Iterator
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rotext.bayes.arrays import Indices, Keys, Mask
from rotext.bayes.growing import Growing, Numbering
from rotext.bayes.keys import Kind, string_keys, with_pieces

# No token holds a space or a tab, so these first characters set traits and markers apart.
TRAIT = " "
MARKERS = ["\tedge", "\tsubject", "\topening"]
EDGE, SUBJECT, OPENING = range(len(MARKERS))

_LONGEST_PIECED_WORD = 28
_FORMS_AT_ONCE = 2048


class Reading(NamedTuple):
    """What an analyzer makes of some forms."""

    terms: Keys
    spellings: list[str]
    """Empty for a form that is not to be cut into pieces."""


class Features(NamedTuple):
    """The features of a run of forms, form after form. Each form's last one is its term."""

    bounds: Indices
    keys: Keys


class Forms(Numbering[str]):
    """Analyses new forms in bulk, when their features are first needed."""

    def __init__(self, read: Callable[[list[str]], Reading], pieces: bool) -> None:
        super().__init__()
        self._read = read
        self._pieces = pieces
        self.numbers(MARKERS)
        self._terms = Growing(string_keys(MARKERS, Kind.MARKER))
        self._spellings = [""] * len(MARKERS)
        self._rows: dict[object, Growing] = {}

    def terms(self) -> Keys:
        """The key of each form's term, which also tells its kind."""
        if len(self) > len(self._spellings):
            terms, spellings = self._read(self.since(len(self._spellings)))
            self._terms.extend(terms)
            self._spellings += [s if len(s) <= _LONGEST_PIECED_WORD else "" for s in spellings]
        keys: Keys = self._terms.values
        return keys

    def rows(self, work: Callable[[Forms, int], NDArray[Any]]) -> NDArray[Any]:
        """A row for each form. `work` gives those from a number on, and is asked once for each."""
        if (rows := self._rows.get(work)) is None:
            rows = self._rows[work] = Growing(work(self, 0))
        elif len(rows.values) < len(self):
            rows.extend(work(self, len(rows.values)))
        return rows.values

    def starting_with(self, prefixes: str | tuple[str, ...], start: int = 0) -> Mask:
        """Of the forms from `start` on."""
        found = map(str.startswith, self.since(start), repeat(prefixes), strict=False)
        return np.fromiter(found, bool)

    def features(self, start: int = 0) -> Iterator[Features]:
        """Of the forms from `start` on, in runs, as they are twenty times the size of the forms."""
        for first in range(start, len(self), _FORMS_AT_ONCE):
            yield self._features(first, first + _FORMS_AT_ONCE)

    def _features(self, start: int, stop: int) -> Features:
        terms = self.terms()[start:stop]
        if not self._pieces:
            return Features(np.arange(len(terms) + 1), terms)
        return Features(*with_pieces(terms, self._spellings[start:stop]))
