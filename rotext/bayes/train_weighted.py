"""Fits the weighted method, and the same on every fold, to calibrate it."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np

from rotext.bayes.bags import Bags
from rotext.bayes.forms import Forms
from rotext.bayes.keys import Indices, Kind, kinds_of
from rotext.bayes.matrices import Corpus, build_corpus, one_hot
from rotext.bayes.solver import Columns, solve
from rotext.bayes.train_calibration import assign_folds, train_calibration
from rotext.bayes.weighted import SMOOTHING, Weighted, by_label, emphasis, on_grid

_BIAS_KERNEL = 0.1
_PADDING = 0.2
_TOLERANCE = 0.5
_USUAL_SLOPE = 3.0
_NO_FOLD = -1
_COLUMNS_AT_ONCE = 8
_MOST_THREADS = 4


class _Recipe(NamedTuple):
    cost: float
    """Of a mistake on the training data."""
    rarity_power: float
    """How much more a rare feature counts than a common one."""
    pair_emphasis: float


# Noisy labels need restraint. Clean ones, as mail usually has, reward a closer fit.
_STEADY = _Recipe(cost=1.2, rarity_power=0.25, pair_emphasis=1.0)
_SHARP = _Recipe(cost=4.0, rarity_power=1.0, pair_emphasis=0.5)
_CLEAN_ERROR_RATE = 0.05
# Each label is a pass over all the data, so many get one recipe, and no more folds than it takes.
_MANY_LABELS = 12
_ENOUGH_HELD_OUT = 2000


class _Task(NamedTuple):
    """One label against the rest, with one fold held out."""

    fold: int
    label: int


class _Solution(NamedTuple):
    margins: Columns
    weights: Columns
    squares: Columns
    bias: float
    padding: float


def train_weighted(
    batches: Iterable[Bags], forms: Forms, labels: Indices, min_examples: int
) -> Weighted:
    count = int(labels.max()) + 1
    folds = assign_folds(labels)
    groups = one_hot(folds * count + labels, (folds.max() + 1) * count)
    corpus = build_corpus(batches, forms, groups, count, min_examples)
    steady = _Problem(corpus, labels, folds, count, _STEADY).fit()
    if count > _MANY_LABELS or steady.calibration.error_rate() > _CLEAN_ERROR_RATE:
        return steady
    sharp = _Problem(corpus, labels, folds, count, _SHARP).fit()
    return min(steady, sharp, key=lambda method: method.calibration.loss())


@dataclass(frozen=True)
class _Problem:
    corpus: Corpus
    labels: Indices
    folds: Indices
    label_count: int
    recipe: _Recipe

    def fit(self) -> Weighted:
        corpus, labels, folds = self.corpus, self.labels, self.folds
        columns = [1] if self.label_count == 2 else range(self.label_count)
        last_fold = folds.max()
        if self.label_count > _MANY_LABELS:
            last_fold = min(last_fold, np.bincount(folds).cumsum().searchsorted(_ENOUGH_HELD_OUT))
        tasks = [_Task(fold, label) for fold in range(_NO_FOLD, last_fold + 1) for label in columns]
        # An even number of runs. They fix the arithmetic, so the cores must not set them.
        size = ceil(len(tasks) / (2 * ceil(len(tasks) / (2 * _COLUMNS_AT_ONCE))))
        runs = [tasks[start : start + size] for start in range(0, len(tasks), size)]
        order = np.argsort(corpus.keys)
        table = np.zeros((len(order), 2, len(columns)), np.float32)
        bias, padding = np.zeros((2, len(columns)))
        held_out = np.zeros((len(labels), len(columns)))
        with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as pool:
            for run, solutions in zip(runs, pool.map(self._solve, runs), strict=True):
                for (fold, label), solution in zip(run, solutions, strict=True):
                    column = columns.index(label)
                    held_out[folds == fold, column] = solution.margins[folds == fold]
                    if fold == _NO_FOLD:
                        table[:, 0, column] = on_grid(solution.weights[order])
                        table[:, 1, column] = on_grid(solution.squares[order])
                        bias[column], padding[column] = solution.bias, solution.padding
        is_held = folds <= last_fold
        calibration = train_calibration(by_label(held_out[is_held]), labels[is_held], _USUAL_SLOPE)
        flat = table.reshape(len(order), 2 * len(columns))
        return Weighted(corpus.keys[order], flat, calibration, bias, padding)

    def _solve(self, tasks: list[_Task]) -> list[_Solution]:
        """Solves the tasks side by side, which shares each pass over the matrices."""
        units, features = self.corpus.units, self.corpus.features
        squares = np.column_stack([self._squared_ratios(task) for task in tasks])
        costs = np.column_stack([self._costs(task.fold) for task in tasks])
        sides = np.where(self.labels[:, None] == [task.label for task in tasks], 1, -1).astype("f4")
        lengths = units @ (features @ squares)
        usual_length = np.maximum((lengths * (costs > 0)).sum(0) / (costs > 0).sum(0), 1)
        padding = (_PADDING * usual_length).astype("f4")
        scales = 1 / np.sqrt(lengths + padding)

        def weights_of(coefficients: Columns) -> Columns:
            weights: Columns = features.T @ (units.T @ (scales * coefficients))
            weights *= squares
            return weights

        def kernel(coefficients: Columns) -> Columns:
            margins: Columns = scales * (units @ (features @ weights_of(coefficients)))
            margins += _BIAS_KERNEL * coefficients.sum(axis=0)
            return margins

        coefficients, margins = solve(kernel, sides, costs, _TOLERANCE)
        biases = _BIAS_KERNEL * coefficients.sum(axis=0)
        weights = weights_of(coefficients)
        return list(map(_Solution, margins.T, weights.T, squares.T, biases, padding))

    def _squared_ratios(self, task: _Task) -> Columns:
        """How much likelier each feature is under the label than under the rest."""
        fold, label = np.divmod(np.arange(self.corpus.counts.shape[0]), self.label_count)
        seen = (fold != task.fold).astype("f4") @ self.corpus.counts
        inside = ((fold != task.fold) & (label == task.label)).astype("f4") @ self.corpus.counts
        is_known = seen >= self.corpus.min_examples
        if not is_known.any():
            return np.zeros(len(seen), "f4")
        p, q = inside + SMOOTHING, seen - inside + SMOOTHING
        ratios = np.log(p / q * (q[is_known].sum() / p[is_known].sum()))
        rarity = 1 - np.log(np.maximum(seen, 1)) / np.log(np.e * len(self.labels))
        scaled = np.abs(ratios) * rarity**self.recipe.rarity_power * is_known
        scaled *= emphasis(self.corpus.keys)
        scaled[kinds_of(self.corpus.keys) == Kind.PAIR] *= self.recipe.pair_emphasis
        squares: Columns = np.square(scaled, dtype="f4")
        return squares

    def _costs(self, fold: int) -> Columns:
        """Every label weighs the same in all, however few its examples."""
        is_used = self.folds != fold
        sizes = np.bincount(self.labels[is_used], minlength=self.label_count)
        balance = is_used.sum() / np.count_nonzero(sizes) / np.maximum(sizes, 1)
        costs: Columns = (self.recipe.cost * balance[self.labels] * is_used).astype("f4")
        return costs
