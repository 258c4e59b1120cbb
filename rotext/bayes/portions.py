"""How much of a correction goes to each of a document's own words and pairs."""

import numpy as np

from rotext.bayes.arrays import Floats, Indices, Mask
from rotext.bayes.keys import Kind
from rotext.bayes.units import Units

# A word stands for its letter pieces too.
_PORTIONS_A_WORD = 5
_SHARE_OF_A_NEW_SOURCE = 0.2
# With less, a run of mistakes is blamed on a few common words. But spam does come in runs.
_LEAST_FOCUS, _LEAST_FOCUS_OF_A_FILTER, _MOST_FOCUS = 50.0, 3.0, 300.0
_SURPRISE, _PAIRS_OF_ONE_WORD, _FEW_PAIRS = 0.5, 3, 6


def portions_of(units: Units, squares: Floats, is_source: Mask, is_unshared: Mask) -> Indices:
    """`squares` are the model's, or NaN. A source that it knows may well have been forged."""
    is_own = _are_rare(units, squares) & is_unshared
    portions: Indices = is_own * np.where(units.are(Kind.TERM), _PORTIONS_A_WORD, 1)
    if (is_new := is_source & np.isnan(squares)).any():
        portions[is_new] = _SHARE_OF_A_NEW_SOURCE * portions.sum() / is_new.sum()
    return portions


def focus(units: Units, portions: Indices, wrong_by: float, filters_mail: bool) -> float:
    """How much more a portion takes than a pair that was seen once.

    The more a label surprises the model, the more. Else a few newsletters marked as spam would
    take good mail with them.
    """
    pairs, surprise = portions[units.are(Kind.PAIR)].sum(), np.clip(wrong_by / _SURPRISE, 0, 1)
    # A few may be only a date or a number, which a near copy would not share.
    if surprise == 1 and pairs <= _PAIRS_OF_ONE_WORD:
        return 1.0
    plenty = np.clip(pairs / _FEW_PAIRS - 1, 0, 1)
    least = _LEAST_FOCUS_OF_A_FILTER if filters_mail else _LEAST_FOCUS
    return float(max(least, _MOST_FOCUS ** (plenty * surprise)))


def _are_rare(units: Units, squares: Floats) -> Mask:
    """The words and pairs that hardly any example has."""
    is_rare: Mask = np.isnan(squares) & ~units.are(Kind.TRAIT)
    if is_rare.any():
        return is_rare
    # A small fit keeps the pairs that it saw once. They are the most, and have equal squares.
    values, counts = np.unique(squares[units.are(Kind.PAIR)], return_counts=True)
    return np.isin(squares, values[counts == counts.max(initial=0)])
