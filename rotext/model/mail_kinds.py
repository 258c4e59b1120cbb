"""Broad kinds of mail, any of which good mail may well be. Each is told by signs, one to a bit."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Self

import numpy as np

from rotext.bayes.arrays import Indices, Keys, Mask, distinct
from rotext.bayes.bags import Bags
from rotext.bayes.forms import Forms
from rotext.bayes.keys import Kind, string_keys
from rotext.model.languages import COMMON_WORDS
from rotext.model.ledger import Example
from rotext.model.reader import trait_form
from rotext.sources.mail.traits import BOUNCE, DOMAIN, INVITATION, LINK, LIST

# A stored model has the first so many.
KINDS = (
    *("in English", "in Romanian", "with a bounce", "with a link", "from a new source"),
    *("with an invitation", "in Hungarian", "in German", "in French", "in Italian", "in Spanish"),
)
LANGUAGES = [f"in {language}" for language in COMMON_WORDS]
# A document's signs are a column of bits for each language's words, and a last one for the rest.
_BITS = 32
_BOUNCE, _INVITATION, _LINK, _HOME = (_BITS * len(LANGUAGES) + bit for bit in range(4))
_SIGNS = {trait_form(BOUNCE): _BOUNCE, trait_form(INVITATION): _INVITATION} | {
    word: _BITS * column + bit
    for column, words in enumerate(COMMON_WORDS.values())
    for bit, word in enumerate(words.split())
}
_NO_SIGN = -1
_FEW, _FEW_SOURCES, _MANY_SOURCES = 0.15, 5, 10
_SOURCE_LINE = re.compile(f"\n((?:{trait_form(DOMAIN)}|{trait_form(LIST)}).*)")


@dataclass(frozen=True)
class Home:
    """The few domains or lists that nearly all the good mail came from, as in a firm's archive."""

    keys: Keys

    @classmethod
    def of(cls, hams: Sequence[Example], spams: Sequence[Example]) -> Self:
        """It is empty if they are not few, or if those of the spam are few too."""
        chosen: list[str] = []
        rest = [_SOURCE_LINE.findall(ham.bag.forms) for ham in hams]
        strangers = {source for spam in spams for source in _SOURCE_LINE.findall(spam.bag.forms)}
        while len(chosen) < _FEW_SOURCES and any(rest) and len(strangers) >= _MANY_SOURCES:
            [(commonest, _)] = Counter(chain.from_iterable(rest)).most_common(1)
            chosen.append(commonest)
            rest = [sources for sources in rest if commonest not in sources]
            if len(rest) <= _FEW * len(hams):
                return cls(string_keys(chosen, Kind.TRAIT))
        return cls(np.empty(0, np.uint64))

    def signs_of(self, bags: Bags) -> Indices:
        every = bags.forms.rows(self._signs).take(bags.words)
        places = (every != _NO_SIGN).nonzero()[0]
        columns, bits = np.divmod(every.take(places), _BITS)
        signs = np.zeros((bags.size, len(LANGUAGES) + 1), np.int64)
        np.bitwise_or.at(signs, (bags.word_documents.take(places), columns), 1 << bits)
        return signs

    def _signs(self, forms: Forms, start: int) -> Indices:
        new = forms.since(start)
        signs = np.fromiter(map(_SIGNS.get, new, repeat(_NO_SIGN), strict=False), np.int64)
        signs[forms.starting_with(trait_form(LINK), start)] = _LINK
        signs[np.isin(forms.terms()[start:], self.keys)] = _HOME
        return signs


def kinds_in(signs: Indices) -> Mask:
    """A row for each document, and a column for each kind."""

    def has(sign: int) -> Mask:
        return signs[:, -1] & 1 << sign % _BITS > 0

    words = np.bitwise_count(signs[:, :-1].T)
    columns = dict(zip(LANGUAGES, words == words.max(axis=0).clip(1), strict=True)) | {
        "with a bounce": has(_BOUNCE),
        "with an invitation": has(_INVITATION),
        "with a link": has(_LINK),
        "from a new source": ~has(_HOME),
    }
    return np.column_stack([columns[kind] for kind in KINDS])


def count_kinds(signs: Indices) -> Indices:
    """Mails with just the same words of a language count once: those may be one disclaimer."""
    kinds = kinds_in(signs)
    counts: Indices = kinds.sum(axis=0)
    for column, kind in enumerate(map(KINDS.index, LANGUAGES)):
        counts[kind] = len(distinct(signs[kinds[:, kind], column]))
    return counts
