"""What a model's own forms meant when it was trained. It overrides the lexicon."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from rotext.bayes.forms import Reading
from rotext.bayes.keys import Keys, Kind, find, string_keys
from rotext.model.analyzers import Analyzer
from rotext.romanian import is_word


@dataclass(frozen=True)
class Glossary:
    """Kept as arrays, so that opening a model costs nothing for each word it knows."""

    keys: Keys = field(default_factory=lambda: np.empty(0, np.uint64))
    spans: NDArray[np.uint32] = field(default_factory=lambda: np.empty((0, 2), np.uint32))
    text: NDArray[np.uint8] = field(default_factory=lambda: np.empty(0, np.uint8))
    """In UTF-8: a spelling, a space and a term. One that equals its form is left out."""

    def look_up(self, forms: list[str]) -> list[tuple[str, str] | None]:
        """Each form's spelling and term, or None for a form that the model never met."""
        meanings: list[tuple[str, str] | None] = [None] * len(forms)
        found, rows = find(self.keys, string_keys(forms, Kind.SPELLING))
        text = self.text.data
        for i, (start, stop) in zip(found.tolist(), self.spans[rows].tolist(), strict=True):
            spelling, _, term = str(text[start:stop], "utf-8").partition(" ")
            meanings[i] = spelling or forms[i], term or forms[i]
        return meanings

    def extended(self, meanings: Mapping[str, tuple[str, str]]) -> Self:
        """With these forms too, none of which it holds yet."""
        entries = [
            f"{spelling if spelling != form else ''} {term if term != form else ''}".encode()
            for form, (spelling, term) in meanings.items()
        ]
        bounds = np.cumsum([len(self.text), *map(len, entries)]).astype(np.uint32)
        keys = np.concatenate([self.keys, string_keys(list(meanings), Kind.SPELLING)])
        spans = np.concatenate([self.spans, np.column_stack([bounds[:-1], bounds[1:]])])
        text = np.concatenate([self.text, np.frombuffer(b"".join(entries), np.uint8)])
        order = np.argsort(keys, kind="stable")
        return type(self)(keys[order], spans[order], text)


class Meanings:
    """Asks the glossary about forms first, and the analyzer about the rest."""

    def __init__(self, analyzer: Analyzer, glossary: Glossary, keep_new: bool) -> None:
        self.new: dict[str, tuple[str, str]] = {}
        """With `keep_new`, the analyzer's answers, for a glossary to take up."""
        self._resolve = analyzer.resolve
        self._glossary = glossary
        self._keep_new = keep_new and analyzer.has_lexicon

    def read(self, forms: list[str]) -> Reading:
        spellings, terms = [], []
        for form, meaning in zip(forms, self._glossary.look_up(forms), strict=True):
            if meaning is None:
                meaning = self._resolve(form)
                if self._keep_new and form[0].isalpha():
                    self.new[form] = meaning
            spellings.append(meaning[0])
            terms.append(meaning[1])
        return Reading(spellings, terms, list(map(is_word, forms)))
