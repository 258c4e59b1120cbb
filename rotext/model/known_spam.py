"""Tells near copies of the spam that a model has learned, by MinHash of their words.

A model that has seen little good mail is wary, but need not doubt a spam that it was shown.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from typing import Self

import numpy as np

from rotext.bayes.arrays import Keys, Mask, distinct, starts_a_run
from rotext.bayes.bags import Bags
from rotext.bayes.forms import Forms
from rotext.bayes.keys import Index, Kind, kinds_of, mix
from rotext.model.ledger import Example, unpacked
from rotext.model.reader import trait_form
from rotext.sources.mail.traits import (
    ATTACHMENT_TYPE,
    BOUNCE,
    INVITATION,
    LINK,
    OWN_LINK,
    OWN_RELAY,
)

_NEWEST, _FEWEST_WORDS = 2000, 30
_BAITS = (trait_form(LINK), trait_form(ATTACHMENT_TYPE))
# A band is the same for 95% of mails that share 95% of their words, and for 5% that share 70%.
_BANDS, _HASHES_A_BAND = 4, 12
_SEEDS = mix(np.arange(1, _BANDS * _HASHES_A_BAND + 1, dtype=np.uint64))


@dataclass(frozen=True)
class KnownSpam:
    keys: Keys

    @classmethod
    def among(cls, spams: Sequence[Example], forms: Forms) -> Self:
        now = time.time()
        newest = sorted(spams, key=lambda spam: spam.day(now))[-_NEWEST:]
        return cls(np.empty(0, np.uint64)).extended(newest, forms)

    def extended(self, spams: Sequence[Example], forms: Forms) -> Self:
        own = list(filterfalse(_is_like_good_mail, spams))
        found = (_fingerprints(bags, np.ones(bags.size, bool)) for bags in unpacked(own, forms))
        keys = distinct(np.concatenate([self.keys, *found], axis=None))
        return type(self)(keys[keys > 0])

    def copied_in(self, bags: Bags, chosen: Mask) -> Mask:
        is_copy = np.zeros(bags.size, bool)
        is_copy[self._index.find(_fingerprints(bags, chosen).ravel())[0] // _BANDS] = True
        return is_copy

    @cached_property
    def _index(self) -> Index:
        return Index(self.keys)


def _is_like_good_mail(spam: Example) -> bool:
    """A program or a real service wrote it, and its good mail is a near copy too."""
    is_from_a_service = all(map(spam.has_trait, (OWN_RELAY, OWN_LINK)))
    return is_from_a_service or any(map(spam.has_trait, (BOUNCE, INVITATION)))


def _fingerprints(bags: Bags, chosen: Mask) -> Keys:
    """A row for each document, of zeros if it is not chosen or is as short as a stock phrase."""
    documents, forms = bags.distinct_words()
    terms = bags.forms.terms().take(forms)
    is_word = chosen[documents] & (kinds_of(terms) == Kind.TERM)
    is_word &= np.bincount(documents, is_word)[documents] >= _FEWEST_WORDS
    owners, words = documents[is_word], terms[is_word]
    starts = starts_a_run(owners).nonzero()[0]
    least = np.array([np.minimum.reduceat(mix(mix(words ^ seed)), starts) for seed in _SEEDS])
    # Phishing copies the words of real mail, but must link elsewhere or attach something else.
    baits, is_bait = np.zeros(bags.size, np.uint64), bags.forms.rows(_are_baits).take(forms)
    np.add.at(baits, documents[is_bait], terms[is_bait])
    bands = least.reshape(_BANDS, _HASHES_A_BAND, len(starts)).sum(axis=1) + baits[owners[starts]]
    fingerprints = np.zeros((bags.size, _BANDS), np.uint64)
    fingerprints[owners[starts]] = mix(bands.T)
    return fingerprints


def _are_baits(forms: Forms, start: int) -> Mask:
    return forms.starting_with(_BAITS, start)
