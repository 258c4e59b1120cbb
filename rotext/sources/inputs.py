"""From the inputs that a user names to a stream of Documents."""

import logging
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rotext.document import AccountLabel, Document
from rotext.errors import InputError, UsageError
from rotext.sources.kinds import STANDARD_INPUT
from rotext.sources.labels import Spellings, label_key
from rotext.sources.mail.message import Item, RawMail, load
from rotext.sources.options import Options
from rotext.sources.resolving import Source, resolve, with_numbers_picked

log = logging.getLogger(__name__)

type Column = str | int
"""Its name, or its number from 1."""


class Documents(Iterator[Document]):
    """What `read` returns. It parses each mail only when asked for it."""

    def __init__(self, items: Iterator[Item], labelled: bool) -> None:
        self.items = items
        self.labelled = labelled

    def __next__(self) -> Document:
        while (document := load(next(self.items))).error and self.labelled:
            note_skipped(document)
        return document


def unparsed[T](many: Iterable[T], labelled: bool) -> Iterable[T | Item]:
    """The rest of what `read` found, so that workers can parse the mail. Else `many` as it is.

    A caller that asks for `labelled` items must skip the mail that cannot be read.
    """
    return many.items if isinstance(many, Documents) and many.labelled == labelled else many


def read(
    *inputs: str | os.PathLike[str],
    labelled: bool = False,
    text_column: Column | Sequence[Column] | None = None,
    label_column: Column | None = None,
    sheet: str | None = None,
) -> Iterator[Document]:
    """Stream the texts, table rows and mails of the inputs, once and in a stable order.

    An input is a file, `FILE:N`, `FILE#SHEET`, a folder, "-" for standard input, the name of a
    corpus, `imaps://user@host[:port][/folder]`, or `LABEL=INPUT`. Several text columns are joined.
    A message or row that cannot be read comes with `error` set. With `labelled`, only examples
    fit for training come: the rest is logged, and an input with no labels is an InputError.
    """
    items = scan(
        *inputs, labelled=labelled, text_column=text_column, label_column=label_column, sheet=sheet
    )
    return Documents(items, labelled)


def scan(
    *inputs: str | os.PathLike[str],
    labelled: bool = False,
    text_column: Column | Sequence[Column] | None = None,
    label_column: Column | None = None,
    sheet: str | None = None,
    label: str | None = None,
) -> Iterator[Item]:
    """The cheap first stage of `read`: mail is found but not parsed. `load` does the rest.

    With a `label`, each input is read as `LABEL=INPUT`.
    """
    if strange := [given for given in inputs if not isinstance(given, str | os.PathLike)]:
        raise UsageError(f"{strange[0]!r:.60} is no input; give names or paths, as in read(*paths)")
    found = (source for given in inputs for source in resolve(os.fspath(given), labelled))
    sources = [_under(label, source) if label else source for source in found]
    if sum(source.name == STANDARD_INPUT for source in sources) > 1:
        raise UsageError("standard input can be read only once; give - once")
    columns = text_column if isinstance(text_column, list | tuple) else [text_column]
    *more_text, text = [str(column) for column in columns if column is not None] or [""]
    labels = None if label_column is None else str(label_column)
    return _scan_all(sources, Options(labelled, text or None, labels, sheet, tuple(more_text)))


def _under(label: str, source: Source) -> Source:
    if source.label and label_key(source.label) != label_key(label):
        raise UsageError(f"{source.name} is given as {label} and as {source.label}; give one label")
    return source._replace(label=label)


def _scan_all(sources: list[Source], options: Options) -> Iterator[Item]:
    spellings = Spellings()
    # Resolving paths is slow, and only a folder can hold another input.
    below = _labelled_below(sources) if any(each.is_folder for each in sources) else {}
    for source in with_numbers_picked(sources):
        own = options
        if source.is_folder and source.path and (ways := below.get(source.path.resolve())):
            own = own._replace(apart=frozenset(map(source.path.joinpath, ways)))
        if source.label:  # A table's own labels are then of no account.
            own = own._replace(labelled=False, label_column=None, label=source.label)
        try:
            items = source.items(own)
            if source.label and not source.is_folder:
                items = _with_note_on_own_labels(items, source.label)
            items = (_relabel(item, source, spellings) for item in items)
            yield from _examples(items, source.name) if options.labelled else items
        except InputError as error:
            raise InputError(f"{source.name}: {error}") from error


def _labelled_below(sources: list[Source]) -> dict[Path, list[Path]]:
    """For each folder, the way from it to the inputs that were given a label."""
    below = defaultdict(list)
    for real in (each.path.resolve() for each in sources if each.label and each.path):
        for depth, folder in enumerate(real.parents, start=1):
            below[folder].append(Path(*real.parts[-depth:]))
    return below


def _with_note_on_own_labels(items: Iterator[Item], given: str) -> Iterator[Item]:
    for item in items:
        own = item.label if isinstance(item, Document) and item.row else None
        if own and label_key(own) != label_key(given):
            log.warning("%s: every row counts as %s, though this one says %s", item.id, given, own)
            yield item
            yield from items
            return
        yield item


def _relabel(item: Item, source: Source, spellings: Spellings) -> Item:
    label = source.label or item.label
    label = spellings.marked(label) if label else None
    if not isinstance(item, RawMail):
        item.label = label
        return item
    if label and isinstance(item.label, AccountLabel):
        label = AccountLabel(label, item.label.folder)
    return RawMail(item.raw, item.id, label)


def _examples(items: Iterator[Item], name: str) -> Iterator[Item]:
    """The items that have a label and a text. The others are counted aloud."""
    kept, skipped = 0, Counter[str]()
    first: dict[str, Item] = {}
    for item in items:
        if isinstance(item, Document) and item.error:
            note_skipped(item)
        elif item.label and (isinstance(item, RawMail) or item.text):
            kept += 1
            yield item
        else:
            lacking = "text" if item.label else "label"
            skipped[lacking] += 1
            first.setdefault(lacking, item)
    if not kept and skipped["label"]:
        example = first["label"]
        if isinstance(example, Document) and example.row:
            raise InputError(
                "no labels; name their column with --label-column, or write LABEL=INPUT"
            )
        raise InputError(
            f"no labels; write LABEL={name}, or give a folder whose entries are named for labels"
        )
    for lacking, example in first.items():
        log.warning(
            "%s: skipped %d with no %s (first: %s)", name, skipped[lacking], lacking, example.id
        )
    if not kept:
        raise InputError("no examples; give an input that holds texts or mail")


def note_skipped(document: Document) -> None:
    log.warning("%s: skipped: %s", document.id, document.error)
