"""The data that the lexicon is compiled from, in one spelling."""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

import wordfreq
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from rotext.romanian.spelling import modern, tidy

_WORD = re.compile("[a-zăâîșț]+(?:-[a-zăâîșț]+)*")
# Of a verb like lucra. The last two are what shows a paradigm to be a verb's.
_EZ_ENDINGS = "a ez ezi ează ăm ați eze am ai au ă at ată ate atu ând ându aserăm"
_VOWEL = re.compile("[aăâeiîouy]")


def spacy_table() -> dict[str, str]:
    """Forms and their lemmas, as shipped."""
    packed = files("spacy_lookups_data") / "data" / "ro_lemma_lookup.json.gz"
    table: dict[str, str] = json.loads(gzip.decompress(packed.read_bytes()))
    return table


def form_lemma_pairs(spacy: dict[str, str]) -> list[tuple[str, str]]:
    """The words of spaCy's table, then those that simplemma adds or reads otherwise."""
    simplemma = DefaultDictionaryFactory().get_dictionary("ro").items()
    pairs = _plain_words(spacy.items())
    forms = {form for form, _ in pairs}
    return pairs + [
        (form, lemma)
        for form, lemma in _plain_words(pair for pair in simplemma if spacy.get(pair[0]) != pair[1])
        if modern(form) == form or modern(form) not in forms
    ]


def abbreviations(spacy: dict[str, str]) -> dict[str, str]:
    """Those of one word, such as `art.`; a single letter could stand for anything."""
    return {
        form: lemma
        for form, lemma in spacy.items()
        if form[-1] == "." and len(form) > 3 and _WORD.fullmatch(form[:-1] + lemma)
    }


def frequencies(language: str) -> dict[str, float]:
    """Occurrences in a million words."""
    found: defaultdict[str, float] = defaultdict(float)
    for word, share in wordfreq.get_frequency_dict(language, "small").items():
        if _WORD.fullmatch(word := tidy(word)):
            found[word] += share * 1e6
    return dict(found)


def irregular_words() -> dict[str, str]:
    groups = map(str.split, re.split("[;\n]", _own_list("irregular.txt")))
    return {word: words[0] for words in groups for word in words}


def new_verbs() -> list[tuple[str, str]]:
    """Forms and their lemmas. A g stays hard before an e: loghez."""
    return [
        (re.sub("g(?=e(?:z.?|ază)$)", "gh", verb[:-1] + ending), verb)
        for verb in _own_list("new_verbs.txt").split()
        for ending in _EZ_ENDINGS.split()
    ]


def _own_list(name: str) -> str:
    return re.sub("#.*", "", Path(__file__).with_name(name).read_text("utf-8"))


def _plain_words(pairs: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Without phrases, abbreviations and symbols: `mg`, `No` and `VII` would mislead."""
    words = []
    for written, lemma in pairs:
        form = written
        if not _WORD.fullmatch(form + lemma):
            form, lemma = tidy(form), tidy(lemma)
            if len(form) < 3 or written.isupper() or not _WORD.fullmatch(form + lemma):
                continue
        # The tables give necumpărând the lemma cumpăra, which says the opposite.
        if form.startswith("ne") and (lemma[0] != "n" or form.startswith(f"ne{lemma[:3]}")):
            continue
        if len(form) > 1 and _VOWEL.search(form) and "-" not in (form[-1], lemma[0]):
            words.append((form, lemma))
    return words
