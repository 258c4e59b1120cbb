"""Rows of cells as Documents, wherever their header stands."""

import logging
from collections.abc import Iterator
from itertools import chain, islice

from rotext.document import Document
from rotext.sources.columns import Options, find_columns, header_strength, numbered_columns

log = logging.getLogger(__name__)

Row = list[str]

ROWS_SEARCHED = 50
_TITLE_ROWS = 3
# A table that was copied from a chat ends with its Markdown fence.
_VOID = ("", "```")


def documents_of(
    rows: Iterator[Row], name: str, label: str | None, options: Options
) -> Iterator[Document]:
    filled = ((n, row) for n, row in enumerate(rows, start=1) if "".join(row).strip() not in _VOID)
    sample = list(islice(filled, ROWS_SEARCHED))
    if not (top := [row for _, row in sample]):
        return
    strength, position = find_header(top, options)
    columns = None if strength else numbered_columns(max(map(len, top)), options)
    start = 0 if columns else position + 1
    columns = columns or find_columns(tuple(top[position]), options)
    header = list(columns.names) if start else None
    total = unlabelled = 0
    for number, cells in chain(sample[start:], filled):
        if cells != header:  # tables that were pasted together repeat it
            document = columns.document(cells, f"{name}:{number}", label)
            total += 1
            unlabelled += not document.label
            yield document
    if options.labelled and total / 2 <= unlabelled < total:
        log.warning(
            "%s: many rows have no label, as when merged cells are saved as CSV or ods; "
            "save the original as xlsx, or repeat the label on each row",
            name,
        )


def find_header(rows: list[Row], options: Options) -> tuple[int, int]:
    """The strength and position of the header, which may stand below a title such as "Mesaje".

    If no row names a text column, the first of the fullest rows is the likeliest.
    """
    filled = [sum(1 for cell in row if cell.strip()) for row in rows[:ROWS_SEARCHED]]
    if not any(filled):
        return 0, 0
    fullest = filled.index(max(filled))
    # Lower down lies the data, where a short text may look like a column's name. Only in a table
    # of one column, which its title is as wide as, must the search go a little further.
    last = fullest if max(filled) > 1 else fullest + _TITLE_ROWS
    strengths = [header_strength(row, options) for row in rows[:ROWS_SEARCHED]]
    if 2 in strengths:
        return 2, strengths.index(2)
    named = [position for position, strength in enumerate(strengths[: last + 1]) if strength]
    for position in named:
        if filled[position] > 1:
            return 1, position
    if named and (options.text_column or not _is_title(rows[named[0] : ROWS_SEARCHED])):
        return 1, named[0]
    return 0, fullest


def _is_title(rows: list[Row]) -> bool:
    """Whether most rows reach further right than the first, which has a single cell."""
    title, *below = (
        max(index for index, cell in enumerate(row) if cell.strip())
        for row in rows
        if "".join(row).strip()
    )
    return 2 * sum(reach > title for reach in below) > len(below)
