"""How a model did on examples that were held out, and from that, when it is `sure`."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rotext.bayes.arrays import Floats, Indices
from rotext.bayes.spam_cutoff import spam_cutoff

SURE = 0.9
_ONE_SIDED_95 = 1.645
_FEWEST_FOR_SURE = 3
_MOSTLY = 0.75


@dataclass(frozen=True)
class HeldOut:
    confidences: NDArray[np.float32]
    """For each held-out example, most confident first: the probability of its best label,"""
    guesses: NDArray[np.int32]
    """that label,"""
    truths: NDArray[np.int32]
    """and the right one."""

    @classmethod
    def of(cls, probabilities: Floats, labels: Indices, *more: Floats) -> Self:
        """`more` are a subclass's own fields."""
        order = np.argsort(-probabilities.max(axis=1), kind="stable")
        return cls(
            probabilities.max(axis=1)[order].astype(np.float32),
            probabilities.argmax(axis=1)[order].astype(np.int32),
            labels[order].astype(np.int32),
            *more,
        )

    def without_label(self, label: int) -> Self:
        is_kept = (self.guesses != label) & (self.truths != label)
        guesses, truths = self.guesses[is_kept], self.truths[is_kept]
        return replace(
            self,
            confidences=self.confidences[is_kept],
            guesses=guesses - (guesses > label),
            truths=truths - (truths > label),
        )

    def cutoffs(self, labels: int, spam: int | None, min_precision: float | None) -> Floats:
        """The probability above which each label is sure; 1 if it never is."""
        cutoffs = np.full(labels, SURE)
        if min_precision is not None:
            precise = [self._precise_from(label, min_precision) for label in range(labels)]
            # Many easy verdicts would else make up for some that are a toss of a coin.
            cutoffs[:] = np.maximum(precise, min(SURE, min_precision))
        sizes = np.bincount(self.truths, minlength=labels)
        cutoffs[np.minimum(sizes, sizes.sum() - sizes) < _FEWEST_FOR_SURE] = 1
        if spam is not None:
            is_spam, is_flagged = self.truths == spam, self.guesses == spam
            caught, lost = (self.confidences[is_flagged & side] for side in (is_spam, ~is_spam))
            safe = spam_cutoff(caught, lost, int(is_spam.sum()), int((~is_spam).sum()))
            cutoffs[spam] = max(cutoffs[spam], safe, SURE)
        return cutoffs

    def error_rate(self) -> float:
        return float((self.guesses != self.truths).sum() / max(1, len(self.truths)))

    def tells_apart(self, label: int) -> bool:
        """Whether most of the label was found, and most of the rest was not taken for it."""
        is_guessed, is_true = self.guesses == label, self.truths == label
        sides = is_guessed[is_true], ~is_guessed[~is_true]
        return all(is_right.sum() >= _MOSTLY * len(is_right) for is_right in sides)

    def loss(self) -> float:
        """The log loss of the held-out guesses."""
        chances = np.where(self.guesses == self.truths, self.confidences, 1 - self.confidences)
        return float(-np.log(np.maximum(chances, 1e-7)).sum())

    def coverage(self, cutoffs: Floats) -> float:
        """The share of held-out examples that would have been sure."""
        is_sure = self.confidences > cutoffs[self.guesses]
        return float(is_sure.sum() / max(1, len(is_sure)))

    def _precise_from(self, label: int, precision: float) -> float:
        """The lowest cutoff above which Wilson's lower bound on the precision is high enough."""
        guessed = self.guesses == label
        seen = np.arange(1, guessed.sum() + 1)
        right = np.cumsum(self.truths[guessed] == label)
        z = _ONE_SIDED_95
        spread = z * np.sqrt(right * (seen - right) / seen + z * z / 4)
        enough = np.flatnonzero((right + z * z / 2 - spread) / (seen + z * z) >= precision)
        if not len(enough):
            return 1.0
        return float(np.nextafter(self.confidences[guessed][enough[-1]], np.float32(0)))
