"""Which of the documents given to `learn` reach a model, and under which label.

Where a mail lies in an account is weaker evidence than a label that someone gave it.
"""

import logging
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping

from rotext.document import AccountLabel, Document
from rotext.model.account import inbox_among, without_unfiled
from rotext.model.learning import Keeper
from rotext.model.ledger import Example
from rotext.model.selection import each_once, gather
from rotext.sources.folder_names import is_archive
from rotext.sources.labels import Spellings, means_ham, spam_among

log = logging.getLogger(__name__)

_UNSEEN_SECONDS = 7 * 86_400

type Judge = Callable[[list[Example]], list[str]]
"""Gives each example the model's best label."""


def select_lessons(
    documents: Iterable[Document], keeper: Keeper, judge: Judge, workers: int
) -> list[Example]:
    state = keeper.current[0]
    given, names = gather(documents, state.settings, workers)
    spellings = Spellings(state.labels, spam_among(state.labels, state.settings.spam_label))
    labels = [str(spellings.marked(example.label)) for example in given]
    examples = [each._replace(label=label) for each, label in zip(given, labels, strict=True)]
    spam = spam_among({*state.labels, *labels}, state.settings.spam_label)
    if not (inbox := _inbox_label(given, labels)):
        return each_once(examples, names, None, spam)

    learned = keeper.labels_of(example.digest for example in given)
    for place, (digest, label, *_) in enumerate(given):
        if learned.get(digest) not in (None, spam) and _only_stores(label, labels[place], inbox):
            examples[place] = examples[place]._replace(label=learned[digest])
    examples = without_unfiled(each_once(examples, names, inbox, spam), inbox, spam, learned)
    good = [each.digest for each in examples if each.label != spam and each.digest in learned]
    if rescued := sum(learned[digest] == spam for digest in good):
        log.warning("mails that were learned as spam, but lie among the good mail: %d", rescued)
    if state.labels:
        examples = _without_unseen(examples, learned, inbox, judge)
    return _with_renamed_folders(examples, learned, {*labels, spam}, keeper)


def _inbox_label(given: Iterable[Example], labels: Collection[str]) -> str | None:
    """The label that the inbox's mail gets, if this is an account."""
    for example, label in zip(given, labels, strict=True):
        if isinstance(example.label, AccountLabel) and means_ham(label):
            return label
    return inbox_among(distinct) if len(distinct := set(labels)) > 1 else None


def _only_stores(given: str, label: str, inbox: str) -> bool:
    """An archive does, and so does a folder of good mail that the model has no label for."""
    if isinstance(given, AccountLabel):
        return is_archive(given.folder) or (label == inbox and not inbox_among([given.folder]))
    return is_archive(label)


def _without_unseen(
    examples: list[Example], learned: Collection[bytes], inbox: str, judge: Judge
) -> list[Example]:
    """Spam that came last night is in the inbox only because nobody has looked yet."""
    since = time.time() - _UNSEEN_SECONDS
    new = (each for each in examples if each.label == inbox and each.digest not in learned)
    fresh = [each for each in new if (each.date or 0) > since]
    doubted = {each.digest for each, best in zip(fresh, judge(fresh), strict=True) if best != inbox}
    if doubted:
        log.warning(
            "new mails in the inbox that seem to belong elsewhere, and wait a week: %d",
            len(doubted),
        )
    return [example for example in examples if example.digest not in doubted]


def _with_renamed_folders(
    examples: list[Example],
    learned: Mapping[bytes, str],
    staying: Collection[str | None],
    keeper: Keeper,
) -> list[Example]:
    """Else the mail that was deleted from one would keep its old name alive."""
    moves = Counter((learned[e.digest], e.label) for e in examples if e.digest in learned)
    sizes = keeper.label_counts()
    heirs = {
        old: new
        for (old, new), count in moves.items()
        if old not in staying and old != new and 2 * count > sizes.get(old, 0)
    }
    if not heirs:
        return examples
    absent = [e for e in keeper.ledger()[0] if e.label in heirs and e.digest not in learned]
    return [each._replace(label=heirs.get(each.label, each.label)) for each in examples + absent]
