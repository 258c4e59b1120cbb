"""The tag or the notice that an earlier filter put on the spam, or on the rest."""

from collections.abc import Sequence

from rotext.bayes.bags import Pair
from rotext.model.leaks import passages
from rotext.model.ledger import Example

_FEWEST_WITNESSES, _WITNESSES = 10, 25
_SHORTEST_NOTICE = 10
_RARE = 0.15
_OPENS_A_TAG = ("[", "{", "*")


def without_stamps(examples: Sequence[Example], spam: str) -> Sequence[Example]:
    """The same object if there are none. The examples are in a random order."""
    for is_spam in (True, False):
        own, others = (
            [each for each in examples if (each.label == spam) == side and each.is_mail]
            for side in (is_spam, not is_spam)
        )
        witnesses = passages.witnesses_among(own, _WITNESSES)
        common = passages.shared_by_most(witnesses)
        if len(witnesses) >= _FEWEST_WITNESSES and _may_be_a_stamp(common):
            stamp = passages.rare_in(others, common, _RARE)
            if _may_be_a_stamp(stamp):
                holders = passages.holders_of(stamp, own)
                examples = passages.without_passage(examples, stamp, holders)
    return examples


def _may_be_a_stamp(passage: set[Pair]) -> bool:
    is_tag = any(left in _OPENS_A_TAG and right.isalpha() for left, right in passage)
    return is_tag or passages.length_of(passage) >= _SHORTEST_NOTICE
