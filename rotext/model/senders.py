"""Senders of good mail and of no spam. Their mail is never a sure spam.

A fit gives one rescued mail little weight, and would soon lose its sender's next one again.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from xxhash import xxh3_64_intdigest

from rotext.bayes.arrays import Keys, Mask, distinct
from rotext.bayes.forms import TRAIT
from rotext.bayes.keys import Index
from rotext.document import Document
from rotext.model.ledger import Example
from rotext.model.reader import trait_form
from rotext.sources.mail.traits import SENDER, SENDING_KINDS

# A forger knows an address, but seldom how its owner sends mail.
_NAMING = (SENDER, *SENDING_KINDS)
_NAMING_LINE = re.compile(f"\n({TRAIT}(?:{'|'.join(_NAMING)}).*)")
_WAY_BITS = 16
_NOBODY = 0


@dataclass(frozen=True)
class GoodSenders:
    keys: Keys
    """A hash of the address, and in the lowest bits one of the way of sending."""
    spammers: Keys
    """The hashes of the addresses that sent spam."""

    @classmethod
    def among(cls, spams: Sequence[Example], hams: Sequence[Example]) -> Self:
        return cls(*np.empty((2, 0), np.uint64)).extended(spams, hams)

    def extended(self, spams: Iterable[Example] = (), hams: Iterable[Example] = ()) -> Self:
        spammers = distinct(np.append(self.spammers, _keys_of(spams) >> _WAY_BITS))
        keys = distinct(np.append(self.keys, _keys_of(hams)))
        is_good = (keys != _NOBODY) & ~np.isin(keys >> _WAY_BITS, spammers)
        return type(self)(keys[is_good], spammers)

    def sent(self, documents: Sequence[Document]) -> Mask:
        naming = (
            [trait_form(t) for t in each.traits if t.startswith(_NAMING)] for each in documents
        )
        is_theirs = np.zeros(len(documents), bool)
        is_theirs[self._index.find(np.fromiter(map(_key, naming), np.uint64))[0]] = True
        return is_theirs

    @cached_property
    def _index(self) -> Index:
        return Index(self.keys)


def _keys_of(examples: Iterable[Example]) -> Keys:
    return np.fromiter((_key(_NAMING_LINE.findall(e.bag.forms)) for e in examples), np.uint64)


def _key(forms: list[str]) -> int:
    address = next((form for form in forms if form.startswith(TRAIT + SENDER)), "")
    if "@" not in address:
        return _NOBODY
    way = xxh3_64_intdigest("".join(sorted(forms)).encode()) % (1 << _WAY_BITS)
    return xxh3_64_intdigest(address.encode()) >> _WAY_BITS << _WAY_BITS | way
