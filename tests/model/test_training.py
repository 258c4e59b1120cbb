import itertools
import random
from dataclasses import replace

import pytest

import rotext
from rotext import Classifier, Document, InputError, UsageError
from rotext.bayes import train_weighted
from rotext.document import SpamLabel
from rotext.model.settings import METHODS
from support.models import TINY, scores

NUMBERED = [(f"text {number}", str(number)) for number in range(1001)]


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


def test_a_label_that_may_be_mistyped_is_named(mails, caplog):
    Classifier.train([*mails[::10], ("Ați câștigat", "spma")])
    assert caplog.messages == ["labels with one example, which may be mistyped: 'spma'"]


def test_too_many_labels_are_refused_before_the_rest_is_read():
    endless = ((f"text {number}", str(number)) for number in itertools.count())
    with pytest.raises(InputError, match="limit of 1,000"):
        Classifier.train(endless)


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
        (NUMBERED, {}, InputError, "labels .'0', '1', '10', ...* limit of 1,000"),
        ([Document("a")], {}, InputError, "has no label"),
        ([Document("a", 1)], {}, UsageError, "the label 1 is not a string"),
        (["text"], {}, UsageError, "not an example"),
        ([(1.5, "a")], {}, UsageError, "1.5 is not a document"),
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
    with pytest.raises(InputError, match="limit of 1,000"):
        model.learn_many(NUMBERED[:999])
    assert set(model.info()["labels"]) == {"ham", "spam"}


def test_many_wrong_labels_get_a_looser_fit(monkeypatch):
    chance = random.Random(0)

    def example(share_wrong):
        side = chance.random() < 0.5
        own = [f"{'ab'[side ^ (chance.random() < 0.2)]}{chance.randrange(15)}" for _ in range(8)]
        filler = [f"v{chance.randrange(3000)}" for _ in range(20)]
        return " ".join(own + filler), "ab"[side ^ (chance.random() < share_wrong)]

    noisy, clean = ([example(share) for _ in range(1000)] for share in (0.3, 0))
    chosen = rotext.evaluate(noisy, test=clean).accuracy
    monkeypatch.setattr("rotext.bayes.train_weighted._FEWEST_FOR_LOOSE", 10_000)
    assert chosen > rotext.evaluate(noisy, test=clean).accuracy + 0.03


@pytest.mark.parametrize(("length", "is_kept"), [(3, True), (30, False)])
def test_a_word_seen_once_is_kept_only_among_short_texts(length, is_kept):
    chance = random.Random(0)
    texts = [" ".join(map(str, chance.sample(range(100), length))) for _ in range(600)]
    model = Classifier.train([("zebra", "a"), *zip(texts, "ab" * 300, strict=True)])
    assert bool(model.explain("zebra").shares[0].share) == is_kept
