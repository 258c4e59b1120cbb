"""Fits a calibration to margins from examples that were held out."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from rotext.bayes.arrays import Floats, Indices, Mask
from rotext.bayes.calibration import Calibration, centred, rarities, sharpness, softmax

# Standard deviations of the priors, which keep a small corpus near the usual values.
_SLOPE_DOUBT, _OFFSET_DOUBT, _MIXING_DOUBT, _TEMPER_DOUBT = 0.5, 0.5, 0.3, 0.25
# Halfway to equal labels, so that rare ones are still found.
_BALANCE = 0.5


def has_company(labels: Indices) -> Mask:
    """A label's only example was held out from a model that could not know the label."""
    found: Mask = np.bincount(labels)[labels] > 1
    return found


def train_calibration(
    margins: Floats, labels: Indices, usual_slope: float, is_sample: bool
) -> Calibration:
    """`is_sample` says that the labels are about as common here as in what will be classified."""
    is_fair = has_company(labels)
    margins, labels = centred(margins[is_fair]), labels[is_fair]
    mixing, offsets = _choose_labels(margins, labels, usual_slope)
    logits = margins @ mixing + offsets
    rarity = rarities(labels, len(offsets))
    temper = _choose_temper(logits, labels, rarity, 3 if is_sample else 2)
    probabilities = softmax(logits * sharpness(logits, temper, rarity))
    return Calibration.of(probabilities, labels, mixing, offsets, temper)


def _choose_labels(margins: Floats, labels: Indices, usual_slope: float) -> tuple[Floats, Floats]:
    """A multinomial logistic regression. Its parameters are in units of their priors."""
    count = margins.shape[1]
    truth = np.eye(count)[labels]
    weights = np.bincount(labels)[labels, None] ** -_BALANCE
    weights *= len(weights) / max(weights.sum(), 1)

    def unpack(guess: Floats) -> tuple[float, Floats, Floats]:
        slope = usual_slope * np.exp(_SLOPE_DOUBT * guess[0].clip(-12, 12))
        mixing = slope * np.eye(count) + _MIXING_DOUBT * guess[count + 1 :].reshape(count, count)
        return slope, mixing, _OFFSET_DOUBT * guess[1 : count + 1]

    def loss(guess: Floats) -> tuple[float, Floats]:
        slope, mixing, offsets = unpack(guess)
        logs = log_softmax(margins @ mixing + offsets, axis=1)
        errors = weights * (np.exp(logs) - truth)
        by_mixing = margins.T @ errors
        gradient = np.r_[
            _SLOPE_DOUBT * slope * by_mixing.trace(),
            _OFFSET_DOUBT * errors.sum(axis=0),
            _MIXING_DOUBT * by_mixing.ravel(),
        ]
        return guess @ guess / 2 - (weights * logs * truth).sum(), gradient + guess

    start = np.zeros(1 + count + count * count)
    slope, mixing, offsets = unpack(minimize(loss, start, jac=True, method="L-BFGS-B").x)
    # Where texts tell nothing, chance may make a label's margin count against it. A correction
    # would then work backwards.
    is_sound = mixing.argmax(axis=1) == np.arange(count)
    return np.where(is_sound[:, None], mixing, slope * np.eye(count)), offsets


def _choose_temper(logits: Floats, labels: Indices, rarity: Floats, parameters: int) -> Floats:
    """By whether the best label is right, as that is what its probability is read for."""
    best = logits.argmax(axis=1, keepdims=True)
    came_true = (np.arange(logits.shape[1]) == best) == (labels[:, None] == best)

    def loss(temper: Floats) -> float:
        logs = log_softmax(logits * sharpness(logits, temper, rarity), axis=1)
        prior = temper @ temper / _TEMPER_DOUBT**2 / 2
        outcomes = np.logaddexp.reduce(logs, axis=1, where=came_true, initial=-np.inf)
        return float(prior - outcomes.sum())

    # An exponent under 1 keeps a larger margin the more probable.
    bounds = [(-3, 3), (-0.5, 0.7), (0, 1)][:parameters]
    temper: Floats = minimize(loss, np.zeros(parameters), method="L-BFGS-B", bounds=bounds).x
    return temper
