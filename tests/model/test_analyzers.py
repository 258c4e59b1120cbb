import pytest

from rotext import Classifier, ModelError
from rotext.model import analyzers
from rotext.model.settings import ANALYZERS, METHODS
from rotext.romanian import Lemmatizer, Lexicon
from support.models import TINY, scores


@pytest.mark.parametrize("method", METHODS)
def test_an_unseen_form_counts_through_its_lemma(method):
    by_lemma = Classifier.train(TINY, method=method, pieces=False).explain("cumpără", "spam")
    by_form = Classifier.train(TINY, method=method, analyzer="raw").explain("cumpără", "spam")
    assert by_lemma.prediction.label == "spam"
    assert by_lemma.shares[0].share > by_form.shares[0].share + 0.01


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
