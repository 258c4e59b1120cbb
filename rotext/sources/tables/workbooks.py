"""Excel's and LibreOffice's workbooks."""

import io
import logging
from collections.abc import Iterator
from itertools import chain, islice

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from rotext.document import Document
from rotext.errors import InputError, quote_names
from rotext.romanian import ungarbled, with_lost_letters
from rotext.sources.labels import among
from rotext.sources.options import Options
from rotext.sources.streams import note_lost_letters
from rotext.sources.tables.header import Row, find_header
from rotext.sources.tables.rows import documents_of

log = logging.getLogger(__name__)


def scan_workbook(
    data: bytes, name: str, label: str | None, options: Options
) -> Iterator[Document]:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        chosen = [_sheet_named(options.sheet, workbook.sheet_names)] if options.sheet else []
        titles = [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        sheets = {title: _sheet_rows(workbook, title, name, options) for title in chosen or titles}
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
    tables = [title for title in filled if find_header(sheets[title], options)[0]] or filled
    if len(tables) > 1:
        cure = "name one with --sheet, or give each as FILE#SHEET"
        raise InputError(f"several sheets hold data ({quote_names(tables)}); {cure}")
    if others := [title for title in filled if title not in tables]:
        log.warning("%s: sheets with no text column are not read: %s", name, quote_names(others))
    name = f"{name}#{options.sheet}" if options.sheet else name
    return documents_of(iter(sheets[tables[0]] if tables else []), name, label, options)


def _sheet_named(wanted: str, titles: list[str]) -> str:
    if not (alike := among(titles, [wanted])):
        raise InputError(f"no sheet {wanted!r} among {quote_names(titles)}; name one of them")
    return wanted if wanted in alike else alike[0]


def _sheet_rows(workbook: CalamineWorkbook, title: str, name: str, options: Options) -> list[Row]:
    """From the sheet's first row, and its first column that is in use."""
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
    rows = _repaired(rows, name)
    strength, header = find_header(rows, options)
    for (top, left), (bottom, _) in merged:
        # The lower half of a tall header is no example.
        if top > header or not strength:
            _fill_down(rows[top : bottom + 1], left - sheet.start[1])
    return rows


def _repaired(rows: list[Row], name: str) -> list[Row]:
    """A sheet that was made from a CSV file or a database keeps the harm done to its letters."""
    saved = "\0".join(chain.from_iterable(rows))
    readable = ungarbled(saved)
    if (text := with_lost_letters(readable)) != readable:
        note_lost_letters(name)
    if text == saved:
        return rows
    cells = iter(text.split("\0"))
    return [list(islice(cells, len(row))) for row in rows]


def _fill_down(rows: list[Row], column: int) -> None:
    """A merged cell's value is stored in its first row only. Empty rows stay empty."""
    if rows and 0 <= column < len(rows[0]):
        for row in filter(None, rows[1:]):
            row[column] = rows[0][column]


def _cell_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.replace("\0", "")
    # A workbook stores the label 1 as 1.0.
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
