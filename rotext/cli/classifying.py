"""`classify`, `explain` and `lemmatize`."""

import sys
from itertools import islice, tee
from typing import Annotated

import typer

from rotext.cli import options, verdicts
from rotext.cli.console import note
from rotext.cli.output import Format, print_json, print_records, print_rows
from rotext.cli.watching import watched
from rotext.errors import UsageError


def classify(
    inputs: options.Inputs = None,
    text: options.Text = None,
    model: options.ModelOrStarter = None,
    format: options.Output = Format.table,
    min_precision: options.MinPrecision = None,
    text_column: options.TextColumn = None,
    sheet: options.Sheet = None,
    workers: options.Workers = None,
) -> None:
    """Give each text, table row or mail its best label.

    \b
    Example:
      rotext classify inbox.mbox --model mail.rotext --format jsonl
    """
    items = options.given_items(inputs, text, text_column, sheet)
    classifier = options.model_or_starter(model, min_precision)
    if min_precision is not None:
        options.note_precision(classifier)
    has_titles = format is Format.table and sys.stdout.isatty() and not text
    if format is Format.csv or has_titles:
        items, originals = tee(items)
    predictions = classifier.classify_many(items, options.workers_for(workers))
    with watched(predictions, "Classifying") as predictions:
        if format is Format.csv:
            verdicts.print_csv(originals, predictions)
        elif has_titles:
            verdicts.print_with_titles(originals, predictions)
        elif format is Format.table:
            verdicts.print_table(predictions)
        else:
            print_records(map(verdicts.record, predictions), format)


def explain(
    input: Annotated[
        str | None,
        typer.Argument(metavar="INPUT", help="A text file or a mail. By default, standard input."),
    ] = None,
    text: options.Text = None,
    model: options.ModelOrStarter = None,
    format: options.Output = Format.table,
    label: Annotated[
        str | None,
        options.text_option(
            "LABEL", "Whose score to explain. By default, the best label's.", "--label"
        ),
    ] = None,
    top: Annotated[int, options.count_option("How many shares the table lists.")] = 20,
    text_column: options.TextColumn = None,
    sheet: options.Sheet = None,
) -> None:
    """Show each word's share of a score.

    \b
    Example:
      rotext explain --text "Cumpărați acum, dați click aici!"
    """
    from rotext.model.gaps import gap_note

    given = options.given_items([input] if input else None, text, text_column, sheet)
    items = list(islice(given, 2))
    if len(items) != 1:
        raise UsageError(
            f"{input or 'the input'} holds {'several documents' if items else 'no document'}; "
            "give one, by the id that `rotext classify` prints, such as inbox.mbox:3"
        )
    result = options.model_or_starter(model).explain(items[0], label)
    for kind in result.gaps:
        note(gap_note(kind))
    if result.has_a_good_sender:
        note("this is no sure spam, as all that was learned from its sender is good mail")
    if format is Format.table:
        verdicts.print_explanation(result, top)
    elif format is Format.csv:
        constant = ("", "", result.constant, "", "constant")
        header = ["form", "lemma", "share", "occurrences", "kind"]
        print_rows(header, [*result.shares, constant], format)
    else:
        parts = {
            "explained": result.label,
            "score": result.score,
            "constant": result.constant,
            "shares": [share._asdict() for share in result.shares],
        }
        print_json({**verdicts.record(result.prediction), **parts}, format)


def lemmatize(
    inputs: options.Inputs = None,
    text: options.Text = None,
    format: options.Output = Format.table,
    text_column: options.TextColumn = None,
    sheet: options.Sheet = None,
    workers: options.Workers = None,
) -> None:
    """List the words of texts or mails with their lemmas.

    \b
    Example:
      rotext lemmatize --text "Cumparati facturile"
    """
    from rotext.cli.words import print_words

    items = options.given_items(inputs, text, text_column, sheet)
    print_words(items, format, options.workers_for(workers))
