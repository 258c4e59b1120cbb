"""When two spellings are one label."""

from collections.abc import Iterable

from rotext.romanian import fold


def label_key(label: str) -> str:
    """Equal for labels that differ only in case, spaces, diacritics or a stop at the end."""
    key = "".join(fold(label).split())
    return key.rstrip(".,;") or key


class Spellings(dict[str, str]):
    """Maps each spelling of a label to the first one that was asked for."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._by_key = {label_key(label): label for label in known}

    def __missing__(self, label: str) -> str:
        self[label] = self._by_key.setdefault(label_key(label), " ".join(label.split()))
        return self[label]
