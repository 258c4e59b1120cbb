import math
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rotext import Classifier


@pytest.mark.parametrize("analyzer", ["raw", "lemma"])
def test_worked_example(analyzer):
    model = Classifier.train("worked-example", method="classic", analyzer=analyzer)
    verdict = model.classify("cumpără raport")
    assert 10 ** verdict.scores["spam"] == pytest.approx(0.793651, abs=5e-7)
    assert 10 ** verdict.scores["nu spam"] == pytest.approx(0.595238, abs=5e-7)
    assert verdict.probabilities["spam"] == pytest.approx(4 / 7)


def textbook(examples, text):
    counts = {label: Counter() for _, label in examples}
    for words, label in examples:
        counts[label].update(words.split())
    vocabulary = set(text.split()).union(*counts.values())
    for seen in counts.values():
        seen.update(vocabulary - set(seen))
    everything = sum(counts.values(), Counter())
    return {
        label: sum(
            math.log10(seen[word] / seen.total() / (everything[word] / everything.total()))
            for word in text.split()
        )
        for label, seen in counts.items()
    }


def texts(letters):
    return st.lists(st.sampled_from(letters), min_size=1, max_size=12).map(" ".join)


@settings(max_examples=40)
@given(st.lists(texts("abcdef"), min_size=3, max_size=8, unique=True), texts("abcdefxyz"))
def test_is_the_textbook_filter(training, text):
    examples = [(words, f"label {i % 3}") for i, words in enumerate(training)]
    model = Classifier.train(examples, method="classic", analyzer="raw")
    assert model.classify(f"{text} !").scores == pytest.approx(textbook(examples, text))


def test_stays_finite_on_a_very_long_text(mails):
    verdict = Classifier.train(mails, method="classic").classify("câștigați premiul " * 50_000)
    assert all(map(math.isfinite, verdict.scores.values()))
    assert verdict.probabilities == {"ham": 0, "spam": 1}


def test_unknown_words_do_not_make_the_smallest_label_sure(mails):
    model = Classifier.train(mails, method="classic")
    verdict = model.classify("ședința colegilor " + " ".join(f"zq{i}x" for i in range(400)))
    assert (verdict.label, verdict.sure) == ("spam", False)
    assert verdict.probability > 0.99
