"""A passage that many mails have, as its pairs of words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from rotext.bayes.bags import Pair
from rotext.bayes.forms import MARKERS
from rotext.model.ledger import Example

_MOST_TRIED, _SAMPLE = 100, 300
_HALF, _MOST = 0.5, 0.7
_OPENS_A_TAG = ("[", "{", "*")


def witnesses_among(mails: Sequence[Example], most: int) -> list[set[Pair]]:
    """The pairs of the first few that are neither from one sender nor near copies."""
    found: dict[str | None, set[Pair]] = {}
    for mail in mails[:_MOST_TRIED]:
        if len(found) < most and mail.sender not in found:
            pairs = set(mail.bag.named_pairs())
            if all(len(pairs & old) < _HALF * max(len(pairs), len(old)) for old in found.values()):
                found[mail.sender] = pairs
    return list(found.values())


def shared_by_most(witnesses: Sequence[set[Pair]]) -> set[Pair]:
    counts = Counter(chain.from_iterable(witnesses))
    return {pair for pair in counts if counts[pair] >= _MOST * len(witnesses)}


def rare_in(mails: Sequence[Example], pairs: set[Pair], share: float) -> set[Pair]:
    sample = mails[:: 1 + len(mails) // _SAMPLE]
    counts = Counter(chain.from_iterable(pairs.intersection(e.bag.named_pairs()) for e in sample))
    return {pair for pair in pairs if counts[pair] <= share * len(sample)}


def is_tag_or_longer(pairs: set[Pair], shortest: int) -> bool:
    """Fewer pairs may be shared by chance, unless they are a tag such as `[Extern]`."""
    is_tag = any(left in _OPENS_A_TAG and right.isalpha() for left, right in pairs)
    return is_tag or sum(left not in MARKERS for left, _ in pairs) >= shortest


def holders_of(passage: set[Pair], mails: Iterable[Example]) -> list[Example]:
    least = _HALF * len(passage)
    return [mail for mail in mails if len(passage.intersection(mail.bag.named_pairs())) >= least]


def without_passage(
    examples: Sequence[Example], passage: set[Pair], holders: list[Example]
) -> list[Example]:
    counts = [mail.bag.named_counts() for mail in holders[:_SAMPLE]]
    words = Counter[str]()
    for word in set(chain.from_iterable(passage)):
        # The mail that has a word least often has it only in the passage.
        words[word] = min(filter(None, (each.get(word) for each in counts)), default=0)
    bags = {mail.digest: mail.bag.without(words, passage) for mail in holders}
    return [each._replace(bag=bags.get(each.digest, each.bag)) for each in examples]
