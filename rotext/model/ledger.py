"""Documents as a model remembers them."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import NamedTuple

from rotext.bayes.bags import Bag
from rotext.document import Document, SpamLabel, encodable
from rotext.errors import InputError
from rotext.model.analyzers import Analyzer
from rotext.model.glossary import Glossary
from rotext.model.reader import Reader, batched, document_size
from rotext.model.settings import Settings
from rotext.sources.labels import Spellings

log = logging.getLogger(__name__)

_NAMED_CONFLICTS = 3


class Example(NamedTuple):
    digest: bytes
    label: str
    date: float | None
    bag: Bag


def batched_bags(examples: Iterable[Example]) -> Iterator[list[Bag]]:
    return batched((example.bag for example in examples), lambda bag: len(bag.forms))


def digest_of(document: Document, analyzer: Analyzer) -> bytes:
    """The same for a mail however it travelled: only its sender and its words count."""
    words = " ".join(analyzer.form(document.content).split())
    identity = f"{document.sender}\n{words}".encode(errors="replace")
    return blake2b(identity, digest_size=16).digest()


def as_examples(
    documents: Iterable[Document], settings: Settings
) -> Iterator[tuple[Document, Example]]:
    reader = Reader(settings, Glossary())
    for batch in batched(documents, document_size):
        if reader.is_full:
            reader = Reader(settings, Glossary())
        for document, bag in zip(batch, reader.read(batch).pack(), strict=True):
            if document.error:
                raise InputError(f"{document.id} cannot be learned: {document.error}")
            if not (label := " ".join(encodable(document.label or "").split())):
                raise InputError(
                    f"{document.id or 'an example'} has no label; give every example one"
                )
            yield document, Example(digest_of(document, reader.analyzer), label, document.date, bag)


def require_two_labels(labels: Sequence[str]) -> None:
    if not labels:
        raise InputError("there are no examples to train on; give data that holds some")
    if len(labels) == 1:
        raise InputError(
            f"every example has the one label {labels[0]!r}; add examples of a second label"
        )


def distinct_examples(
    documents: Iterable[Document], settings: Settings
) -> tuple[list[Example], str | None]:
    """Each example once, without those under two labels; and the label marked as spam, if any."""
    examples: dict[bytes, Example] = {}
    spellings = Spellings()
    conflicts: dict[bytes, str] = {}
    repeats = 0
    spam = None
    for document, example in as_examples(documents, settings):
        label = spellings[example.label]
        if isinstance(document.label, SpamLabel):
            spam = label
        if (first := examples.get(example.digest)) is None:
            examples[example.digest] = example._replace(label=label)
        elif first.label == label:
            repeats += 1
        else:
            name = document.id or repr(document.content[:40])
            conflicts[example.digest] = f"{name} ({first.label}, {label})"
    if repeats:
        log.warning("examples that repeat an earlier one and count once: %d", repeats)
    if conflicts:
        named = list(conflicts.values())[:_NAMED_CONFLICTS]
        log.warning(
            "examples that stand under two labels and are left out: %d: %s%s",
            len(conflicts),
            ", ".join(named),
            ", ..." if len(conflicts) > len(named) else "",
        )
    return [example for digest, example in examples.items() if digest not in conflicts], spam
