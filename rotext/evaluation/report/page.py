"""Fills the report's template. Whatever comes from the data is escaped there."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from rotext import __version__
from rotext.evaluation import wording
from rotext.evaluation.experiment import Experiment
from rotext.evaluation.outcome import Outcome
from rotext.evaluation.report import charts
from rotext.evaluation.report.curves import learning_curves
from rotext.evaluation.results import Comparison, Evaluation

_MOST_IN_MATRIX = 14


def render(
    experiment: Experiment,
    result: Evaluation,
    outcome: Outcome,
    workers: int,
    comparison: Comparison | None,
) -> str:
    environment = Environment(
        loader=PackageLoader("rotext.evaluation.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        percent=wording.percent,
        between=wording.between,
        shortened=wording.shortened,
        points=wording.points,
        p_value=wording.p_value,
        count="{:,}".format,
        upper_first=lambda text: text[:1].upper() + text[1:],
    )
    methods = list(comparison.summary) if comparison else [result.method]
    return environment.get_template("page.html").render(
        version=__version__,
        result=result,
        comparison=comparison,
        tested_on=wording.tested_on(result.split, result.examples),
        facts=wording.facts(result),
        confused=_most_confused(result, _MOST_IN_MATRIX),
        precision_recall=charts.precision_recall(outcome, experiment.dataset.labels),
        calibration=charts.calibration(outcome),
        learning=learning_curves(experiment, methods, workers),
        words=outcome.insights.words,
        mistakes=outcome.insights.mistakes,
    )


def _most_confused(result: Evaluation, count: int) -> list[str]:
    """The labels with the most mistakes to or from them, in their usual order."""
    matrix = result.confusion

    def mistakes(label: str) -> int:
        return sum(
            matrix[label][other] + matrix[other][label] for other in matrix if other != label
        )

    return sorted(sorted(matrix, key=mistakes, reverse=True)[:count])
