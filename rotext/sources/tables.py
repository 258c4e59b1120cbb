"""Tables of rows and cells: CSV, TSV and workbooks, as people save them."""

import csv
import io
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TYPE_CHECKING

from rotext.document import Document
from rotext.errors import InputError
from rotext.sources.columns import (
    Options,
    find_columns,
    header_strength,
    numbered_columns,
    quote_names,
)
from rotext.sources.limits import MAX_MESSAGE_BYTES

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

log = logging.getLogger(__name__)

Row = list[str]

# The last never occurs: it reads a table of one column whose commas are not quoted.
_DELIMITERS = ",;\t|\x1f"
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\s]*', re.I)
_LONGEST_NAME = 40
_ANY_CELL = re.compile(f'"[^"]{{1,{_LONGEST_NAME}}}"|[^{_DELIMITERS}\n]+')
_ENCLOSED = re.compile(r'^\s*+"(.*)"\s*+$')
# A table that was copied from a chat ends with its Markdown fence.
_VOID = ("", "```")
_RULE = re.compile(r"[\s:+]*+-[-\s:+]{2,}+")
_ROWS_SEARCHED = 50
_TITLE_ROWS = 3
_LINES_SAMPLED = 200


def scan_delimited(
    lines: Iterator[str], name: str, label: str | None, options: Options
) -> Iterator[Document]:
    sample, delimiter = _sample(lines, options)
    rows = _records(chain(sample, lines), delimiter)
    if delimiter == "|":  # Markdown and databases rule their tables with dashes.
        rows = ([] if _RULE.fullmatch("".join(row)) else row for row in rows)
    return _documents(rows, name, label, options)


def is_delimited(lines: Iterator[str], options: Options) -> bool:
    """Whether text with no telling file name is a table, not prose that happens to start so."""
    first = list(islice(lines, _LINES_SAMPLED))
    if not (options.text_column or _may_have_header(first, options)):
        return False
    sample, delimiter = _sample(iter(first), options)
    rows = _sample_rows(sample, delimiter)
    strength, position = _find_header(rows, options)
    if not strength:
        return bool(options.text_column and rows)
    header, below = rows[position], [row for row in rows[position + 1 : -1] or rows[-1:] if row]
    if strength == 2 or options.text_column or (position, header) == (0, ["text"]):
        return True
    regular = all(len(row) == len(header) for row in below)
    return position == 0 and len(header) > 1 and len(rows) > 1 and regular


def scan_workbook(
    data: bytes, name: str, label: str | None, options: Options
) -> Iterator[Document]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if options.sheet and options.sheet not in workbook.sheet_names:
            known = quote_names(workbook.sheet_names)
            raise InputError(f"no sheet {options.sheet!r} among {known}; name one with --sheet")
        titles = [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        sheets = {
            title: _sheet_rows(workbook, title, options)
            for title in ([options.sheet] if options.sheet else titles)
        }
    except CalamineError as error:
        cure = "save it as xlsx or CSV, without a password"
        if "cell limit" in str(error).lower():
            cure = "delete the stray cells far below or to the right of the table"
        raise InputError(f"not a workbook that can be read ({error}); {cure}") from error
    except BaseException as error:
        # The reader is in Rust, whose panic is no Exception and cannot be imported.
        if type(error).__name__ not in ("OverflowError", "PanicException"):
            raise
        raise InputError(
            "a number is too large for its cell's date or time format; "
            "format such cells as numbers, or save the sheet as CSV"
        ) from error
    filled = [title for title, rows in sheets.items() if rows]
    tables = [title for title in filled if _find_header(sheets[title], options)[0]] or filled
    if len(tables) > 1:
        raise InputError(f"several sheets hold data ({quote_names(tables)}); name one with --sheet")
    return _documents(iter(sheets[tables[0]] if tables else []), name, label, options)


def _sheet_rows(workbook: CalamineWorkbook, title: str, options: Options) -> list[Row]:
    """From the sheet's first row, and its first column that is in use."""
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = workbook.get_sheet_by_name(title, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # in ods
        sheet, merged = workbook.get_sheet_by_name(title, load_merged_cells=False), []
    if not sheet.start:
        return []
    # One stray cell far down makes a sheet a million rows long, nearly all of them empty.
    rows = [
        list(map(_cell_text, row)) if row.count("") < len(row) else [] for row in sheet.iter_rows()
    ]
    strength, header = _find_header(rows, options)
    for (top, left), (bottom, _) in merged:
        # The lower half of a tall header is no example.
        if top > header or not strength:
            _fill_down(rows[top : bottom + 1], left - sheet.start[1])
    return rows


def _fill_down(rows: list[Row], column: int) -> None:
    """A merged cell's value is stored in its first row only. Empty rows stay empty."""
    if rows and 0 <= column < len(rows[0]):
        for row in filter(None, rows[1:]):
            row[column] = rows[0][column]


def _cell_text(cell: object) -> str:
    # A workbook stores the label 1 as 1.0.
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _documents(
    rows: Iterator[Row], name: str, label: str | None, options: Options
) -> Iterator[Document]:
    filled = ((n, row) for n, row in enumerate(rows, start=1) if "".join(row).strip() not in _VOID)
    sample = list(islice(filled, _ROWS_SEARCHED))
    if not (top := [row for _, row in sample]):
        return
    strength, position = _find_header(top, options)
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


def _find_header(rows: list[Row], options: Options) -> tuple[int, int]:
    """The strength and position of the header, which may stand below a title such as "Mesaje".

    If no row names a text column, the first of the fullest rows is the likeliest.
    """
    filled = [sum(1 for cell in row if cell.strip()) for row in rows[:_ROWS_SEARCHED]]
    if not any(filled):
        return 0, 0
    fullest = filled.index(max(filled))
    # Lower down lies the data, where a short text may look like a column's name. Only in a table
    # of one column, which its title is as wide as, must the search go a little further.
    last = fullest if max(filled) > 1 else fullest + _TITLE_ROWS
    strengths = [header_strength(row, options) for row in rows[:_ROWS_SEARCHED]]
    if 2 in strengths:
        return 2, strengths.index(2)
    named = [position for position, strength in enumerate(strengths[: last + 1]) if strength]
    for position in named:
        if filled[position] > 1:
            return 1, position
    if named and (options.text_column or not _is_title(rows[named[0] : _ROWS_SEARCHED])):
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


def _may_have_header(lines: list[str], options: Options) -> bool:
    """One look for all delimiters. Trying each takes far longer than classifying a text."""
    if lines and _DECLARED_DELIMITER.fullmatch(lines[0]):
        return True
    cells = map(str.strip, _ANY_CELL.findall("".join(lines)))
    return header_strength([cell for cell in cells if len(cell) <= _LONGEST_NAME], options) > 0


def _sample(lines: Iterator[str], options: Options) -> tuple[list[str], str]:
    """The first lines, and the delimiter under which they make the best table."""
    sample = list(islice(lines, _LINES_SAMPLED))
    if sample and (declared := _DECLARED_DELIMITER.fullmatch(sample[0])):
        return sample[1:], declared[1]

    def merit(delimiter: str) -> tuple[int, bool, float, int]:
        rows = _sample_rows(sample, delimiter)
        strength, position = _find_header(rows, options)
        widths = [len(row) for row in rows[position:] if row] or [0]
        return strength, widths[0] > 1, widths.count(widths[0]) / len(widths), widths[0]

    return sample, max(_DELIMITERS, key=merit)


def _sample_rows(sample: list[str], delimiter: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(InputError):  # the sample may end inside a cell
        rows.extend(islice(_records(sample, delimiter), _ROWS_SEARCHED))
    return rows


def _records(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_MESSAGE_BYTES))
    line = ""
    remembered = ((line := each) for each in lines)
    reader = csv.reader(remembered, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        first = reader.line_num + 1
        try:
            yield next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if reader.line_num > first or "expected after" not in str(error):
                cure = 'close it, and write a quote inside a cell as ""'
                raise InputError(
                    f"the quote opened on line {first} is not closed; {cure}"
                ) from error
            # Written by hand: quotes within the text were not doubled.
            yield [_ENCLOSED.sub(r"\1", cell) for cell in line.rstrip("\n").split(delimiter)]
