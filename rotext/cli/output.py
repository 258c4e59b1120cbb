"""Standard output, as a table, JSON, JSON Lines or CSV. Users' text stays text in each."""

import csv
import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from itertools import chain, islice
from typing import Any

from rotext.cli.console import UNSAFE, safe

Record = Mapping[str, Any]
Row = Sequence[object]

_ROWS_MEASURED = 200
_CONTROL = re.compile(f"(?![\t\r\n])[{UNSAFE}]")
_FORMULA = re.compile(r"[\t\r]|\s*[-+=@＋－＝＠]")
_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)?")
# Excel splits on these in some locales, whatever separator the file meant.
_FORMULA_AFTER_SEPARATOR = re.compile(r"([;\t])(?=[\s\"]{0,20}(?:=|[-+@]\S{0,40}[(|!]))")
_NUMERIC = re.compile(r"[-+]?[0-9][0-9.,]*%?")
_encode = json.JSONEncoder(ensure_ascii=False).encode


class Format(StrEnum):
    table = "table"
    json = "json"
    jsonl = "jsonl"
    csv = "csv"


def print_json(record: Record, format: Format = Format.jsonl) -> None:
    """One object: indented for `json`, on one line for `jsonl`."""
    is_indented = format is Format.json
    text = json.dumps(record, ensure_ascii=False, indent=2) if is_indented else _encode(record)
    sys.stdout.write(_escaped(text) + "\n")


def print_records(records: Iterable[Record], format: Format) -> None:
    """Streams objects as an array for `json`, or one a line for `jsonl`."""
    if format is Format.jsonl:
        for record in records:
            print_json(record)
        return
    opening = "["
    for record in records:
        sys.stdout.write(f"{opening}\n  {_escaped(_encode(record))}")
        opening = ","
    print("[]" if opening == "[" else "\n]")


def print_rows(header: Sequence[str], rows: Iterable[Row], format: Format = Format.table) -> None:
    """Streams rows as CSV, or as a table whose first rows set the widths."""
    if format is Format.csv:
        sys.stdout.write("\ufeff")  # Without it, Excel reads UTF-8 as the system's code page.
        csv.writer(sys.stdout).writerows(map(_cell, row) for row in chain([header], rows))
        return
    lines = ([safe(str(cell)) for cell in row] for row in chain([header], rows) if row)
    first = list(islice(lines, _ROWS_MEASURED))
    columns = list(zip(*first, strict=True))
    widths = [max(map(len, column)) for column in columns]
    aligns = [
        str.rjust if all(map(_NUMERIC.fullmatch, filter(None, column[1:]))) else str.ljust
        for column in columns
    ]
    for line in chain(first, lines):
        cells = (
            align(cell, width) for align, cell, width in zip(aligns, line, widths, strict=True)
        )
        print("  ".join(cells).rstrip())


def excerpt(text: str, length: int = 50) -> str:
    line = " ".join(text[: 4 * length].split())
    return line if len(line) <= length else line[: length - 1] + "…"


def _escaped(text: str) -> str:
    """JSON escapes only the first 32 control characters by itself."""
    return text if text.isprintable() else _CONTROL.sub(lambda c: f"\\u{ord(c[0]):04x}", text)


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return str(value).lower() if isinstance(value, bool) else value
    text = _FORMULA_AFTER_SEPARATOR.sub(r"\1'", _CONTROL.sub("\ufffd", value))
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text
