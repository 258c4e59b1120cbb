"""From margins to probabilities that mean what they say."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rotext.bayes.arrays import Floats
from rotext.bayes.held_out import HeldOut

LN_10 = np.log(10)
_USUAL_LEAD = 3


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    normalised: Floats = powers / powers.sum(axis=1, keepdims=True)
    return normalised


def centred(rows: Floats) -> Floats:
    differences: Floats = rows - rows.sum(axis=1, keepdims=True) / rows.shape[1]
    return differences


def rarities(labels: NDArray[np.integer], count: int) -> Floats:
    """The logarithm of how many times rarer than the commonest each label is; 0 if it is absent."""
    sizes = np.bincount(labels, minlength=count)
    logs: Floats = np.log(sizes.max(initial=1) / np.maximum(sizes, 1)) * (sizes > 0)
    return logs


def sharpness(logits: Floats, temper: Floats, rarity: Floats) -> Floats:
    """A factor for each document, which changes no label.

    It can rein in the most extreme odds and, with a third parameter, those of a rare best label.
    """
    lead = centred(logits).max(axis=1, keepdims=True)
    doubt = temper[2:].sum() * rarity[logits.argmax(axis=1), None]
    factors: Floats = np.exp(temper[0] - doubt) * ((1 + lead) / _USUAL_LEAD) ** -temper[1]
    return factors


@dataclass(frozen=True)
class Calibration(HeldOut):
    """A map from margins to log-odds, and how it did on examples that were held out."""

    mixing: Floats
    """Labels by labels: mostly a slope on the diagonal, and a little for labels that look alike."""
    offsets: Floats
    temper: Floats
    """The parameters of `sharpness`."""

    @cached_property
    def _rarity(self) -> Floats:
        return rarities(self.truths, len(self.offsets))

    def mix(self, margins: Floats) -> Floats:
        """The linear part. Unlike `@`, einsum rounds alike whatever the size of the batch."""
        mixed: Floats = np.einsum("ij,jk->ik", centred(margins), self.mixing)
        return mixed

    def sharpness(self, margins: Floats) -> Floats:
        return sharpness(self.mix(margins) + self.offsets, self.temper, self._rarity)

    def logits(self, margins: Floats) -> Floats:
        raw = self.mix(margins) + self.offsets
        return raw * sharpness(raw, self.temper, self._rarity)

    def with_label(self) -> Self:
        mixing = np.pad(self.mixing, (0, 1))
        mixing[-1, -1] = self.mixing.diagonal().mean()
        return replace(self, mixing=mixing, offsets=np.append(self.offsets, self.offsets.min()))

    def without_label(self, label: int) -> Self:
        return replace(
            super().without_label(label),
            mixing=np.delete(np.delete(self.mixing, label, axis=0), label, axis=1),
            offsets=np.delete(self.offsets, label),
        )
