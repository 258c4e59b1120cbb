"""Mail with clean labels gets one fit for its text and another for its header features."""

import random

import pytest

from rotext import Classifier, Document

WORDS = {"ham": [f"raport{n}" for n in range(60)], "spam": [f"premiu{n}" for n in range(60)]}
FILLER = [f"vorba{n}" for n in range(200)]


def mail(label, chance):
    words = chance.sample(WORDS[label], chance.randint(0, 5)) + chance.sample(FILLER, 20)
    traits = (f"relay:{label}{chance.randrange(30)}", f"mailer:{chance.randrange(9)}")
    return Document(" ".join(words), label, traits=traits)


@pytest.fixture(scope="module")
def examples():
    chance = random.Random(0)
    return [mail(label, chance) for label in WORDS for _ in range(300)]


@pytest.fixture(scope="module")
def model(examples):
    return Classifier.train(examples)


def header_share(model, text):
    shares = model.explain(Document(text, traits=("relay:spam1",)), "spam").shares
    return next(share.share for share in shares if share.kind == "header")


def test_a_long_text_does_not_drown_the_headers(model):
    balanced = " ".join(WORDS["ham"] + WORDS["spam"] + FILLER)
    assert header_share(model, balanced) > 0.7 * header_share(model, "vorba1") > 0


def test_either_part_decides_alone(model):
    for label, words in WORDS.items():
        assert model.classify(" ".join(words[:4])).label == label
        assert model.classify(Document("", traits=(f"relay:{label}1",))).label == label


def test_shares_add_up_and_a_batch_changes_nothing(model, examples):
    for document, prediction in zip(
        examples[::30], model.classify_many(examples[::30]), strict=True
    ):
        explained = model.explain(document)
        total = explained.constant + sum(share.share for share in explained.shares)
        assert total == pytest.approx(explained.score)
        assert explained.prediction.scores == prediction.scores


@pytest.mark.parametrize("label", ["ham", "altele"])
def test_a_correction_holds_and_is_stored(examples, tmp_path, label):
    model = Classifier.train(examples)
    model.save(tmp_path / "model")
    wrong = Document(" ".join(WORDS["spam"][:9]), traits=("relay:spam1", "relay:nou"))
    model.learn(wrong, label)
    assert model.info()["unfitted_changes"] == 1
    assert Classifier.load(tmp_path / "model").classify(wrong).label == label
    assert model.classify(examples[-1]).label == "spam"
