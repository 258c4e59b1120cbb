"""Lemma accuracy in four spellings, beside spaCy's lookup lemmatiser and simplemma.

    python benchmarks/lemmas.py DATA

DATA holds `lemmas/*.conllu`. spaCy's `ro_core_news_md` is measured too, if it is installed.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import simplemma
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import is_package

from rotext.romanian import fold

NEURAL = "ro_core_news_md"
CONTENT_WORDS = {"NOUN", "VERB", "ADJ", "ADV"}
CEDILLAS = str.maketrans("șțȘȚ", "şţŞŢ")
BARE = str.maketrans("ăâîșțĂÂÎȘȚ", "aaistAAIST")
SPELLINGS: dict[str, Callable[[str], str]] = {
    "As written": str,
    "Cedillas": lambda form: form.translate(CEDILLAS),
    "No diacritics": lambda form: form.translate(BARE),
    "Capitals": str.upper,
}


class Token(NamedTuple):
    form: str
    lemma: str
    part_of_speech: str


Treebank = list[list[Token]]
System = Callable[[list[str]], list[str]]
Judge = Callable[[str, Token], bool]


def read_treebank(path: Path) -> Treebank:
    blocks = path.read_text("utf-8").strip().split("\n\n")
    sentences = ([line.split("\t") for line in block.splitlines()] for block in blocks)
    return [[Token(*row[1:4]) for row in rows if row[0].isdigit()] for rows in sentences]


def spacy_lookup() -> Language:
    nlp = spacy.blank("ro")
    nlp.add_pipe("lemmatizer", config={"mode": "lookup"})
    nlp.initialize()
    return nlp


def through(nlp: Language) -> System:
    return lambda forms: [token.lemma_ for token in nlp(Doc(nlp.vocab, words=forms))]


def same_letters(lemma: str, token: Token) -> bool:
    return fold(lemma) == fold(token.lemma)


def identical(lemma: str, token: Token) -> bool:
    return lemma == token.lemma


def accepting_verbs(nlp: Language) -> Judge:
    """Also right: for an adjective, the verb that spaCy's table gives its participle."""
    table = nlp.get_pipe("lemmatizer").lookups.get_table("lemma_lookup")

    def judge(lemma: str, token: Token) -> bool:
        participle = token.part_of_speech == "ADJ" and token.lemma.endswith(("t", "s"))
        return same_letters(lemma, token) or (participle and lemma == table.get(token.lemma))

    return judge


def accuracy(system: System, treebank: Treebank, spell: Callable[[str], str], judge: Judge) -> str:
    """A system gets whole sentences, and is judged on their content words."""
    share = fmean(
        judge(lemma, token)
        for tokens in treebank
        for lemma, token in zip(system([spell(each.form) for each in tokens]), tokens, strict=True)
        if token.part_of_speech in CONTENT_WORDS
    )
    return f"{100 * share:.1f}"


def print_accuracy(paths: list[Path]) -> None:
    treebanks = [read_treebank(path) for path in paths]
    lookup, ours = spacy_lookup(), spacy.blank("ro")
    ours.add_pipe("rotext_lemmatizer")
    systems: dict[str, System] = {
        "spaCy lookup": through(lookup),
        "simplemma": lambda forms: [simplemma.lemmatize(form, lang="ro") for form in forms],
        **({"spaCy neural": through(spacy.load(NEURAL))} if is_package(NEURAL) else {}),
        "rotext": through(ours),
    }
    halves = [sentences[len(sentences) // 2 :] for sentences in treebanks]
    with_verbs = accepting_verbs(lookup)
    rows: list[tuple[str, System, list[Treebank], Judge]] = [
        *((name, system, treebanks, same_letters) for name, system in systems.items()),
        ("rotext, second halves", systems["rotext"], halves, same_letters),
        ("rotext, verb accepted for a participle", systems["rotext"], treebanks, with_verbs),
        *((f"{name}, strict", system, treebanks, identical) for name, system in systems.items()),
    ]
    print("Lemmas right, %:", " / ".join(path.stem for path in paths), end="\n\n")
    print("| System |", " | ".join(SPELLINGS), "|\n|---" + "|---" * len(SPELLINGS) + "|")
    for name, system, parts, judge in rows:
        cells = (
            " / ".join(accuracy(system, part, spell, judge) for part in parts)
            for spell in SPELLINGS.values()
        )
        print(f"| {name} |", " | ".join(cells), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    print_accuracy(sorted(parser.parse_args().data.glob("lemmas/*.conllu")))


if __name__ == "__main__":
    main()
