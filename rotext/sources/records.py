"""Tables in JSON: one object a line, an array of objects, or an object of columns."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from rotext.document import Document, encodable
from rotext.errors import InputError
from rotext.romanian import ungarbled
from rotext.sources.columns import Options, find_columns, header_strength
from rotext.sources.limits import MAX_TABLE_BYTES, too_large

_RECORDS_SAMPLED = 50
_EXPECTED = 'write each example as {"text": ..., "label": ...}'
_decode = json.JSONDecoder(strict=False).decode


def scan_json(
    lines: Iterator[str], name: str, label: str | None, options: Options, by_line: bool
) -> Iterator[Document]:
    """`by_line` says that the file's name promises JSON Lines."""
    records = iter(_records(lines, options, by_line))
    sample = list(islice(records, _RECORDS_SAMPLED))
    if len(sample) == _RECORDS_SAMPLED and not any(isinstance(each, dict) for _, each in sample):
        raise InputError(f"none of the first {len(sample)} records is a JSON object; {_EXPECTED}")
    # The columns are in doubt only if they are so in each of the first records.
    settled = any(
        isinstance(record, dict) and _has_columns(record, options) for _, record in sample
    )
    for number, record in chain(sample, records):
        id = f"{name}:{number}"
        if not isinstance(record, dict):
            problem = record if isinstance(record, InputError) else f"not an object; {_EXPECTED}"
            yield Document("", None, id, error=str(problem))
            continue
        names, cells = tuple(map(encodable, record)), list(map(_cell_text, record.values()))
        try:
            columns = find_columns(names, options)
        except InputError as error:
            if not settled:
                raise
            yield Document(
                "", None, id, row=tuple(zip(names, cells, strict=True)), error=str(error)
            )
            continue
        values = list(record.values())
        if columns.label is not None and _is_one_choice(choice := values[columns.label]):
            values[columns.label] = cells[columns.label] = "".join(map(_cell_text, choice))
        document = columns.document(cells, id, label)
        for index in (columns.text, columns.label if options.labelled else None):
            if index is not None and isinstance(values[index], (list, dict)):
                document.text, document.error = "", f"{names[index]!r} is nested; {_EXPECTED}"
        yield document


def _is_one_choice(label: Any) -> bool:
    """Annotation tools give each text a list of labels, even if it has one or none."""
    return type(label) is list and (not label or (len(label) == 1 and type(label[0]) in (str, int)))


def _has_columns(record: dict[str, Any], options: Options) -> bool:
    try:
        find_columns(tuple(record), options)
    except InputError:
        return False
    return True


def _records(lines: Iterator[str], options: Options, by_line: bool) -> Iterable[tuple[int, Any]]:
    """Each record with its number. A line that is not JSON comes as an InputError."""
    # What was copied from a chat keeps its Markdown fences.
    lines = ("\n" if line.startswith("```") else line for line in lines)
    filled = ((number, line) for number, line in enumerate(lines, start=1) if line.strip())
    number, opening = next(filled, (0, ""))
    if not opening:
        return []
    first = _parse(opening)
    rows = _rows_in(first, options) if isinstance(first, dict) else None
    is_record = isinstance(first, dict) and not rows
    if is_record or (by_line and opening.strip() != "{" and not opening.lstrip().startswith("[")):
        return chain([(number, first)], ((number, _parse(line)) for number, line in filled))
    pieces, size = ["\n" * (number - 1), opening], len(opening)
    for line in lines:
        pieces.append(line)
        if (size := size + len(line)) > MAX_TABLE_BYTES:
            raise too_large(MAX_TABLE_BYTES)
    whole = _parse("".join(pieces)) if pieces[2:] else rows or first
    if isinstance(whole, InputError):
        raise whole
    if isinstance(whole, dict):
        whole = _rows_in(whole, options) or [whole]
    return enumerate(whole if isinstance(whole, list) else [whole], start=1)


def _rows_in(record: dict[str, Any], options: Options) -> list[Any] | None:
    """The records, if `record` is a whole table."""
    return _wrapped(record, options) or _data_frame(record, options)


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
    return arrays[0] if inner > outer or not outer else None


def _parse(text: str) -> Any:
    try:
        return _decode(text)
    except (ValueError, RecursionError) as error:
        return InputError(f"not valid JSON ({error}); {_EXPECTED}")


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        return ungarbled(encodable(value))  # Escapes hid its letters when the file was decoded.
    if value is None or value != value:  # pandas writes an empty cell as NaN
        return ""
    if type(value) is int or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    return encodable(json.dumps(value, ensure_ascii=False))
