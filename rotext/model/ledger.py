"""Documents as a model remembers them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_128_digest

from rotext.batching import batched_by_size
from rotext.bayes.arrays import Indices
from rotext.bayes.bags import Bag, Bags
from rotext.bayes.forms import TRAIT, Forms
from rotext.errors import InputError, quote_names
from rotext.sources.mail.traits import SENDER

DAY = 86_400
"""In the seconds of an example's date."""

# Calibration has a number for each pair of labels.
_MOST_LABELS = 1000
_SENDER_LINE = re.compile(f"\n{TRAIT}{SENDER}(.*)")
_NO_WORD = re.compile(r"\n(?![-']\w)\W.*+")


class Example(NamedTuple):
    digest: bytes
    label: str
    date: float | None
    bag: Bag
    was_flagged: bool = False
    """By a filter. A ledger does not keep it."""

    def has_trait(self, start: str) -> bool:
        return f"\n{TRAIT}{start}" in self.bag.forms

    @property
    def is_mail(self) -> bool:
        return self.has_trait("")

    @property
    def sender(self) -> str | None:
        return found[1] if (found := _SENDER_LINE.search(self.bag.forms)) else None

    def day(self, now: float) -> int:
        """Whole days, or the order in which undated mail was learned would count."""
        return self.entered(now) // DAY

    def entered(self, now: float) -> int:
        """Its date in a ledger. Spam lies about its own, and would never expire. NaN is now too."""
        return int(min(now, self.date or now))


def spam_and_rest(examples: Sequence[Example], spam: str) -> tuple[list[Example], list[Example]]:
    return [e for e in examples if e.label == spam], [e for e in examples if e.label != spam]


def forms_matching(line: re.Pattern[str], examples: Iterable[Example]) -> Iterator[str]:
    return (form for example in examples for form in line.findall(example.bag.forms))


def form_shares(line: re.Pattern[str], examples: Sequence[Example]) -> dict[str, float]:
    """How many of the examples have each form that matches."""
    counts = Counter(forms_matching(line, examples))
    return {form: count / len(examples) for form, count in counts.items()}


def batched_bags(examples: Iterable[Example]) -> Iterator[list[Bag]]:
    return batched_by_size((example.bag for example in examples), lambda bag: len(bag.forms))


def unpacked(examples: Iterable[Example], forms: Forms) -> Iterator[Bags]:
    return (Bags.unpack(forms, batch) for batch in batched_bags(examples))


def first_copies(examples: Iterable[Example]) -> Indices:
    """For each example, the first with the same set of words, whatever its marks and headers."""
    firsts: dict[bytes, int] = {}
    return np.fromiter(map(firsts.setdefault, map(_words_digest, examples), count()), np.intp)


def _words_digest(example: Example) -> bytes:
    """One with no words is a copy of nothing. A bag's first form is always a marker."""
    words = _NO_WORD.sub("", example.bag.forms).partition("\n")[2]
    return xxh3_128_digest(words.encode()) if words else example.digest


def check_labels(labels: Sequence[str]) -> None:
    """Refuses too few distinct labels to train on, or too many."""
    if not labels:
        raise InputError("there are no examples to train on; give data that holds some")
    if len(labels) == 1:
        raise InputError(
            f"every example has the one label {labels[0]!r}; add examples of a second label"
        )
    refuse_too_many(labels)


def refuse_too_many(labels: Collection[str]) -> None:
    if len(labels) > _MOST_LABELS:
        raise InputError(
            f"the labels ({quote_names(sorted(labels), 3)}) are past the limit "
            f"of {_MOST_LABELS:,}; check that they come from the right column, or merge some"
        )
