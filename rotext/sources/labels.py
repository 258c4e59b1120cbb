"""When two spellings are one label."""

import re
from collections.abc import Iterable

from rotext.romanian import fold

# pandas writes the label 1 as 1.0 in a column that has a gap. Three zeros would be a thousand.
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,]00?")


def label_key(label: str) -> str:
    """Equal for labels that differ only in case, spaces, diacritics or a closing stop or .0."""
    key = "".join(fold(label).split())
    key = key.rstrip(".,;") or key
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(key)) else key


class Spellings(dict[str, str]):
    """Maps each spelling of a label to the first one that was asked for."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._by_key = {label_key(label): label for label in known}

    def __missing__(self, label: str) -> str:
        self[label] = self._by_key.setdefault(label_key(label), " ".join(label.split()))
        return self[label]
