"""Which of the documents given to `train` become examples, and under which label."""

import logging
from collections.abc import Iterable
from dataclasses import replace

from rotext.document import Document, SpamLabel
from rotext.model.account import homes, inbox_among, without_unfiled
from rotext.model.ledger import Example, as_examples, check_labels
from rotext.model.settings import Settings
from rotext.progress import track
from rotext.sources.labels import Spellings, spam_among
from rotext.sources.mail import load

log = logging.getLogger(__name__)

_NAMED_CONFLICTS = 3


class _Gathered:
    """Each example once, with all the labels of those that have several."""

    def __init__(self, documents: Iterable[Document], settings: Settings, workers: int) -> None:
        self.examples: dict[bytes, Example] = {}
        self.disputes: dict[bytes, tuple[str, list[str]]] = {}
        """A name for the example, and its labels."""
        self.marked_as_spam: str | None = None
        spellings, repeats = Spellings(), 0
        for item, example in track(as_examples(documents, settings, workers), "Reading"):
            digest, label = example.digest, spellings[example.label]
            if isinstance(example.label, SpamLabel):
                self.marked_as_spam = label
            if (first := self.examples.get(digest)) is None:
                self.examples[digest] = example._replace(label=label)
            elif first.label == label:
                repeats += 1
            else:
                name = item.id or repr(load(item).content[:40])
                self.disputes.setdefault(digest, (name, [first.label]))[1].append(label)
        if repeats:
            log.warning("examples that repeat an earlier one and count once: %d", repeats)
        self.labels = sorted(set(spellings.values()))


def select_examples(
    documents: Iterable[Document], settings: Settings, workers: int
) -> tuple[list[Example], Settings]:
    """The settings gain the spam label that an account has marked, if they name none."""
    given = _Gathered(documents, settings, workers)
    spam = spam_among(given.labels, settings.spam_label or given.marked_as_spam)
    inbox = inbox_among(given.labels)
    examples = _settled(given, inbox, spam)
    labels = {example.label for example in examples}
    check_labels(sorted(labels))
    if not settings.spam_label and given.marked_as_spam in labels:
        settings = replace(settings, spam_label=given.marked_as_spam)
    return without_unfiled(examples, inbox, spam) if inbox else examples, settings


def _settled(given: _Gathered, inbox: str | None, spam: str | None) -> list[Example]:
    """Two labels are a contradiction, unless they are folders of an account."""
    filed = ((digest, label) for digest, (_, labels) in given.disputes.items() for label in labels)
    home = homes(filed, inbox, spam) if inbox else {}
    examples, conflicts = given.examples, []
    for digest, (name, labels) in given.disputes.items():
        if digest in home:
            examples[digest] = examples[digest]._replace(label=home[digest])
        else:
            del examples[digest]
            conflicts.append(f"{name} ({', '.join(dict.fromkeys(labels))})")
    if conflicts:
        log.warning(
            "examples that stand under two labels and are left out: %d: %s%s",
            len(conflicts),
            ", ".join(conflicts[:_NAMED_CONFLICTS]),
            ", ..." if len(conflicts) > _NAMED_CONFLICTS else "",
        )
    return list(examples.values())
