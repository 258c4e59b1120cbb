"""Standard output, as a table, JSON, JSON Lines or CSV. Users' text stays text in each."""

import csv
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from itertools import chain, islice
from types import SimpleNamespace
from typing import Any

import orjson

from rotext.cli.console import UNSAFE, safe

Record = dict[str, Any]
Row = Sequence[object]

ROWS_MEASURED = 200
GAP = "  "
_CONTROL = re.compile(f"(?![\t\r\n])[{UNSAFE}]")
_FORMULA = re.compile(r"[\t\r]|\s*[-+=@＋－＝＠]")
_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]+(?:[.,][0-9]+)?")
# Excel splits on these in some locales, whatever separator the file meant.
_FORMULA_AFTER_SEPARATOR = re.compile(r"([;\t])(?=[\s\"]{0,20}(?:=|[-+@]\S{0,40}[(|!]))")
_NUMERIC = re.compile(r"[-+]?[0-9][0-9.,]*%?")
# A writer returns what its file's `write` does.
_csv_line = csv.writer(SimpleNamespace(write=str)).writerow


class Format(StrEnum):
    table = "table"
    json = "json"
    jsonl = "jsonl"
    csv = "csv"


def print_json(record: Record, format: Format) -> None:
    """One object: indented for `json`, on one line for `jsonl`."""
    sys.stdout.write(as_json(record, indented=format is Format.json) + "\n")


def print_result(result: Record, summary: str, format: Format) -> None:
    if format is Format.table:
        print(safe(summary))
    elif format is Format.csv:
        print_as_csv([result])
    else:
        print_json(result, format)


def print_records(records: Iterable[Record], format: Format) -> None:
    print_objects(([as_json(record)] for record in records), format)


def print_as_csv(records: Sequence[Record]) -> None:
    print_rows(list(records[0]), (list(record.values()) for record in records), Format.csv)


def print_objects(objects: Iterable[Iterable[str]], format: Format) -> None:
    """Streams JSON objects, each in pieces, as an array for `json` or one a line for `jsonl`."""
    if format is Format.jsonl:
        for pieces in objects:
            sys.stdout.writelines([*pieces, "\n"])
        return
    opening = "["
    for pieces in objects:
        sys.stdout.writelines([f"{opening}\n  ", *pieces])
        opening = ","
    print("[]" if opening == "[" else "\n]")


def print_rows(header: Sequence[str], rows: Iterable[Row], format: Format = Format.table) -> None:
    """Streams rows as CSV, or as a table whose first rows set the widths."""
    lines = filter(None, chain([header], rows))
    if format is Format.csv:
        sys.stdout.write("\ufeff")  # Without it, Excel reads UTF-8 as the system's code page.
        sys.stdout.writelines(map(as_csv, lines))
        return
    first = list(islice(lines, ROWS_MEASURED))
    aligned = aligner(first)
    sys.stdout.writelines(aligned(row).rstrip() + "\n" for row in chain(first, lines))


def as_json(value: object, indented: bool = False) -> str:
    text = orjson.dumps(value, option=orjson.OPT_INDENT_2 * indented).decode()
    # JSON escapes only the first 32 control characters by itself.
    return text if text.isprintable() else _CONTROL.sub(lambda c: f"\\u{ord(c[0]):04x}", text)


def as_csv(row: Row) -> str:
    """With its line end."""
    line: str = _csv_line(map(_cell, row))
    return line


def aligner(sample: Sequence[Row]) -> Callable[[Row], str]:
    """Pads a row to the widths of the sample, whose first row is a heading."""
    fields = []
    for column in zip(*map(_shown, sample), strict=True):
        is_numeric = all(map(_NUMERIC.fullmatch, filter(None, column[1:])))
        fields.append(f"%{'' if is_numeric else '-'}{max(map(len, column)) or ''}s")
    template = GAP.join(fields)

    def aligned(row: Row) -> str:
        line = template % tuple(row)
        return line if line.isprintable() else template % _shown(row)

    return aligned


def excerpt(text: str, length: int = 50) -> str:
    line = " ".join(text[: 4 * length].split())
    return line if len(line) <= length else line[: length - 1] + "…"


def _shown(row: Row) -> tuple[str, ...]:
    return tuple(map(safe, map(str, row)))


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return str(value).lower() if isinstance(value, bool) else value
    if value[:1].isalnum() and value.isprintable() and ";" not in value:
        return value
    text = _FORMULA_AFTER_SEPARATOR.sub(r"\1'", _CONTROL.sub("\ufffd", value))
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text
