"""From margins to probabilities that mean what they say, and from those to `sure`."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rotext.bayes.keys import Floats, Indices

SURE = 0.9
# Half of the 0.2% that a sure spam may cost, so that new mail stays under it too.
_HAM_LOST = 0.001
_ONE_SIDED_95 = 1.645
_SLOPE_DOUBT, _OFFSET_DOUBT = 0.5, 0.5


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    normalised: Floats = powers / powers.sum(axis=1, keepdims=True)
    return normalised


def assign_folds(labels: Indices) -> Indices:
    """Deals each label's examples out in turn. Many large labels get fewer folds, for speed."""
    count = 3 if labels.max() > 1 and len(labels) > 2000 else 5
    folds = np.empty_like(labels)
    folds[np.argsort(labels, kind="stable")] = np.arange(len(labels)) % count
    return folds


@dataclass(frozen=True)
class Calibration:
    """`softmax(slope * margins + offsets)`, and how it did on examples that were held out."""

    slope: Floats
    """A single number."""
    offsets: Floats
    confidences: NDArray[np.float32]
    """For each held-out example, most confident first: the probability of its best label,"""
    guesses: NDArray[np.int32]
    """that label,"""
    truths: NDArray[np.int32]
    """and the right one."""

    @classmethod
    def fit(cls, margins: Floats, labels: Indices, usual_slope: float) -> Self:
        """Fits on out-of-fold margins. With few examples the priors keep it near the usual."""
        from scipy.optimize import minimize
        from scipy.special import log_softmax

        sizes = np.bincount(labels, minlength=margins.shape[1])
        # A label's only example was held out from a model that could not know the label.
        is_fair = sizes[labels] > 1
        margins, labels = margins[is_fair], labels[is_fair]
        truth = np.eye(len(sizes))[labels]

        def loss(guess: Floats) -> tuple[float, Floats]:
            stretch, offsets = guess[0], guess[1:]
            scaled = usual_slope * np.exp(stretch) * margins
            logs = log_softmax(scaled + offsets, axis=1)
            errors = np.exp(logs) - truth
            pull = np.r_[stretch / _SLOPE_DOUBT**2, offsets / _OFFSET_DOUBT**2]
            gradient = np.r_[(errors * scaled).sum(), errors.sum(axis=0)]
            return pull @ guess / 2 - (logs * truth).sum(), gradient + pull

        start = np.zeros(1 + len(sizes))
        bounds = [(-8, 8)] * len(start)
        best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
        slope, offsets = np.array(usual_slope * np.exp(best[0])), best[1:]
        probabilities = softmax(slope * margins + offsets)
        order = np.argsort(-probabilities.max(axis=1), kind="stable")
        return cls(
            slope,
            offsets,
            probabilities.max(axis=1)[order].astype(np.float32),
            probabilities.argmax(axis=1)[order].astype(np.int32),
            labels[order].astype(np.int32),
        )

    def logits(self, margins: Floats) -> Floats:
        return self.slope * margins + self.offsets

    def with_label(self) -> Self:
        return replace(self, offsets=np.append(self.offsets, self.offsets.min()))

    def cutoffs(self, spam: int | None, min_precision: float | None) -> Floats:
        """The probability above which each label is sure; 1 if it never is."""
        cutoffs = np.full(len(self.offsets), SURE)
        if min_precision is not None:
            cutoffs[:] = [self._precise_from(label, min_precision) for label in range(len(cutoffs))]
        if spam is not None:
            is_ham = self.truths != spam
            lost = self.confidences[is_ham & (self.guesses == spam)]
            allowed = max(0, int(_HAM_LOST * is_ham.sum()) - 1)
            cutoffs[spam] = max([cutoffs[spam], SURE, *lost[allowed : allowed + 1].tolist()])
        return cutoffs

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
