"""One label's texts may come from a source that marks every text."""

import pytest

from rotext import Classifier


@pytest.fixture(scope="module")
def texts(mails):
    return [(" ".join(mail.text.split()[3:25]), mail.label) for mail in mails]


def accuracy(model, tested):
    verdicts = model.classify_many(text for text, _ in tested)
    right = [verdict.label == label for verdict, (_, label) in zip(verdicts, tested, strict=True)]
    return sum(right) / len(right)


@pytest.mark.parametrize("form", ["- {}", '"{}"', "• {}", "„{}”", "{} |", "[{}]"])
def test_a_mark_on_every_text_of_a_label_is_not_learned(texts, form):
    marked = [(form.format(text) if label == "spam" else text, label) for text, label in texts[::2]]
    clean = accuracy(Classifier.train(texts[::2]), texts[1::2])
    assert accuracy(Classifier.train(marked), texts[1::2]) > clean - 0.04


def test_a_question_mark_is(texts):
    asked = [
        (f"{text}?", "întrebare") if n % 2 else (text, "altceva")
        for n, (text, _) in enumerate(texts)
    ]
    assert accuracy(Classifier.train(asked[:400]), asked[400:]) > 0.9
