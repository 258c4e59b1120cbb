"""Lines to rows of cells, whether or not their writer knew how to quote."""

import csv
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rotext.errors import InputError
from rotext.sources.limits import MAX_MESSAGE_BYTES
from rotext.sources.tables.header import Row

_ENCLOSED = re.compile(r'\s*+"(.*)"\s*+')
_LINES_REMEMBERED = 200


class Layout(NamedTuple):
    """Once the header is known, it settles how to part a line that breaks the rules."""

    delimiter: str
    width: int = 0
    text: int = 0
    label: int | None = None

    def rows(self, lines: Iterable[str]) -> Iterator[Row]:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_MESSAGE_BYTES))
        taken: list[str] = []
        reader = csv.reader(
            _remembered(lines, taken), delimiter=self.delimiter, skipinitialspace=True, strict=True
        )
        has_bare_quotes = False
        labels: set[str] = set()
        while True:
            taken.clear()
            try:
                row = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                has_inner_quote = len(taken) == 1 and "expected after" in str(error)
                if not (has_inner_quote or self._are_rows(taken)):
                    raise _never_closed(reader.line_num + 1 - len(taken)) from error
                has_bare_quotes = True
                yield from map(self._by_hand, taken)
                continue
            if len(taken) == 1:
                has_bare_quotes |= '"' in taken[0] and _kept_its_quotes(taken[0], row)
                if reader.line_num <= _LINES_REMEMBERED:
                    labels.add(self._label_in(row))
                yield row if self.width in (0, len(row)) else self._mended(row, taken[0]) or row
            elif (has_bare_quotes and self.width > 1 and self._are_rows(taken)) or (
                self._are_labelled(taken, labels)
            ):
                # Two stray quotes passed for the ends of one long cell.
                yield from map(self._by_hand, taken)
            else:
                yield row

    def _are_rows(self, lines: list[str]) -> bool:
        """Whether each line has all its cells."""
        if self.delimiter == ",":  # Prose has too many to tell by them alone.
            return '\\"' in lines[0] and all(map(self._fitted, lines))
        widths = {line.count(self.delimiter) + 1 for line in lines if line.strip()}
        return len(widths) == 1 and self.width in (0, *widths)

    def _are_labelled(self, lines: list[str], labels: set[str]) -> bool:
        """Whether each has one of these. Only a tab is rare enough in a text to tell by."""
        own = (self._label_in(line.rstrip("\n").split("\t")) for line in lines)
        return self.delimiter == "\t" and all(label and label in labels for label in own)

    def _label_in(self, row: Row) -> str:
        return row[self.label] if len(row) == self.width and self.label is not None else ""

    def _mended(self, row: Row, line: str) -> Row | None:
        if len(row) > self.width:
            return self._fitted(line)
        # Where Excel expects another delimiter, it saves a row that has quotes as one cell.
        if len(row) == 1 and f'{self.delimiter}"' in row[0]:
            cells = next(csv.reader(row, delimiter=self.delimiter))
            return cells if len(cells) == self.width else None
        return None

    def _by_hand(self, line: str) -> Row:
        return self._fitted(line) or _unquoted(line.rstrip("\n").split(self.delimiter))

    def _fitted(self, line: str) -> Row | None:
        """Its cells, if the delimiters too many stand within loose quotes, or in the text."""
        line, end = line.rstrip("\n"), re.escape(self.delimiter)
        # One that never closes takes the rest of the line, or each would search it again.
        quoted = rf' *+"(?:\\.|[^"]|"(?! *+(?:{end}|$)))*+"? *+'
        cells = re.findall(rf"(?:^|{end})({quoted}|[^{end}]*+)", line)
        is_closed = self.delimiter not in cells[-1] or _ENCLOSED.fullmatch(cells[-1])
        if len(cells) == self.width and is_closed:
            return _unquoted(cells)
        # In prose, a space follows a comma or a semicolon.
        cells = re.split(f"{end}(?! )", line)
        joined = [place for place, cell in enumerate(cells) if self.delimiter in cell]
        return _unquoted(cells) if len(cells) == self.width and joined == [self.text] else None


def _remembered(lines: Iterable[str], taken: list[str]) -> Iterator[str]:
    for line in lines:
        taken.append(line)
        yield line


def _kept_its_quotes(line: str, row: Row) -> bool:
    return line.count('"') == "".join(row).count('"')


def _unquoted(cells: Row) -> Row:
    """Spark and MySQL put a backslash before an inner quote."""
    return [
        enclosed[1].replace('\\"', '"') if (enclosed := _ENCLOSED.fullmatch(cell)) else cell
        for cell in cells
    ]


def _never_closed(line: int) -> InputError:
    cure = 'close it, and write a quote inside a cell as ""'
    return InputError(f"the quote opened on line {line} is not closed; {cure}")
