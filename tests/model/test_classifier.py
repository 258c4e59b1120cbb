import pickle
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rotext
from rotext import Classifier, Document
from rotext.model import reader
from rotext.model.settings import METHODS
from support.models import scores

SPELLINGS = [
    lambda text: text.translate(str.maketrans("șțȘȚ", "şţŞŢ")),
    lambda text: text.translate(str.maketrans("ăâîșțĂÂÎȘȚ", "aaistAAIST")),
    lambda text: unicodedata.normalize("NFD", text),
    str.upper,
]
WORDS = "Cumpărați până mâine dă-mi-l într-o și-ți TVA-ul dvs. 10,5% câștigați! pește www.ș.ro"
SENTENCES = st.lists(st.sampled_from(WORDS.split()) | st.text("aăâîsșțt-.", max_size=9)).map(
    " ".join
)


@pytest.fixture(scope="module")
def folders():
    return list(rotext.read("mail-folders", labelled=True))[::3]


@pytest.fixture(scope="module", params=[(m, many) for m in METHODS for many in (False, True)])
def model(request, mails, folders):
    method, many_labels = request.param
    return Classifier.train(folders if many_labels else mails[::3], method=method)


def test_classifies_mail_that_it_has_not_seen(mails):
    held_out = mails[::4]
    classifier = Classifier.train([mail for i, mail in enumerate(mails) if i % 4])
    verdicts = classifier.classify_many(held_out)
    assert sum(v.label == m.label for v, m in zip(verdicts, held_out, strict=True)) > 0.88 * 205


@settings(max_examples=40)
@given(SENTENCES, SENTENCES)
def test_every_spelling_scores_the_same(model, subject, body):
    def forms(spell):
        head = f"From: {spell('Ștefan Țurcanu')} <s@example.ro>\nSubject: {spell(subject)}"
        return [spell(body), f"{head}\n\n{spell(body)}".encode()]

    for spell in SPELLINGS:
        assert scores(model, forms(spell)) == scores(model, forms(str))


def test_an_interrupted_call_leaves_later_scores_right(model, mails, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    fresh = model.scoring_only()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(reader, "tokenize_each", interrupt)
        fresh.classify(mails[0])
    assert scores(fresh, mails[:5]) == scores(model, mails[:5])


def test_a_score_depends_on_neither_batch_nor_cache_nor_thread(model, mails, monkeypatch):
    together = scores(model, mails[:60])
    monkeypatch.setattr(reader, "_CACHED_FORMS", 500)
    with ThreadPoolExecutor(4) as threads:
        backwards = list(threads.map(pickle.loads(pickle.dumps(model)).classify, mails[59::-1]))
    assert [prediction.scores for prediction in reversed(backwards)] == together


def test_probabilities_are_the_scores_normalised(model, mails):
    verdict = model.classify(mails[0])
    total = sum(10**score for score in verdict.scores.values())
    assert verdict.probabilities == pytest.approx(
        {k: 10**s / total for k, s in verdict.scores.items()}
    )


@settings(max_examples=40)
@given(SENTENCES | st.text(st.characters(), max_size=40), SENTENCES)
def test_shares_and_constant_add_up_to_the_score(model, text, subject):
    document = Document(text, subject=subject, traits=("has:to", "link-tld:example"))
    for label in model.labels[:2]:
        explanation = model.explain(document, label)
        total = explanation.constant + sum(share.share for share in explanation.shares)
        assert total == pytest.approx(model.classify(document).scores[label], abs=1e-9)


def test_explains_words_as_they_were_written(trained):
    shares = trained.explain("CUMPARATI premiile, premiile").shares
    words = {(s.form, s.lemma, s.occurrences) for s in shares if s.kind == "word"}
    assert words == {("CUMPARATI", "cumpăra", 1), ("premiile", "premiu", 2)}


@pytest.mark.parametrize("text", ["", "!!! ???", "qzxwv kjhgq", "câștigpremiuclick!"])
def test_a_text_with_no_known_word_is_not_sure(model, mails, text):
    assert not model.classify(Document(text, traits=mails[-1].traits)).sure


def test_only_the_weighted_method_uses_headers():
    raw = "From: {}@example.ro\nSubject: salut\n\nnumărul {}"
    examples = [(raw.format(name, i).encode(), name) for name in ("ana", "dan") for i in range(5)]
    new = raw.format("dan", 99).encode()
    assert Classifier.train(examples).classify(new).probabilities["dan"] > 0.9
    assert Classifier.train(examples, method="classic").classify(new).probability == 0.5
