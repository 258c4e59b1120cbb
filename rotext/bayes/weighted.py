"""Log-count ratios with a learned trust in each (NBSVM; Wang and Manning, 2012).

A feature has a number for each label, its ratio times its weight, and one more, the mean square of
its ratios. A margin is the sum of the first over the root of the sum of the second, so a word's
many features collapse to one such row as well, and its share of a score is exact.

A model may have two parts, the text and the header features. Each then has a root of its own.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rotext.bayes.arrays import Floats, Indices, Keys, distinct
from rotext.bayes.bags import Bags
from rotext.bayes.calibration import LN_10, softmax
from rotext.bayes.corrections import Corrections
from rotext.bayes.forms import MARKERS, Features, Forms
from rotext.bayes.keys import Kind, kinds_of
from rotext.bayes.portions import focus, portions_of
from rotext.bayes.table import Lesson, Method, Rows, Scores, Shares, sum_between, sum_by
from rotext.bayes.units import Units

SMOOTHING = 0.3
MARGINS = (1, 2, 4, 8)
"""Those that a correction tries in turn."""
_EMPHASIS = {
    Kind.TERM: 1.4,
    Kind.PUNCTUATION: 1.0,
    Kind.TRAIT: 4.0,
    Kind.PIECE_3: 0.5,
    Kind.PIECE_4: 0.8,
    Kind.PIECE_5: 1.0,
    Kind.PAIR: 1.4,
    Kind.MARKER: 0.0,
}
_SQUARE_IF_SEEN_ONCE = (_EMPHASIS[Kind.PAIR] * np.log1p(1 / SMOOTHING)) ** 2
_GRID = 2.0**24
_TERM, _TRAIT = int(Kind.TERM), int(Kind.TRAIT)


def emphasis(keys: Keys) -> Floats:
    """How much each feature's kind multiplies its ratio."""
    return np.array([_EMPHASIS[kind] for kind in Kind])[kinds_of(keys)]


def on_grid(values: Rows) -> Rows:
    """Rounded so that sums are exact, and a score cannot depend on the order of its terms."""
    rounded: Rows = (np.round(values * _GRID) / _GRID).astype(np.float32)
    return rounded


def by_label(columns: Floats) -> Floats:
    """Two labels need one column: the second label's. The first is its mirror."""
    return np.concatenate([-columns, columns], axis=-1) if columns.shape[-1] == 1 else columns


def _with_column(weights: Rows) -> Rows:
    return np.pad(by_label(weights), [(0, 0), (0, 1)])


def _split(lefts: Indices, rights: Indices, weights: Rows, forms: int) -> Floats:
    """Each pair's weights go to its two words; a marker leaves its half to the word."""
    ends = np.stack([lefts, rights])
    left, right = np.where(ends < len(MARKERS), ends[::-1], ends)
    return (sum_by(left, weights, forms) + sum_by(right, weights, forms)) / 2


@dataclass(frozen=True)
class Weighted(Method):
    """The table holds the weighted ratios, and in its last column their mean square."""

    bias: Floats
    padding: Floats
    """Added under each part's root, so that a text of few known words gets a small margin."""
    corrections: Corrections | None = None

    def _collapse(self, forms: Forms, start: int) -> Rows:
        """The sum of a form's features' rows, then whether it is a known word."""
        return np.concatenate(list(map(self._collapse_run, forms.features(start))))

    def _collapse_run(self, run: Features) -> Rows:
        found, rows = self.index.find(run.keys)
        bounds = found.searchsorted(run.bounds)
        sums = sum_between(bounds, self.table.take(rows, axis=0))
        terms = run.bounds[1:] - 1
        is_known = (bounds[1:] > found.searchsorted(terms)) & (kinds_of(run.keys[terms]) == _TERM)
        return np.concatenate([sums, is_known[:, None]], axis=1)

    def score(self, bags: Bags) -> Scores:
        margins, _, known_words = self._margins(bags)
        logits = self.calibration.logits(by_label(margins))
        return Scores(logits / LN_10, softmax(logits), known_words > 0)

    def shares(self, bags: Bags) -> Shares:
        columns, collapsed = len(self.bias), bags.forms.rows(self._collapse)
        _, words = bags.distinct_words()
        sums = sum_by(words, collapsed[words, :columns], len(collapsed))
        keys, first = np.unique(bags.pair_keys(), return_index=True)
        found, rows = self.index.find(keys)
        lefts, rights = bags.lefts[first[found]], bags.rights[first[found]]
        sums += _split(lefts, rights, self.table[rows, :columns], len(sums))
        margins, lengths, _ = self._margins(bags)
        sums /= lengths[self._parts_of(bags.forms.terms()), 0]
        if self.corrections:
            units, weights = self.corrections.given(bags)
            sums += _split(units.lefts, units.rights, weights, len(sums)) / lengths[0]
        calibration = self.calibration
        factor = calibration.sharpness(by_label(margins)).item() / LN_10
        by_form = calibration.mix(by_label(sums))
        constant = calibration.mix(by_label(self.bias[None]))[0] + calibration.offsets
        return Shares(factor * by_form, factor * (constant + by_form[: len(MARKERS)].sum(axis=0)))

    def with_label(self) -> Self:
        return replace(
            self._reweighted(_with_column),
            bias=np.append(by_label(self.bias), -1.0),
            calibration=self.calibration.with_label(),
        )

    def without_label(self, label: int) -> Self:
        return replace(
            self._reweighted(lambda weights: np.delete(weights, label, axis=1)),
            bias=np.delete(self.bias, label),
            calibration=self.calibration.without_label(label),
        )

    def learn(self, lesson: Lesson, label: int, margin: int = 1) -> Self:
        """The least change that gives the margin (passive-aggressive; Crammer et al., 2006)."""
        columns = len(self.bias)
        sides = np.where(np.arange(len(self.calibration.offsets)) == label, 1.0, -1.0)[-columns:]
        (margins,), lengths, _ = self._margins(lesson.bags)
        # Margin 1 nearly always wins, but the calibration has the last word.
        for wanted in MARGINS[MARGINS.index(margin) :]:
            shortfall = sides * np.maximum(0, wanted - sides * margins)
            if self._best(margins + shortfall) == label:
                break
        if not shortfall.any():
            return self
        return self._stepped(lesson, shortfall, lengths.ravel(), max(-sides * margins))

    def unlearn(self, bags: Bags, label: int) -> Self:
        """Weights cannot be taken apart by example: only a refit forgets."""
        return self

    def _best(self, margins: Floats) -> int:
        return int(self.calibration.logits(by_label(margins[None])).argmax())

    def _reweighted(self, change: Callable[[Rows], Rows]) -> Self:
        weights, squares = np.hsplit(self.table, [-1])
        old = self.corrections
        corrections = old and replace(old, weights=change(old.weights))
        return replace(self, table=np.hstack([change(weights), squares]), corrections=corrections)

    def _stepped(self, lesson: Lesson, shortfall: Floats, lengths: Floats, wrong_by: float) -> Self:
        """The table takes the known features' part of the step, and a correction the rest."""
        bags, is_source, filters_mail = lesson
        rows, pulls = self._pulls(bags, lengths)
        # A feature that tells nothing has a square of zero, and may be all that the text has.
        direction = pulls * np.maximum(self.table[rows, -1], 1 / _GRID)
        corrections = self.corrections or Corrections(np.empty((0, len(self.bias))))
        units = Units.of(bags)
        is_source, squares = is_source[units.lefts], self._squares_of(units.keys)
        portions = portions_of(units, squares, is_source, corrections.unshared(units))
        portion = _SQUARE_IF_SEEN_ONCE * focus(units, portions, wrong_by, filters_mail) / lengths[0]
        step = shortfall / (pulls @ direction + portions.sum() * portion / lengths[0])
        table = self.table.copy()
        table[rows, :-1] += on_grid(np.outer(direction, step))
        corrections = corrections.with_step(units, is_source, portions, on_grid(portion * step))
        return replace(self, table=table, corrections=corrections)

    def _pulls(self, bags: Bags, lengths: Floats) -> tuple[Indices, Floats]:
        """One document's rows in the table, and how far each one's weight moves its margin."""
        mentions = np.concatenate(
            [*(run.keys for run in bags.forms.features(len(MARKERS))), distinct(bags.pair_keys())]
        )
        rows, times = np.unique(self.index.find(mentions)[1], return_counts=True)
        return rows, times / lengths[self._parts_of(self.keys[rows])]

    def _squares_of(self, keys: Keys) -> Floats:
        found, rows = self.index.find(keys)
        squares = np.full(len(keys), np.nan)
        squares[found] = self.table[rows, -1]
        return squares

    def _parts_of(self, keys: Keys) -> Indices:
        parts: Indices = (kinds_of(keys) == _TRAIT) * (len(self.padding) - 1)
        return parts

    def _margins(self, bags: Bags) -> tuple[Floats, Floats, Floats]:
        """Each document's margins, its length in each part, and its known words."""
        collapsed = bags.forms.rows(self._collapse)
        documents, words = bags.distinct_words()
        sums = np.zeros((len(self.padding), bags.size, collapsed.shape[1]))
        sums[0] = sum_by(documents, collapsed.take(words, axis=0), bags.size)
        if len(sums) > 1:  # Grouping by part and document at once would cost a sort.
            traits = self._parts_of(bags.forms.terms().take(words)).nonzero()[0]
            sums[1] = sum_by(documents[traits], collapsed.take(words[traits], axis=0), bags.size)
            sums[0] -= sums[1]
        documents, rows = bags.known_pairs(self.index)
        sums[0, :, :-1] += sum_by(documents, self.table.take(rows, axis=0), bags.size)
        if self.corrections:
            units, weights = self.corrections.given(bags)
            sums[0, :, :-2] += sum_by(units.documents, weights, bags.size)
            sums[0, units.documents[units.are(Kind.TERM)], -1] += 1
        lengths = np.sqrt(sums[..., -2:-1] + self.padding[:, None, None])
        return (sums[..., :-2] / lengths).sum(axis=0) + self.bias, lengths, sums[0, :, -1]
