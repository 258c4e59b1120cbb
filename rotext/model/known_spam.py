"""Tells near copies of some documents, by MinHash of their words."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from rotext.bayes.arrays import Keys, Mask, distinct, starts_a_run
from rotext.bayes.bags import Bags
from rotext.bayes.keys import Index, Kind, kinds_of, mix
from rotext.model.mail_kinds import are_links

# A band is the same for 95% of mails that share 95% of their words, and for 5% that share 70%.
_BANDS, _HASHES_A_BAND = 4, 12
_SEEDS = mix(np.arange(1, _BANDS * _HASHES_A_BAND + 1, dtype=np.uint64))


@dataclass(frozen=True)
class Originals:
    keys: Keys = field(default_factory=lambda: np.empty(0, np.uint64))

    def extended(self, bags: Bags, chosen: Mask) -> Self:
        keys = _fingerprints(bags, chosen).ravel()
        return type(self)(distinct(np.append(self.keys, keys[keys > 0])))

    def have_copies(self, bags: Bags, chosen: Mask) -> Mask:
        is_copy = np.zeros(bags.size, bool)
        is_copy[Index(self.keys).find(_fingerprints(bags, chosen).ravel())[0] // _BANDS] = True
        return is_copy


def _fingerprints(bags: Bags, chosen: Mask) -> Keys:
    """A row for each document, of zeros if it is not chosen or has no words."""
    documents, forms = bags.distinct_words()
    terms = bags.forms.terms().take(forms)
    is_word = chosen[documents] & (kinds_of(terms) == Kind.TERM)
    owners, words = documents[is_word], terms[is_word]
    starts = starts_a_run(owners).nonzero()[0]
    least = np.array([np.minimum.reduceat(mix(mix(words ^ seed)), starts) for seed in _SEEDS])
    # Phishing copies the words of real mail, but must link elsewhere.
    links, is_link = np.zeros(bags.size, np.uint64), bags.forms.rows(are_links).take(forms)
    np.add.at(links, documents[is_link], terms[is_link])
    bands = least.reshape(_BANDS, _HASHES_A_BAND, len(starts)).sum(axis=1) + links[owners[starts]]
    fingerprints = np.zeros((bags.size, _BANDS), np.uint64)
    fingerprints[owners[starts]] = mix(bands.T)
    return fingerprints
