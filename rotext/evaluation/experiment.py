"""From a caller's data and options to checked splits, with whatever must be said about them."""

import logging
from dataclasses import dataclass
from typing import Self

import numpy as np

from rotext.errors import InputError, UsageError
from rotext.evaluation import splits
from rotext.evaluation.dataset import Dataset, read_examples
from rotext.evaluation.results import Kind, Plan
from rotext.evaluation.splits import Split
from rotext.evaluation.wording import listed
from rotext.model.classifier import Classifier
from rotext.model.given import Data
from rotext.model.ledger import check_labels

log = logging.getLogger(__name__)

HOLDOUT = 0.2
_MOST_FOLDS = 100


def make_plan(
    model: object, test: object, holdout: float | None, folds: int | None, by_date: bool, seed: int
) -> Plan:
    """Checks the options, before any data is read."""
    choices: dict[Kind, object] = {"model": model, "test": test, "holdout": holdout, "folds": folds}
    given = [kind for kind, value in choices.items() if value is not None]
    if len(given) > 1:
        raise UsageError(
            f"--{given[0]} and --{given[1]} each say what to test on; give one of them"
        )
    kind, seed = given[0] if given else "holdout", int(seed)
    if by_date and kind != "holdout":
        raise UsageError(f"--by-date makes a hold-out, which --{kind} rules out; give one of them")
    if holdout is not None and not 0 < holdout < 1:
        raise UsageError(
            f"a share of {holdout:g} cannot be held out; give one between 0 and 1, such as 0.2"
        )
    if folds is not None and folds not in range(2, _MOST_FOLDS + 1):
        raise UsageError(f"there cannot be {folds} folds; give from 2 to {_MOST_FOLDS}, such as 5")
    if kind == "holdout":
        return Plan("date" if by_date else kind, holdout or HOLDOUT, None, seed)
    return Plan(kind, None, folds and int(folds), seed)


@dataclass(frozen=True)
class Experiment:
    plan: Plan
    dataset: Dataset
    splits: list[Split]
    overlap: int | None = 0

    @classmethod
    def for_training(
        cls, plan: Plan, data: Data, test: Data | None, spam_label: str | None
    ) -> Self:
        documents = read_examples(data, "train on", spam_label)
        tests = [] if test is None else read_examples(test, "test on", spam_label)
        dataset = Dataset.of(documents + tests)
        check_labels(dataset.names(dataset.truths[: len(documents)]))
        if not tests:
            return cls(plan, dataset, _divided(dataset, plan))
        split = Split(*np.split(np.arange(len(dataset.documents)), [len(documents)]))
        overlap = int(np.isin(dataset.groups[split.test], dataset.groups[split.train]).sum())
        _note_overlap(overlap, len(tests), "are also in the training data")
        return cls(plan, dataset, [split], overlap)

    @classmethod
    def for_model(cls, plan: Plan, data: Data, model: Classifier) -> Self:
        model.classify("")  # A model that cannot classify yet says so before the data is read.
        documents = read_examples(data, "test on", model.spam_label)
        overlap = None
        if model.has_ledger:
            overlap = sum(label is not None for label in model.learned_labels(documents))
            _note_overlap(overlap, len(documents), "are in the model's ledger")
        else:
            log.warning("a scoring-only model cannot tell whether it learned the test examples")
        split = Split(np.arange(0), np.arange(len(documents)))
        return cls(plan, Dataset.of(documents, model.labels, model.spam_label), [split], overlap)

    def unknown_labels(self, model: Classifier | None) -> list[str]:
        """Says which labels are tested but not learned, or the reverse; returns the first kind."""
        truths = self.dataset.truths
        tested = self.dataset.names(np.concatenate([truths[s.test] for s in self.splits]))
        if model:
            known = [set(model.labels)]
        else:
            known = [set(self.dataset.names(truths[split.train])) for split in self.splits]
        unknown = sorted(set(tested) - set.intersection(*known))
        if unknown == tested and len(known) == 1:
            raise InputError(
                f"none of the test labels ({listed(tested)}) is among those learned "
                f"({listed(sorted(known[0]))}); rename them, or write LABEL=INPUT"
            )
        if unknown:
            log.warning("labels that were not learned and count as mistakes: %s", listed(unknown))
        if untested := sorted(set.union(*known) - set(tested)):
            log.warning("labels with no example to test on: %s", listed(untested))
        return unknown


def is_usable(dataset: Dataset, split: Split) -> bool:
    learned = dataset.truths[dataset.undisputed(split.train)]
    return len(split.test) > 0 and len(np.unique(learned)) > 1


def _divided(dataset: Dataset, plan: Plan) -> list[Split]:
    if plan.kind == "date":
        made = [_by_date(dataset, plan.holdout or HOLDOUT)]
    elif plan.folds:
        made = splits.k_folds(dataset, plan.folds, plan.seed)
    else:
        made = [splits.hold_out(dataset, plan.holdout or HOLDOUT, plan.seed)]
    groups, truths = np.unique([dataset.groups, dataset.truths], axis=1)
    distinct = dict(zip(dataset.labels, np.bincount(truths).tolist(), strict=True))
    few = [f"{label} ({size})" for label, size in distinct.items() if size < (plan.folds or 2)]
    if not all(is_usable(dataset, split) for split in made):
        raise InputError(_why_unusable(plan, few))
    if few and plan.folds:
        log.warning(
            "labels with fewer distinct examples than the %d folds: %s; "
            "add examples, or their figures will mean little",
            plan.folds,
            listed(few),
        )
    if repeats := len(dataset.groups) - (dataset.groups.max() + 1):
        log.warning("duplicates, which stay on one side of each split: %d", repeats)
    if conflicts := np.count_nonzero(np.bincount(groups) > 1):
        log.warning("texts that stand under two labels, and so cannot all be right: %d", conflicts)
    return made


def _by_date(dataset: Dataset, share: float) -> Split:
    undated = sum(document.date is None for document in dataset.documents)
    if undated == len(dataset.documents):
        raise InputError("no example has a date, as only mail does; leave out --by-date")
    if undated:
        log.warning("examples with no date, which count as the oldest: %d", undated)
    return splits.newest(dataset, share)


def _why_unusable(plan: Plan, few: list[str]) -> str:
    if plan.kind == "date":
        return (
            "the dates leave no older mail of two labels to train on, or none newer to test on; "
            "change --holdout or leave out --by-date"
        )
    which = f": {listed(few)}" if few else ""
    if plan.folds:
        return (
            f"there are too few distinct examples for {plan.folds} folds{which}; "
            "add examples or use fewer folds"
        )
    return f"there are too few distinct examples to hold any out{which}; add examples"


def _note_overlap(overlap: int, tested: int, where: str) -> None:
    if overlap:
        log.warning(
            "%d of %d test examples %s, which flatters the figures; test on new examples",
            overlap,
            tested,
            where,
        )
