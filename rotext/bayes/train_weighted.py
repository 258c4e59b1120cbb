"""Fits the weighted method, and the same on every fold, to calibrate it."""

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np

from rotext.bayes.arrays import Floats, Indices, Keys, Mask
from rotext.bayes.bags import Bags
from rotext.bayes.folds import assign_folds
from rotext.bayes.forms import Forms
from rotext.bayes.keys import Kind, kinds_of
from rotext.bayes.matrices import Corpus, build_corpus, one_hot
from rotext.bayes.solver import Singles, Solution, Vectors, solve
from rotext.bayes.train_calibration import train_calibration
from rotext.bayes.weighted import SMOOTHING, Weighted, by_label, emphasis, on_grid

_TOLERANCE = 0.5
# Undamped, common features make the solver's steps grow with the corpus. More overshoots.
_DAMPING, _LIGHT_DAMPING, _MOST_LABELS_DAMPED = 0.03, 0.003, 6
_USUAL_SLOPE = 3.0
_NO_FOLD = -1
_TASKS_AT_ONCE = 8
_MOST_THREADS = 4


class _Recipe(NamedTuple):
    cost: float
    """Of a mistake on the training data."""
    rarity_power: float
    """How much more a rare feature counts than a common one."""
    padding: float
    """As a share of the mean squared length."""
    emphasis: dict[Kind, float]
    """On top of each kind's usual one."""


# Clean labels, as mail usually has, reward a closer fit, and many wrong ones a looser one.
_STEADY = _Recipe(cost=0.9, rarity_power=0.5, padding=0.3, emphasis={})
_SHARP = _Recipe(
    cost=2.0,
    rarity_power=1.2,
    padding=0.1,
    emphasis={Kind.TERM: 0.65, Kind.PUNCTUATION: 2.3, Kind.PAIR: 0.3},
)
_LOOSE = _STEADY._replace(cost=0.15)
_CLEAN_ERROR_RATE = 0.05
# With fewer, chance would choose the loose fit.
_FEWEST_FOR_LOOSE = 200
# Another recipe tells more labels than this apart hardly better.
FEW_LABELS = 4
# Each label is a pass over all the data, so many get no more folds than it takes.
_MANY_LABELS = 12
_ENOUGH_HELD_OUT = 2000
# A large corpus needs fewer folds too. So many of a label can still bear out a precision of 0.999.
_PLENTY_HELD_OUT, _PLENTY_A_LABEL = 20_000, 3000


class _Task(NamedTuple):
    """One label against the rest, with one fold held out."""

    fold: int
    label: int


class _Sample(NamedTuple):
    """What the labels have in common when one fold is held out."""

    seen: Singles
    """In how many of its documents each feature occurs."""
    factors: Singles
    """What each feature's squared ratio is multiplied by."""
    mean_squares: Singles
    padding: float
    scales: Singles
    """One over each document's length."""


class _Part(NamedTuple):
    """A fit of some of the features."""

    keys: Keys
    table: Singles
    bias: Floats
    padding: float
    held_out: Floats
    """The margins of the examples that were held out, or zeros."""


class Trained(NamedTuple):
    method: Weighted
    is_held: Mask
    """Which examples were held out,"""
    margins: Floats
    """and their margins then, a column for each label."""


def train_weighted(
    batches: Iterable[Bags],
    forms: Forms,
    labels: Indices,
    leaders: Indices,
    min_examples: int,
    is_sample: bool,
    many_labels: int = _MANY_LABELS,
) -> Trained:
    count = int(labels.max()) + 1
    has_many = count > many_labels
    folds, is_evidence = assign_folds(labels, leaders)
    groups = one_hot(folds * count + labels, (int(folds.max()) + 1) * count)
    corpus = build_corpus(batches, forms, groups, count, min_examples)
    last_fold = _last_fold(folds, np.bincount(labels), has_many)
    # Against many others, a label can soon leave most examples behind; damping then slows it.
    damping = 0 if has_many else _DAMPING if count <= _MOST_LABELS_DAMPED else _LIGHT_DAMPING

    def fit(recipe: _Recipe, corpora: Iterable[Corpus]) -> Trained:
        parts = [_Problem(c, labels, folds, count, recipe, damping).fit(last_fold) for c in corpora]
        return _averaged(parts, labels, is_evidence & (folds <= last_fold), is_sample)

    steady = fit(_STEADY, [corpus])
    is_clean = steady.method.calibration.error_rate() <= _CLEAN_ERROR_RATE
    if count > FEW_LABELS or not (is_clean or len(labels) >= _FEWEST_FOR_LOOSE):
        return steady
    other = fit(_SHARP, _text_then_traits(corpus)) if is_clean else fit(_LOOSE, [corpus])
    return min(steady, other, key=lambda trained: trained.method.calibration.loss())


def _last_fold(folds: Indices, label_sizes: Indices, has_many: bool) -> int:
    """The fold with which enough examples have been held out."""
    plenty = max(_PLENTY_HELD_OUT, _PLENTY_A_LABEL * len(folds) / label_sizes.min())
    enough = _ENOUGH_HELD_OUT if has_many else plenty
    return int(min(folds.max(), np.bincount(folds).cumsum().searchsorted(enough)))


def _text_then_traits(corpus: Corpus) -> Iterator[Corpus]:
    """Fitted together, telling headers would leave the words undertrained, and the reverse."""
    # A close fit takes what two examples share by chance for a rule.
    least = 3 if corpus.min_examples == 2 else corpus.min_examples
    is_trait = kinds_of(corpus.keys) == Kind.TRAIT
    yield corpus.only(~is_trait, least)
    if is_trait.any():
        yield corpus.only(is_trait, least)


def _averaged(parts: list[_Part], labels: Indices, is_held: Mask, is_sample: bool) -> Trained:
    keys = np.concatenate([part.keys for part in parts])
    order = np.argsort(keys)
    table = np.concatenate([part.table for part in parts])[order]
    table[:, :-1] /= len(parts)
    margins = by_label(np.mean([part.held_out[is_held] for part in parts], axis=0))
    method = Weighted(
        keys[order],
        on_grid(table),
        train_calibration(margins, labels[is_held], _USUAL_SLOPE, is_sample),
        np.mean([part.bias for part in parts], axis=0),
        np.array([part.padding for part in parts]),
    )
    return Trained(method, is_held, margins)


@dataclass(frozen=True)
class _Problem:
    corpus: Corpus
    labels: Indices
    folds: Indices
    label_count: int
    recipe: _Recipe
    damping: float

    @property
    def _columns(self) -> range:
        return range(1, 2) if self.label_count == 2 else range(self.label_count)

    def fit(self, last_fold: int) -> _Part:
        keys, folds, columns = self.corpus.keys, self.folds, self._columns
        used_folds = range(_NO_FOLD, last_fold + 1)
        tasks = [_Task(fold, label) for fold in used_folds for label in columns]
        # An even number of runs. They fix the arithmetic, so the cores must not set them.
        size = ceil(len(tasks) / (2 * ceil(len(tasks) / (2 * _TASKS_AT_ONCE))))
        runs = [tasks[start : start + size] for start in range(0, len(tasks), size)]
        table = np.zeros((len(keys), len(columns) + 1), np.float32)
        bias = np.zeros(len(columns))
        held_out = np.zeros((len(folds), len(columns)))
        with ThreadPoolExecutor(min(_MOST_THREADS, os.process_cpu_count() or 1)) as pool:
            samples = dict(zip(used_folds, pool.map(self._sample, used_folds), strict=True))
            solved = pool.map(lambda run: self._solve(run, samples), runs)
            for run, solution in zip(runs, solved, strict=True):
                for (fold, label), margins, weights, constant in zip(run, *solution, strict=True):
                    column = columns.index(label)
                    held_out[folds == fold, column] = margins[folds == fold]
                    if fold == _NO_FOLD:
                        table[:, column], bias[column] = weights, constant
        table[:, -1] = samples[_NO_FOLD].mean_squares
        return _Part(keys, table, bias, samples[_NO_FOLD].padding, held_out)

    def _sample(self, fold: int) -> _Sample:
        corpus = self.corpus
        seen = self._counts(fold, range(self.label_count))
        rarity = 1 - np.log(np.maximum(seen, 1)) / np.float32(np.log(np.e * len(self.labels)))
        factors = emphasis(corpus.keys).astype("f4") * rarity**self.recipe.rarity_power
        kinds = kinds_of(corpus.keys)
        for kind, factor in self.recipe.emphasis.items():
            factors[kinds == kind] *= factor
        factors = np.square(factors) * (seen >= corpus.min_examples)
        squares = np.zeros_like(seen)
        for label in self._columns:
            squares += self._squared_ratios(_Task(fold, label), seen)
        squares *= factors / len(self._columns)
        lengths = corpus.units @ (corpus.features @ squares)
        padding = self.recipe.padding * max(float(lengths[self.folds != fold].mean()), 1)
        return _Sample(seen, factors, squares, padding, 1 / np.sqrt(lengths + padding))

    def _solve(self, tasks: list[_Task], samples: dict[int, _Sample]) -> Solution:
        """Solves the tasks side by side, which shares each pass over the matrices."""
        values = np.sqrt([self._squares(task, samples[task.fold]) for task in tasks])
        scales = np.array([samples[task.fold].scales for task in tasks])
        vectors = Vectors(self.corpus.units, self.corpus.features, scales, values)
        sides = np.where([self.labels == task.label for task in tasks], 1, -1).astype("f4")
        costs = self.recipe.cost * np.array([self._balance(task.fold) for task in tasks])
        return solve(vectors, sides, costs, _TOLERANCE, self.damping)

    def _squares(self, task: _Task, sample: _Sample) -> Singles:
        """A feature that tells other labels apart may well tell this one, so theirs count half."""
        own = self._squared_ratios(task, sample.seen) * sample.factors
        squares: Singles = np.add(own, sample.mean_squares) / 2
        return squares

    def _squared_ratios(self, task: _Task, seen: Singles) -> Singles:
        """How much likelier each feature is under the label than under the rest.

        Worked out once for the mean and once for the task, as all would not fit in memory.
        """
        is_known = seen >= self.corpus.min_examples
        if not is_known.any():
            return np.zeros_like(seen)
        inside = self._counts(task.fold, [task.label])
        p, q = inside + SMOOTHING, seen - inside + SMOOTHING
        squares: Singles = np.square(np.log(p / q * ((q * is_known).sum() / (p * is_known).sum())))
        return squares

    def _counts(self, fold: int, labels: Iterable[int]) -> Singles:
        """In how many documents of these labels each feature occurs, outside the fold."""
        counts = self.corpus.counts
        folds, group_labels = np.divmod(np.arange(counts.shape[0]), self.label_count)
        chosen = counts[(folds != fold) & np.isin(group_labels, list(labels))]
        sums: Singles = np.ones(chosen.shape[0], "f4") @ chosen
        return sums

    def _balance(self, fold: int) -> Singles:
        """Every label weighs the same in all, however few its examples."""
        is_used = self.folds != fold
        sizes = np.bincount(self.labels[is_used], minlength=self.label_count)
        balance = is_used.sum() / np.count_nonzero(sizes) / np.maximum(sizes, 1)
        weights: Singles = (balance[self.labels] * is_used).astype("f4")
        return weights
