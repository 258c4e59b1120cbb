"""Lemma accuracy in four spellings, beside spaCy's lookup lemmatiser and simplemma.

    python benchmarks/lemmas.py DATA

DATA holds `lemmas/*.conllu`.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import simplemma
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from rotext.romanian import fold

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


System = Callable[[list[str]], list[str]]
Judge = Callable[[str, Token], bool]


def read_treebank(path: Path) -> list[Token]:
    rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
    return [Token(*row[1:4]) for row in rows if row[0].isdigit() and row[3] in CONTENT_WORDS]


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


def accuracy(system: System, tokens: list[Token], spell: Callable[[str], str], judge: Judge) -> str:
    lemmas = system([spell(token.form) for token in tokens])
    return f"{100 * sum(map(judge, lemmas, tokens, strict=True)) / len(tokens):.1f}"


def print_accuracy(paths: list[Path]) -> None:
    treebanks = [read_treebank(path) for path in paths]
    lookup, ours = spacy_lookup(), spacy.blank("ro")
    ours.add_pipe("rotext_lemmatizer")
    systems: dict[str, System] = {
        "spaCy lookup": through(lookup),
        "simplemma": lambda forms: [simplemma.lemmatize(form, lang="ro") for form in forms],
        "rotext": through(ours),
    }
    rows: list[tuple[str, System, Judge]] = [
        *((name, system, same_letters) for name, system in systems.items()),
        ("rotext, verb accepted for a participle", systems["rotext"], accepting_verbs(lookup)),
        *((f"{name}, strict", system, identical) for name, system in systems.items()),
    ]
    print("Lemmas right, %:", " / ".join(path.stem for path in paths), end="\n\n")
    print("| System |", " | ".join(SPELLINGS), "|\n|---" + "|---" * len(SPELLINGS) + "|")
    for name, system, judge in rows:
        cells = (
            " / ".join(accuracy(system, tokens, spell, judge) for tokens in treebanks)
            for spell in SPELLINGS.values()
        )
        print(f"| {name} |", " | ".join(cells), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    print_accuracy(sorted(parser.parse_args().data.glob("lemmas/*.conllu")))


if __name__ == "__main__":
    main()
