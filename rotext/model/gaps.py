"""Kinds of mail that the spam has, and the good mail hardly has.

If the only English that a model saw was spam, it takes English for a sign of spam, and no held-out
example says otherwise. So such a kind gets the cutoff that a model of that kind alone would need.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from rotext.bayes.arrays import Floats, Indices, Mask
from rotext.bayes.bags import Bags
from rotext.bayes.forms import Forms
from rotext.bayes.spam_cutoff import lowest_cutoff
from rotext.model.ledger import Example, unpacked
from rotext.model.mail_kinds import KINDS, LANGUAGES, Home, count_kinds, kinds_in

_IS_A_LANGUAGE = np.isin(KINDS, LANGUAGES)
_IS_A_FORM = np.isin(KINDS, ["with a bounce", "with an invitation"])
_HAS_A_LINK = np.isin(KINDS, ["with a link"])
# How many times commoner in spam. Links are twice as common there in an ordinary mailbox too.
_LOPSIDED = np.select([_IS_A_LANGUAGE, _HAS_A_LINK], [1.5, 4], 2)
_FEARED_SHARE, _NOTABLE_SHARE = 0.02, 0.05


@dataclass(frozen=True)
class Gaps:
    cutoffs: Floats
    """For each kind, the probability above which its spam is sure; 0 where there is no gap."""
    shares: Floats
    """How much of the spam is of each kind."""
    home: Home

    @classmethod
    def among(cls, spams: Sequence[Example], hams: Sequence[Example], forms: Forms) -> Self:
        home = Home.of(hams, spams)
        spam_signs, ham_signs = (
            np.vstack(list(map(home.signs_of, unpacked(side, forms)))) for side in (spams, hams)
        )
        bad, good = count_kinds(spam_signs), count_kinds(ham_signs)
        # Only mail shows its links as features, so a bare text may have had one.
        good[_HAS_A_LINK] += sum(not ham.is_mail for ham in hams)
        # With no spam yet, the first may be learned, or an unseen language have a known footer.
        is_feared = _IS_A_FORM | (_IS_A_LANGUAGE & good[_IS_A_LANGUAGE].any())
        bad_shares = _shares(bad, len(spams)).clip(_FEARED_SHARE * is_feared)
        good_shares = _shares(good, len(hams))
        is_gap = bad_shares > _LOPSIDED * good_shares
        doubts = 1 - np.array(list(map(lowest_cutoff, bad, good, strict=True)))
        # A language is in every word, so it raises the odds of spam by all that it is worth.
        scaled = is_gap & _IS_A_LANGUAGE
        doubts[scaled] *= good_shares[scaled] / bad_shares[scaled]
        cutoffs = is_gap * (1 - doubts)
        return cls(cutoffs, kinds_in(spam_signs).mean(axis=0), home)

    def cutoffs_for(self, bags: Bags) -> Floats:
        cutoffs: Floats = (self._kinds(bags) * self.cutoffs).max(axis=1)
        return cutoffs

    def above(self, cutoff: float) -> dict[str, float]:
        """The kinds that need more than the spam label's own cutoff."""
        by_kind = zip(KINDS, self.cutoffs.tolist(), strict=False)
        return {kind: own for kind, own in by_kind if own > cutoff}

    def common_in(self, bags: Bags | None) -> list[str]:
        """The kinds that more than a few of these documents are of, or else of the spam."""
        shares = self._kinds(bags).mean(axis=0) if bags else self.shares
        return list(compress(KINDS, shares >= _NOTABLE_SHARE))

    def _kinds(self, bags: Bags) -> Mask:
        return kinds_in(self.home.signs_of(bags))[:, : len(self.cutoffs)]


def _shares(counts: Indices, examples: int) -> Floats:
    """Like mails count once in a language, so its share is of all that count in any."""
    in_any = max(1, int(counts[_IS_A_LANGUAGE].sum()))
    shares: Floats = counts / np.where(_IS_A_LANGUAGE, in_any, examples)
    return shares


def gap_note(kind: str) -> str:
    return f"spam {kind} is less often sure, or never, until more good mail like it is learned"
