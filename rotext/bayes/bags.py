"""Batches of documents as bags of forms and of pairs of forms."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rotext.bayes.arrays import (
    Indices,
    Keys,
    Mask,
    bounds_of,
    distinct,
    distinct_by_document,
    ranges,
)
from rotext.bayes.forms import EDGE, OPENING, SUBJECT, Forms
from rotext.bayes.keys import Index, pair_keys

_OPENING_SHARE, _LONGEST_OPENING = 4, 20
_LONGEST_SUBJECT = 40

Pair = tuple[str, str]


class Bag(NamedTuple):
    """One document as a ledger keeps it: on its own, and with no trace of word order."""

    forms: str
    """Its distinct forms, sorted, one a line."""
    counts: bytes
    pairs: bytes
    """Its distinct pairs, each as two places in `forms`."""

    def check(self) -> None:
        """Raises ValueError if the three do not fit together."""
        size = self.forms.count("\n") + 1
        if len(self.counts) != 4 * size or self._places(size).max() >= size:
            raise ValueError("the bag is damaged")

    def named_counts(self) -> dict[str, int]:
        return dict(
            zip(self.forms.split("\n"), np.frombuffer(self.counts, "<u4").tolist(), strict=True)
        )

    def named_pairs(self) -> list[Pair]:
        forms = self.forms.split("\n")
        return [(forms[left], forms[right]) for left, right in self._places(len(forms)).tolist()]

    def without(self, words: Counter[str], pairs: Set[Pair]) -> Bag:
        """Less a passage. A word that occurs nowhere else takes all its pairs along."""
        forms = self.forms.split("\n")
        counts, taken = np.frombuffer(self.counts, "<u4"), np.array([words[f] for f in forms])
        is_gone = (counts > 0) & (counts <= taken)
        places = self._places(len(forms))
        is_kept = ~is_gone[places].any(axis=1) & [pair not in pairs for pair in self.named_pairs()]
        left = (counts - taken).clip(0).astype("<u4")
        return Bag(self.forms, left.tobytes(), places[is_kept].tobytes())

    def _places(self, forms: int) -> NDArray[np.unsignedinteger]:
        return np.frombuffer(self.pairs, _place_type(forms)).reshape(-1, 2)


@dataclass(frozen=True)
class Bags:
    """Some documents, as parallel arrays of document and form numbers.

    A word's place is told by a pair too: a marker (edge, subject, opening), then the word.
    """

    size: int
    forms: Forms
    word_documents: Indices
    words: Indices
    """Every occurrence of a word, punctuation mark or trait."""
    pair_documents: Indices
    lefts: Indices
    rights: Indices

    @classmethod
    def from_tokens(
        cls,
        forms: Forms,
        tokens: Indices,
        lengths: Indices,
        subject_lengths: Indices,
        traits: Indices,
        trait_counts: Indices,
    ) -> Self:
        """`tokens` holds the documents end to end."""
        documents = np.arange(len(lengths))
        owners = documents.repeat(lengths)
        edged = np.full(len(tokens) + len(lengths) + 1, EDGE)
        edged[np.arange(1, len(tokens) + 1) + owners] = tokens
        starts = bounds_of(lengths)[:-1]
        pairs = [(documents.repeat(lengths + 1), edged[:-1], edged[1:])]
        for marker, spans in (
            (SUBJECT, np.minimum(subject_lengths, _LONGEST_SUBJECT)),
            (OPENING, np.minimum(lengths // _OPENING_SHARE, _LONGEST_OPENING)),
        ):
            marked = tokens.take(ranges(starts, spans))
            pairs.append((documents.repeat(spans), np.full(len(marked), marker), marked))
        return cls(
            len(lengths),
            forms,
            np.concatenate([owners, documents.repeat(trait_counts)]),
            np.concatenate([tokens, traits]),
            *map(np.concatenate, zip(*pairs, strict=True)),
        )

    @classmethod
    def unpack(cls, forms: Forms, bags: Sequence[Bag]) -> Self:
        documents = np.arange(len(bags))
        sizes = np.array([len(bag.counts) // 4 for bag in bags])
        names = chain.from_iterable(bag.forms.split("\n") for bag in bags)
        numbers = forms.numbers(names)
        counts = np.frombuffer(b"".join(bag.counts for bag in bags), "<u4")
        pairs = [
            np.frombuffer(bag.pairs, _place_type(size))
            for bag, size in zip(bags, sizes.tolist(), strict=True)
        ]
        pair_documents = np.repeat(documents, [len(places) // 2 for places in pairs])
        places = np.concatenate(pairs).reshape(-1, 2).T + bounds_of(sizes)[pair_documents]
        word_documents = np.repeat(np.repeat(documents, sizes), counts)
        words = np.repeat(numbers, counts)
        return cls(len(bags), forms, word_documents, words, pair_documents, *numbers[places])

    def pack(self) -> Iterator[Bag]:
        used = distinct(np.concatenate([self.words, self.lefts, self.rights]))
        every_name = list(self.forms)
        ordered = sorted(used.tolist(), key=every_name.__getitem__)
        names = np.array([every_name[number] for number in ordered], object)
        ranks = np.empty(len(self.forms), np.intp)
        ranks[ordered] = np.arange(len(ordered))

        # A slot is one form in one document.
        documents = np.concatenate([self.word_documents, self.pair_documents, self.pair_documents])
        mentions = ranks[np.concatenate([self.words, self.lefts, self.rights])]
        slots, slot_of = np.unique(documents * len(names) + mentions, return_inverse=True)
        counts = np.bincount(slot_of[: len(self.words)], minlength=len(slots)).astype("<u4")
        lefts, rights = slot_of[len(self.words) :].reshape(2, -1)
        codes = distinct(lefts * len(slots) + rights)
        pairs = np.column_stack(np.divmod(codes, len(slots)))
        slot_names = names[slots % len(names)].tolist()
        bounds = slots.searchsorted(np.arange(self.size + 1) * len(names))
        pair_bounds = pairwise(pairs[:, 0].searchsorted(bounds).tolist())
        for (start, stop), (first, last) in zip(
            pairwise(bounds.tolist()), pair_bounds, strict=True
        ):
            yield Bag(
                "\n".join(slot_names[start:stop]),
                counts[start:stop].tobytes(),
                (pairs[first:last] - start).astype(_place_type(stop - start)).tobytes(),
            )

    def without(self, is_dropped: Mask) -> Self:
        """The same bags with some forms, and every pair that holds one, taken out."""
        words = ~is_dropped[self.words]
        pairs = ~(is_dropped[self.lefts] | is_dropped[self.rights])
        return replace(
            self,
            word_documents=self.word_documents[words],
            words=self.words[words],
            pair_documents=self.pair_documents[pairs],
            lefts=self.lefts[pairs],
            rights=self.rights[pairs],
        )

    def distinct_words(self) -> tuple[Indices, Indices]:
        """Each document's distinct forms: (documents, forms)."""
        return distinct_by_document(self.word_documents, self.words)

    def pair_keys(self) -> Keys:
        terms = self.forms.terms()
        return pair_keys(terms.take(self.lefts), terms.take(self.rights))

    def known_pairs(self, index: Index) -> tuple[Indices, Indices]:
        """Each document's distinct pairs of terms that `index` holds: (documents, rows)."""
        found, rows = index.find(self.pair_keys())
        return distinct_by_document(self.pair_documents.take(found), rows)


def without_forms(batches: Iterable[Bags], is_unwanted: Callable[[str], bool]) -> Iterator[Bags]:
    """The batches share their `Forms`, so each form is judged once."""
    is_dropped = bytearray()
    for bags in batches:
        is_dropped.extend(map(is_unwanted, bags.forms.since(len(is_dropped))))
        yield bags.without(np.array(is_dropped, bool))


def _place_type(forms: int) -> str:
    return "<u2" if forms <= 1 << 16 else "<u4"
