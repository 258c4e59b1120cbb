"""Log-count ratios with a learned trust in each (NBSVM; Wang and Manning, 2012).

A feature has a number for each label, its ratio times its weight, and one more, the mean square of
its ratios. A margin is the sum of the first over the root of the sum of the second, so a word's
many features collapse to one such row as well, and its share of a score is exact.

A model may have two parts, the text and the header features. Each then has a root of its own.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from rotext.bayes.arrays import Floats, Indices, Keys, Mask, distinct
from rotext.bayes.bags import Bags
from rotext.bayes.calibration import LN_10, softmax
from rotext.bayes.forms import MARKERS, Features, Forms
from rotext.bayes.keys import Kind, kinds_of
from rotext.bayes.table import Method, Rows, Scores, Shares, sum_between, sum_by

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
_MOST_FOCUS, _SURPRISE, _FEW_PAIRS = 300.0, 0.5, 6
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


def _focus(kinds: Indices, squares: Rows, is_unseen: Mask, wrong_by: float) -> Floats:
    """How much more of a correction each feature takes than its square would give it.

    The more a label surprises the model, the more goes to the words and pairs that hardly any
    other example has. Else a few newsletters marked as spam would take good mail with them.
    """
    is_pair, is_own = kinds == Kind.PAIR, is_unseen & (kinds != _TRAIT)
    if not is_own.any():
        # A small fit keeps the pairs that it saw once. They are the most, and have equal squares.
        values, counts = np.unique(squares[is_pair], return_counts=True)
        is_own = np.isin(squares, values[counts == counts.max(initial=0)])
    # A few may be only a date or a number, which a near copy would not share.
    plenty = np.clip((is_own & is_pair).sum() / _FEW_PAIRS - 1, 0, 1)
    factors: Floats = _MOST_FOCUS ** (is_own * plenty * np.clip(wrong_by / _SURPRISE, 0, 1))
    return factors


@dataclass(frozen=True)
class Weighted(Method):
    """The table holds the weighted ratios, and in its last column their mean square."""

    bias: Floats
    padding: Floats
    """Added under each part's root, so that a text of few known words gets a small margin."""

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
        """A pair's share is split between its two words; a marker leaves its half to the word."""
        columns, collapsed = len(self.bias), bags.forms.rows(self._collapse)
        _, words = bags.distinct_words()
        sums = sum_by(words, collapsed[words, :columns], len(collapsed))
        keys, first = np.unique(bags.pair_keys(), return_index=True)
        found, rows = self.index.find(keys)
        ends = np.stack([bags.lefts[first[found]], bags.rights[first[found]]])
        for end in np.where(ends < len(MARKERS), ends[::-1], ends):
            sums += sum_by(end, self.table[rows, :columns], len(sums)) / 2
        margins, lengths, _ = self._margins(bags)
        calibration = self.calibration
        factor = calibration.sharpness(by_label(margins)).item() / LN_10
        by_form = calibration.mix(by_label(sums / lengths[self._parts_of(bags.forms.terms()), 0]))
        constant = calibration.mix(by_label(self.bias[None]))[0] + calibration.offsets
        return Shares(factor * by_form, factor * (constant + by_form[: len(MARKERS)].sum(axis=0)))

    def with_label(self) -> Self:
        weights, squares = np.hsplit(self.table, [-1])
        return replace(
            self,
            table=np.hstack([by_label(weights), np.zeros_like(squares), squares]),
            bias=np.append(by_label(self.bias), -1.0),
            calibration=self.calibration.with_label(),
        )

    def without_label(self, label: int) -> Self:
        return replace(
            self,
            table=np.delete(self.table, label, axis=1),
            bias=np.delete(self.bias, label),
            calibration=self.calibration.without_label(label),
        )

    def learn(self, bags: Bags, label: int, margin: int = 1) -> Self:
        """The least change that gives the margin (passive-aggressive; Crammer et al., 2006)."""
        columns = len(self.bias)
        sides = np.where(np.arange(len(self.calibration.offsets)) == label, 1.0, -1.0)[-columns:]
        margins, _ = self._only_margins(bags)
        if (sides * margins >= margin).all() and self._best(margins) == label:
            return self
        mentions = np.concatenate(
            [*(run.keys for run in bags.forms.features(len(MARKERS))), distinct(bags.pair_keys())]
        )
        mentioned, times = np.unique(mentions, return_counts=True)
        keys, table = self._widened(mentioned)
        rows = keys.searchsorted(mentioned)

        seen_once = on_grid((emphasis(mentioned) * np.log1p(1 / SMOOTHING)) ** 2)
        squares = seen_once.copy()
        found, old_rows = self.index.find(mentioned)
        # A feature that tells nothing has a square of zero, and may be all that the text has.
        squares[found] = np.maximum(self.table[old_rows, -1], 1 / _GRID)
        table[rows, -1] = squares
        widened = replace(self, keys=keys, table=table)
        margins, lengths = widened._only_margins(bags)
        pull = times[:, None] / lengths[self._parts_of(mentioned)]
        focus = _focus(kinds_of(mentioned), squares, squares == seen_once, max(-sides * margins))
        direction = pull * (squares * focus)[:, None]
        # Margin 1 nearly always wins, but the calibration has the last word.
        for wanted in MARGINS[MARGINS.index(margin) :]:
            shortfall = sides * np.maximum(0, wanted - sides * margins)
            if self._best(margins + shortfall) == label:
                break
        table[rows, :columns] += on_grid(direction * shortfall / (pull.T @ direction))
        # A new object, since `bags.forms` remembers the rows that `widened` gave before the step.
        return replace(widened)

    def unlearn(self, bags: Bags, label: int) -> Self:
        """Weights cannot be taken apart by example: only a refit forgets."""
        return self

    def _best(self, margins: Floats) -> int:
        return int(self.calibration.logits(by_label(margins[None])).argmax())

    def _only_margins(self, bags: Bags) -> tuple[Floats, Floats]:
        """Those of a single document, and its lengths."""
        margins, lengths, _ = self._margins(bags)
        return margins[0], lengths[:, 0]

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
        lengths = np.sqrt(sums[..., -2:-1] + self.padding[:, None, None])
        return (sums[..., :-2] / lengths).sum(axis=0) + self.bias, lengths, sums[0, :, -1]
