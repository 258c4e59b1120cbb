"""Kinds of mail that the spam has, and the good mail hardly has.

If the only English that a model saw was spam, it takes English for a sign of spam, and no held-out
example says otherwise. So such a kind gets the cutoff that a model of that kind alone would need.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Self

import numpy as np

from rotext.bayes.arrays import Floats, Mask
from rotext.bayes.bags import Bags
from rotext.bayes.forms import Forms
from rotext.bayes.spam_cutoff import lowest_cutoff
from rotext.model.ledger import Example, unpacked
from rotext.model.mail_kinds import KINDS, LANGUAGES, Home, count_kinds, kinds_in

_IS_A_LANGUAGE = np.isin(KINDS, LANGUAGES)
_HAS_A_LINK = np.isin(KINDS, ["with a link"])
# How many times commoner in spam. Links are twice as common there in an ordinary mailbox too.
_LOPSIDED = np.select([_IS_A_LANGUAGE, _HAS_A_LINK], [1.5, 4], 2)
_NOTABLE_SHARE, _LEAST_SHARE = 0.05, 1e-6


@dataclass(frozen=True)
class Gaps:
    cutoffs: Floats
    """For each kind, the probability above which its spam is sure; 0 where there is no gap."""
    shares: Floats
    """How much of the spam is of each kind. A gap opens with the first."""
    home: Home

    @classmethod
    def among(cls, spams: Sequence[Example], hams: Sequence[Example], forms: Forms) -> Self:
        home = Home.of(hams, spams)
        spam_signs, ham_signs = (
            np.vstack(list(map(home.signs_of, unpacked(side, forms)))) for side in (spams, hams)
        )
        bad, good = count_kinds(spam_signs).clip(1), count_kinds(ham_signs)
        # Only mail shows its links as features, so a bare text may have had one.
        good[_HAS_A_LINK] += sum(not ham.is_mail for ham in hams)
        rarity = (good / len(hams)) / (bad / len(spams))
        is_gap = rarity * _LOPSIDED < 1
        doubts = 1 - np.array(list(map(lowest_cutoff, bad, good, strict=True)))
        # A language is in every word, so it raises the odds of spam by all that it is worth.
        cutoffs = is_gap * (1 - doubts * np.where(_IS_A_LANGUAGE, rarity, 1))
        return cls(cutoffs, kinds_in(spam_signs).mean(axis=0), home)

    def opened_by(self, spam: Bags) -> Self:
        shares = np.maximum(self.shares, _LEAST_SHARE * self._kinds(spam).any(axis=0))
        return replace(self, shares=shares)

    def cutoffs_for(self, bags: Bags) -> Floats:
        cutoffs: Floats = (self._kinds(bags) * self._open_cutoffs).max(axis=1)
        return cutoffs

    def above(self, cutoff: float) -> dict[str, float]:
        """The kinds that need more than the spam label's own cutoff."""
        by_kind = zip(KINDS, self._open_cutoffs.tolist(), strict=False)
        return {kind: own for kind, own in by_kind if own > cutoff}

    def common_in(self, bags: Bags | None) -> list[str]:
        """The kinds that more than a few of these documents are of, or else of the spam."""
        shares = self._kinds(bags).mean(axis=0) if bags else self.shares
        return list(compress(KINDS, shares >= _NOTABLE_SHARE))

    @property
    def _open_cutoffs(self) -> Floats:
        return self.cutoffs * (self.shares > 0)

    def _kinds(self, bags: Bags) -> Mask:
        return kinds_in(self.home.signs_of(bags))[:, : len(self.cutoffs)]


def gap_note(kind: str) -> str:
    return f"spam {kind} is less often sure, or never, until more good mail like it is learned"
