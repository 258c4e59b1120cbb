"""The commands that make or change a model: `train`, `learn`, `export` and the like."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import rotext
from rotext.cli import options
from rotext.cli.console import note, progress_bars
from rotext.cli.output import (
    Format,
    excerpt,
    print_json,
    print_result,
    print_rows,
)
from rotext.errors import InputError, UsageError
from rotext.progress import track

if TYPE_CHECKING:
    from rotext.model.learning import Changes
    from rotext.sources.mail.message import Item

_LEARNED = "learned {learned}, moved {moved}, already known {unchanged}"


def train(
    data: options.Data,
    model: Annotated[Path, options.model_option("Where to save it.", envvar=None)],
    method: options.Method = "weighted",
    analyzer: options.Analyzer = "lemma",
    pieces: options.Pieces = True,
    spam_label: options.SpamLabel = None,
    min_precision: options.MinPrecision = None,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    sheet: options.Sheet = None,
    workers: options.Workers = None,
    force: options.Force = False,
    format: options.Output = Format.table,
) -> None:
    """Train a model on labelled texts or mail.

    \b
    Example:
      rotext train spam=junk.mbox ham=inbox.mbox --model mail.rotext
    """
    from rotext.model.saving import check_destination

    check_destination(model, force)
    documents = options.given_data(data, text_column, label_column, sheet)
    with progress_bars():
        classifier = rotext.Classifier.train(
            documents,
            workers=options.workers_for(workers),
            method=method,
            analyzer=analyzer,
            pieces=pieces,
            spam_label=spam_label,
            min_precision=min_precision,
        )
        classifier.save(model, force)
    options.note_precision(classifier)
    info = classifier.info()
    if format in (Format.table, Format.csv):
        print_rows(["label", "examples"], info["labels"].items(), format)
    else:
        print_json(info, format)
    if max(info["labels"].values()) == 1:
        note(
            "each label has one example; check the label column, "
            "or give --text-column 1 if each line of a file is one"
        )
    note(f"saved {model}")


def learn(
    label: Annotated[
        str, typer.Argument(metavar="LABEL", parser=options.as_text, help="The right label.")
    ],
    inputs: options.Inputs = None,
    *,
    model: options.Model,
    text: options.Text = None,
    text_column: options.TextColumn = None,
    sheet: options.Sheet = None,
    format: options.Output = Format.table,
) -> None:
    """Correct a model at once. The model and the label may be new.

    \b
    Example:
      rotext learn spam missed.eml --model mail.rotext
    """
    from rotext.model.saving import ModelExistsError

    _check_label(label, has_input=bool(inputs or text))
    classifier = rotext.Classifier.load(model) if model.exists() else None
    documents = _readable(options.given_items(inputs, text, text_column, sheet, label))
    with progress_bars():
        examples = list(track(documents, "Reading"))
        if not classifier:
            with suppress(ModelExistsError):  # Another process was quicker.
                rotext.Classifier().save(model)
                note(f"started the new model {model}")
            classifier = rotext.Classifier.load(model)
        classifier.refresh()
        known = classifier.labels
        changes = classifier.learn_many(examples)
    _note_new_labels(known, classifier)
    _print_changes(classifier, changes, _LEARNED, format)


def update(
    data: options.Data,
    model: options.Model,
    text_column: options.TextColumn = None,
    label_column: options.LabelColumn = None,
    sheet: options.Sheet = None,
    workers: options.Workers = None,
    format: options.Output = Format.table,
) -> None:
    """Learn a corrected table, or an account's folders.

    \b
    Example:
      rotext update spam=junk.mbox ham=inbox.mbox --model mail.rotext
    """
    classifier = rotext.Classifier.load(model)
    known = classifier.labels
    documents = options.given_data(data, text_column, label_column, sheet)
    with progress_bars():
        changes = classifier.learn_many(documents, options.workers_for(workers))
    _note_new_labels(known, classifier)
    _print_changes(classifier, changes, _LEARNED, format)


def forget(
    inputs: options.Inputs = None,
    *,
    model: options.Model,
    text: options.Text = None,
    text_column: options.TextColumn = None,
    sheet: options.Sheet = None,
    format: options.Output = Format.table,
) -> None:
    """Take examples out of a model.

    \b
    Example:
      rotext forget private.eml --model mail.rotext
    """
    classifier = rotext.Classifier.load(model)
    documents = _readable(options.given_items(inputs, text, text_column, sheet))
    with progress_bars():
        changes = classifier.forget_many(track(documents, "Reading"))
    _print_changes(classifier, changes, "forgot {forgotten}, not known {unchanged}", format)


def refit(
    model: options.Model,
    keep: Annotated[
        int | None, options.count_option("First expire all but each label's N newest.")
    ] = None,
    max_age: Annotated[
        float | None,
        typer.Option(metavar="DAYS", min=0, help="First expire the examples older than this."),
    ] = None,
    if_due: Annotated[
        bool, typer.Option("--if-due", help="Do nothing unless enough has changed.")
    ] = False,
) -> None:
    """Fit the weights anew from every example learned. The model stays in use meanwhile.

    \b
    Example:
      rotext refit --model mail.rotext --keep 25000
    """
    classifier = rotext.Classifier.load(model)
    expired = classifier.expire(keep, max_age)
    if if_due and not classifier.refit_due:
        print("no refit is due")
        return
    with progress_bars():
        classifier.refit()
    print(f"refitted on {sum(classifier.info()['labels'].values())} examples, expired {expired}")


def export(
    destination: Annotated[Path, typer.Argument(metavar="FILE", help="Where to save the copy.")],
    model: options.Model,
    force: options.Force = False,
    format: options.Output = Format.table,
) -> None:
    """Write a scoring-only model to share.

    It has no ledger, no addresses, and no word from under five senders or texts.

    \b
    Example:
      rotext export shared.rotext --model mail.rotext
    """
    from rotext.model.saving import check_destination
    from rotext.sources.charsets import printable

    classifier = rotext.Classifier.load(model)
    if destination.exists() and destination.samefile(model):
        raise UsageError("the export would replace the model and its ledger; choose another name")
    check_destination(destination, force)
    with progress_bars():
        exported, agreement = classifier.export()
        exported.save(destination, force)
    path = printable(destination)
    summary = f"saved {path}, which agrees with the original on {agreement:.1%} of its examples"
    print_result({"path": path, "agreement": agreement}, summary, format)
    ours, theirs = (each.info()["coverage"] for each in (exported, classifier))
    note(f"it is sure of {ours:.1%} of held-out examples, and the original of {theirs:.1%}")


def _check_label(label: str, has_input: bool) -> None:
    if not label.strip():
        raise UsageError("the label is empty; give one such as spam")
    meant, _, path = label.partition("=")
    if os.path.exists(path):  # noqa: PTH110 (Path's takes "" for this folder)
        raise UsageError(f"the label stands alone here: rotext learn {meant} {path}")
    # A mailbox may well be named for its label, but not with a suffix.
    is_file = any(map(os.path.isfile, (label, label.rpartition(":")[0])))
    if is_file and (not has_input or "." in label or ":" in label):
        raise UsageError(f"{label} is a file; the label comes first: rotext learn LABEL {label}")


def _readable(items: Iterator[Item]) -> Iterator[rotext.Document]:
    from rotext.sources import load

    found = 0
    for document in map(load, items):
        if document.error:
            note(f"{document.id} is skipped: {document.error}")
        elif document.is_empty:
            note(f"{document.id} is skipped: it is empty")
        else:
            found += 1
            yield document
    if not found:
        raise InputError("the input holds no text or mail that can be read; nothing was changed")


def _note_new_labels(known: Collection[str], classifier: rotext.Classifier) -> None:
    for label in classifier.labels:
        if known and label not in known:
            note(f"{label} is a new label, beside {excerpt(', '.join(known), 100)}")


def _print_changes(
    classifier: rotext.Classifier, changes: Changes, summary: str, format: Format
) -> None:
    counts = changes._asdict()
    print_result(counts, summary.format(**counts), format)
    if not classifier.labels:
        note("the model can classify once it has examples of two labels")
    elif changes.forgotten and classifier.refit_due:
        note("the weights still show what was forgotten; `rotext refit` removes the last trace")
    elif classifier.refit_due:
        note("a refit is due; run `rotext refit` when convenient")
