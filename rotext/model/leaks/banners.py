"""A banner, footer or tag that only the latest mail has, which would pass for its label's."""

import time
from collections import Counter
from collections.abc import Sequence

from rotext.bayes.bags import Pair
from rotext.model.leaks import passages
from rotext.model.leaks.latest import Ages
from rotext.model.ledger import Example

_WITNESSES, _SHORTEST = 8, 6
_RARE, _NEARLY_ALL = 0.02, 0.85


def without_banner(examples: Sequence[Example], ages: Ages) -> Sequence[Example]:
    banner = _new_passage(ages)
    holders = passages.holders_of(banner, ages.latest) if banner else []
    if not holders or not _are_nearly_all(holders, ages.latest):
        return examples
    return passages.without_passage(examples, banner, holders)


def _new_passage(ages: Ages) -> set[Pair]:
    """The new pairs that the newest mails share, as many of those as still share a passage."""
    if len(witnesses := passages.witnesses_among(ages.latest, _WITNESSES)) < 2:
        return set()
    [(label, _)] = Counter(mail.label for mail in ages.latest).most_common(1)
    # With no earlier mail of the label to lack it, a passage may be what the label is about.
    if not (kin := [mail for mail in ages.earlier if mail.label == label]):
        return set()
    new = set().union(*witnesses)
    for mails in (kin, ages.earlier):
        new = passages.rare_in(mails, new, _RARE)
    for size in range(len(witnesses), 1, -1):
        passage = new & passages.shared_by_most(witnesses[:size])
        if passages.is_tag_or_longer(passage, _SHORTEST):
            return passage
    return set()


def _are_nearly_all(holders: list[Example], latest: list[Example]) -> bool:
    """Unlike a campaign, a banner is on all the mail that comes after the first to have it."""
    now = time.time()
    days = [mail.day(now) for mail in holders]
    since = min(min(days) + 1, max(days))
    later = sum(mail.day(now) >= since for mail in latest)
    return sum(day >= since for day in days) >= _NEARLY_ALL * later
