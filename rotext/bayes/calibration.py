"""From margins to probabilities that mean what they say, and from those to `sure`."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rotext.bayes.arrays import Floats
from rotext.bayes.spam_cutoff import spam_cutoff

SURE = 0.9
_ONE_SIDED_95 = 1.645
_USUAL_LEAD = 3
_FEWEST_FOR_SURE = 3


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    normalised: Floats = powers / powers.sum(axis=1, keepdims=True)
    return normalised


def centred(rows: Floats) -> Floats:
    differences: Floats = rows - rows.sum(axis=1, keepdims=True) / rows.shape[1]
    return differences


def sharpness(logits: Floats, temper: Floats) -> Floats:
    """A factor for each document. It changes no label, and can rein in the most extreme odds."""
    lead = centred(logits).max(axis=1, keepdims=True)
    factors: Floats = np.exp(temper[0]) * ((1 + lead) / _USUAL_LEAD) ** -temper[1]
    return factors


@dataclass(frozen=True)
class Calibration:
    """A map from margins to log-odds, and how it did on examples that were held out."""

    mixing: Floats
    """Labels by labels: mostly a slope on the diagonal, and a little for labels that look alike."""
    offsets: Floats
    temper: Floats
    """The two parameters of `sharpness`."""
    confidences: NDArray[np.float32]
    """For each held-out example, most confident first: the probability of its best label,"""
    guesses: NDArray[np.int32]
    """that label,"""
    truths: NDArray[np.int32]
    """and the right one."""

    def mix(self, margins: Floats) -> Floats:
        """The linear part. Unlike `@`, einsum rounds alike whatever the size of the batch."""
        mixed: Floats = np.einsum("ij,jk->ik", centred(margins), self.mixing)
        return mixed

    def sharpness(self, margins: Floats) -> Floats:
        return sharpness(self.mix(margins) + self.offsets, self.temper)

    def logits(self, margins: Floats) -> Floats:
        raw = self.mix(margins) + self.offsets
        return raw * sharpness(raw, self.temper)

    def with_label(self) -> Self:
        mixing = np.pad(self.mixing, (0, 1))
        mixing[-1, -1] = self.mixing.diagonal().mean()
        return replace(self, mixing=mixing, offsets=np.append(self.offsets, self.offsets.min()))

    def without_label(self, label: int) -> Self:
        is_kept = (self.guesses != label) & (self.truths != label)
        guesses, truths = self.guesses[is_kept], self.truths[is_kept]
        return replace(
            self,
            mixing=np.delete(np.delete(self.mixing, label, axis=0), label, axis=1),
            offsets=np.delete(self.offsets, label),
            confidences=self.confidences[is_kept],
            guesses=guesses - (guesses > label),
            truths=truths - (truths > label),
        )

    def cutoffs(self, spam: int | None, min_precision: float | None) -> Floats:
        """The probability above which each label is sure; 1 if it never is."""
        cutoffs = np.full(len(self.offsets), SURE)
        if min_precision is not None:
            cutoffs[:] = [self._precise_from(label, min_precision) for label in range(len(cutoffs))]
        sizes = np.bincount(self.truths, minlength=len(cutoffs))
        cutoffs[np.minimum(sizes, sizes.sum() - sizes) < _FEWEST_FOR_SURE] = 1
        if spam is not None:
            is_spam, is_flagged = self.truths == spam, self.guesses == spam
            caught, lost = (self.confidences[is_flagged & side] for side in (is_spam, ~is_spam))
            safe = spam_cutoff(caught, lost, int(is_spam.sum()), int((~is_spam).sum()))
            cutoffs[spam] = max(cutoffs[spam], safe)
        return cutoffs

    def error_rate(self) -> float:
        return float((self.guesses != self.truths).sum() / max(1, len(self.truths)))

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
