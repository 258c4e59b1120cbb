"""Which of a table's first rows is its header, if any is."""

import re
from collections import Counter
from collections.abc import Iterator

from rotext.sources.options import Options
from rotext.sources.tables.columns import Names, header_strength

Row = list[str]
ROWS_SEARCHED = 50
REGULAR_SHARE = 0.9
_NUMBER = re.compile(r"\d{1,3}|\d{1,4}[./-]\d\d?[./-]\d.{0,30}")
_NAME = re.compile(r"(?!(?:n/?a|nan|null|none)$)[^\W\d].*", re.I | re.S)
_TITLE_ROWS, _PREAMBLE_ROWS = 3, 10
# A number, a date, or prose. A year may be a name, and so may a form's long question.
_VALUE = re.compile(r"(?!20\d\d$)\d[\d .,:/-]*+|.{60,}+(?<=[.!])|.{200,}+(?<![?:])", re.S)


def column_names(rows: list[Row], options: Options) -> tuple[Row, int]:
    """The header or, where the caller counts the columns, their numbers; and where data starts."""
    strength, position = find_header(rows, options)
    if strength or not options.columns_needed:
        return rows[position], position + 1
    first, text = rows[position], int(options.text_column or 0)
    has_header = header_strength(first, Options()) is Names.TEXT_AND_LABEL or (
        len(first) > 1 and bool(header_strength(first[text - 1 : text], Options()))
    )
    has_header |= _names_numbers(first, rows[position + 1 : ROWS_SEARCHED])
    return _numbers(rows, options.columns_needed), position + has_header


def find_header(rows: list[Row], options: Options) -> tuple[Names, int]:
    """The strength and position of the header, which may stand below a title such as "Mesaje".

    If no row names a text column, the first of the fullest rows is the likeliest.
    """
    rows = rows[:ROWS_SEARCHED]
    filled = [sum(1 for cell in row if cell.strip()) for row in rows]
    if not any(filled):
        return Names.NOTHING, 0
    if options.columns_needed:
        first = next(position for position, count in enumerate(filled) if count)
        # pandas numbers its columns from 0. Any other cell that holds the number is data.
        is_header = all(cell.isdecimal() for cell in rows[first] if cell)
        return header_strength(rows[first], options) if is_header else Names.NOTHING, first
    strengths = [header_strength(row, options) for row in rows]
    data = set() if options.text_column else set(_data(rows, filled, strengths))
    possible = [at for at in range(len(rows)) if at not in data]
    # Lower down lies the data, where a short text may look like a column's name. Only in a table
    # of one column, which its title is as wide as, must the search go a little further.
    last = filled.index(max(filled)) + (0 if max(filled) > 1 else _TITLE_ROWS)
    named = [at for at in possible if strengths[at] and (at <= last or options.text_column)]
    wide = [at for at in named if filled[at] > 1]
    reach = wide[0] + _PREAMBLE_ROWS if wide else len(rows)
    for at in possible:
        if at <= reach and strengths[at] is Names.TEXT_AND_LABEL:
            return Names.TEXT_AND_LABEL, at
    if wide:
        # A name and its value, such as "Descriere: | Sesizări", may stand above the table.
        wider = (at for at in wide if at <= reach and filled[at] > 2)
        return Names.TEXT, next(wider, wide[0]) if all(rows[wide[0]][:2]) else wide[0]
    if named and (options.text_column or not _is_title(rows[named[0] :])):
        return Names.TEXT, named[0]
    return Names.NOTHING, max(possible, key=filled.__getitem__)


def commonest_width(rows: list[Row]) -> tuple[int, float]:
    """The number of cells that most rows have, and the share of the rows that do."""
    widths = Counter(map(len, filter(None, rows))) or Counter([0])
    [(width, count)] = widths.most_common(1)
    return width, count / widths.total()


def _names_numbers(first: Row, below: list[Row]) -> bool:
    """Whether a word stands above a column of ids or times, as in a form's export."""
    columns = list(zip(first, *below, strict=False))
    if len(below) < 3 or any(name and name in cells for name, *cells in columns):
        return False
    return any(
        _NAME.fullmatch(name) and all(map(_NUMBER.fullmatch, cells)) for name, *cells in columns
    )


def _numbers(rows: list[Row], needed: int) -> Row:
    """Names for the columns of a table with no header. A wider row may have a text cut in two."""
    width, share = commonest_width(rows)
    if share < REGULAR_SHARE or width < needed:
        width = min((len(row) for row in rows if len(row) >= needed), default=width)
    return [str(number + 1) for number in range(width)]


def _data(rows: list[Row], filled: list[int], strengths: list[Names]) -> Iterator[int]:
    """The rows that hold a value, under about as many names. An "SMS" there names no column."""
    names = 0
    for position, (row, size, strength) in enumerate(zip(rows, filled, strengths, strict=True)):
        if not any(map(_VALUE.fullmatch, row)):
            names = max(names, size if size > (1 if strength else 2) else 0)
        elif names and names >= size - 1:
            yield position


def _is_title(rows: list[Row]) -> bool:
    """Whether most rows reach further right than the first, which has a single cell."""
    title, *below = (
        max(index for index, cell in enumerate(row) if cell.strip())
        for row in rows
        if "".join(row).strip()
    )
    return 2 * sum(reach > title for reach in below) > len(below)
