"""Compiles the lexicon from its sources. The same sources always give the same bytes."""

from rotext.romanian.building import sources
from rotext.romanian.building.endings import learn_endings
from rotext.romanian.lexicon import pack
from rotext.romanian.spelling import fold


def build() -> bytes:
    table = sources.spacy_table() | sources.simplemma_table()
    frequency = sources.frequencies("ro")
    for form, lemma in table.items():
        if lemma.endswith(("t", "s")) and f"{table.get(lemma)}se" in table:
            table[form] = table[lemma]
    lemmas = {fold(f): table[f] for f in sorted(table, key=lambda f: frequency.get(f, 0))}
    endings = learn_endings({form: lemma for form, lemma in lemmas.items() if form in frequency})
    irregular = sources.irregular_words()
    lemmas |= table | lemmas | {fold(f): lemma for f, lemma in irregular.items()} | irregular
    old = {fold(form.replace("â", "i")): fold(form) for form in table if "â" in form}
    return pack(lemmas, {form: new for form, new in old.items() if form not in lemmas}, endings)
