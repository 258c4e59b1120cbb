"""The tag or the notice that an earlier filter put on the spam, or on the rest."""

from collections.abc import Sequence

from rotext.bayes.bags import Pair
from rotext.model.leaks import passages
from rotext.model.ledger import Example, spam_and_rest

_FEWEST_WITNESSES, _WITNESSES = 10, 25
_SHORTEST = 10
_RARE = 0.15


def without_stamps(examples: Sequence[Example], spam: str) -> Sequence[Example]:
    """The same object if there are none. The examples are in a random order."""
    spams, hams = spam_and_rest([each for each in examples if each.is_mail], spam)
    for own, others in ((spams, hams), (hams, spams)):
        if stamp := _stamp_on(own, others):
            examples = passages.without_passage(examples, stamp, passages.holders_of(stamp, own))
    return examples


def _stamp_on(mails: list[Example], others: list[Example]) -> set[Pair] | None:
    witnesses = passages.witnesses_among(mails, _WITNESSES)
    common = passages.shared_by_most(witnesses)
    if len(witnesses) < _FEWEST_WITNESSES or not passages.is_tag_or_longer(common, _SHORTEST):
        return None
    stamp = passages.rare_in(others, common, _RARE)
    return stamp if passages.is_tag_or_longer(stamp, _SHORTEST) else None
