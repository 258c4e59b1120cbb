"""Which examples are held out together, to see how a model does on what it has not seen."""

import numpy as np

from rotext.bayes.arrays import Indices, Mask

_MANY_EXAMPLES = 2000


def assign_folds(labels: Indices, originals: Indices) -> tuple[Indices, Mask]:
    """Each example's fold, and whether its held-out verdict counts as evidence.

    Each label's examples are dealt out in turn. Copies, which `originals` points to the first of,
    go together and count once, unless they would overflow a fold: so common a text will come again.
    """
    # Many large labels get fewer folds, for speed.
    count = 4 if labels.max() > 1 and len(labels) > _MANY_EXAMPLES else 5
    places = np.arange(len(labels))
    fit_a_fold = count * np.bincount(originals)[originals] <= np.bincount(labels)[labels]
    leaders = np.where(fit_a_fold & fit_a_fold[originals], originals, places)
    dealt = places[leaders == places]
    folds = np.empty_like(labels)
    folds[dealt[np.argsort(labels[dealt], kind="stable")]] = np.arange(len(dealt)) % count
    # Once for each label, as the good mail that a spam copies must still be heard.
    _, firsts = np.unique(leaders * (labels.max() + 1) + labels, return_index=True)
    return folds[leaders], np.isin(places, firsts)
