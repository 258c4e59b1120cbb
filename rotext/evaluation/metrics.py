"""The figures of an outcome. Where a figure has a name in scikit-learn, it has the same value."""

from math import sqrt
from typing import NamedTuple

import numpy as np

from rotext.bayes.arrays import Floats, Indices, Mask
from rotext.evaluation.outcome import Outcome
from rotext.evaluation.results import (
    Interval,
    LabelMetrics,
    Metrics,
    OperatingPoint,
    SpamErrors,
    SureVerdicts,
)

_TWO_SIDED_95 = 1.959963984540054
_FALSE_POSITIVE_RATES = (0.01, 0.001)
_CALIBRATION_BINS = 10


class Bins(NamedTuple):
    """Verdicts of like probability. Empty bins are left out."""

    sizes: Indices
    confidences: Floats
    accuracies: Floats


def measure(outcome: Outcome, labels: list[str]) -> Metrics:
    truths, guesses = outcome.truths, outcome.guesses
    is_right = truths == guesses
    matrix = np.zeros((len(labels), len(labels)), np.intp)
    np.add.at(matrix, (truths, guesses), 1)
    present = np.flatnonzero(matrix.any(axis=0) | matrix.any(axis=1))
    matrix = matrix[np.ix_(present, present)]
    names = [labels[number] for number in present]
    guessed, supports = matrix.sum(axis=0), matrix.sum(axis=1)
    counts = matrix.diagonal().tolist(), guessed.tolist(), supports.tolist()
    by_label = list(map(_label_metrics, *counts, strict=True))
    macro = _average(by_label, guessed, np.ones(len(by_label), np.intp))
    weighted = _average(by_label, guessed, supports)
    accuracy_interval = wilson(int(is_right.sum()), len(is_right))
    positive = _positive(outcome, len(labels))
    ranked = None if positive is None else ranking(outcome.margins[:, positive], truths == positive)
    bins = calibration_bins(outcome)
    return Metrics(
        examples=len(truths),
        accuracy=float(is_right.mean()),
        accuracy_interval=accuracy_interval,
        macro_precision=macro.precision,
        macro_recall=macro.recall,
        macro_f1=macro.f1,
        weighted_precision=weighted.precision,
        weighted_recall=weighted.recall,
        weighted_f1=weighted.f1,
        macro_precision_interval=macro.precision_interval,
        macro_recall_interval=macro.recall_interval,
        weighted_precision_interval=weighted.precision_interval,
        weighted_recall_interval=accuracy_interval,  # They are one figure.
        labels=dict(zip(names, by_label, strict=True)),
        confusion={
            name: dict(zip(names, row, strict=True))
            for name, row in zip(names, matrix.tolist(), strict=True)
        },
        positive_label=None if positive is None else labels[positive],
        auc=_auc(*ranked) if ranked else None,
        recall_at_fpr=[_at_rate(*ranked, r) for r in _FALSE_POSITIVE_RATES] if ranked else [],
        expected_calibration_error=float(
            np.average(abs(bins.confidences - bins.accuracies), weights=bins.sizes)
        ),
        sure=SureVerdicts(
            float(outcome.sure.mean()),
            float(outcome.sure_by_default.mean()),
            *_rate(is_right[outcome.sure]),
            outcome.settings.min_precision,
            [labels[number] for number in sorted(outcome.never_sure)],
            sorted(outcome.gaps),
        ),
        spam=None if outcome.spam is None else _spam_errors(outcome, labels[outcome.spam]),
    )


def wilson(count: float, total: float) -> Interval:
    z = _TWO_SIDED_95
    if not total:
        return 0.0, 1.0
    centre = count + z * z / 2
    spread = z * sqrt(count * (total - count) / total + z * z / 4)
    low, high = (centre - spread) / (total + z * z), (centre + spread) / (total + z * z)
    return low if count else 0.0, high if count < total else 1.0


def ranking(margins: Floats, is_positive: Mask) -> tuple[Indices, Indices]:
    """The true and the false positives at each threshold, from none to all."""
    order = np.argsort(-margins)
    ordered = margins[order]
    taken = np.r_[0, np.flatnonzero(ordered[1:] != ordered[:-1]) + 1, len(order)]
    true = np.r_[0, np.cumsum(is_positive[order])][taken]
    return true, taken - true


def calibration_bins(outcome: Outcome) -> Bins:
    edges = np.linspace(0, 1, _CALIBRATION_BINS + 1)[1:-1]
    _, bins, sizes = np.unique(
        edges.searchsorted(outcome.confidences), return_inverse=True, return_counts=True
    )
    right = np.bincount(bins, outcome.truths == outcome.guesses)
    return Bins(sizes, np.bincount(bins, outcome.confidences) / sizes, right / sizes)


def _rate(happened: Mask) -> tuple[float | None, Interval]:
    count, total = int(happened.sum()), len(happened)
    return count / total if total else None, wilson(count, total)


def _label_metrics(right: int, guessed: int, support: int) -> LabelMetrics:
    return LabelMetrics(
        right / max(guessed, 1),
        right / max(support, 1),
        2 * right / (guessed + support),
        support,
        wilson(right, guessed),
        wilson(right, support),
    )


def _average(labels: list[LabelMetrics], guessed: Indices, weights: Indices) -> LabelMetrics:
    def mean(shares: list[float]) -> float:
        return float(np.average(shares, weights=weights))

    def interval(shares: list[float], intervals: list[Interval], totals: Indices) -> Interval:
        """The wider of two: the first fails many small labels, and the second a rare one."""
        centre, parts = mean(shares), weights / weights.sum()
        below, above = np.linalg.norm((np.transpose(intervals) - shares) * parts, axis=1).tolist()
        effective = float(1 / (parts**2 / np.maximum(totals, 1)).sum())
        low, high = wilson(centre * effective, effective)
        return max(0.0, min(low, centre - below)), min(1.0, max(high, centre + above))

    precisions, recalls = [m.precision for m in labels], [m.recall for m in labels]
    supports = np.array([m.support for m in labels])
    return LabelMetrics(
        mean(precisions),
        mean(recalls),
        mean([m.f1 for m in labels]),
        int(supports.sum()),
        interval(precisions, [m.precision_interval for m in labels], guessed),
        interval(recalls, [m.recall_interval for m in labels], supports),
    )


def _positive(outcome: Outcome, label_count: int) -> int | None:
    supports = np.bincount(outcome.truths, minlength=label_count)
    if label_count != 2 or not supports.all():
        return None
    return int(supports[1] <= supports[0]) if outcome.spam is None else outcome.spam


def _auc(true: Indices, false: Indices) -> float:
    return float(np.trapezoid(true, false) / true[-1] / false[-1])


def _at_rate(true: Indices, false: Indices, rate: float) -> OperatingPoint:
    allowed = int(false[-1]) // round(1 / rate)
    caught, positives = int(true[false <= allowed][-1]), int(true[-1])
    return OperatingPoint(rate, allowed, caught / positives, wilson(caught, positives))


def _spam_errors(outcome: Outcome, label: str) -> SpamErrors:
    is_spam = outcome.truths == outcome.spam
    is_stopped = outcome.sure & (outcome.guesses == outcome.spam)
    lost, missed = is_stopped[~is_spam], ~is_stopped[is_spam]
    return SpamErrors(label, len(lost), *_rate(lost), len(missed), *_rate(missed))
