"""Which of the documents given to `train` become examples, and under which label."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from rotext.document import Document, SpamLabel
from rotext.errors import InputError, quote_names
from rotext.model.account import homes, inbox_among, without_unfiled
from rotext.model.leaks.headers import headerless_labels
from rotext.model.ledger import Example, check_labels, refuse_too_many
from rotext.model.packing import as_examples
from rotext.model.settings import Settings
from rotext.progress import track
from rotext.sources.labels import Spellings, joined_labels_note, spam_among
from rotext.sources.mail.message import Item

log = logging.getLogger(__name__)

_NAMED_CONFLICTS = 3
_CLEAR_MAJORITY = 0.9
# For each label. With fewer, one example is nothing odd.
_USUAL_EXAMPLES = 10


def select_examples(
    documents: Iterable[Document], settings: Settings, workers: int
) -> tuple[list[Example], Settings]:
    """The settings gain the spam label that an account has marked, if they name none."""
    given, names = gather(documents, settings, workers)
    spellings = Spellings()
    examples = [example._replace(label=spellings[example.label]) for example in given]
    marked = next((spellings[e.label] for e in given if isinstance(e.label, SpamLabel)), None)
    spam = spam_among(sorted(spellings.values()), settings.spam_label or marked)
    inbox = inbox_among(spellings.values())
    examples = each_once(examples, names, inbox, spam)
    labels = Counter(example.label for example in examples)
    check_labels(sorted(labels))
    lone = sorted(label for label, count in labels.items() if count == 1)
    if lone and len(examples) > _USUAL_EXAMPLES * len(labels):
        log.warning("labels with one example, which may be mistyped: %s", quote_names(lone))
    if note := joined_labels_note(labels):
        log.warning("%s", note)
    if settings.method == "weighted" and (bare := headerless_labels(examples)):
        log.warning(
            "headers are not used, as the examples of %s lack them or their relays; "
            "give whole mails if you can",
            quote_names(bare),
        )
    if not settings.spam_label and marked in labels:
        settings = replace(settings, spam_label=marked)
    return without_unfiled(examples, inbox, spam) if inbox else examples, settings


def gather(
    documents: Iterable[Document], settings: Settings, workers: int
) -> tuple[list[Example], dict[bytes, str]]:
    """The examples, and a name for each that is given more than once."""
    examples, seen, names = [], set(), {}
    spellings, labels = Spellings(), set()
    for item, example in track(as_examples(documents, settings, workers), "Reading"):
        examples.append(example)
        if example.digest in seen:
            names[example.digest] = _name(item)
        seen.add(example.digest)
        labels.add(spellings[example.label])
        refuse_too_many(labels)  # Before the rest is read.
    return examples, names


def each_once(
    examples: Sequence[Example], names: Mapping[bytes, str], inbox: str | None, spam: str | None
) -> list[Example]:
    """Two labels are a contradiction, unless they are folders of an account."""
    firsts: dict[bytes, Example] = {}
    labels_of = defaultdict[bytes, Counter[str]](Counter)
    for example in examples:
        firsts.setdefault(example.digest, example)
        if example.digest in names:
            labels_of[example.digest][example.label] += 1
    disputes = {digest: list(labels) for digest, labels in labels_of.items() if len(labels) > 1}
    if repeats := len(examples) - len(firsts) - sum(len(each) - 1 for each in disputes.values()):
        log.warning("examples that repeat an earlier one and count once: %d", repeats)

    home = homes(disputes, inbox, spam) if inbox else {}
    usual = {d: label for d in disputes if (label := _nearly_always(labels_of[d], spam))}
    if overruled := len(usual.keys() - home):
        log.warning("examples under two labels that keep their usual one: %d", overruled)
    conflicts = []
    for digest, labels in disputes.items():
        if label := home.get(digest) or usual.get(digest):
            firsts[digest] = firsts[digest]._replace(label=label)
        else:
            del firsts[digest]
            conflicts.append(f"{names[digest]} ({quote_names(labels, _NAMED_CONFLICTS)})")
    if len(conflicts) > 1 and not firsts:
        raise InputError(
            f"every example stands under several labels, such as {conflicts[0]}; "
            "check that texts and labels are not swapped, and that no input is given twice"
        )
    if conflicts:
        log.warning(
            "examples that stand under two labels and are left out: %d: %s%s",
            len(conflicts),
            ", ".join(conflicts[:_NAMED_CONFLICTS]),
            ", ..." if len(conflicts) > _NAMED_CONFLICTS else "",
        )
    return list(firsts.values())


def _nearly_always(labels: Counter[str], spam: str | None) -> str | None:
    """One slip must not take a much repeated text out. But a spam that was kept may be no slip."""
    [(label, count)] = labels.most_common(1)
    return label if label != spam and count >= _CLEAR_MAJORITY * labels.total() else None


def _name(item: Item) -> str:
    return item.id or (repr(item.content[:40]) if isinstance(item, Document) else "a mail")
