"""Puts a gate against spam before a model of many labels, unless that one does better alone."""

from collections.abc import Callable, Iterable

import numpy as np
from scipy.special import log_softmax

from rotext.bayes.arrays import Floats, Indices, Mask
from rotext.bayes.bags import Bags
from rotext.bayes.calibration import softmax
from rotext.bayes.forms import Forms
from rotext.bayes.gated import Gated, joined
from rotext.bayes.held_out import HeldOut
from rotext.bayes.train_calibration import has_company
from rotext.bayes.train_weighted import FEW_LABELS, Trained, train_weighted
from rotext.bayes.weighted import Weighted

_STANDARD_ERRORS = 2


def train_gated(
    batches: Callable[[], Iterable[Bags]],
    forms: Forms,
    labels: Indices,
    leaders: Indices,
    least: int,
    spam: int,
) -> Gated | Weighted:
    # Few folds will do, as the gate has its own for spam.
    whole = train_weighted(
        batches(), forms, labels, leaders, least, is_sample=False, many_labels=FEW_LABELS
    )
    gate = train_weighted(
        batches(), forms, (labels == spam).astype(np.intp), leaders, least, is_sample=False
    )
    is_tested = whole.is_held & gate.is_held & has_company(labels)
    alone, truths = _logits(whole, is_tested), labels[is_tested]
    gated = joined(_logits(gate, is_tested), alone, spam)
    # A gate does harm if another label is much like spam, as phishing is.
    harms = log_softmax(alone, axis=1) - log_softmax(gated, axis=1)
    harms = harms[np.arange(len(truths)), truths]
    if harms.sum() > _STANDARD_ERRORS * np.linalg.norm(harms):
        return whole.method
    return Gated(gate.method, whole.method, spam, HeldOut.of(softmax(gated), truths))


def _logits(trained: Trained, is_wanted: Mask) -> Floats:
    return trained.method.calibration.logits(trained.margins[is_wanted[trained.is_held]])
