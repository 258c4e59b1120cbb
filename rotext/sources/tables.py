"""Rows of cells as Documents, wherever their header stands."""

import logging
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from rotext.document import Document
from rotext.sources.columns import Columns, Names, find_columns, header_strength, with_note_on_title
from rotext.sources.options import Options

log = logging.getLogger(__name__)

Row = list[str]

ROWS_SEARCHED = 50
REGULAR_SHARE = 0.9
_TITLE_ROWS = 3
_LONGEST_LATER_NAME = 20
_LABELS_KEPT = 1000
# A table that was copied from a chat ends with its Markdown fence.
_VOID = ("", "```")
# How R, databases and pandas write a missing value. A label could be so named too.
_MAYBE_MISSING = ("NA", "NULL", "\\N", "nan", "NaN", "<NA>")


def documents_of(
    rows: Iterator[Row], name: str, label: str | None, options: Options
) -> Iterator[Document]:
    documents = with_note_on_title(_documents(rows, name, label, options), name, options)
    return _with_notes_on_labels(documents, name) if options.labelled else documents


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
        is_short = columns.label is not None and len(document.text) <= _LONGEST_LATER_NAME
        if is_short and document.label not in labels:
            if _is_later_header(cells, columns, options):
                columns = find_columns(tuple(cells), options)
                continue
            if document.label and len(labels) < _LABELS_KEPT:
                labels.add(document.label)
        if cells != header:
            yield document


def _is_later_header(cells: Row, columns: Columns, options: Options) -> bool:
    """Tables that were pasted together each bring one. Names in other columns may be data."""
    used = [cell for place, cell in enumerate(cells) if place in (columns.text, columns.label)]
    is_changed = len(cells) != len(columns.names) or bool(header_strength(used, options))
    return is_changed and header_strength(cells, options) is Names.TEXT_AND_LABEL


def _with_notes_on_labels(documents: Iterator[Document], name: str) -> Iterator[Document]:
    total = unlabelled = 0
    doubtful = set(_MAYBE_MISSING)
    for document in documents:
        total += 1
        unlabelled += not document.label
        if document.label in doubtful:
            doubtful.remove(document.label)
            cure = "if it marks a missing one, empty such cells"
            log.warning("%s: %s counts as a label; %s", document.id, document.label, cure)
        yield document
    if total / 2 <= unlabelled < total:
        log.warning(
            "%s: many rows have no label, as when merged cells are saved as CSV or ods; "
            "save the original as xlsx, or repeat the label on each row",
            name,
        )


def column_names(rows: list[Row], options: Options) -> tuple[Row, int]:
    """The header or, where the caller counts the columns, their numbers; and where data starts."""
    strength, position = find_header(rows, options)
    if strength or not options.columns_needed:
        return rows[position], position + 1
    has_header = header_strength(rows[position], Options()) is Names.TEXT_AND_LABEL
    return _numbers(rows, options.columns_needed), position + has_header


def find_header(rows: list[Row], options: Options) -> tuple[Names, int]:
    """The strength and position of the header, which may stand below a title such as "Mesaje".

    If no row names a text column, the first of the fullest rows is the likeliest.
    """
    filled = [sum(1 for cell in row if cell.strip()) for row in rows[:ROWS_SEARCHED]]
    if not any(filled):
        return Names.NOTHING, 0
    if options.columns_needed:
        first = next(position for position, count in enumerate(filled) if count)
        # pandas numbers its columns from 0. Any other cell that holds the number is data.
        is_header = all(cell.isdecimal() for cell in rows[first] if cell)
        return header_strength(rows[first], options) if is_header else Names.NOTHING, first
    fullest = filled.index(max(filled))
    # Lower down lies the data, where a short text may look like a column's name. Only in a table
    # of one column, which its title is as wide as, must the search go a little further.
    last = fullest if max(filled) > 1 else fullest + _TITLE_ROWS
    strengths = [header_strength(row, options) for row in rows[:ROWS_SEARCHED]]
    if Names.TEXT_AND_LABEL in strengths:
        return Names.TEXT_AND_LABEL, strengths.index(Names.TEXT_AND_LABEL)
    named = [position for position, strength in enumerate(strengths[: last + 1]) if strength]
    for position in named:
        if filled[position] > 1:
            return Names.TEXT, position
    if named and (options.text_column or not _is_title(rows[named[0] : ROWS_SEARCHED])):
        return Names.TEXT, named[0]
    return Names.NOTHING, fullest


def commonest_width(rows: list[Row]) -> tuple[int, float]:
    """The number of cells that most rows have, and the share of the rows that do."""
    widths = Counter(map(len, filter(None, rows))) or Counter([0])
    [(width, count)] = widths.most_common(1)
    return width, count / widths.total()


def _numbers(rows: list[Row], needed: int) -> Row:
    """Names for the columns of a table with no header. A wider row may have a text cut in two."""
    width, share = commonest_width(rows)
    if share < REGULAR_SHARE or width < needed:
        width = min((len(row) for row in rows if len(row) >= needed), default=width)
    return [str(number + 1) for number in range(width)]


def _is_title(rows: list[Row]) -> bool:
    """Whether most rows reach further right than the first, which has a single cell."""
    title, *below = (
        max(index for index, cell in enumerate(row) if cell.strip())
        for row in rows
        if "".join(row).strip()
    )
    return 2 * sum(reach > title for reach in below) > len(below)
