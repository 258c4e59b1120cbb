"""Measures each method with each analyzer, on the same splits."""

import os
from dataclasses import replace
from itertools import islice
from typing import Unpack

from rotext.evaluation import trials, wording
from rotext.evaluation.evaluating import evaluation_of, note_doubts
from rotext.evaluation.experiment import Experiment, make_plan
from rotext.evaluation.outcome import Outcome
from rotext.evaluation.paired import paired_difference
from rotext.evaluation.report import Report
from rotext.evaluation.results import Comparison, Row
from rotext.model.given import Data
from rotext.model.settings import ANALYZERS, METHODS, Options, Settings

BASELINES = ("raw", "folded")


def compare(
    data: Data,
    *,
    test: Data | None = None,
    holdout: float | None = None,
    folds: int | None = None,
    by_date: bool = False,
    seed: int = 0,
    report: str | os.PathLike[str] | None = None,
    workers: int = 1,
    **options: Unpack[Options],
) -> Comparison:
    """Like `evaluate`, with a row for each method and analyzer, and last the full default.

    `method` keeps only its own rows. `analyzer` keeps its own, `lemma` and the baselines,
    unless it names a spaCy pipeline, which is added to the rest.
    """
    plan = make_plan(None, test, holdout, folds, by_date, seed)
    wanted = _rows(options)
    page = None if report is None else Report(report)
    experiment = Experiment.for_training(plan, data, test, options.get("spam_label"))
    attempts = [
        trial
        for settings in wanted
        for trial in trials.on_splits(
            settings, experiment.splits, bool(page) and settings is wanted[-1]
        )
    ]
    outcomes = trials.run(experiment.dataset, attempts, workers, "Comparing")
    # Of each row only the guesses are kept, as its margins take a column for every label.
    results, guesses = [], {}
    for settings in wanted:
        outcome = Outcome.pooled(list(islice(outcomes, len(experiment.splits))))
        results.append(evaluation_of(outcome, experiment))
        guesses[settings] = outcome.guesses
    next(outcomes, None)  # Ends the workers and the progress bar.
    last = outcome  # Every row has the same truths and groups.

    rows = []
    for settings, result in zip(wanted, results, strict=True):
        against = {
            baseline: paired_difference(
                last.truths,
                last.groups,
                guesses[settings],
                guesses[replace(settings, analyzer=baseline, pieces=False)],
                seed,
            )
            for baseline in BASELINES
        }
        rows.append(Row(**vars(result), against=against))
    summary = {
        row.method: wording.lemma_verdict(row.method, row.against)
        for row in rows
        if row.analyzer == "lemma" and not row.pieces
    }
    comparison = Comparison(rows, plan, experiment.overlap, summary)
    note_doubts(rows[-1])
    if page:
        page.write(experiment, rows[-1], last, workers, comparison)
    return comparison


def _rows(options: Options) -> list[Settings]:
    settings = Settings(**options)
    methods = [settings.method] if "method" in options else sorted(METHODS)
    analyzers = list(ANALYZERS)
    if settings.analyzer not in ANALYZERS:
        analyzers.insert(analyzers.index("lemma"), settings.analyzer)
    elif "analyzer" in options:
        analyzers = [name for name in ANALYZERS if name in (*BASELINES, settings.analyzer, "lemma")]
    rows = [
        replace(settings, method=method, analyzer=analyzer, pieces=False)
        for method in methods
        for analyzer in analyzers
    ]
    full = replace(settings, analyzer="lemma")
    return [*rows, full] if full.uses_pieces else rows
