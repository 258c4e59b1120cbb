"""CSV, TSV and their kin, as people save them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from rotext.document import Document
from rotext.errors import InputError
from rotext.sources.options import Options
from rotext.sources.tables.columns import Names, find_columns, header_strength
from rotext.sources.tables.csv_rows import Layout
from rotext.sources.tables.header import (
    REGULAR_SHARE,
    ROWS_SEARCHED,
    Row,
    column_names,
    commonest_width,
    find_header,
)
from rotext.sources.tables.rows import documents_of

# A tie goes to the rarest in prose. The first never occurs, and so reads a table of one column.
_DELIMITERS = "\x1f\t|;,"
_DECLARED_DELIMITER = re.compile(r'"?sep=([^"\n])"?[,;\s]*', re.I)
_LONGEST_NAME = 40
_ANY_CELL = re.compile(f'"[^"]{{1,{_LONGEST_NAME}}}"|[^{_DELIMITERS}\n]+')
_RULE = re.compile(r"[\s:+]*+-[-\s:+]{2,}+|\(\d++ rows?\)")
_UNSPACED_COMMA = re.compile(",[^ \n]")
_ROW_NAME = re.compile(r'"\d++"')
_LINES_SAMPLED = 200


def scan_delimited(
    lines: Iterator[str], name: str, label: str | None, options: Options
) -> Iterator[Document]:
    sample, delimiter = _sample(lines, options)
    if _lacks_first_name(sample, delimiter):
        sample[0] = f'""{delimiter}{sample[0]}'
    rows = _layout(sample, delimiter, options).rows(chain(sample, lines))
    if delimiter == "|":  # Markdown and databases rule their tables, and psql counts the rows.
        rows = ([] if _RULE.fullmatch("".join(row)) else row for row in rows)
    return documents_of(rows, name, label, options)


def is_delimited(lines: Iterator[str], options: Options) -> bool:
    """Whether text with no telling file name is a table, not prose that happens to start so."""
    first = list(islice(lines, _LINES_SAMPLED))
    if not (options.text_column or _may_have_header(first, options)):
        return False
    sample, delimiter = _sample(iter(first), options)
    rows = _sample_rows(sample, delimiter)
    strength, position = find_header(rows, options)
    if not strength:
        return bool(options.text_column and rows)
    if strength is Names.TEXT_AND_LABEL or options.text_column or rows[0] == ["text"]:
        return True
    if position or len(rows) < 2 or len(rows[0]) < 2 or _is_prose(sample, delimiter):
        return False
    below = rows[1:-1] or rows[-1:]  # The sample may cut the last row short.
    return all(len(row) == len(rows[0]) for row in below if row)


def _may_have_header(lines: list[str], options: Options) -> bool:
    """One look for all delimiters. Trying each takes far longer than classifying a text."""
    if lines and _DECLARED_DELIMITER.fullmatch(lines[0]):
        return True
    cells = map(str.strip, _ANY_CELL.findall("".join(lines)))
    return bool(header_strength([cell for cell in cells if len(cell) <= _LONGEST_NAME], options))


def _sample(lines: Iterator[str], options: Options) -> tuple[list[str], str]:
    """The first lines, and the delimiter under which they make the best table."""
    sample = list(islice(lines, _LINES_SAMPLED))
    if sample and (declared := _DECLARED_DELIMITER.fullmatch(sample[0])):
        return sample[1:], declared[1]
    return sample, max(_DELIMITERS, key=lambda delimiter: _merit(sample, delimiter, options))


def _merit(sample: list[str], delimiter: str, options: Options) -> tuple[float, ...]:
    """What speaks for a delimiter, the weightiest first."""
    rows = _sample_rows(sample, delimiter)
    strength, position = find_header(rows, options)
    if not strength:
        return strength, *_merit_without_header(rows, sample, delimiter, options)
    widths = [len(row) for row in rows[position:] if row]
    has_columns, regular_share = widths[0] > 1, widths.count(widths[0]) / len(widths)
    height = -position if strength is Names.TEXT_AND_LABEL else 0
    return strength, has_columns, height, regular_share, widths[0]


def _merit_without_header(
    rows: list[Row], sample: list[str], delimiter: str, options: Options
) -> tuple[float, ...]:
    width, share = commonest_width(rows)
    if (needed := options.columns_needed) != 1:
        return width > 1, width >= needed, share, len(rows)
    # One text a line will do, unless nearly every line parts alike, and not as prose does.
    is_parted = share >= REGULAR_SHARE and not _is_prose(sample, delimiter)
    return is_parted, width > 1, share, len(rows)


def _is_prose(sample: list[str], delimiter: str) -> bool:
    return delimiter == "," and not any(map(_UNSPACED_COMMA.search, sample))


def _lacks_first_name(sample: list[str], delimiter: str) -> bool:
    """R's `write.table` numbers the rows in quotes, and leaves that column out of its header."""
    if len(sample) < 2 or not (sample[0].startswith('"') and _ROW_NAME.match(sample[1])):
        return False
    header, *rows = _sample_rows(sample, delimiter) or [[]]
    is_wider = all(len(row) == len(header) + 1 and row[0].isdecimal() for row in rows if row)
    return is_wider and any(row[-1] for row in rows if row)


def _layout(sample: list[str], delimiter: str, options: Options) -> Layout:
    names, _ = column_names(_sample_rows(sample, delimiter) or [[]], options)
    try:
        columns = find_columns(tuple(names), options)
    except InputError:  # It is raised again when the rows are read, if there are any.
        return Layout(delimiter)
    return Layout(delimiter, len(names), columns.text, columns.label)


def _sample_rows(sample: list[str], delimiter: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(InputError):  # the sample may end inside a cell
        rows.extend(islice(Layout(delimiter).rows(sample), ROWS_SEARCHED))
    return rows
