"""Trains and tests on splits, on several cores if that pays."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from time import perf_counter
from typing import NamedTuple

from rotext import progress
from rotext.evaluation.dataset import Dataset
from rotext.evaluation.insights import Detail
from rotext.evaluation.outcome import Outcome
from rotext.evaluation.splits import Split
from rotext.model.classifier import Classifier
from rotext.model.settings import Settings
from rotext.model.workers import map_in_workers

_CHARACTERS_WORTH_WORKERS = 1_000_000


class Trial(NamedTuple):
    settings: Settings
    split: Split
    detail: Detail = Detail.NONE


def on_splits(settings: Settings, splits: Sequence[Split], for_report: bool) -> list[Trial]:
    first, rest = (Detail.WORDS_TOO, Detail.MISTAKES) if for_report else (Detail.NONE, Detail.NONE)
    return [Trial(settings, split, rest if place else first) for place, split in enumerate(splits)]


def run(dataset: Dataset, trials: Sequence[Trial], workers: int, name: str) -> Iterator[Outcome]:
    """Each trial's outcome, in order."""
    # No trial is then timed loading a lexicon, and a missing pipeline is found at once.
    for method, analyzer in dict.fromkeys((t.settings.method, t.settings.analyzer) for t in trials):
        Classifier.train([("da", "1"), ("nu", "0")], method=method, analyzer=analyzer)
    characters = len(trials) * sum(len(document.text) for document in dataset.documents)
    if (at_once := min(workers, len(trials))) > 1 and characters > _CHARACTERS_WORTH_WORKERS:
        outcomes = map_in_workers(partial(_attempt, dataset, 1), trials, at_once)
    else:
        outcomes = (_attempt(dataset, workers, trial) for trial in trials)
    return progress.track(outcomes, name, len(trials))


def _attempt(dataset: Dataset, workers: int, trial: Trial) -> Outcome:
    start = perf_counter()
    with _without_training_notes():
        examples = dataset.take(trial.split.train)
        classifier = Classifier.train(examples, workers=workers, **asdict(trial.settings))
    return Outcome.of(classifier, dataset, trial.split.test, trial.detail, perf_counter() - start)


@contextmanager
def _without_training_notes() -> Iterator[None]:
    """They would come for every trial, and count only its share of the data."""
    logger = logging.getLogger("rotext.model")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)
