"""A banner or footer that only the latest mail has, which a fit must not take for its label's."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from rotext.bayes.bags import Pair
from rotext.bayes.forms import MARKERS
from rotext.model.latest import Ages
from rotext.model.ledger import Example

_WITNESSES, _MOST_TRIED, _SAMPLE = 8, 100, 300
_HALF, _MOST, _NEARLY_EVERY = 0.5, 0.7, 0.85
_FEWEST_PAIRS = 6
_RARE = 0.02


def without_banner(examples: Sequence[Example], ages: Ages) -> Sequence[Example]:
    if not (pairs := _new_passage(_unlike_mails(ages.latest[:_MOST_TRIED]), ages)):
        return examples
    holders = [
        mail
        for mail in ages.latest
        if len(pairs.intersection(mail.bag.named_pairs())) >= _HALF * len(pairs)
    ]
    if not holders or not _are_nearly_all(holders, ages.latest):
        return examples
    # The mail that has a word least often has it only in the banner.
    counts = [mail.bag.named_counts() for mail in holders[:_SAMPLE]]
    words = Counter(
        {
            word: min(filter(None, (each.get(word) for each in counts)), default=0)
            for word in set(chain.from_iterable(pairs))
        }
    )
    cleaned = {mail.digest: mail._replace(bag=mail.bag.without(words, pairs)) for mail in holders}
    return [cleaned.get(each.digest, each) for each in examples]


def _new_passage(witnesses: list[set[Pair]], ages: Ages) -> set[Pair]:
    """The new pairs that the newest witnesses share, as many of those as still share a passage."""
    if len(witnesses) < 2:
        return set()
    [(label, _)] = Counter(mail.label for mail in ages.latest).most_common(1)
    # With no earlier mail of the label to lack it, a passage may be what the label is about.
    if not (kin := [mail for mail in ages.earlier if mail.label == label]):
        return set()
    new = _rare_in(ages.earlier, _rare_in(kin, set().union(*witnesses)))
    for size in range(len(witnesses), 1, -1):
        counts = Counter(chain.from_iterable(map(new.intersection, witnesses[:size])))
        pairs = {pair for pair in counts if counts[pair] >= _MOST * size}
        if sum(left not in MARKERS for left, _ in pairs) >= _FEWEST_PAIRS:
            return pairs
    return set()


def _are_nearly_all(holders: list[Example], latest: list[Example]) -> bool:
    """Unlike a campaign, a banner is on all the mail that comes after the first to have it."""
    now = time.time()
    days = [mail.day(now) for mail in holders]
    since = min(min(days) + 1, max(days))
    later = sum(mail.day(now) >= since for mail in latest)
    return sum(day >= since for day in days) >= _NEARLY_EVERY * later


def _rare_in(mails: Sequence[Example], pairs: set[Pair]) -> set[Pair]:
    sample = mails[:: 1 + len(mails) // _SAMPLE]
    counts = Counter(chain.from_iterable(pairs.intersection(e.bag.named_pairs()) for e in sample))
    return {pair for pair in pairs if counts[pair] <= _RARE * len(sample)}


def _unlike_mails(mails: Iterable[Example]) -> list[set[Pair]]:
    """The pairs of the first few that are neither from one sender nor near copies."""
    found: dict[str | None, set[Pair]] = {}
    for mail in mails:
        if len(found) < _WITNESSES and mail.sender not in found:
            pairs = set(mail.bag.named_pairs())
            if all(len(pairs & old) < _HALF * max(len(pairs), len(old)) for old in found.values()):
                found[mail.sender] = pairs
    return list(found.values())
