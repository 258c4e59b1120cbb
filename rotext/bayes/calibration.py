"""From margins to probabilities that mean what they say, and from those to `sure`."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rotext.bayes.arrays import Floats

SURE = 0.9
# Half of the 0.2% that a sure spam may cost, so that new mail stays under it too.
_HAM_LOST = 0.001
_ONE_SIDED_95 = 1.645
_USUAL_LEAD = 3
_FEWEST_FOR_SURE = 3
_SPAM_DOUBT = 0.01
_ENOUGH_HAM = 100
# If both kinds of margin are normal, these lose at most about as much ham as is allowed above.
_LEAST_OVERLAP, _OVERLAP_A_MISS, _UNSEEN_MISSES = 0.05, 7, 2
_MANY_MISFILED = 3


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


def _spam_floor(ham: int, spam: int) -> float:
    """A few ham say little about the rest of a mailbox, so a small model must be surer."""
    doubt = _SPAM_DOUBT * min(1, ham / _ENOUGH_HAM)
    # A model that saw more spam than ham leans towards spam, and must make up for it.
    return 1 - doubt * min(1, ham / max(spam, 1))


def _typical_spam(caught: NDArray[np.float32], ham: int, spam: int) -> float:
    """The probability above which a ham is more likely a spam that was left in the inbox.

    Good mail reaches the further into the spam, the more spam the model misses or the less it saw.
    """
    doubt = 1 - len(caught) / max(spam, 1) + _UNSEEN_MISSES / max(min(ham, spam), 1)
    typical = int(spam * (1 - _LEAST_OVERLAP - _OVERLAP_A_MISS * doubt))
    return float(caught[typical]) if typical > 0 else 1.0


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
            cutoffs[spam] = max(cutoffs[spam], self._safe_from(spam))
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

    def _safe_from(self, label: int) -> float:
        """Above nearly all the held-out ham, unless some of that was evidently misfiled."""
        is_spam, is_flagged = self.truths == label, self.guesses == label
        ham, spam = int((~is_spam).sum()), int(is_spam.sum())
        typical = _typical_spam(self.confidences[is_flagged & is_spam], ham, spam)
        lost = self.confidences[is_flagged & ~is_spam]
        floor = _spam_floor(ham, spam)
        # Much misfiled spam keeps every probability low. One or two may be corrected verdicts.
        if (lost > typical).sum() >= _MANY_MISFILED:
            floor = min(floor, typical)
        allowed = max(0, int(_HAM_LOST * ham) - 1)
        return float(np.minimum(lost[allowed:], typical).astype(float).max(initial=floor))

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
