"""The records in JSON: one object a line, an array of objects, or an object of columns."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from rotext.errors import InputError
from rotext.sources.limits import MAX_TABLE_BYTES, too_large
from rotext.sources.options import Options
from rotext.sources.tables.columns import header_strength

EXPECTED = 'write each example as {"text": ..., "label": ...}'
_GAP = re.compile(r"[\s,]*+")
_decode = json.JSONDecoder(strict=False).raw_decode


def json_records(
    lines: Iterator[str], options: Options, by_line: bool
) -> Iterable[tuple[int, Any]]:
    """Each record with its number. A line that is not JSON comes as an InputError."""
    # What was copied from a chat keeps its Markdown fences.
    lines = ("\n" if line.startswith("```") else line for line in lines)
    filled = ((number, line) for number, line in enumerate(lines, start=1) if line.strip())
    number, opening = next(filled, (0, ""))
    if not opening:
        return []
    first = _values(opening)
    records = _records_in(first, options)
    is_record = records == first and all(isinstance(value, dict) for value in first)
    if is_record or (by_line and opening.strip() != "{" and not opening.lstrip().startswith("[")):
        by_number = chain([(number, first)], ((number, _values(line)) for number, line in filled))
        return ((number, value) for number, values in by_number for value in values)
    pieces, size = ["\n" * (number - 1), opening], len(opening)
    for line in lines:
        pieces.append(line)
        if (size := size + len(line)) > MAX_TABLE_BYTES:
            raise too_large(MAX_TABLE_BYTES)
    if pieces[2:]:
        records = _records_in(_values("".join(pieces)), options)
    if records and isinstance(records[0], InputError):
        raise records[0]
    return enumerate(records, start=1)


def _values(text: str) -> list[Any]:
    """Several may stand side by side, as jq prints them and as files are joined."""
    values, place = [], 0
    try:
        while (gap := _GAP.match(text, place)) and gap.end() < len(text):
            value, place = _decode(text, gap.end())
            values.append(value)
    except (ValueError, RecursionError) as error:
        return [InputError(f"not valid JSON ({error}); {EXPECTED}")]
    return values


def _records_in(values: list[Any], options: Options) -> list[Any]:
    if len(values) == 1 and isinstance(values[0], list):
        return [{"text": each} if isinstance(each, str) else each for each in values[0]]
    records = []
    for value in values:
        if isinstance(value, list):
            records += value
        elif isinstance(value, dict):
            records += _wrapped(value, options) or _data_frame(value, options) or [value]
        else:
            records.append(value)
    return records


def _data_frame(table: dict[str, Any], options: Options) -> list[Any] | None:
    """From the layouts of pandas, whose default is `{"text": {"0": ...}, "label": {"0": ...}}`."""
    match table:
        case {"columns": [*names], "data": [*rows]} if all(type(row) is list for row in rows):
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    parts = list(table.values())
    kinds = set(map(type, parts))
    if kinds == {dict} and header_strength(list(parts[0]), options):
        return parts
    if kinds == {dict} and all(part.keys() == parts[0].keys() for part in parts):
        return [{name: table[name][key] for name in table} for key in parts[0]]
    if kinds == {list} and len(set(map(len, parts))) == 1:
        return [dict(zip(table, row, strict=True)) for row in zip(*parts, strict=True)]
    return None


def _wrapped(record: dict[str, Any], options: Options) -> list[Any] | None:
    """The array in `{"reviews": [...]}`, if `record` is such a wrapper."""
    plain = [key for key, value in record.items() if not isinstance(value, list)]
    arrays = [
        value
        for value in record.values()
        if isinstance(value, list) and value and isinstance(value[0], dict)
    ]
    if len(arrays) != 1:
        return None
    inner, outer = header_strength(list(arrays[0][0]), options), header_strength(plain, options)
    # A record's own text may come with annotated spans, which look like records.
    return arrays[0] if not outer or (inner > outer and "start" not in arrays[0][0]) else None
