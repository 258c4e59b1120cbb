"""Tables and sentences that fit a terminal. Anywhere else their lines stay whole."""

import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence

from rotext.cli.console import safe
from rotext.cli.output import GAP, Row, print_rows


def print_sentence(sentence: str) -> None:
    print(textwrap.fill(safe(sentence), _width(), break_on_hyphens=False))


def print_fitted(header: Sequence[str], rows: Sequence[Row], naming: int = 1) -> None:
    """Columns that do not fit follow below, after the first `naming` ones again."""
    widths = [max(map(len, map(str, column))) for column in zip(header, *rows, strict=True)]
    for number, columns in enumerate(_panels(widths, naming)):
        if number:
            print()
        print_rows([header[i] for i in columns], [[row[i] for i in columns] for row in rows])


def _panels(widths: list[int], naming: int) -> Iterator[list[int]]:
    columns = list(range(naming))
    for column in range(naming, len(widths)):
        needed = sum(widths[i] + len(GAP) for i in columns) + widths[column]
        if needed > _width() and len(columns) > naming:
            yield columns
            columns = columns[:naming]
        columns.append(column)
    yield columns


def _width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
