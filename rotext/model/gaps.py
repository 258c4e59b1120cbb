"""Kinds of mail that the spam has, and the good mail hardly has.

If the only English that a model saw was spam, it takes English for a sign of spam, and no held-out
example says otherwise. So such a kind gets the cutoff that a model of that kind alone would need.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from rotext.bayes.arrays import Floats
from rotext.bayes.bags import Bags
from rotext.bayes.forms import Forms
from rotext.bayes.spam_cutoff import lowest_cutoff
from rotext.model.ledger import Example, spam_and_rest
from rotext.model.mail_kinds import KINDS, Home, count_kinds, kinds_in

_HAS_A_LINK = np.array(KINDS) == "with a link"
# How many times commoner in spam. Links are twice as common there in an ordinary mailbox too.
_LOPSIDED = np.where(_HAS_A_LINK, 4, 2)
_NOTABLE_SHARE = 0.05


@dataclass(frozen=True)
class Gaps:
    cutoffs: Floats
    """For each kind, the probability above which its spam is sure; 0 where there is no gap."""
    shares: Floats
    """How much of the spam is of each kind."""
    home: Home

    @classmethod
    def among(cls, examples: Sequence[Example], spam: str, forms: Forms) -> Self | None:
        spams, hams = spam_and_rest(examples, spam)
        home = Home.of(hams, spams)
        spam_signs, ham_signs = (home.signs_of_examples(side, forms) for side in (spams, hams))
        bad, good = count_kinds(spam_signs), count_kinds(ham_signs)
        # Only mail shows its links as features, so a bare text may have had one.
        good[_HAS_A_LINK] += sum(not ham.is_mail for ham in hams)
        is_gap = bad / len(spams) > _LOPSIDED * good / len(hams)
        cutoffs = is_gap * list(map(lowest_cutoff, bad, good, strict=True))
        return cls(cutoffs, kinds_in(spam_signs).mean(axis=0), home) if is_gap.any() else None

    def cutoffs_for(self, bags: Bags) -> Floats:
        cutoffs: Floats = (kinds_in(self.home.signs_of_bags(bags)) * self.cutoffs).max(axis=1)
        return cutoffs

    def above(self, cutoff: float) -> dict[str, float]:
        """The kinds that need more than the spam label's own cutoff."""
        by_kind = zip(KINDS, self.cutoffs.tolist(), strict=True)
        return {kind: own for kind, own in by_kind if own > cutoff}

    def common_in(self, bags: Bags | None) -> list[str]:
        """The kinds that more than a few of these documents are of, or else of the spam."""
        shares = kinds_in(self.home.signs_of_bags(bags)).mean(axis=0) if bags else self.shares
        return list(compress(KINDS, shares >= _NOTABLE_SHARE))


def gap_note(kind: str) -> str:
    return f"spam {kind} is less often sure, or never, until more good mail like it is learned"
