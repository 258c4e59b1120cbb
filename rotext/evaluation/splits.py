"""Divides examples between training and testing. Duplicates always stay together."""

from collections import defaultdict
from random import Random
from typing import NamedTuple

import numpy as np

from rotext.batching import grouped
from rotext.bayes.arrays import Indices, Mask
from rotext.evaluation.dataset import Dataset


class Split(NamedTuple):
    train: Indices
    test: Indices


def hold_out(dataset: Dataset, share: float, seed: int) -> Split:
    """Tests that share of each label. A label with two distinct examples is on both sides."""
    sizes = np.bincount(dataset.groups)
    is_tested = np.zeros(len(sizes), bool)
    for groups in _shuffled_by_label(dataset, seed):
        if len(groups) < 2:
            continue
        wanted = share * sizes[groups].sum()
        chosen = []
        for group in groups:
            if sizes[group] <= 2 * wanted:  # It brings the count no further from the aim.
                chosen.append(group)
                wanted -= sizes[group]
        is_tested[chosen[: len(groups) - 1] or [groups[sizes[groups].argmin()]]] = True
    return _split(is_tested[dataset.groups])


def k_folds(dataset: Dataset, count: int, seed: int) -> list[Split]:
    """Tests every example once, with each label spread as evenly as its duplicates allow."""
    sizes = np.bincount(dataset.groups).tolist()
    folds = np.zeros(len(sizes), np.intp)
    totals = [0] * count
    for groups in _shuffled_by_label(dataset, seed):
        of_label = [0] * count
        for group in sorted(groups, key=lambda group: -sizes[group]):
            *_, fold = min(zip(of_label, totals, range(count), strict=True))
            folds[group] = fold
            of_label[fold] += sizes[group]
            totals[fold] += sizes[group]
    return [_split(folds[dataset.groups] == fold) for fold in range(count)]


def newest(dataset: Dataset, share: float) -> Split:
    """Tests the newest share. Duplicates go by their first copy, and the undated are oldest."""
    dates = np.array([np.nan if d.date is None else d.date for d in dataset.documents])
    first_seen = np.full(dataset.groups.max() + 1, np.nan)
    np.fmin.at(first_seen, dataset.groups, dates)
    dates = np.nan_to_num(first_seen, nan=-np.inf)[dataset.groups]
    tested = max(1, round(share * len(dates)))
    # What shares a date stays on one side, so that every test is newer than all the training.
    cutoff = np.sort(dates)[-tested]
    return _split(dates >= cutoff if cutoff > dates.min() else dates > cutoff)


def thinned(dataset: Dataset, split: Split, share: float, seed: int) -> Split:
    """With that share of each label's training examples. A larger share holds a smaller one."""
    # In an order that the input's does not change.
    shuffled = split.train[dataset.groups[split.train].argsort()].tolist()
    Random(seed).shuffle(shuffled)
    by_label = grouped(shuffled, dataset.truths.__getitem__)
    kept = [own[: max(1, round(share * len(own)))] for own in by_label.values()]
    return Split(np.sort(np.concatenate(kept)), split.test)


def _shuffled_by_label(dataset: Dataset, seed: int) -> list[list[int]]:
    """Each label's groups of duplicates. One that has several labels goes with the rarest."""
    rarity = np.argsort(np.argsort(np.bincount(dataset.truths), kind="stable"))
    strata = np.full(dataset.groups.max() + 1, len(rarity))
    np.minimum.at(strata, dataset.groups, rarity[dataset.truths])
    groups = list(enumerate(strata.tolist()))
    Random(seed).shuffle(groups)
    by_label = defaultdict(list)
    for group, stratum in groups:
        by_label[stratum].append(group)
    return [by_label[stratum] for stratum in sorted(by_label)]


def _split(is_tested: Mask) -> Split:
    return Split(np.flatnonzero(~is_tested), np.flatnonzero(is_tested))
