"""The latest mail in a ledger, if nearly all of it has one label.

People report spam, and seldom good mail. What a server has begun to add to all mail, such as a
relay or a footer, would then pass for a sign of spam.
"""

import time
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from rotext.bayes.arrays import Indices
from rotext.model.ledger import Example

_FEW = 0.15
_NEWEST = 5


class Ages(NamedTuple):
    """Each is in order of days, the newest first."""

    latest: list[Example]
    earlier: list[Example]


def by_age(examples: Iterable[Example]) -> Ages:
    day = partial(Example.day, now=time.time())
    mails = sorted((each for each in examples if each.is_mail), key=day, reverse=True)
    ends = np.flatnonzero(np.diff(list(map(day, mails)))) + 1
    run = max((_run_of(mail.label, mails, ends) for mail in mails[:_NEWEST]), default=0)
    return Ages(mails[:run], mails[run:]) if run > 1 else Ages([], mails)


def _run_of(label: str, mails: Sequence[Example], ends: Indices) -> int:
    """The last of the `ends` up to which other labels are far rarer than they are in all."""
    others = np.cumsum([mail.label != label for mail in mails]) / np.arange(1, len(mails) + 1)
    return int(ends[others[ends - 1] <= _FEW * others[-1]].max(initial=0))
