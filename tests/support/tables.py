"""One clean table, and ways to write and compare tables."""

import csv
import io
from pathlib import Path

import xlsxwriter

from rotext.romanian import fold

CASES = Path(__file__).parents[1] / "sources/cases/tables"
CLEAN = (CASES / "clean.csv").read_text(encoding="utf-8")
ROWS = list(csv.reader(io.StringIO(CLEAN)))
RECORDS = [{"text": text, "label": label} for text, label in ROWS[1:]]
EXPECTED = [(fold(text), label) for text, label in ROWS[1:]]


def pairs(documents):
    return [(fold(document.text), document.label) for document in documents]


def workbook(*merged, **sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for cells in merged:
                sheet.merge_range(cells, "")
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


NUMBERED = {"text_column": "1", "label_column": "2"}
