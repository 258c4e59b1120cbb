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
from rotext.model.ledger import Example
from rotext.model.reader import trait_form
from rotext.sources.mail.traits import BOUNCE, DOMAIN, LINK, LIST

# Not every language: few people ever get good mail in Chinese. Stored models keep this order.
KINDS = ("in English", "in Romanian", "with a bounce", "with a link", "from a new source")
# With the other signs, they fill an int64.
_ENGLISH_WORDS = """the and of to you your for with this that is have from will can but not what
    about there when just would all they out get our more if"""
_ROMANIAN_WORDS = """si sa pentru este sunt cu pe din nu mai fost sau prin acest dar cum foarte doar
    aici acum avem vom poate toate fiind spre cel unei unui despre"""
_WORDS = _ENGLISH_WORDS.split() + _ROMANIAN_WORDS.split()
_ENGLISH = (1 << len(_ENGLISH_WORDS.split())) - 1
_ROMANIAN = (1 << len(_WORDS)) - 1 - _ENGLISH
_BOUNCE, _LINK, _HOME = (1 << bit for bit in range(len(_WORDS), len(_WORDS) + 3))
_SIGNS = {word: 1 << bit for bit, word in enumerate(_WORDS)} | {trait_form(BOUNCE): _BOUNCE}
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

    def signs_of_examples(self, examples: Sequence[Example], forms: Forms) -> Indices:
        numbered = (forms.numbers(example.bag.forms.split("\n")) for example in examples)
        return np.array([np.bitwise_or.reduce(forms.rows(self._signs)[own]) for own in numbered])

    def signs_of_bags(self, bags: Bags) -> Indices:
        signs = np.zeros(bags.size, np.int64)
        np.bitwise_or.at(signs, bags.word_documents, bags.forms.rows(self._signs).take(bags.words))
        return signs

    def _signs(self, forms: Forms, start: int) -> Indices:
        new = forms.since(start)
        signs = np.fromiter(map(_SIGNS.get, new, repeat(0), strict=False), np.int64)
        signs[list(map(str.startswith, new, repeat(trait_form(LINK)), strict=False))] = _LINK
        signs[np.isin(forms.terms()[start:], self.keys)] = _HOME
        return signs


def kinds_in(signs: Indices) -> Mask:
    """A row for each document, and a column for each kind."""
    english, romanian = np.bitwise_count(signs & _ENGLISH), np.bitwise_count(signs & _ROMANIAN)
    most = np.maximum(english, romanian).clip(1)
    others = [signs & _BOUNCE > 0, signs & _LINK > 0, signs & _HOME == 0]
    return np.column_stack([english == most, romanian == most, *others])


def count_kinds(signs: Indices) -> Indices:
    """Mails with just the same words of a language count once: those may be one disclaimer."""
    kinds = kinds_in(signs)
    counts: Indices = kinds.sum(axis=0)
    for column, language in enumerate((_ENGLISH, _ROMANIAN)):
        counts[column] = len(distinct(signs[kinds[:, column]] & language))
    return counts
