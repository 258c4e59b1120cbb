"""The weights that corrections gave to their own words and pairs, until the next fit.

One mail cannot show that its new words are a footer which all mail now has. So they count only in
mail from the same source, and in near copies. Those of a text with no source count everywhere.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from rotext.bayes.arrays import Floats, Indices, Keys, Mask, ranges
from rotext.bayes.bags import Bags
from rotext.bayes.forms import OPENING
from rotext.bayes.keys import Index, Kind
from rotext.bayes.units import Units

# A near copy has this share of a mail's adjacent words, less some for a subject and a greeting.
_NEAR, _SLACK = 0.6, 4
# Where a footer could supply that many pairs, it has a share of the opening words too.
_LONGEST_FOOTER, _SAME_OPENING = 150, 0.35


@dataclass(frozen=True)
class Corrections:
    weights: Floats
    """A row for each correction: what one portion of it adds to a document's sums."""
    needs: Floats = field(default_factory=lambda: np.empty(0))
    """How many of each one's pairs a near copy has,"""
    sizes: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    """if it has no more than so many in all."""
    openings: Floats = field(default_factory=lambda: np.empty(0))
    """How many of each one's opening words a near copy has."""
    keys: Keys = field(default_factory=lambda: np.empty(0, np.uint64))
    """The own units, and a mail's source and other pairs too. Sorted, with repeats."""
    owners: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    portions: Indices = field(default_factory=lambda: np.empty(0, np.intp))

    def given(self, bags: Bags) -> tuple[Units, Floats]:
        """The units to which a correction gives weights, and those."""
        units = Units.of(bags)
        hits, rows, applies = self._matches(units)
        is_given = applies & (self.portions[rows] > 0)
        rows = rows[is_given]
        weights = self.weights[self.owners[rows]] * self.portions[rows, None]
        return units.only(hits[is_given]), weights

    def unshared(self, units: Units) -> Mask:
        """What one document shares with an unlike mail of another source is common to much mail."""
        hits, _, applies = self._matches(units)
        return _all_but(hits[~applies], units)

    def with_step(self, units: Units, is_source: Mask, portions: Indices, weights: Floats) -> Self:
        """The units are those of one document."""
        if not portions.any():
            return self
        is_adjacent = units.are_adjacent_words()
        is_new = _all_but(self._index.find(units.keys)[0], units)
        is_kept = (portions > 0) | is_source | (is_adjacent & is_new & is_source.any())
        needed = max(1, _NEAR * int(is_adjacent[is_kept].sum()) - _SLACK) * is_source.any()
        is_opening = units.open_the_body() & (0 < needed <= _LONGEST_FOOTER)
        is_kept |= is_opening
        keys, firsts = np.unique(units.keys[is_kept], return_index=True)
        places = self.keys.searchsorted(keys)
        return type(self)(
            np.vstack([self.weights, weights]),
            np.append(self.needs, needed),
            np.append(self.sizes, is_adjacent.sum().clip(1)),
            np.append(self.openings, int(_SAME_OPENING * is_opening.sum())),
            np.insert(self.keys, places, keys),
            np.insert(self.owners, places, len(self.weights)),
            np.insert(self.portions, places, portions[is_kept][firsts]),
        )

    def _matches(self, units: Units) -> tuple[Indices, Indices, Mask]:
        """Each unit's rows in `keys`: (units, rows, whether that row's correction applies)."""
        found, firsts = self._index.find(units.keys)
        repeats = self.keys.searchsorted(units.keys[found], "right") - firsts
        hits, rows = found.repeat(repeats), ranges(firsts, repeats)
        # A meeting is of one document with one correction.
        codes = units.documents[hits] * len(self.weights) + self.owners[rows]
        meetings, meeting_of = np.unique(codes, return_inverse=True)
        documents, owners = np.divmod(meetings, len(self.weights))
        is_adjacent = units.are_adjacent_words()
        length = np.bincount(units.documents, is_adjacent)[documents] / self.sizes[owners]
        shared = np.bincount(meeting_of, is_adjacent[hits])
        is_near = shared >= self.needs[owners] * np.sqrt(length.clip(1))
        is_near &= np.bincount(meeting_of, units.lefts[hits] == OPENING) >= self.openings[owners]
        is_same_source = np.bincount(meeting_of, units.are(Kind.TRAIT)[hits]) > 0
        return hits, rows, (is_near | is_same_source)[meeting_of]

    @cached_property
    def _index(self) -> Index:
        return Index(self.keys)


def _all_but(some: Indices, units: Units) -> Mask:
    is_other = np.ones(len(units.keys), bool)
    is_other[some] = False
    return is_other
