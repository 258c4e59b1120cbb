import subprocess
import sys

import pytest
import spacy
from spacy.training import Example

from rotext import Classifier, ModelError

TEXTS = ["Ați câștigat un premiu!", "", "Ședința se mută mâine."]


@pytest.fixture
def nlp(model_file):
    nlp = spacy.blank("ro")
    nlp.add_pipe("rotext_classifier", config={"model": str(model_file)})
    return nlp


def test_fills_cats_one_by_one_and_in_batches(nlp, trained):
    expected = [prediction.probabilities for prediction in trained.classify_many(TEXTS)]
    assert [nlp(text).cats for text in TEXTS] == expected
    assert [doc.cats for doc in nlp.pipe(TEXTS, batch_size=2)] == expected


def test_a_saved_pipeline_needs_no_original_and_has_no_ledger(nlp, model_file, tmp_path):
    expected = [doc.cats for doc in nlp.pipe(TEXTS)]
    nlp.to_disk(saved := tmp_path / "pipeline")
    model_file.unlink()
    assert [doc.cats for doc in spacy.load(saved).pipe(TEXTS)] == expected
    assert not Classifier.load(saved / "rotext_classifier/model.rotext").has_ledger


def test_spacy_can_evaluate_it(nlp, trained):
    best = trained.classify(TEXTS[0]).label
    cats = [
        {label: float((label == best) == is_right) for label in trained.labels}
        for is_right in (True, True, True, False)
    ]
    examples = [Example.from_dict(nlp.make_doc(TEXTS[0]), {"cats": each}) for each in cats]
    assert nlp.evaluate(examples)["cats_micro_p"] == 0.75
    assert nlp.pipe_labels == {"rotext_classifier": ["ham", "spam"]}


def test_says_how_to_give_it_a_model():
    nlp = spacy.blank("ro")
    nlp.add_pipe("rotext_classifier")
    with pytest.raises(ModelError, match="config="):
        nlp("salut")


def test_other_users_of_spacy_import_next_to_nothing_of_ours():
    code = "import spacy, sys; spacy.blank('en'); print(*[m for m in sys.modules if 'rotext' in m])"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert set(loaded) == {"rotext", "rotext.plugins", "rotext.plugins.factories"}


def test_its_bytes_hold_the_model(nlp, model_file):
    expected, data = [doc.cats for doc in nlp.pipe(TEXTS)], nlp.to_bytes()
    Classifier.train([("a", "x"), ("b", "y")]).save(model_file, overwrite=True)
    restored = type(nlp).from_config(nlp.config).from_bytes(data)
    assert [doc.cats for doc in restored.pipe(TEXTS)] == expected
