"""Documents as a model remembers them."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, count, tee
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_128_digest

from rotext.batching import batched_by_size
from rotext.bayes.arrays import Indices
from rotext.bayes.bags import Bag
from rotext.bayes.forms import TRAIT
from rotext.document import Document, SpamLabel, encodable
from rotext.errors import InputError, quote_names
from rotext.model.analyzers import Analyzer
from rotext.model.batches import map_batches
from rotext.model.glossary import Glossary
from rotext.model.reader import Reader
from rotext.model.settings import Settings
from rotext.sources.inputs import note_skipped, unparsed
from rotext.sources.labels import SPAM_NAMES, among
from rotext.sources.mail.message import Item, RawMail, load
from rotext.sources.mail.traits import LINK, SENDER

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

    @property
    def is_mail(self) -> bool:
        return f"\n{TRAIT}" in self.bag.forms

    @property
    def sender(self) -> str | None:
        return found[1] if (found := _SENDER_LINE.search(self.bag.forms)) else None

    def day(self, now: float) -> int:
        """Whole days, or the order in which undated mail was learned would count."""
        return self.entered(now) // DAY

    def entered(self, now: float) -> int:
        """Its date in a ledger. Spam lies about its own, and would never expire. NaN is now too."""
        return int(min(now, self.date or now))


def batched_bags(examples: Iterable[Example]) -> Iterator[list[Bag]]:
    return batched_by_size((example.bag for example in examples), lambda bag: len(bag.forms))


def first_copies(examples: Iterable[Example]) -> Indices:
    """For each example, the first with the same set of words, whatever its marks and headers."""
    firsts: dict[bytes, int] = {}
    return np.fromiter(map(firsts.setdefault, map(_words_digest, examples), count()), np.intp)


def _words_digest(example: Example) -> bytes:
    """One with no words is a copy of nothing. A bag's first form is always a marker."""
    words = _NO_WORD.sub("", example.bag.forms).partition("\n")[2]
    return xxh3_128_digest(words.encode()) if words else example.digest


def digest_of(document: Document, analyzer: Analyzer) -> bytes:
    """The same for a mail however it travelled: only its sender, words and links count.

    Phishing may copy a mail, and change nothing but where its links lead.
    """
    from hashlib import blake2b  # It loads OpenSSL, which scoring can do without.

    words = " ".join(analyzer.form(document.content).split())
    links = sorted(trait for trait in document.traits if trait.startswith(LINK))
    identity = "\n".join([document.sender, words, *links]).encode(errors="replace")
    return blake2b(identity, digest_size=16).digest()


class _Packer:
    """Makes of each document what a ledger keeps, or None if it cannot be read."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._reader = Reader(settings, Glossary())

    def __reduce__(self) -> tuple[type[_Packer], tuple[Settings]]:
        return _Packer, (self._settings,)

    def pack(self, items: Sequence[Item]) -> list[Example | None]:
        """The examples have no label yet."""
        if self._reader.is_full:
            self._reader = Reader(self._settings, Glossary())
        documents = list(map(load, items))
        bags = self._reader.read(list(map(self._meant, documents))).pack()
        analyzer = self._reader.analyzer
        return [
            None if d.error else Example(digest_of(d, analyzer), "", d.date, bag, d.was_flagged)
            for d, bag in zip(documents, bags, strict=True)
        ]

    def _meant(self, document: Document) -> Document:
        """Whoever forwards a spam to report it must not be learned as its sender."""
        if document.forwarded and (label := document.label):
            names = [*SPAM_NAMES, self._settings.spam_label or ""]
            if isinstance(label, SpamLabel) or among([label], names):
                return document.forwarded
        return document


def as_examples(
    documents: Iterable[Document], settings: Settings, workers: int = 1
) -> Iterator[tuple[Item, Example]]:
    items, sent = tee(unparsed(documents, labelled=True))
    packed = chain.from_iterable(map_batches(_Packer.pack, _Packer(settings), sent, workers))
    for item, example in zip(items, packed, strict=True):
        if example:
            if not (label := " ".join(encodable(item.label or "").split())):
                raise InputError(f"{item.id or 'an example'} has no label; give every example one")
            # A source's own label is clean already, and its class may say more.
            yield item, example._replace(label=item.label if item.label == label else label)
        elif isinstance(item, RawMail):
            note_skipped(load(item))
        else:
            raise InputError(f"{item.id} cannot be learned: {item.error}")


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
