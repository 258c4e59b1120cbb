"""Kinds of mail that the spam has, and the good mail hardly has.

If the only English that a model saw was spam, it takes English for a sign of spam, and no held-out
example says otherwise. So such a kind gets the cutoff that a model of that kind alone would need.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from rotext.bayes.arrays import Floats, Keys, Mask
from rotext.bayes.bags import Bags
from rotext.bayes.keys import Kind, string_keys
from rotext.bayes.spam_cutoff import lowest_cutoff
from rotext.model.ledger import Example
from rotext.model.reader import trait_form
from rotext.sources.mail.traits import BOUNCE, DOMAIN

# Not every language: few people ever get good mail in Chinese. Stored models keep this order.
_KINDS = ("in English", "in Romanian", "a bounce", "from outside")
_ENGLISH = ("the", "and", "of", "to", "you", "your", "for", "with", "this", "that", "is", "have")
_ROMANIAN = ("si", "și", "sa", "să", "pentru", "este", "sunt", "cu", "pe", "din", "nu", "mai")
_SIGNS = (*_ENGLISH, *_ROMANIAN, trait_form(BOUNCE))
_FEWEST_WORDS = 2
_LOPSIDED, _NOTABLE_SHARE = 2, 0.05
_NEARLY_ALL, _MANY_DOMAINS = 0.85, 10


@dataclass(frozen=True)
class Gaps:
    cutoffs: Floats
    """For each kind, the probability above which its spam is sure; 0 where there is no gap."""
    shares: Floats
    """How much of the spam is of each kind."""
    home: Keys
    """The sender's domain of nearly all the good mail, if there is one."""

    @classmethod
    def among(cls, examples: Sequence[Example], spam: str) -> Self | None:
        is_spam = np.array([example.label == spam for example in examples])
        home = _home([example.sender for example in examples], is_spam)
        signs = (*_SIGNS, *home)
        forms = (set(example.bag.forms.split("\n")) for example in examples)
        kinds = _kinds(np.array([list(map(each.__contains__, signs)) for each in forms]))
        spams, hams = kinds[is_spam], kinds[~is_spam]
        shares = spams.mean(axis=0)
        is_gap = shares > _LOPSIDED * hams.mean(axis=0)
        cutoffs = is_gap * list(map(lowest_cutoff, spams.sum(0), hams.sum(0), strict=True))
        return cls(cutoffs, shares, string_keys(home, Kind.TRAIT)) if is_gap.any() else None

    def above(self, cutoff: float) -> dict[str, float]:
        """The kinds that need more than the spam label's own cutoff."""
        by_kind = zip(_KINDS, self.cutoffs.tolist(), strict=True)
        return {kind: own for kind, own in by_kind if own > cutoff}

    def notes(self, cutoff: float) -> Iterator[str]:
        for kind, own in self.above(cutoff).items():
            if (share := self.shares[_KINDS.index(kind)]) >= _NOTABLE_SHARE:
                yield (
                    f"spam that is {kind} is {'less often' if own < 1 else 'never'} sure, as "
                    f"{share:.0%} of the spam is so and little of the good mail; "
                    "give more good mail of that kind"
                )

    def cutoffs_for(self, bags: Bags) -> Floats:
        numbers = [bags.forms.get(sign, -1) for sign in _SIGNS]
        terms = bags.forms.terms()
        numbers += [int(np.flatnonzero(terms == key).max(initial=-1)) for key in self.home]
        found = np.isin(bags.words, numbers)
        places, signs = (bags.words[found, None] == numbers).nonzero()
        has_sign = np.zeros((bags.size, len(numbers)), bool)
        has_sign[bags.word_documents[found][places], signs] = True
        cutoffs: Floats = (_kinds(has_sign) * self.cutoffs).max(axis=1)
        return cutoffs


def _home(senders: list[str | None], is_spam: Mask) -> list[str]:
    """As a form. A firm's own archive, or a folder of sent mail, has one."""
    spams, hams = (
        Counter(sender.rpartition("@")[2] for sender in compress(senders, side) if sender)
        for side in (is_spam, ~is_spam)
    )
    least = _NEARLY_ALL * (~is_spam).sum()
    homes = [domain for domain in hams if hams[domain] >= least]
    return [trait_form(DOMAIN + domain) for domain in homes] if len(spams) >= _MANY_DOMAINS else []


def _kinds(has_sign: Mask) -> Mask:
    """A row for each document. The columns of `_SIGNS`, then the home's, become those of kinds."""
    *words, bounce, home = np.hsplit(has_sign, [len(_ENGLISH), len(_SIGNS) - 1, len(_SIGNS)])
    english, romanian = (language.sum(axis=1) for language in words)
    most = np.maximum(english, romanian).clip(_FEWEST_WORDS)
    return np.column_stack([english == most, romanian == most, bounce, ~home.all(axis=1)])
