"""Which of the documents given to `learn` reach a model, and under which label.

Where a mail lies in an account is weaker evidence than a label that someone gave it.
"""

import logging
import time
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from rotext.document import AccountLabel, Document, SpamLabel
from rotext.errors import quote_names
from rotext.model.account import inbox_among, without_unfiled
from rotext.model.learning import Keeper
from rotext.model.ledger import DAY, Example
from rotext.model.scorer import Scorer
from rotext.model.selection import each_once, gather
from rotext.sources.labels import Spellings, among, label_key, means_ham, spam_among
from rotext.sources.mailboxes.folder_names import INBOX, is_archive

log = logging.getLogger(__name__)

_UNSEEN_SECONDS = 7 * DAY
_FEWEST_IN_A_SPAM_FOLDER = 5


def select_lessons(documents: Iterable[Document], keeper: Keeper, workers: int) -> list[Example]:
    state, fit = keeper.current
    given, names = gather(documents, state.settings, workers)
    known = state.labels or list(keeper.label_counts())  # There is no fit of a single label.
    spellings = Spellings(known, spam_among(known, state.settings.spam_label))
    examples = [each._replace(label=str(spellings.marked(each.label))) for each in given]
    labels = {example.label for example in examples}
    spam = spam_among({*known, *labels}, state.settings.spam_label)
    if not (inbox := _inbox_label(given, spellings)):
        return each_once(examples, names, inbox_among(labels), spam)

    learned = keeper.labels_of(example.digest for example in given)
    folders = [getattr(example.label, "folder", example.label) for example in given]
    pasts = [learned.get(example.digest) for example in given]
    spam_folders = _spam_folders(folders, pasts, spam, state.labels)
    stores = _stores(folders, examples, inbox)
    for place, (folder, past) in enumerate(zip(folders, pasts, strict=True)):
        if spam and folder in spam_folders:
            examples[place] = examples[place]._replace(label=spam)
        elif past and past != spam and folder in stores:
            examples[place] = examples[place]._replace(label=past)
    examples = without_unfiled(each_once(examples, names, inbox, spam), inbox, spam, learned)
    good = [each.digest for each in examples if each.label != spam and each.digest in learned]
    if rescued := sum(learned[digest] == spam for digest in good):
        log.warning("mails that were learned as spam, but lie among the good mail: %d", rescued)
    if fit:
        unsorted = {e.digest for e, f in zip(given, folders, strict=True) if f.title() == INBOX}
        examples = _without_unseen(examples, new := unsorted - learned.keys(), inbox)
        hams = sum(size for label, size in keeper.label_counts().items() if label != spam)
        # Else the model has seen too little good mail to judge this.
        if spam in fit.labels and len(new) <= hams:
            examples = _without_suspects(examples, new, spam, Scorer(fit, state.settings))
    return _with_renamed_folders(examples, learned, {*labels, spam}, keeper)


def _inbox_label(given: list[Example], spellings: Spellings) -> str | None:
    """What the inbox's mail gets, if this is an account, given by its folders or as ham."""
    filed = {(e.label, e.label.folder) for e in given if isinstance(e.label, AccountLabel)}
    if hams := sorted(label for label, _ in filed if means_ham(label)):
        return spellings[hams[0]]
    is_by_folder = filed and all(label_key(label) == label_key(folder) for label, folder in filed)
    return spellings[INBOX] if is_by_folder else None


def _spam_folders(
    folders: list[str], pasts: list[str | None], spam: str | None, known: Collection[str]
) -> set[str]:
    """Those that are no label, and hold mostly what was learned as spam: one that was renamed."""
    sizes = Counter(folders)
    spams = Counter(f for f, past in zip(folders, pasts, strict=True) if past and past == spam)
    found = {
        folder
        for folder, count in spams.items()
        if count >= max(_FEWEST_IN_A_SPAM_FOLDER, sizes[folder] / 2)
        and not (isinstance(folder, SpamLabel) or among([*known, INBOX], [folder]))
    }
    if found:
        log.warning(
            "folders that are mostly spam, and count as that: %s", quote_names(sorted(found))
        )
    return found


def _stores(folders: list[str], examples: list[Example], inbox: str) -> set[str]:
    """The folders that tell only that their mail is good: archives, and those with no label."""
    labels = {folder: example.label for folder, example in zip(folders, examples, strict=True)}
    return {
        folder
        for folder, label in labels.items()
        if is_archive(folder) or (label == inbox and not inbox_among([folder]))
    }


def _without_unseen(examples: list[Example], new: Collection[bytes], inbox: str) -> list[Example]:
    """Spam that came last night is in the inbox only because nobody has looked yet."""
    since = time.time() - _UNSEEN_SECONDS
    kept = [e for e in examples if e.label != inbox or e.digest not in new or (e.date or 0) < since]
    if waiting := len(examples) - len(kept):
        log.warning("new mails that are left until they have been kept for a week: %d", waiting)
    return kept


def _without_suspects(
    examples: list[Example], new: Collection[bytes], spam: str | None, scorer: Scorer
) -> list[Example]:
    """Missed spam that nobody moved would teach the model to miss more, until it flags none.

    A mail that was flagged has been brought back on purpose.
    """
    asked = [e for e in examples if e.digest in new and e.label != spam and not e.was_flagged]
    best = scorer.best_labels(asked)
    suspects = {each.digest for each, label in zip(asked, best, strict=True) if label == spam}
    if suspects:
        log.warning(
            "new mails in the inbox that look like spam and are left out: %d; "
            "move them, or give the good ones to `rotext learn ham`",
            len(suspects),
        )
    return [each for each in examples if each.digest not in suspects]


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
