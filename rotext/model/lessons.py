"""Which of the documents given to `learn` reach a model, and under which label."""

import logging
from collections.abc import Collection, Iterable, Sequence

from rotext.document import AccountLabel
from rotext.model.account import homes, inbox_among, without_unfiled
from rotext.model.ledger import Example
from rotext.sources.labels import Spellings, means_ham, spam_among

log = logging.getLogger(__name__)


def select_lessons(
    given: Sequence[Example],
    learned: Iterable[str | None],
    known: Collection[str],
    chosen_spam: str | None,
) -> list[Example]:
    """`learned` has the label of each in the model's ledger, and `known` the model's labels.

    Of an example's several labels the last counts, but an account is taken as `train` takes it.
    """
    spam = spam_among(known, chosen_spam)
    spellings = Spellings(known, spam)
    examples, rescued = [], 0
    for example, before in zip(given, learned, strict=True):
        label = spellings.marked(example.label)
        if before and isinstance(example.label, AccountLabel) and means_ham(label):
            rescued += before == spam
            # Its folder may have been renamed: that it is good mail is no news.
            if before != spam and not inbox_among([example.label.folder]):
                label = before
        examples.append(example._replace(label=label))
    if rescued:
        log.warning("mails that were learned as spam, but lie among the good mail: %d", rescued)

    labels = {example.label for example in examples}
    inbox, spam = inbox_among(labels), spam_among([*known, *labels], chosen_spam)
    filed = [(example.digest, example.label) for example in examples]
    final = dict(filed) | (homes(filed, inbox, spam) if inbox else {})
    examples = [example._replace(label=final[example.digest]) for example in examples]
    return without_unfiled(examples, inbox, spam) if inbox else examples
