"""What a model's own forms meant when it was trained. It overrides the lexicon."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rotext.bayes.arrays import Indices, Keys
from rotext.bayes.forms import TRAIT, Reading
from rotext.bayes.keys import Index, Kind, string_keys
from rotext.model.analyzers import Analyzer
from rotext.romanian import is_word

Meaning = tuple[str, str]
"""A form's standard spelling and its term."""


@dataclass(frozen=True)
class Glossary:
    """Kept as arrays, so that opening a model costs nothing for each word it knows."""

    keys: Keys = field(default_factory=lambda: np.empty(0, np.uint64))
    """Of the forms, sorted."""
    terms: Keys = field(default_factory=lambda: np.empty(0, np.uint64))
    spans: NDArray[np.uint32] = field(default_factory=lambda: np.empty((0, 2), np.uint32))
    text: NDArray[np.uint8] = field(default_factory=lambda: np.empty(0, np.uint8))
    """In UTF-8: a spelling, a space and a term. One that equals its form is left out."""

    def find(self, forms: Sequence[str]) -> tuple[Indices, Indices]:
        """Which of the forms it holds, and in which rows."""
        return self._index.find(string_keys(forms, Kind.TERM))

    def meaning(self, row: int, form: str) -> Meaning:
        start, stop = self.spans[row]
        spelling, _, term = self.text[start:stop].tobytes().decode().partition(" ")
        return spelling or form, term or form

    def is_respelt(self, rows: Indices) -> NDArray[np.bool_]:
        differs: NDArray[np.bool_] = self.text.take(self.spans[rows, 0]) != ord(" ")
        return differs

    def extended(self, meanings: Mapping[str, Meaning]) -> Self:
        """With these forms too, none of which it holds yet."""
        forms = list(meanings)
        entries = [
            f"{spelling if spelling != form else ''} {term if term != form else ''}".encode()
            for form, (spelling, term) in meanings.items()
        ]
        bounds = np.cumsum([len(self.text), *map(len, entries)]).astype(np.uint32)
        keys = np.concatenate([self.keys, string_keys(forms, Kind.TERM)])
        terms = np.concatenate([self.terms, _term_keys(forms, list(meanings.values()))])
        spans = np.concatenate([self.spans, np.column_stack([bounds[:-1], bounds[1:]])])
        text = np.concatenate([self.text, np.frombuffer(b"".join(entries), np.uint8)])
        order = np.argsort(keys, kind="stable")
        return type(self)(keys[order], terms[order], spans[order], text)

    @cached_property
    def _index(self) -> Index:
        return Index(self.keys)


class Meanings:
    """Asks the glossary about forms first, and the analyzer about the rest."""

    def __init__(self, analyzer: Analyzer, glossary: Glossary, keep_new: bool) -> None:
        self.new: dict[str, Meaning] = {}
        """With `keep_new`, the analyzer's answers, for a glossary to take up."""
        self._resolve = analyzer.resolve
        self._glossary = glossary
        self._keep_new = keep_new and analyzer.has_lexicon

    def read(self, forms: list[str]) -> Reading:
        terms, spellings = np.zeros(len(forms), np.uint64), forms.copy()
        found, rows = self._glossary.find(forms)
        terms[found] = self._glossary.terms.take(rows)
        for i in self._glossary.is_respelt(rows).nonzero()[0].tolist():
            spellings[found[i]] = self._glossary.meaning(rows[i], forms[found[i]])[0]

        others = (terms == 0).nonzero()[0].tolist()
        unknown = [forms[i] for i in others]
        resolve = self._resolve
        meanings = [("", form) if form[0] == TRAIT else resolve(form) for form in unknown]
        terms[others] = _term_keys(unknown, meanings)
        for i, meaning in zip(others, meanings, strict=True):
            spellings[i] = meaning[0]
        if self._keep_new:
            self.new.update(p for p in zip(unknown, meanings, strict=True) if p[0][0] != TRAIT)
        return Reading(terms, spellings)

    def terms(self, forms: list[str]) -> list[str]:
        """As text, to show."""
        rows = dict(zip(*map(np.ndarray.tolist, self._glossary.find(forms)), strict=True))
        return [
            (self._glossary.meaning(rows[i], form) if i in rows else self._resolve(form))[1]
            for i, form in enumerate(forms)
        ]


def _term_keys(forms: Sequence[str], meanings: Sequence[Meaning]) -> Keys:
    word, mark, trait = map(int, (Kind.TERM, Kind.PUNCTUATION, Kind.TRAIT))
    kinds = [trait if form[0] == TRAIT else word if is_word(form) else mark for form in forms]
    return string_keys([term for _, term in meanings], kinds)
