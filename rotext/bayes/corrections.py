"""The weights that corrections gave to their own words and pairs, until the next fit.

One mail cannot show that its new words are a footer which all mail now has. So they count only in
mail from the same sender, and in near copies. Those of a bare text count everywhere.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from rotext.bayes.arrays import Floats, Indices, Keys, Mask, distinct_by_document, ranges
from rotext.bayes.bags import Bags
from rotext.bayes.forms import SENDER
from rotext.bayes.keys import Index, Kind, kinds_of, pair_keys

NEAR = 0.5
"""The share of a mail's pairs that its near copy has."""


class Units(NamedTuple):
    """Some documents' distinct forms and pairs. A form is both of its own ends."""

    documents: Indices
    lefts: Indices
    rights: Indices
    keys: Keys

    @classmethod
    def of(cls, bags: Bags) -> Self:
        forms, terms = len(bags.forms), bags.forms.terms()
        documents, codes = distinct_by_document(
            np.concatenate([bags.word_documents, bags.pair_documents]),
            np.concatenate([bags.words * (forms + 1), bags.lefts * forms + bags.rights]),
        )
        lefts, rights = np.divmod(codes, forms)
        keys = np.where(lefts == rights, terms[lefts], pair_keys(terms[lefts], terms[rights]))
        return cls(documents, lefts, rights, keys)

    def only(self, some: Indices) -> Self:
        return type(self)(
            self.documents[some], self.lefts[some], self.rights[some], self.keys[some]
        )

    def are(self, kind: Kind) -> Mask:
        is_of_kind: Mask = kinds_of(self.keys) == kind
        return is_of_kind


@dataclass(frozen=True)
class Corrections:
    weights: Floats
    """A row for each correction: what each of its own units adds to a document's sums."""
    needs: Floats = field(default_factory=lambda: np.empty(0))
    """How many of each one's pairs a near copy has,"""
    sizes: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    """if it has no more than so many in all."""
    keys: Keys = field(default_factory=lambda: np.empty(0, np.uint64))
    """The own units, and a mail's other pairs and its sender too. Sorted, with repeats."""
    owners: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    is_own: Mask = field(default_factory=lambda: np.empty(0, bool))

    def given(self, bags: Bags) -> tuple[Units, Floats]:
        """The units to which a correction gives weights, and those."""
        units = Units.of(bags)
        hits, rows, applies = self._matches(units)
        is_given = applies & self.is_own[rows]
        return units.only(hits[is_given]), self.weights[self.owners[rows[is_given]]]

    def unshared(self, units: Units) -> Mask:
        """What one document shares with an unlike mail of another sender is common to much mail."""
        hits, _, applies = self._matches(units)
        return np.isin(np.arange(len(units.keys)), hits[~applies], invert=True)

    def with_step(self, bags: Bags, is_unshared: Mask, is_own: Mask, weights: Floats) -> Self:
        """`bags` holds one document, and the masks are of its units."""
        if not is_own.any():
            return self
        units = Units.of(bags)
        is_sender = np.array([form.startswith(SENDER) for form in bags.forms])[units.lefts]
        is_telling = units.are(Kind.PAIR) & is_unshared & is_sender.any()
        is_kept = is_own | is_telling | is_sender
        keys, firsts = np.unique(units.keys[is_kept], return_index=True)
        places = self.keys.searchsorted(keys)
        return type(self)(
            np.vstack([self.weights, weights]),
            np.append(self.needs, NEAR * is_telling.sum()),
            np.append(self.sizes, units.are(Kind.PAIR).sum()),
            np.insert(self.keys, places, keys),
            np.insert(self.owners, places, len(self.weights)),
            np.insert(self.is_own, places, is_own[is_kept][firsts]),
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
        is_pair = units.are(Kind.PAIR)
        excess = np.bincount(units.documents, is_pair)[documents] / self.sizes[owners].clip(1)
        shared = np.bincount(meeting_of, is_pair[hits])
        is_near = shared >= self.needs[owners] * np.sqrt(np.maximum(excess, 1))
        is_same_sender = np.bincount(meeting_of, units.are(Kind.TRAIT)[hits]) > 0
        return hits, rows, (is_near | is_same_sender)[meeting_of]

    @cached_property
    def _index(self) -> Index:
        return Index(self.keys)
