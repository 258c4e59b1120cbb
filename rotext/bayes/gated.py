"""Spam beside several other labels: first whether a mail is spam, then which label it has if not.

One model of all the labels is only as bold as they are distinct, and an inbox holds some of what
every folder does. Such a model is hardly ever sure of a spam.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rotext.bayes.arrays import Floats, Keys, distinct
from rotext.bayes.bags import Bags
from rotext.bayes.calibration import LN_10, softmax
from rotext.bayes.forms import MARKERS
from rotext.bayes.held_out import HeldOut
from rotext.bayes.table import Lesson, Scores, Shares
from rotext.bayes.weighted import MARGINS, Weighted

HAM, SPAM = 0, 1


def joined(gate: Floats, whole: Floats, spam: int, ln_base: float = 1) -> Floats:
    """The gate's log-odds of spam, with those of ham shared out among the other labels."""
    ham = np.logaddexp.reduce(np.delete(whole, spam, 1) * ln_base, axis=1, keepdims=True)
    logs: Floats = gate[:, HAM, None] + (whole - ham / ln_base)
    logs[:, spam] = gate[:, SPAM]
    return logs


@dataclass(frozen=True)
class Gated:
    """It does what a `Method` does."""

    gate: Weighted
    """The model that two labels, ham and spam, would give."""
    whole: Weighted
    """The model of all the labels. What it makes of spam is not used."""
    spam: int
    calibration: HeldOut
    """How the two did together."""

    @property
    def keys(self) -> Keys:
        return distinct(np.concatenate([self.gate.keys, self.whole.keys]))

    def cutoffs(self, spam: int | None, min_precision: float | None) -> Floats:
        cutoffs = self.calibration.cutoffs(len(self.whole.calibration.offsets), spam, min_precision)
        if spam == self.spam:
            cutoffs[spam] = self.gate.cutoffs(SPAM, min_precision)[SPAM]
        return cutoffs

    def score(self, bags: Bags) -> Scores:
        gate = self.gate.score(bags)
        scores = joined(gate.scores, self.whole.score(bags).scores, self.spam, LN_10)
        return Scores(scores, softmax(scores * LN_10), gate.knows_a_word)

    def shares(self, bags: Bags) -> Shares:
        """The gate's words would drown a folder's own, so for a folder they count as constant."""
        by_form = self.whole.shares(bags).by_form
        by_form[:, self.spam] = self.gate.shares(bags).by_form[:, SPAM]
        return Shares(by_form, self.score(bags).scores[0] - by_form[len(MARKERS) :].sum(axis=0))

    def with_label(self) -> Self:
        return replace(self, whole=self.whole.with_label())

    def without_label(self, label: int) -> Self | Weighted:
        whole = self.whole.without_label(label)
        if label == self.spam:
            return whole
        spam = self.spam - (label < self.spam)
        return type(self)(self.gate, whole, spam, self.calibration.without_label(label))

    def learn(self, lesson: Lesson, label: int) -> Self:
        """Ham may win the gate, and still lose to spam once it is shared out."""
        for margin in MARGINS:
            gate = self.gate.learn(lesson, SPAM if label == self.spam else HAM, margin)
            whole = (
                self.whole
                if label == self.spam
                else self.whole.learn(lesson._replace(filters_mail=False), label, margin)
            )
            learned = replace(self, gate=gate, whole=whole)
            if learned.score(lesson.bags).scores.argmax() == label:
                break
        return self if gate is self.gate and whole is self.whole else learned

    def unlearn(self, bags: Bags, label: int) -> Self:
        return self
