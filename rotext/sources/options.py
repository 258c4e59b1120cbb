"""What the caller said about an input."""

from pathlib import Path
from typing import NamedTuple

# A longer number is a column's name, such as a year.
_MOST_DIGITS = 3


class Options(NamedTuple):
    labelled: bool = False
    text_column: str | None = None
    label_column: str | None = None
    sheet: str | None = None
    more_text: tuple[str, ...] = ()
    """Columns to join to the text column."""
    label: str | None = None
    """The LABEL of LABEL=INPUT."""
    apart: frozenset[Path] = frozenset()
    """What lies within the input, but was given under a label of its own."""

    @property
    def columns_needed(self) -> int:
        """How wide a table with no header must be, or 0 if the text column has no number."""
        text, *others = (
            int(given) if given and given.isdecimal() and len(given) <= _MOST_DIGITS else 0
            for given in (self.text_column, self.label_column, *self.more_text)
        )
        return text and max(text, *others)
