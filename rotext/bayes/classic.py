"""The textbook filter: `score(K) = sum of log10(P(word|K) / P(word))`, from plain counts."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from rotext.bayes.arrays import Floats, distinct, distinct_by_document
from rotext.bayes.bags import Bags
from rotext.bayes.calibration import softmax
from rotext.bayes.forms import Forms
from rotext.bayes.keys import Kind, kinds_of
from rotext.bayes.table import Lesson, Method, Rows, Scores, Shares, sum_by


def log_ratios(counts: Rows, totals: Floats) -> Floats:
    """`log10(P(word|K) / P(word))`, where a word that a label never saw counts once there."""
    counts = np.maximum(counts, 1)
    ratios: Floats = np.log10(counts / totals * (totals.sum() / counts.sum(axis=1, keepdims=True)))
    return ratios


def label_totals(counts: Rows) -> Floats:
    totals: Floats = np.maximum(counts, 1).sum(axis=0, dtype=float)
    return np.maximum(totals, 1)


def damped(sums: Floats, known_words: Floats) -> Floats:
    """Margins to calibrate. Words are not independent, so evidence grows as the root of length."""
    return sums / np.sqrt(np.maximum(known_words, 1))


@dataclass(frozen=True)
class Classic(Method):
    """The table holds how often each word occurred under each label."""

    @cached_property
    def _totals(self) -> Floats:
        return label_totals(self.table)

    def _collapse(self, forms: Forms, start: int) -> Rows:
        """A form's log-ratios, then whether it is a known word, then whether an unknown one."""
        terms = forms.terms()[start:]
        known, rows = self.index.find(terms)
        collapsed = np.zeros((len(terms), len(self._totals) + 2))
        collapsed[known, :-2] = log_ratios(self.table[rows], self._totals)
        collapsed[known, -2] = 1
        collapsed[:, -1] = (kinds_of(terms) == Kind.TERM) - collapsed[:, -2]
        return collapsed

    def score(self, bags: Bags) -> Scores:
        collapsed = bags.forms.rows(self._collapse)
        sums = sum_by(bags.word_documents, collapsed[bags.words], bags.size)
        evidence, known, unknown = sums[:, :-2], sums[:, -2:-1], sums[:, -1:]
        for_known, for_unknown = self._effect_of_unknown_words(bags, collapsed)
        return Scores(
            evidence + known * for_known + unknown * for_unknown,
            softmax(self.calibration.logits(damped(evidence, known))),
            known[:, 0] > 0,
        )

    def shares(self, bags: Bags) -> Shares:
        collapsed = bags.forms.rows(self._collapse)
        effects = np.vstack(self._effect_of_unknown_words(bags, collapsed))
        rows = collapsed[bags.words]
        by_form = sum_by(bags.words, rows[:, :-2] + rows[:, -2:] @ effects, len(collapsed))
        return Shares(by_form, np.zeros_like(self._totals))

    def with_label(self) -> Self:
        table = np.pad(self.table, [(0, 0), (0, 1)])
        return replace(self, table=table, calibration=self.calibration.with_label())

    def without_label(self, label: int) -> Self:
        table = np.delete(self.table, label, axis=1)
        return replace(self, table=table, calibration=self.calibration.without_label(label))

    def learn(self, lesson: Lesson, label: int) -> Self:
        return self._counted(lesson.bags, label, 1)

    def unlearn(self, bags: Bags, label: int) -> Self:
        return self._counted(bags, label, -1)

    def _counted(self, bags: Bags, label: int, change: int) -> Self:
        terms = bags.forms.terms()[bags.words]
        terms = terms[kinds_of(terms) == Kind.TERM]
        new = distinct(np.delete(terms, self.index.find(terms)[0]))
        places = self.keys.searchsorted(new)
        keys, counts = np.insert(self.keys, places, new), np.insert(self.table, places, 0, axis=0)
        np.add.at(counts[:, label], keys.searchsorted(terms), change)
        is_seen = (counts > 0).any(axis=1)
        return replace(self, keys=keys[is_seen], table=counts[is_seen])

    def _effect_of_unknown_words(self, bags: Bags, collapsed: Rows) -> tuple[Floats, Floats]:
        """What each known and each unknown occurrence adds once the totals have been raised.

        Every distinct unknown word counts once under every label, for its document alone.
        """
        unknown = np.flatnonzero(collapsed[bags.words, -1])
        _, terms = np.unique(bags.forms.terms()[bags.words[unknown]], return_inverse=True)
        documents, _ = distinct_by_document(bags.word_documents[unknown], terms)
        added = np.bincount(documents, minlength=bags.size)
        raised = self._totals + added[:, None]
        rarity = np.log10(raised.sum(axis=1, keepdims=True) / raised)
        before = np.log10(self._totals.sum() / self._totals)
        return rarity - before, rarity - np.log10(len(self._totals))
