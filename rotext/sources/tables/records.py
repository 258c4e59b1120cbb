"""JSON records as Documents."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from rotext.document import Document, encodable
from rotext.errors import InputError
from rotext.romanian import ungarbled
from rotext.sources.options import Options
from rotext.sources.tables.columns import find_columns
from rotext.sources.tables.json_layouts import EXPECTED, json_records
from rotext.sources.tables.notes import with_notes_on_columns

_RECORDS_SAMPLED = 50


def scan_json(
    lines: Iterator[str], name: str, label: str | None, options: Options, by_line: bool
) -> Iterator[Document]:
    """`by_line` says that the file's name promises JSON Lines."""
    return with_notes_on_columns(_documents(lines, name, label, options, by_line), name, options)


def _documents(
    lines: Iterator[str], name: str, label: str | None, options: Options, by_line: bool
) -> Iterator[Document]:
    records = iter(json_records(lines, options, by_line))
    sample = list(islice(records, _RECORDS_SAMPLED))
    if len(sample) == _RECORDS_SAMPLED and not any(isinstance(each, dict) for _, each in sample):
        raise InputError(f"none of the first {len(sample)} records is a JSON object; {EXPECTED}")
    # The columns are in doubt only if they are so in each of the first records.
    whole = (each for _, each in sample if isinstance(each, dict) and _has_columns(each, options))
    settled = next(whole, {})
    for number, record in chain(sample, records):
        id = f"{name}:{number}"
        if not isinstance(record, dict):
            problem = record if isinstance(record, InputError) else f"not an object; {EXPECTED}"
            yield Document("", None, id, error=str(problem))
            continue
        if options.more_text:  # A title is often left out where there is none.
            record = dict.fromkeys(settled) | record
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
        for index in (columns.text, *columns.joined, columns.label if options.labelled else None):
            if index is not None and isinstance(values[index], (list, dict)):
                document.text, document.error = "", f"{names[index]!r} is nested; {EXPECTED}"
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


def _cell_text(value: object) -> str:
    if isinstance(value, str):
        return ungarbled(encodable(value))  # Escapes hid its letters when the file was decoded.
    if value is None or value != value:  # pandas writes an empty cell as NaN
        return ""
    if type(value) is int or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    return encodable(json.dumps(value, ensure_ascii=False))
