"""Documents as their distinct forms and pairs, each with its key."""

from typing import NamedTuple, Self

import numpy as np

from rotext.bayes.arrays import Indices, Keys, Mask, distinct_by_document
from rotext.bayes.bags import Bags
from rotext.bayes.forms import MARKERS, OPENING, SUBJECT
from rotext.bayes.keys import Kind, kinds_of, pair_keys


class Units(NamedTuple):
    """A form is both of its own ends."""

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

    def only(self, some: Indices) -> Units:
        return Units(self.documents[some], self.lefts[some], self.rights[some], self.keys[some])

    def are(self, kind: Kind) -> Mask:
        is_of_kind: Mask = kinds_of(self.keys) == kind
        return is_of_kind

    def are_adjacent_words(self) -> Mask:
        is_unmarked: Mask = np.minimum(self.lefts, self.rights) >= len(MARKERS)
        return is_unmarked & self.are(Kind.PAIR)

    def open_the_body(self) -> Mask:
        """Of one document: the marks of its opening words, less those of its subject."""
        is_in_subject = np.isin(self.rights, self.rights[self.lefts == SUBJECT])
        is_opening: Mask = (self.lefts == OPENING) & ~is_in_subject
        return is_opening
