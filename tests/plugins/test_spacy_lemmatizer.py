import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("ro")
    nlp.add_pipe("rotext_lemmatizer")
    return nlp


def test_it_sets_dictionary_forms_and_leaves_marks_alone(nlp):
    lemmas = [token.lemma_ for token in nlp("CUMPARATI facturile...\n\nDă-mi site-ul")]
    assert lemmas == ["cumpăra", "factură", "...", "\n\n", "da", "eu", "site", "-ul"]


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [("E-mail", "e- email"), ("d-na", "d- doamnă"), ("i-am", "el avea"), ("mi-l", "eu el")],
)
def test_the_pieces_of_a_hyphenated_word_are_read_together(nlp, text, lemmas):
    assert [token.lemma_ for token in nlp(text)] == lemmas.split()


def test_it_takes_given_words(nlp):
    doc = nlp(Doc(nlp.vocab, words=["într-", "o", "ţară", "site-ului"]))
    assert [token.lemma_ for token in doc] == ["întru", "un", "țară", "site"]


def test_a_saved_pipeline_loads_with_no_import_of_ours(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    script = "import spacy, sys; print(spacy.load(sys.argv[1])('copiilor')[0].lemma_)"
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True)
    assert output == "copil\n"
