"""Measures one way of training, or one model."""

import logging
import os
from typing import Unpack

from rotext.errors import UsageError
from rotext.evaluation import caveats, trials, wording
from rotext.evaluation.experiment import Experiment, make_plan
from rotext.evaluation.insights import Detail
from rotext.evaluation.metrics import measure
from rotext.evaluation.outcome import Outcome
from rotext.evaluation.report import Report
from rotext.evaluation.results import Evaluation
from rotext.model.classifier import Classifier
from rotext.model.given import Data
from rotext.model.settings import Options, Settings

log = logging.getLogger(__name__)


def evaluate(
    data: Data,
    *,
    model: Classifier | str | os.PathLike[str] | None = None,
    test: Data | None = None,
    holdout: float | None = None,
    folds: int | None = None,
    by_date: bool = False,
    seed: int = 0,
    report: str | os.PathLike[str] | None = None,
    workers: int = 1,
    **options: Unpack[Options],
) -> Evaluation:
    """Trains on `data` and tests on `test`, a hold-out (by default a fifth) or `folds`.

    With `model`, nothing is trained and `data` is the test set. `report` names an HTML file.
    """
    plan = make_plan(model, test, holdout, folds, by_date, seed)
    settings = Settings(**options)
    page = None if report is None else Report(report)
    classifier = None if model is None else _opened(model, options)
    if classifier:
        experiment = Experiment.for_model(plan, data, classifier)
    else:
        experiment = Experiment.for_training(plan, data, test, settings.spam_label)
    dataset, splits = experiment.dataset, experiment.splits
    if classifier:
        detail = Detail.WORDS_TOO if page else Detail.NONE
        outcome = Outcome.of(classifier, dataset, splits[0].test, detail, workers=workers)
    else:
        attempts = trials.on_splits(settings, splits, for_report=page is not None)
        outcome = Outcome.pooled(list(trials.run(dataset, attempts, workers, "Evaluating")))
    result = evaluation_of(outcome, experiment)
    note_doubts(result)
    if page:
        page.write(experiment, result, outcome, workers)
    return result


def evaluation_of(outcome: Outcome, experiment: Experiment) -> Evaluation:
    metrics = measure(outcome, experiment.dataset.labels)
    return Evaluation(
        **vars(metrics),
        method=outcome.settings.method,
        analyzer=outcome.settings.analyzer,
        pieces=outcome.settings.uses_pieces,
        vocabulary=outcome.vocabulary,
        train_seconds=outcome.train_seconds,
        classify_seconds=outcome.classify_seconds,
        split=experiment.plan,
        overlap=experiment.overlap,
        unknown_labels=experiment.unknown_labels,
        notes=[*experiment.notes, *caveats.of_results(metrics)],
        summary=wording.verdict(metrics, experiment.plan, experiment.overlap),
    )


def note_doubts(result: Evaluation) -> None:
    for note in caveats.of_results(result):
        log.warning("%s", note)


def _opened(model: Classifier | str | os.PathLike[str], options: Options) -> Classifier:
    given = {name: value for name, value in options.items() if value is not None}
    if training := [name for name in given if name != "min_precision"]:
        option = "no-" * (given[training[0]] is False) + training[0].replace("_", "-")
        raise UsageError(
            f"--{option} is for training, and the model is already trained; give it or --model"
        )
    if not isinstance(model, Classifier):
        return Classifier.load(model, options.get("min_precision"))
    if given:
        raise UsageError(
            "an open model keeps its own min_precision; give its path, or pass it to load()"
        )
    return model
