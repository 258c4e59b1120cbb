"""`evaluate` and `compare`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, cast

import typer

import rotext
from rotext.cli import options
from rotext.cli.console import note, progress_bars
from rotext.cli.output import Format
from rotext.errors import UsageError
from rotext.model.settings import Options

# Each worker holds a model in training.
_MOST_WORKERS = 2

Test = Annotated[
    list[str] | None,
    typer.Option(metavar="DATA", help="Test on this, and train on all of DATA. May be repeated."),
]
Holdout = Annotated[
    float | None, options.share_option("Test on this share of each label. By default, 0.2.")
]
Folds = Annotated[int | None, typer.Option(metavar="K", help="Cross-validate in K folds.")]
ByDate = Annotated[bool, typer.Option("--by-date", help="Hold out the newest mail.")]
Seed = Annotated[int, typer.Option(metavar="N", help="Chooses the split.")]
Report = Annotated[
    Path | None, options.file_option("FILE.html", "Also write a report, with plots.")
]
Method = Annotated[str | None, options.METHOD]
Analyzer = Annotated[str | None, options.ANALYZER]
Pieces = Annotated[bool | None, options.PIECES]
Workers = Annotated[
    int | None, options.count_option("Processes for large data. By default, up to two.")
]


def evaluate(
    data: options.Data,
    model: Annotated[
        Path | None, options.model_option("Test this model on all of DATA.", envvar=None)
    ] = None,
    test: Test = None,
    holdout: Holdout = None,
    folds: Folds = None,
    by_date: ByDate = False,
    seed: Seed = 0,
    report: Report = None,
    method: Method = None,
    analyzer: Analyzer = None,
    pieces: Pieces = None,
    spam_label: options.SpamLabel = None,
    min_precision: options.MinPrecision = None,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    sheet: options.Sheet = None,
    workers: Workers = None,
    format: options.Output = Format.table,
) -> None:
    """Measure precision, recall and calibration on unseen examples.

    \b
    Example:
      rotext evaluate spam=junk.mbox ham=inbox.mbox --folds 5 --report report.html
    """
    from rotext.cli.figures import print_evaluation

    examples, tests = _read(data, test, text_column, label_column, sheet)
    with progress_bars():
        result = rotext.evaluate(
            examples,
            model=model,
            test=tests,
            holdout=holdout,
            folds=folds,
            by_date=by_date,
            seed=seed,
            report=report,
            workers=workers or min(options.cores(), _MOST_WORKERS),
            **_given(method, analyzer, pieces, spam_label, min_precision),
        )
    print_evaluation(result, format)
    if report:
        note(f"saved {report}")


def compare(
    data: options.Data,
    test: Test = None,
    holdout: Holdout = None,
    folds: Folds = None,
    by_date: ByDate = False,
    seed: Seed = 0,
    report: Report = None,
    method: Method = None,
    analyzer: Analyzer = None,
    pieces: Pieces = None,
    spam_label: options.SpamLabel = None,
    min_precision: options.MinPrecision = None,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    sheet: options.Sheet = None,
    workers: Workers = None,
    format: options.Output = Format.table,
) -> None:
    """Show what lemmas are worth: each method with each analyzer.

    --method and --analyzer narrow the rows, but raw, folded and lemma always stay, and
    spacy:PIPELINE is added to the rest. --no-pieces drops the last row, the full default.

    \b
    Example:
      rotext compare mail-folders --folds 5
    """
    from rotext.cli.figures import print_comparison

    examples, tests = _read(data, test, text_column, label_column, sheet)
    with progress_bars():
        result = rotext.compare(
            examples,
            test=tests,
            holdout=holdout,
            folds=folds,
            by_date=by_date,
            seed=seed,
            report=report,
            workers=workers or min(options.cores(), _MOST_WORKERS),
            **_given(method, analyzer, pieces, spam_label, min_precision),
        )
    print_comparison(result, format)
    if report:
        note(f"saved {report}")


def _read(
    data: list[str],
    test: list[str] | None,
    text_column: list[str] | None,
    label_column: str | None,
    sheet: str | None,
) -> tuple[Iterator[rotext.Document], Iterator[rotext.Document] | None]:
    def read(inputs: list[str]) -> Iterator[rotext.Document]:
        return options.given_data(inputs, text_column, label_column, sheet)

    if test:
        _refuse_data_after_test(data)
        read(data + test)  # Refuses standard input given to both.
    return read(data), read(test) if test else None


def _refuse_data_after_test(data: list[str]) -> None:
    """`a.csv --test b.csv c.csv` reads as two test sets, and would train on the second."""
    words: list[str] = []
    for word in sys.argv:
        words += word.split("=", 1) if word.startswith("--test=") else [word]
    for option, after in zip(words, words[2:], strict=False):
        if option == "--test" and after in data[1:]:
            raise UsageError(
                f"--test takes one input, and {after} follows it; "
                "give that a --test of its own, or put it in front to train on it"
            )


def _given(
    method: str | None,
    analyzer: str | None,
    pieces: bool | None,
    spam_label: str | None,
    min_precision: float | None,
) -> Options:
    """Only the options that were typed: one that was left out narrows and contradicts nothing."""
    values = {
        "method": method,
        "analyzer": analyzer,
        "pieces": pieces,
        "spam_label": spam_label,
        "min_precision": min_precision,
    }
    return cast(Options, {name: value for name, value in values.items() if value is not None})
