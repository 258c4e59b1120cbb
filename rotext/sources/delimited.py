"""CSV, TSV and their kin, as people save them."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from rotext.document import Document
from rotext.errors import InputError
from rotext.sources.columns import Options, header_strength
from rotext.sources.limits import MAX_MESSAGE_BYTES
from rotext.sources.tables import ROWS_SEARCHED, Row, documents_of, find_header

# The last never occurs: it reads a table of one column whose commas are not quoted.
_DELIMITERS = ",;\t|\x1f"
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\s]*', re.I)
_LONGEST_NAME = 40
_ANY_CELL = re.compile(f'"[^"]{{1,{_LONGEST_NAME}}}"|[^{_DELIMITERS}\n]+')
_ENCLOSED = re.compile(r'^\s*+"(.*)"\s*+$')
_RULE = re.compile(r"[\s:+]*+-[-\s:+]{2,}+")
_LINES_SAMPLED = 200


def scan_delimited(
    lines: Iterator[str], name: str, label: str | None, options: Options
) -> Iterator[Document]:
    sample, delimiter = _sample(lines, options)
    rows = _records(chain(sample, lines), delimiter)
    if delimiter == "|":  # Markdown and databases rule their tables with dashes.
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
    header, below = rows[position], [row for row in rows[position + 1 : -1] or rows[-1:] if row]
    if strength == 2 or options.text_column or (position, header) == (0, ["text"]):
        return True
    regular = all(len(row) == len(header) for row in below)
    return position == 0 and len(header) > 1 and len(rows) > 1 and regular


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
        strength, position = find_header(rows, options)
        widths = [len(row) for row in rows[position:] if row] or [0]
        return strength, widths[0] > 1, widths.count(widths[0]) / len(widths), widths[0]

    return sample, max(_DELIMITERS, key=merit)


def _sample_rows(sample: list[str], delimiter: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(InputError):  # the sample may end inside a cell
        rows.extend(islice(_records(sample, delimiter), ROWS_SEARCHED))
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
