"""When two spellings are one label, and which labels mean spam and good mail."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from rotext.document import AccountLabel, SpamLabel
from rotext.errors import quote_names
from rotext.romanian import fold

SPAM_NAMES = (
    *("Spam", "Junk", "Junk E-mail", "Junk Email", "Junk Mail"),
    *("E-mail nedorit", "Poștă electronică nedorită", "Corespondență nedorită"),
    *("Nedorite", "Mesaje nedorite", "Nesolicitate", "Mesaje nesolicitate", "Mesaje spam"),
)
HAM_NAMES = ("Inbox", "ham", "nu spam", "non spam", "not spam")
# pandas writes the label 1 as 1.0 in a column that has a gap. Three zeros would be a thousand.
# A Romanian spreadsheet writes 4.5 as 4,5.
_DECIMAL = re.compile(r"(-?\d+)[.,](?:00?|(\d\d?))")
# One program has Lucru/2025 where another has Lucru.2025. A half is not 1.2.
_FOLDER_SEPARATOR = re.compile(r"(?<=\D)/(?=.)")
# Between words only: I-II is not III.
_DASH = re.compile(r"(?<=[^\W\d])[-–—](?=[^\W\d]{4})")
# Excel's plain CSV writes a question mark for ș and ț.
_LOST_LETTERS = ({"?", "s"}, {"?", "t"})
_MOST_COMPARED = 200
_JOINT = re.compile(r"(?<!\d)[,;|+]")


def label_key(label: str) -> str:
    """Equal if they differ only in case, spaces, diacritics, dashes, a stop, or as numbers."""
    key = _FOLDER_SEPARATOR.sub(".", "".join(fold(label).split()))
    key = _DASH.sub("", key)
    key = key.rstrip(".,;") or key
    if number := _DECIMAL.fullmatch(key):
        return f"{number[1]}.{number[2]}" if number[2] else number[1]
    return key


SPAM_KEYS = frozenset(map(label_key, SPAM_NAMES))


def among(labels: Iterable[str], names: Iterable[str]) -> list[str]:
    """The labels that are spellings of these names, in the order of the names."""
    keys = {label: label_key(label) for label in labels}
    return [label for key in map(label_key, names) for label in keys if keys[label] == key]


def spam_among(labels: Iterable[str], chosen: str | None) -> str | None:
    """A model's spam label: the one that was chosen or, if none was, one that is named so."""
    return next(iter(among(labels, [chosen] if chosen else SPAM_NAMES)), None)


def joined_labels_note(labels: Collection[str]) -> str | None:
    """A cell such as `furie, frică` is one more label, which is seldom what was meant."""
    keys = set(map(label_key, labels))
    parts = {label: _JOINT.split(label_key(label)) for label in sorted(labels)}
    joined = [label for label, own in parts.items() if len(own) > 1 and keys.issuperset(own)]
    if not joined:
        return None
    return (
        f"labels that join others, and count as labels of their own: {quote_names(joined, 3)}; "
        "give each example one label, or train a model for each"
    )


@lru_cache
def means_ham(label: str) -> bool:
    return bool(among([label], HAM_NAMES))


class Spellings(dict[str, str]):
    """Maps each spelling of a label to the first one that was asked for.

    All spam folders are one label. Given a model's labels and its `spam_label`, `spam`, `Junk`,
    `ham` and `Inbox` stand for its labels of that meaning, and an account's folders keep theirs.
    """

    def __init__(self, known: Collection[str] = (), spam_label: str | None = None) -> None:
        self._by_key = {label_key(label): label for label in known}
        self._has_question_mark = "?" in "".join(self._by_key)
        hams = among(known, HAM_NAMES)
        self._folders = {key for key, label in self._by_key.items() if label not in hams}
        if spam_label:
            self._by_key = dict.fromkeys(SPAM_KEYS, spam_label) | self._by_key
        for name in ("ham", "inbox") if hams else ():
            self._by_key.setdefault(name, hams[0])

    def marked(self, label: str) -> str:
        """Its spelling, still marked as spam if it was."""
        folder = label.folder if isinstance(label, AccountLabel) and means_ham(label) else None
        if folder and label_key(folder) in self._folders:
            return self[folder]
        if isinstance(label, SpamLabel):
            return SpamLabel(self._by_key.setdefault("spam", self[label]))
        return self[label]

    def _but_for_lost_letters(self, label: str, key: str) -> str | None:
        self._has_question_mark |= "?" in key
        may_be_one = self._has_question_mark and len(key) > 2 and len(self._by_key) < _MOST_COMPARED
        for other in self._by_key if may_be_one else ():
            if (
                len(other) == len(key)
                and all(a == b or {a, b} in _LOST_LETTERS for a, b in zip(key, other, strict=True))
                and not (label + self._by_key[other]).isascii()
            ):
                return self._by_key[other]
        return None

    def __missing__(self, label: str) -> str:
        key = label_key(label)
        spelt = (
            self._by_key.get(key)
            or self._but_for_lost_letters(label, key)
            or " ".join(label.split())
        )
        if isinstance(label, SpamLabel):
            spelt = self._by_key.setdefault("spam", spelt)
        self[label] = self._by_key.setdefault(key, spelt)
        return self[label]
