import email
import mailbox
import pickle
import random
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rotext
from rotext import Classifier, Document, InputError, ModelError, UsageError
from rotext.bayes import train_weighted
from rotext.document import SpamLabel
from rotext.model import analyzers, reader
from rotext.model.settings import ANALYZERS, METHODS
from rotext.romanian import Lemmatizer, Lexicon
from rotext.sources import scan

MAILS = Path(__file__).parents[1] / "sources/cases/mail"
TINY = [("Cumpărați, cumpărați pastilele", "spam"), ("Raportul echipei", "ham")]
NUMBERED = [(f"text {number}", str(number)) for number in range(1001)]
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


def scores(classifier, documents):
    return [prediction.scores for prediction in classifier.classify_many(documents)]


def test_classifies_mail_that_it_has_not_seen(mails):
    held_out = mails[::4]
    classifier = Classifier.train([mail for i, mail in enumerate(mails) if i % 4])
    verdicts = classifier.classify_many(held_out)
    assert sum(v.label == m.label for v, m in zip(verdicts, held_out, strict=True)) > 0.88 * 205


@pytest.mark.parametrize("method", METHODS)
def test_an_unseen_form_counts_through_its_lemma(method):
    by_lemma = Classifier.train(TINY, method=method, pieces=False).explain("cumpără", "spam")
    by_form = Classifier.train(TINY, method=method, analyzer="raw").explain("cumpără", "spam")
    assert by_lemma.prediction.label == "spam"
    assert by_lemma.shares[0].share > by_form.shares[0].share + 0.01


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


def test_workers_give_the_same_predictions_in_order(trained, mails):
    unreadable = Document("", id="box:2", error="cut short")
    items = [*scan("mail"), *mails, unreadable, *(mail.text for mail in mails)] * 2
    assert list(trained.classify_many(items, workers=2)) == list(trained.classify_many(items))


@pytest.fixture
def too_deep(tmp_path):
    path = tmp_path / "deep.eml"
    path.write_text("From: a@example.ro\n" + "Content-Type: message/rfc822\n\n" * 200)
    return path


def test_workers_classify_the_rest_of_what_was_read(trained, too_deep):
    inputs = ["mail", f"spam={too_deep}", "mail", "mail"]
    for labelled, errors in ((False, 1), (True, 0)):
        documents = rotext.read(*inputs, labelled=labelled)
        next(documents)
        verdicts = list(trained.classify_many(documents, workers=2))
        _, *listed = rotext.read(*inputs, labelled=labelled)
        assert verdicts == list(trained.classify_many(listed))
        assert sum(verdict.label is None for verdict in verdicts) == errors


def test_workers_train_the_same_model_and_name_what_they_skip(trained, mails, too_deep, caplog):
    def ledger(classifier):
        return classifier._keeper.ledger()[0]

    found = rotext.read("mail", f"spam={too_deep}", "mail", "mail", labelled=True)
    for data in (found, mails * 4):
        shared = Classifier.train(data, workers=2)
        assert ledger(shared) == ledger(trained)
        assert scores(shared, mails[:20]) == scores(trained, mails[:20])
    assert caplog.text.count("deep.eml: skipped: parts are nested") == 1
    with pytest.raises(InputError, match=r"deep\.eml cannot be learned"):
        Classifier.train(rotext.read("mail", "mail", "mail", f"spam={too_deep}"), workers=2)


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


@pytest.mark.parametrize("analyzer", ANALYZERS)
def test_analyzers(analyzer):
    expected = {
        "raw": ["plățile", "cumpărați"],
        "folded": ["platile", "cumparati"],
        "stem": ["plat", "cumpar"],
        "spacy": ["plățile", "cumpărat"],
        "lemma": ["plată", "cumpăra"],
    }
    shares = Classifier.train(TINY, analyzer=analyzer).explain("Plățile cumpărați").shares
    assert [share.lemma for share in sorted(shares)] == expected[analyzer]


def test_an_installed_pipeline_as_analyzer(tmp_path, monkeypatch):
    (tmp_path / "ro_own.py").write_text(
        "import spacy\ndef load(**_):\n"
        "    nlp = spacy.blank('ro')\n    nlp.add_pipe('rotext_lemmatizer')\n    return nlp\n"
    )
    (info := tmp_path / "ro_own-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: ro_own\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[spacy_models]\nro_own = ro_own\n")
    monkeypatch.syspath_prepend(tmp_path)
    # spaCy lists the entry points once, on import.
    monkeypatch.setattr("spacy.util.get_installed_models", lambda: ["ro_own"])
    explanation = Classifier.train(TINY, analyzer="spacy:ro_own").explain("Cumpărăm")
    assert (explanation.label, *explanation.shares[0][:2]) == ("spam", "Cumpărăm", "cumpăra")


def test_a_model_cannot_name_any_package_to_import():
    with pytest.raises(ModelError, match="no spaCy pipeline named 'pytest'"):
        Classifier.train(TINY, analyzer="spacy:pytest")


def test_a_model_keeps_its_meaning_under_another_lexicon(trained, mails, monkeypatch):
    before = scores(trained, mails)
    other = Lemmatizer(Lexicon.from_dict({"facturile": "pisică", "factura": "câine"}))
    monkeypatch.setattr(analyzers, "default_lemmatizer", lambda: other)
    reopened = Classifier.load(trained.path)
    assert scores(reopened, mails) == before
    assert reopened.explain("facturile").shares[0].lemma == "factura"


def test_training_does_not_depend_on_order_or_spelling(mails):
    shouted = [replace(m, text=m.text.upper()) for m in reversed(mails[::9])]
    assert scores(Classifier.train(shouted), mails) == scores(Classifier.train(mails[::9]), mails)


def test_repeats_count_once_and_conflicts_are_left_out(caplog):
    extra = [("cumparati, cumparati  PASTILELE", " Spam"), ("salut", "spam"), ("Salut", "ham")]
    assert Classifier.train(TINY + extra).info()["labels"] == {"ham": 1, "spam": 1}
    assert "count once: 1" in caplog.text
    assert "left out: 1: 'Salut' ('spam', 'ham')" in caplog.text


@pytest.mark.parametrize("size", [5, 10, 20])
def test_a_model_of_a_few_mails_seldom_loses_ham(mails, size):
    ham, spam = ([mail for mail in mails if mail.label == label] for label in ("ham", "spam"))
    lost = []
    for draw in map(random.Random, range(15)):
        small = Classifier.train(draw.sample(ham, size) + draw.sample(spam, size))
        lost += [verdict.sure and verdict.label == "spam" for verdict in small.classify_many(ham)]
    assert sum(lost) <= 0.002 * len(lost)


def test_two_examples_make_nothing_sure():
    assert not Classifier.train(TINY).classify(TINY[0][0]).sure


@pytest.mark.parametrize(
    ("label", "options", "spam"),
    [
        ("Junk", {}, "Junk"),
        ("oferte", {}, None),
        ("Nedorită", {"spam_label": "nedorita"}, "Nedorită"),
        (SpamLabel("Gunoi"), {}, "Gunoi"),
    ],
)
def test_spam_label(label, options, spam):
    assert Classifier.train([("a", label), ("b", "ham")], **options).spam_label == spam


@pytest.mark.parametrize(
    ("data", "options", "error", "message"),
    [
        ([], {}, InputError, "no examples"),
        (TINY[:1], {}, InputError, "one label 'spam'"),
        (NUMBERED, {}, InputError, "1,001 labels .'0', '1', '10', ...* limit of 1,000"),
        ([Document("a")], {}, InputError, "has no label"),
        (["text"], {}, UsageError, "not an example"),
        ([(1.5, "a")], {}, UsageError, "float is not a document"),
        (TINY, {"method": "x"}, UsageError, "use weighted or classic"),
        (TINY, {"spam_label": "x"}, UsageError, "use one of ham, spam"),
        (TINY, {"min_precision": 99}, UsageError, "such as 0.99"),
    ],
)
def test_bad_training_calls(data, options, error, message):
    with pytest.raises(error, match=message):
        Classifier.train(data, **options)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [2, 600])
def test_examples_with_no_shared_word_still_train(method, count):
    examples = [("!" * (i + 1) if i < 2 else f"{i}", "ab"[i % 2]) for i in range(count)]
    verdict = Classifier.train(examples, method=method, pieces=False).classify("altceva")
    assert not verdict.sure
    assert verdict.probability == pytest.approx(0.5, abs=0.2)


def test_the_starter_is_what_its_corpus_trains(trained, mails):
    starter = Classifier.starter()
    assert starter.info()["labels"] == trained.info()["labels"]
    for mail in mails[::20]:
        assert starter.classify(mail).probability == pytest.approx(
            trained.classify(mail).probability, abs=0.02
        )


@pytest.mark.parametrize(("rare", "held_out"), [(1000, 400), (250, 800), (50, 2000)])
def test_a_large_corpus_holds_out_enough_of_its_rarest_label(monkeypatch, rare, held_out):
    monkeypatch.setattr(train_weighted, "_PLENTY_HELD_OUT", 300)
    monkeypatch.setattr(train_weighted, "_PLENTY_A_LABEL", 90)
    labels = ["rar"] * rare + ["des"] * (2000 - rare)
    model = Classifier.train((f"{label} {n}", label) for n, label in enumerate(labels))
    assert len(model._scorer().fit.method.calibration.truths) == held_out
    assert model.classify("rar").label == "rar"


def test_many_labels_are_calibrated_on_part_of_the_data():
    def text(label, number):
        return f"tema{label} nr {number} despre tema{(label + number) % 20}x"

    model = Classifier.train((text(k, i), f"{k:02}") for k in range(20) for i in range(250))
    verdicts = model.classify_many(text(k, 999) for k in range(20))
    assert [(v.label, v.sure) for v in verdicts] == [(f"{k:02}", True) for k in range(20)]


def test_learning_refuses_too_many_labels_and_changes_nothing():
    model = Classifier.train(TINY)
    with pytest.raises(InputError, match="1,001 labels"):
        model.learn_many(NUMBERED[:999])
    assert set(model.info()["labels"]) == {"ham", "spam"}


@pytest.mark.parametrize(
    ("many", "cause"),
    [
        ({"text": ["Cumpărați"]}, "columns or keys"),
        (np.array([["Cumpărați", "spam"]]), "columns or keys"),
        (["Cumpărați", float("nan")], "a text is missing"),
    ],
)
def test_a_table_is_not_taken_for_its_texts(trained, many, cause):
    with pytest.raises(UsageError, match=cause):
        list(trained.classify_many(many))


def test_the_standard_librarys_messages_score_like_their_bytes(tmp_path):
    model, box = Classifier.starter(), mailbox.mbox(tmp_path / "box")
    raws = [path.read_bytes() for path in sorted(MAILS.glob("*.eml"))]
    raws = [raw for raw in raws if raw.startswith(b"From:")]
    for raw in raws:
        box.add(raw)
    box.flush()
    assert len(raws) > 10
    expected = list(model.classify_many(raws))
    assert list(model.classify_many(map(email.message_from_bytes, raws))) == expected
    assert list(model.classify_many(box)) == expected
    box.close()


def test_a_message_that_is_given_wrongly():
    model, message = Classifier.starter(), email.message_from_string("Subject: a\n\nplăți")
    with pytest.raises(UsageError, match="give its bytes"):
        model.classify(message)
    with pytest.raises(UsageError, match="many documents"):
        model.classify_many(message)
