"""Rows of cells as Documents, wherever their header stands."""

from collections.abc import Iterator
from itertools import chain, islice

from rotext.document import Document
from rotext.sources.options import Options
from rotext.sources.tables.columns import Columns, Names, find_columns, header_strength
from rotext.sources.tables.header import ROWS_SEARCHED, Row, column_names
from rotext.sources.tables.notes import with_notes_on_columns, with_notes_on_labels

_LONGEST_LATER_NAME = 20
_LABELS_KEPT = 1000
# A table that was copied from a chat ends with its Markdown fence.
_VOID = ("", "```")


def documents_of(
    rows: Iterator[Row], name: str, label: str | None, options: Options
) -> Iterator[Document]:
    documents = with_notes_on_columns(_documents(rows, name, label, options), name, options)
    return with_notes_on_labels(documents, name) if options.labelled else documents


def _documents(
    rows: Iterator[Row], name: str, label: str | None, options: Options
) -> Iterator[Document]:
    filled = ((n, row) for n, row in enumerate(rows, start=1) if "".join(row).strip() not in _VOID)
    sample = list(islice(filled, ROWS_SEARCHED))
    if not (top := [row for _, row in sample]):
        return
    names, start = column_names(top, options)
    columns = find_columns(tuple(names), options)
    header = top[start - 1] if start else None
    labels: set[str | None] = set()  # A row with one of these is no header, which saves time.
    for number, cells in chain(sample[start:], filled):
        document = columns.document(cells, f"{name}:{number}", label)
        if len(document.text) <= _LONGEST_LATER_NAME and document.label not in labels:
            if _is_later_header(cells, columns, options):
                columns = find_columns(tuple(cells), options)
                continue
            if document.label and len(labels) < _LABELS_KEPT:
                labels.add(document.label)
        if cells != header:
            yield document


def _is_later_header(cells: Row, columns: Columns, options: Options) -> bool:
    """Tables that were pasted together each bring one. Names in other columns may be data."""
    if columns.label is None:
        return not options.columns_needed and set(cells) == set(columns.names)
    used = [cell for place, cell in enumerate(cells) if place in (columns.text, columns.label)]
    is_changed = len(cells) != len(columns.names) or bool(header_strength(used, options))
    return is_changed and header_strength(cells, options) is Names.TEXT_AND_LABEL
