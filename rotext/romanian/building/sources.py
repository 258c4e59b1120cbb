"""The data that the lexicon is compiled from, in one spelling."""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import spacy_lookups_data
import wordfreq
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from rotext.romanian.spelling import tidy

_WORD = re.compile("[a-zăâîșț]+(?:-[a-zăâîșț]+)*")


def spacy_table() -> dict[str, str]:
    with gzip.open(f"{spacy_lookups_data.ro['lemma_lookup']}.gz") as file:
        return _plain_words(json.load(file).items())


def simplemma_table() -> dict[str, str]:
    return _plain_words(DefaultDictionaryFactory().get_dictionary("ro").items())


def frequencies(language: str) -> dict[str, float]:
    """Occurrences in a million words."""
    found: defaultdict[str, float] = defaultdict(float)
    for word, share in wordfreq.get_frequency_dict(language, "small").items():
        if _WORD.fullmatch(word := tidy(word)):
            found[word] += share * 1e6
    return dict(found)


def irregular_words() -> dict[str, str]:
    lemmas = {}
    for line in Path(__file__).with_name("irregular.txt").read_text("utf-8").splitlines():
        for group in line.partition("#")[0].split(";"):
            if words := group.split():
                lemmas |= dict.fromkeys(words, words[0])
    return lemmas


def _plain_words(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Without symbols and abbreviations. A capitalised or cedilla entry only fills a gap."""
    table: dict[str, str] = {}
    for written, lemma in pairs:
        form, lemma = tidy(written), tidy(lemma)
        if len(form) > 1 and _WORD.fullmatch(form) and _WORD.fullmatch(lemma):
            if form == written or form not in table:
                table[form] = lemma
    return table
