"""What an account's folders say of a mail, where that is not simply the one that it lies in."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import takewhile

from rotext.model.ledger import DAY, Example
from rotext.model.reader import trait_form
from rotext.sources.labels import among
from rotext.sources.mail.traits import LIST, SENDER
from rotext.sources.mailboxes.folder_names import INBOX, is_archive

log = logging.getLogger(__name__)

_RECENT_SECONDS = 90 * DAY
_FEWEST_FILED = 3
_USUAL_SHARE = 0.9
# A mail's list comes after its sender among the sorted forms.
_ORIGIN = re.compile(f"\n({trait_form(LIST)}.*|{trait_form(SENDER)}.*@.*)")


def inbox_among(labels: Iterable[str]) -> str | None:
    """Labels are an account's folders if one of them is an inbox."""
    return next(iter(among(labels, [INBOX])), None)


def homes[Mail](
    folders: Mapping[Mail, Collection[str]], inbox: str, spam: str | None
) -> dict[Mail, str]:
    """The folder that counts for a mail in several, as Gmail shows it under each of its labels."""
    found = {
        mail: min(own, key=lambda folder: (is_archive(folder), folder == inbox, folder))
        for mail, own in folders.items()
        if len(own) > 1 and spam not in own
    }
    if found:
        log.warning("mails that lie in several folders and count for one: %d", len(found))
    return found


def without_unfiled(
    examples: list[Example], inbox: str, spam: str | None, learned: Collection[bytes] = ()
) -> list[Example]:
    """Without the inbox's latest mail from a list or sender whose earlier mail is in one folder.

    Learned as `Inbox`, it would teach that such mail now stays there, and little would be sorted.
    Mail that is `learned` already was put there on purpose.
    """
    mails = [example for example in examples if example.date and example.label != spam]
    mails.sort(key=lambda mail: (_date(mail), mail.label != inbox), reverse=True)
    by_origin = defaultdict[str, list[Example]](list)
    for mail in mails:
        if origins := _ORIGIN.findall(mail.bag.forms):
            by_origin[origins[-1]].append(mail)
    unfiled: set[bytes] = set()
    for own in by_origin.values():
        waiting = list(takewhile(lambda mail: mail.label == inbox, own))
        is_recent = waiting and _date(mails[0]) - _date(waiting[-1]) <= _RECENT_SECONDS
        # An address that most mail comes from, such as a forwarder's, tells nothing.
        if is_recent and 2 * len(own) <= len(mails) and _is_habit(own[len(waiting) :], inbox):
            unfiled.update(mail.digest for mail in waiting if mail.digest not in learned)
    kept = [example for example in examples if example.digest not in unfiled]
    if not unfiled or all(example.label != inbox for example in kept):
        return examples
    log.warning(
        "recent mails in %s that are left out, as their senders' earlier mail is filed: %d",
        inbox,
        len(unfiled),
    )
    return kept


def _date(mail: Example) -> float:
    return mail.date or 0


def _is_habit(earlier: list[Example], inbox: str) -> bool:
    return any(
        count >= max(_FEWEST_FILED, _USUAL_SHARE * len(earlier))
        for label, count in Counter(mail.label for mail in earlier).items()
        if label != inbox and not is_archive(label)
    )
