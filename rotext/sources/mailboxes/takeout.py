"""Google Takeout's mbox, which holds a whole account, spam and sent mail included."""

import logging
from collections.abc import Iterator
from itertools import chain

from rotext.document import AccountLabel, SpamLabel
from rotext.sources.mail.body import open_message
from rotext.sources.mail.message import Item, RawMail
from rotext.sources.mailboxes.folder_names import INBOX, is_misplaced_spam, is_set_aside

log = logging.getLogger(__name__)

_SPAM = SpamLabel("Spam")
# Not the inbox, so that mail which was learned under a label of its own keeps that.
_GOOD = AccountLabel(INBOX, "All Mail")
_ENOUGH_TO_TELL = 200
# The labels are the second field.
_HEAD_BYTES = 1000


def by_gmail_labels(items: Iterator[Item], name: str, given: str | None) -> Iterator[Item]:
    """As the folders of an account would be learned. `given` is the label asked for, if any."""
    first, is_account = [], False
    for item in items:
        first.append(item)
        if (is_account := _folder_of(item) == INBOX) or len(first) == _ENOUGH_TO_TELL:
            break
    items = chain(first, items)
    if not is_account:  # The export of Spam or Sent alone is wanted as it is.
        yield from items
        return
    left_out = 0
    for item in items:
        if not (folder := _folder_of(item)) or is_misplaced_spam(folder, given, [_SPAM]):
            left_out += 1
        elif isinstance(item, RawMail):
            yield item._replace(label=folder if folder == _SPAM else item.label or _GOOD)
        else:
            yield item
    if left_out:
        log.warning("%s: left out %d that Gmail had as sent, drafts, trash or spam", name, left_out)


def _folder_of(item: Item) -> str | None:
    """Spam, the inbox for any other mail that came and was kept, or None."""
    if not isinstance(item, RawMail):
        return INBOX
    field = open_message(item.raw[:_HEAD_BYTES]).headers.text("x-gmail-labels")
    labels = [label.strip() for label in field.split(",")]
    return _SPAM if _SPAM in labels else None if any(map(is_set_aside, labels)) else INBOX
