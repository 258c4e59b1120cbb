"""Labelled data, read once and numbered."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np
from xxhash import xxh3_128_digest

from rotext.bayes.arrays import Indices
from rotext.document import Document, SpamLabel
from rotext.errors import InputError
from rotext.model.account import homes, inbox_among
from rotext.model.given import Data, labelled
from rotext.progress import track
from rotext.romanian import fold
from rotext.sources.labels import Spellings, spam_among


@dataclass(frozen=True)
class Dataset:
    documents: list[Document]
    labels: list[str]
    truths: Indices
    """Each document's label, as its place in `labels`."""
    groups: Indices
    """The same number for duplicates. It does not depend on the order of the documents."""

    @classmethod
    def of(
        cls, documents: list[Document], known: Collection[str] = (), spam_label: str | None = None
    ) -> Self:
        """A label that is `known` to a model keeps the model's spelling."""
        spellings = Spellings(known, spam_label)
        given = [spellings.marked(document.label or "") for document in documents]
        labels = sorted(map(str, {*known, *given}))
        return cls(
            [
                document if document.label == label else replace(document, label=label)
                for document, label in zip(documents, given, strict=True)
            ],
            labels,
            _places(given, labels),
            np.unique(_group_keys(documents, given), return_inverse=True)[1],
        )

    def number_of(self, label: str) -> int:
        return self._numbers[label]

    def take(self, indices: Indices) -> list[Document]:
        return [self.documents[index] for index in indices.tolist()]

    def names(self, numbers: Indices) -> list[str]:
        """The distinct labels among these."""
        return [self.labels[number] for number in np.unique(numbers)]

    def undisputed(self, indices: Indices) -> Indices:
        """Without the duplicates that stand under two labels."""
        pairs = np.unique(np.column_stack([self.groups[indices], self.truths[indices]]), axis=0)
        kept: Indices = indices[np.bincount(pairs[:, 0])[self.groups[indices]] == 1]
        return kept

    @cached_property
    def distinct(self) -> Indices:
        """Each group once for each of its labels: a row of groups, and a row of truths."""
        return np.unique([self.groups, self.truths], axis=1)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {label: number for number, label in enumerate(self.labels)}


def read_examples(data: Data, purpose: str, spam_label: str | None) -> list[Document]:
    documents = list(track(labelled(data), "Reading"))
    if not documents:
        raise InputError(f"there are no examples to {purpose}; give data that holds some")
    for document in documents:
        name = document.id or "an example"
        if document.error:
            raise InputError(f"{name} cannot be read: {document.error}; leave it out")
        if not (document.label or "").strip():
            raise InputError(f"{name} has no label; give every example one")
    return _each_mail_once(documents, spam_label)


def _each_mail_once(documents: list[Document], spam_label: str | None) -> list[Document]:
    """In an account, a mail's copy in another folder would be tested as a mistake."""
    labels = {document.label or "" for document in documents}
    if not (inbox := inbox_among(labels)):
        return documents
    marked = next((name for name in labels if isinstance(name, SpamLabel)), None)
    spam = spam_among(labels, spam_label or marked)
    filed = [((each.sender, _digests(each)), each.label or "") for each in documents]
    folders = defaultdict[object, set[str]](set)
    for mail, label in filed:
        folders[mail].add(label)
    home = homes(folders, inbox, spam)
    return list(compress(documents, (home.get(mail, label) == label for mail, label in filed)))


def _group_keys(documents: list[Document], labels: list[str]) -> list[bytes]:
    """Stops and commas make no other text, unless they make another label, as in a question."""
    loose, exact = zip(*map(_digests, documents), strict=True)
    label_counts = Counter(key for key, _ in set(zip(loose, labels, strict=True)))
    return [key if label_counts[key] == 1 else own for key, own in zip(loose, exact, strict=True)]


def _digests(document: Document) -> tuple[bytes, bytes]:
    """Without its stops and commas, and with them."""
    letters = "".join(fold(document.content).split()).encode(errors="replace")
    return xxh3_128_digest(letters.translate(None, b".,!?")), xxh3_128_digest(letters)


def _places(values: Iterable[object], distinct: Iterable[object]) -> Indices:
    places = {value: place for place, value in enumerate(distinct)}
    return np.fromiter(map(places.__getitem__, values), np.intp)
