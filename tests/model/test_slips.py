"""What Python callers get wrong at first, and what they see at the prompt."""

import pytest

import rotext
from support.models import TINY


@pytest.mark.parametrize(
    ("call", "cure"),
    [
        (lambda model: model.learn("spam", "Ați câștigat!"), "give the document first"),
        (lambda model: model.classify(["a", "b"]), "classify_many"),
        (lambda model: model.classify(rotext.read("mail")), "classify_many"),
        (lambda model: model.learn_many(["a.csv", "b.csv"]), r"rotext\.read\(\*paths"),
        (lambda _: rotext.read(["a.csv", "b.csv"]), r"read\(\*paths\)"),
        (lambda _: rotext.lemmatize(b"facturile"), "give a string"),
    ],
)
def test_a_slip_gets_its_cure_and_changes_nothing(call, cure):
    model = rotext.Classifier.train(TINY)
    with pytest.raises(rotext.UsageError, match=cure):
        call(model)
    assert model.info()["labels"] == {"ham": 1, "spam": 1}


def test_a_model_and_its_evaluation_are_short_to_print():
    model = rotext.Classifier.train(TINY)
    assert repr(model) == "<rotext.Classifier of ['ham', 'spam'], in memory>"
    result = rotext.evaluate(TINY, model=model)
    assert isinstance(result, rotext.Evaluation)
    assert str(result).startswith("On a test set of 2 examples, accuracy is 100.0%")
