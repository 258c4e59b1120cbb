"""From a caller's data and options to checked splits, with whatever must be said about them."""

import logging
from dataclasses import dataclass
from typing import Self

import numpy as np

from rotext.errors import InputError, UsageError
from rotext.evaluation import caveats, splits
from rotext.evaluation.dataset import Dataset, read_examples
from rotext.evaluation.results import Kind, Plan
from rotext.evaluation.splits import Split
from rotext.evaluation.wording import listed
from rotext.model.classifier import Classifier
from rotext.model.given import Data
from rotext.model.ledger import check_labels
from rotext.sources.labels import joined_labels_note

log = logging.getLogger(__name__)

HOLDOUT = 0.2
_MOST_FOLDS = 100
_SEED_BITS = 63  # What JSON output can hold.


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
    if seed.bit_length() > _SEED_BITS:
        raise UsageError("the seed is too large; give a number such as 7")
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
    overlap: int | None
    unknown_labels: list[str]
    """Those that are tested but not learned."""
    notes: list[str]

    @classmethod
    def for_training(
        cls, plan: Plan, data: Data, test: Data | None, spam_label: str | None
    ) -> Self:
        documents = read_examples(data, "train on", spam_label)
        tests = [] if test is None else read_examples(test, "test on", spam_label)
        dataset = Dataset.of(documents + tests)
        check_labels(dataset.names(dataset.truths[: len(documents)]))
        if tests:
            made = [Split(*np.split(np.arange(len(dataset.documents)), [len(documents)]))]
            train, tested = (dataset.groups[side] for side in made[0])
            overlap = int(np.isin(tested, train).sum())
            notes = [*caveats.of_overlap(overlap, len(tests), "are also in the training data")]
        else:
            overlap, (made, notes) = 0, _divided(dataset, plan)
        learned = [set(dataset.names(dataset.truths[split.train])) for split in made]
        return cls._noted(plan, dataset, made, overlap, learned, notes)

    @classmethod
    def for_model(cls, plan: Plan, data: Data, model: Classifier) -> Self:
        model.classify("")  # A model that cannot classify yet says so before the data is read.
        documents = read_examples(data, "test on", model.spam_label)
        overlap = None
        if model.has_ledger:
            overlap = sum(label is not None for label in model.learned_labels(documents))
        notes = [*caveats.of_overlap(overlap, len(documents), "are in the model's ledger")]
        dataset = Dataset.of(documents, model.labels, model.spam_label)
        split = Split(np.arange(0), np.arange(len(documents)))
        return cls._noted(plan, dataset, [split], overlap, [set(model.labels)], notes)

    @classmethod
    def _noted(
        cls,
        plan: Plan,
        dataset: Dataset,
        made: list[Split],
        overlap: int | None,
        learned: list[set[str]],
        notes: list[str],
    ) -> Self:
        """`learned` has the labels of each split's model. The notes come before the long work."""
        tested = dataset.names(np.concatenate([dataset.truths[split.test] for split in made]))
        unknown = sorted(set(tested) - set.intersection(*learned))
        if unknown == tested and len(learned) == 1:
            raise InputError(
                f"none of the test labels ({listed(tested)}) is among those learned "
                f"({listed(sorted(learned[0]))}); rename them, or write LABEL=INPUT"
            )
        notes += caveats.of_copies(dataset, made, plan)
        notes += caveats.of_numbered_copies(dataset) if plan.kind != "model" else []
        notes += caveats.of_labels(unknown, set.union(*learned) - set(tested))
        notes += filter(None, [joined_labels_note(dataset.labels)])
        for note in notes:
            log.warning("%s", note)
        return cls(plan, dataset, made, overlap, unknown, notes)


def is_usable(dataset: Dataset, split: Split) -> bool:
    learned = dataset.truths[dataset.undisputed(split.train)]
    return len(split.test) > 0 and len(np.unique(learned)) > 1


def _divided(dataset: Dataset, plan: Plan) -> tuple[list[Split], list[str]]:
    """The splits, and notes on them."""
    share, notes = plan.holdout or HOLDOUT, list[str]()
    if plan.kind == "date":
        if all(document.date is None for document in dataset.documents):
            raise InputError("no example has a date, as only mail does; leave out --by-date")
        made = [splits.newest(dataset, share)]
        notes += caveats.of_dates(dataset, made[0], share)
    elif plan.folds:
        made = splits.k_folds(dataset, plan.folds, plan.seed)
    else:
        made = [splits.hold_out(dataset, share, plan.seed)]
    _, truths = dataset.distinct
    distinct = dict(zip(dataset.labels, np.bincount(truths).tolist(), strict=True))
    few = [f"{label} ({size})" for label, size in distinct.items() if size < (plan.folds or 2)]
    if not all(is_usable(dataset, split) for split in made):
        raise InputError(_why_unusable(plan, few))
    if few and plan.folds:
        notes.append(
            f"labels with fewer distinct examples than the {plan.folds} folds: {listed(few)}; "
            "add examples, or their figures will mean little"
        )
    return made, notes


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
