"""Tables and sentences that fit a terminal. Anywhere else their lines stay whole."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from rotext.cli.console import safe
from rotext.cli.output import GAP, ROWS_MEASURED, Row, excerpt, print_rows

_NARROWEST_CUT = 20


def print_sentence(sentence: str) -> None:
    print(textwrap.fill(safe(sentence), terminal_width(), break_on_hyphens=False))


def print_fitted(header: Sequence[str], rows: Sequence[Row], naming: int = 1) -> None:
    """Columns that do not fit follow below, after the first `naming` ones again."""
    for number, columns in enumerate(_panels(_widths(header, rows), naming)):
        if number:
            print()
        print_rows([header[i] for i in columns], [[row[i] for i in columns] for row in rows])


def print_cut(header: Sequence[str], rows: Iterable[Row]) -> None:
    """The last column is cut to what the others leave of a line, but not to nothing."""
    rows = iter(rows)
    first = list(islice(rows, ROWS_MEASURED))
    taken = sum(width + len(GAP) for width in _widths(header, first)[:-1])
    room = max(_NARROWEST_CUT, terminal_width() - taken)
    print_rows(header, ((*row, excerpt(str(last), room)) for *row, last in chain(first, rows)))


def _widths(header: Sequence[str], rows: Sequence[Row]) -> list[int]:
    return [max(map(len, map(str, column))) for column in zip(header, *rows, strict=True)]


def _panels(widths: list[int], naming: int) -> Iterator[list[int]]:
    columns = list(range(naming))
    for column in range(naming, len(widths)):
        needed = sum(widths[i] + len(GAP) for i in columns) + widths[column]
        if needed > terminal_width() and len(columns) > naming:
            yield columns
            columns = columns[:naming]
        columns.append(column)
    yield columns


def terminal_width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
