"""Evaluations and comparisons, as they are printed."""

from rotext.cli.console import note
from rotext.cli.fitting import print_fitted, print_sentence
from rotext.cli.output import Format, print_as_csv, print_json, print_records, print_rows
from rotext.evaluation import wording
from rotext.evaluation.results import (
    Comparison,
    Difference,
    Evaluation,
    LabelMetrics,
    Row,
    SureVerdicts,
)
from rotext.evaluation.wording import between, percent, shortened

_MOST_IN_MATRIX = 12
_CONFUSIONS_LISTED = 15
_LABEL_COLUMNS = (
    *("label", "precision", "recall", "f1", "support"),
    *("precision_low", "precision_high", "recall_low", "recall_high"),
)
_ROW_COLUMNS = (
    *("method", "analyzer", "pieces", "accuracy", "macro_precision", "macro_recall", "macro_f1"),
    *("auc", "expected_calibration_error", "vocabulary", "train_seconds", "classify_seconds"),
)


def print_evaluation(result: Evaluation, format: Format) -> None:
    if format is Format.table:
        print_sentence(result.summary)
        print()
        _print_labels(result)
        print()
        _print_confusion(result)
        print()
        print_rows([], wording.facts(result))
    elif format is Format.csv:
        rows = (
            (key, m.precision, m.recall, m.f1, m.support, *m.precision_interval, *m.recall_interval)
            for key, m in _labels_and_averages(result)
        )
        print_rows(_LABEL_COLUMNS, rows, format)
        note(result.summary)
        if result.sure.min_precision:
            for name, value in wording.sure_facts(result.sure):
                note(f"{name}: {value}")
    else:
        print_json(result.to_dict(), format)


def print_comparison(result: Comparison, format: Format) -> None:
    if format is Format.json:
        print_json(result.to_dict(), format)
    elif format is Format.table:
        _print_compared(result)
    else:
        if format is Format.jsonl:
            print_records((row.to_dict() for row in result.rows), format)
        else:
            print_as_csv(list(map(_flat, result.rows)))
        for sentence in result.summary.values():
            note(sentence)


def _labels_and_averages(result: Evaluation) -> list[tuple[str, LabelMetrics]]:
    return [*result.labels.items(), *((f"({name})", m) for name, m in result.averages.items())]


def _print_labels(result: Evaluation) -> None:
    rows = [
        (
            shortened(label),
            *(percent(m.precision), between(m.precision_interval)),
            *(percent(m.recall), between(m.recall_interval)),
            *(percent(m.f1), m.support),
        )
        for label, m in _labels_and_averages(result)
    ]
    header = ["label", "precision", "95% CI", "recall", "95% CI", "F1", "support"]
    print_fitted(header, rows)


def _print_confusion(result: Evaluation) -> None:
    """A matrix too wide to read gives way to the commonest mistakes."""
    matrix = result.confusion
    if len(matrix) <= _MOST_IN_MATRIX:
        rows = [(shortened(truth), *row.values()) for truth, row in matrix.items()]
        print_fitted(["true \\ predicted", *map(shortened, matrix)], rows)
        return
    mistakes = [
        (shortened(truth), shortened(guess), count)
        for truth, row in matrix.items()
        for guess, count in row.items()
        if count and guess != truth
    ]
    commonest = sorted(mistakes, key=lambda mistake: -mistake[2])[:_CONFUSIONS_LISTED]
    print_rows(["true", "most often taken for", "examples"], commonest)


def _print_compared(result: Comparison) -> None:
    last = result.rows[-1]
    asked = last.sure.min_precision
    print(f"Every row is tested on {wording.tested_on(result.split, last.examples)}.", end="\n\n")
    header = [
        "method",
        "analyzer",
        "accuracy",
        "macro-F1",
        *(f"vs {name}" for name in last.against),
    ]
    rows = [
        (
            *(row.method, row.analyzer + "+pieces" * row.pieces),
            *(percent(row.accuracy), percent(row.macro_f1)),
            *("" if name == row.analyzer else _tested(d) for name, d in row.against.items()),
            *(f"{row.vocabulary:,}", f"{row.train_seconds:.2f}", f"{row.classify_seconds:.2f}"),
            *(_sure_cells(row.sure) if asked else ()),
        )
        for row in result.rows
    ]
    coverage = [f"sure at {asked:g}", "right then", "sure by default"] if asked else []
    print_fitted([*header, "vocabulary", "train s", "test s", *coverage], rows, naming=2)
    print()
    legend = "Differences are points of macro-F1, with the p of a paired test; ~ is within noise."
    for sentence in (legend, *result.summary.values()):
        print_sentence(sentence)


def _sure_cells(sure: SureVerdicts) -> list[str]:
    shares = sure.coverage, sure.precision, sure.default_coverage
    return ["" if share is None else percent(share) for share in shares]


def _tested(difference: Difference) -> str:
    p_value = wording.p_value(difference).replace(" ", "")
    return f"{wording.points(difference):>5}{'~' if difference.within_noise else ' '} {p_value}"


def _flat(row: Row) -> dict[str, object]:
    against = {
        f"against_{baseline}_{name}": value
        for baseline, difference in row.against.items()
        for name, value in vars(difference).items()
    }
    return (
        {name: getattr(row, name) for name in _ROW_COLUMNS}
        | {"coverage": row.sure.coverage, "default_coverage": row.sure.default_coverage}
        | against
        | {"sure_precision": row.sure.precision}
    )
