"""How probable a spam must be to be sure, so that hardly any good mail is lost."""

import numpy as np
from numpy.typing import NDArray

Confidences = NDArray[np.float32]

# Half of the 0.2% that a sure spam may cost, so that new mail stays under it too.
_HAM_LOST = 0.001
_SPAM_DOUBT = 0.01
USUAL_CUTOFF = 1 - _SPAM_DOUBT
_ENOUGH_HAM = 100
_MANY_MISFILED = 3
# How far good mail reaches into the spam: at least, and for each share of mistakes.
_LEAST_REACH, _REACH_A_MISS, _REACH_A_LOSS = 0.05, 5, 10
_UNSEEN_MISSES = 2


def spam_cutoff(caught: Confidences, lost: Confidences, spam: int, ham: int) -> float:
    """Above nearly all the held-out ham, unless some of that was evidently misfiled.

    `caught` and `lost` are the held-out spam and ham that were taken for spam, the surest first.
    """
    typical, floor = _typical_spam(caught, lost, spam, ham), lowest_cutoff(spam, ham)
    # Much misfiled spam keeps every probability low. One or two may be corrected verdicts.
    if (lost > typical).sum() >= _MANY_MISFILED:
        floor = min(floor, typical)
    allowed = max(0, int(_HAM_LOST * ham) - 1)
    return float(np.minimum(lost[allowed:], typical).astype(float).max(initial=floor))


def lowest_cutoff(spam: int, ham: int) -> float:
    """A few ham say little about the rest of a mailbox, so a small model must be surer."""
    plenty = min(1, ham / _ENOUGH_HAM)
    # A model that saw more spam than ham leans towards spam, and most of all if the ham is few.
    balance = min(1, ham / max(spam, 1))
    return 1 - _SPAM_DOUBT * plenty * balance * max(plenty, balance)


def _typical_spam(caught: Confidences, lost: Confidences, spam: int, ham: int) -> float:
    """The probability above which a ham is more likely a spam that was left in the inbox."""
    if not ham or len(caught) <= spam // 2:
        return 1.0
    # Half of what was misfiled lies above the median spam, where good mail hardly comes.
    really_lost = max(0, len(lost) - 2 * (lost > caught[spam // 2]).sum()) / ham
    missed = 1 - len(caught) / spam + _UNSEEN_MISSES / min(ham, spam)
    reach = _LEAST_REACH + _REACH_A_MISS * missed + _REACH_A_LOSS * really_lost
    return float(caught[place]) if (place := int(spam * (1 - reach))) > 0 else 1.0
