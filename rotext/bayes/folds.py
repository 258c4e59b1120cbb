"""Which examples are held out together, to see how a model does on what it has not seen."""

import numpy as np

from rotext.bayes.arrays import Indices, Mask

_FOLDS = 5
_MANY_EXAMPLES = 2000


def leaders_of(first_copies: Indices, labels: Indices) -> Indices:
    """The example that each one is held out with, or a copy would vouch for its original.

    Copies that would overflow a fold go singly: so common a text will come again.
    """
    fit_a_fold = _FOLDS * np.bincount(first_copies)[first_copies] <= np.bincount(labels)[labels]
    return np.where(fit_a_fold & fit_a_fold[first_copies], first_copies, np.arange(len(labels)))


def assign_folds(labels: Indices, leaders: Indices) -> tuple[Indices, Mask]:
    """Deals each label's leaders out in turn. Also tells whose verdicts count as evidence."""
    # Many large labels get fewer folds, for speed.
    count = _FOLDS - 1 if labels.max() > 1 and len(labels) > _MANY_EXAMPLES else _FOLDS
    places = np.arange(len(labels))
    dealt = places[leaders == places]
    folds = np.empty_like(labels)
    folds[dealt[np.argsort(labels[dealt], kind="stable")]] = np.arange(len(dealt)) % count
    # Copies count once for each label, as the good mail that a spam copies must still be heard.
    _, firsts = np.unique(leaders * (labels.max() + 1) + labels, return_index=True)
    return folds[leaders], np.isin(places, firsts)
