"""The arguments and options that several commands share, and what they stand for."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import rotext
from rotext.cli.console import note
from rotext.cli.output import Format
from rotext.errors import UsageError
from rotext.model.settings import ANALYZERS, METHODS
from rotext.paths import from_home

if TYPE_CHECKING:
    from rotext.sources.mail.message import Item

# The reader cannot feed more, and each holds a cache of words.
_MOST_WORKERS = 4


def file_option(metavar: str, help: str, *names: str, envvar: str | None = None) -> Any:
    return typer.Option(
        *names, metavar=metavar, envvar=envvar, readable=False, callback=_from_home, help=help
    )


def _from_home(path: Path | None) -> Path | None:
    return path and Path(from_home(path))


def model_option(help: str, envvar: str | None = "ROTEXT_MODEL") -> Any:
    return file_option("FILE", help, "--model", "-m", envvar=envvar)


def as_text(argument: str) -> str:
    """For arguments that hold words. A path must keep its bytes."""
    if argument.isprintable():  # Spares the check of the arguments a long import.
        return argument
    from rotext.sources.charsets import printable

    return printable(argument)


def text_option(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, parser=as_text, help=help)


def as_share(argument: str) -> float:
    """From 0.95, or as a Romanian or a spreadsheet would write it: 0,95 or 95%."""
    number = argument.strip().replace(",", ".")
    try:
        # An exponent is exact, where a division would make 99.9% into 0.9990000000000001.
        return float(f"{number[:-1].rstrip()}e-2" if number.endswith("%") else number)
    except ValueError:
        raise typer.BadParameter(f"{argument!r} is not a share such as 0.95 or 95%.") from None


def share_option(help: str) -> Any:
    return typer.Option(metavar="SHARE", parser=as_share, help=help)


def count_option(help: str) -> Any:
    return typer.Option(metavar="N", min=1, help=help)


Data = Annotated[
    list[str],
    typer.Argument(
        metavar="DATA",
        help="A table with text and label, a folder whose entries are named for their labels, "
        "LABEL=INPUT, or the name of a corpus.",
    ),
]
Inputs = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="INPUT",
        help="Text files, mails, mailboxes, folders or tables. By default, standard input.",
    ),
]
Text = Annotated[list[str] | None, text_option("TEXT", "A text in place of INPUT.", "--text", "-t")]
Model = Annotated[Path, model_option("The model.")]
ModelOrStarter = Annotated[
    Path | None, model_option("The model. By default, the starter spam model.")
]
Output = Annotated[
    Format, typer.Option("--format", "-f", case_sensitive=False, help="How to print the result.")
]
Force = Annotated[bool, typer.Option("--force", "--overwrite", help="Replace an existing file.")]

METHOD = typer.Option(metavar="NAME", help=f"{' or '.join(METHODS)}.")
ANALYZER = typer.Option(metavar="NAME", help=f"{', '.join(ANALYZERS)} or spacy:PIPELINE.")
PIECES = typer.Option(help="Use runs of letters as well as lemmas.")
Method = Annotated[str, METHOD]
Analyzer = Annotated[str, ANALYZER]
Pieces = Annotated[bool, PIECES]
SpamLabel = Annotated[
    str | None, text_option("LABEL", "Which label is spam. By default, spam or junk.")
]
MinPrecision = Annotated[
    float | None, share_option("Be sure only where this precision holds, such as 0.99.")
]
Workers = Annotated[
    int | None, count_option("Processes for large input. By default, one a core, up to four.")
]

TextColumn = Annotated[
    list[str] | None, text_option("NAME", "A table's text column. Repeat it to join several.")
]
LabelColumn = Annotated[str | None, text_option("NAME", "A table's label column.")]
Sheet = Annotated[str | None, text_option("NAME", "A workbook's sheet.")]


def given_items(
    inputs: list[str] | None,
    texts: list[str] | None,
    text_column: list[str] | None = None,
    sheet: str | None = None,
    label: str | None = None,
) -> Iterator[Item]:
    """What INPUT, --text or standard input holds. Mail is not parsed yet."""
    from rotext.romanian import ungarbled
    from rotext.sources import scan

    if texts:
        if inputs:
            raise UsageError("INPUT and --text were both given; give one of them")
        for name in filter(os.path.isfile, texts):
            note(f"--text gives the words {name!r}; to read that file, leave out --text")
        ids = [f"text:{n}" for n in range(1, len(texts) + 1)] if texts[1:] else ["text"]
        return (
            rotext.Document(ungarbled(text), label, id) for text, id in zip(texts, ids, strict=True)
        )
    if not inputs and sys.stdin.isatty():
        raise UsageError("there is no input; give a file, --text TEXT, or pipe something in")
    return scan(*inputs or ["-"], text_column=text_column, sheet=sheet, label=label)


def given_data(
    data: list[str], text_column: list[str] | None, label_column: str | None, sheet: str | None
) -> Iterator[rotext.Document]:
    """The labelled examples of DATA."""
    return rotext.read(
        *data, labelled=True, text_column=text_column, label_column=label_column, sheet=sheet
    )


def model_or_starter(path: Path | None, min_precision: float | None = None) -> rotext.Classifier:
    if path:
        return rotext.Classifier.load(path, min_precision)
    note("using the starter spam model, which knows only model-written mail; --model names yours")
    return rotext.Classifier.starter(min_precision)


def note_precision(classifier: rotext.Classifier) -> None:
    """Says what a requested precision costs."""
    if precision := classifier.settings.min_precision:
        from rotext.evaluation.cost import precision_notes

        for message in precision_notes(classifier, precision):
            note(message)


def workers_for(wanted: int | None) -> int:
    return wanted or min(cores(), _MOST_WORKERS)


def cores() -> int:
    return os.process_cpu_count() or 1
