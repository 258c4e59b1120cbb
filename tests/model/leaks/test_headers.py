"""Headers that only one label's examples happen to have must not decide later mail."""

import random
from dataclasses import replace

import pytest

from rotext import Classifier, Document
from support.models import scores

WORDS = {label: [f"{label}{n}" for n in range(60)] for label in ("ham", "spam", "facturi")}
FILLER = [f"vorba{n}" for n in range(200)]
OLD_SERVER, NEW_SERVER = ([f"relay-word:{name}{n}" for n in range(20)] for name in ("old", "new"))


def mails(label, count, server=OLD_SERVER, day=0):
    chance = random.Random(f"{label}{day}")
    return [
        Document(
            " ".join(chance.sample(WORDS[label], 3) + chance.sample(FILLER, 20)),
            label,
            traits=tuple(server),
            date=86_400 * (1 + day + chance.random()),
        )
        for _ in range(count)
    ]


def share_right(model, label, server):
    verdicts = model.classify_many(mails(label, 100, server, day=9))
    return sum(verdict.label == label for verdict in verdicts) / 100


@pytest.mark.parametrize(("bare", "whole"), [("spam", "ham"), ("ham", "spam")])
def test_one_label_may_be_given_as_bare_text(bare, whole, caplog):
    model = Classifier.train(mails(bare, 200, server=()) + mails(whole, 200))
    assert f"the examples of '{bare}' lack them" in caplog.text
    assert share_right(model, bare, OLD_SERVER) > 0.95


def test_the_spam_may_come_from_another_account():
    model = Classifier.train(mails("ham", 200, OLD_SERVER) + mails("spam", 200, NEW_SERVER))
    assert share_right(model, "ham", NEW_SERVER) > 0.95
    assert share_right(model, "spam", OLD_SERVER) > 0.95


def test_a_folder_may_be_told_by_its_relay():
    model = Classifier.train(mails("ham", 200, OLD_SERVER) + mails("facturi", 200, NEW_SERVER))
    assert model.classify(Document("", traits=tuple(NEW_SERVER))).probabilities["facturi"] > 0.9


def test_a_few_bare_texts_cost_the_other_labels_no_headers(caplog):
    spam = [replace(mail, traits=(*OLD_SERVER, "mailer:rau")) for mail in mails("spam", 200)]
    model = Classifier.train(mails("ham", 200) + spam + mails("facturi", 5, server=()))
    assert "lack them" not in caplog.text
    assert model.classify(Document("", traits=("mailer:rau",))).label == "spam"


@pytest.mark.parametrize("server", [(), OLD_SERVER], ids=["texts", "mail"])
@pytest.mark.parametrize("labels", [["ham", "spam"], list(WORDS)], ids=["two", "gated"])
def test_spam_reported_from_a_new_server_spares_its_good_mail(labels, server, no_quick_refits):
    model = Classifier.train([mail for label in labels for mail in mails(label, 300, server)])
    for mail in mails("spam", 15, NEW_SERVER, day=5):
        model.learn(mail, "spam")
    assert share_right(model, "ham", NEW_SERVER) > 0.95
    model.refit()
    assert share_right(model, "ham", NEW_SERVER) > 0.95


def test_undated_mail_gives_one_model_in_whatever_order_it_is_learned(monkeypatch):
    hams, spams = (
        [replace(mail, date=None, traits=(f"mailer:{label}",)) for mail in mails(label, 30)]
        for label in ("ham", "spam")
    )
    learned = Classifier()
    for second, some in enumerate([hams, spams], start=1):
        monkeypatch.setattr("time.time", lambda second=second: 1e9 + second)
        learned.learn_many(some)
    learned.refit()
    assert scores(learned, spams) == scores(Classifier.train(hams + spams), spams)


def test_headers_count_if_each_label_has_its_share_of_mail(caplog):
    examples = [
        mail
        for label in ("ham", "spam")
        for mail in mails(label, 25, [f"mailer:{label}"]) + mails(label, 300, (), day=1)
    ]
    assert Classifier.train(examples).explain(Document("", traits=("mailer:spam",))).shares
    assert "lack them" not in caplog.text


def test_one_label_may_come_from_an_export_with_no_relays(caplog):
    exported, whole = ["from:a@x.ro"], ["from:a@x.ro", "has:message-id", "relay:mx.x.ro"]
    model = Classifier.train(mails("ham", 200, exported) + mails("spam", 200, whole))
    assert "the examples of 'ham' lack them or their relays" in caplog.text
    assert share_right(model, "ham", whole) > 0.95


def test_mail_from_within_a_firm_has_relays_too(caplog):
    Classifier.train(mails("ham", 50, ["relay-word:pc"]) + mails("spam", 50, ["relay:mx.x.ro"]))
    assert "lack them" not in caplog.text


def test_a_few_mails_with_relays_cost_the_rest_no_headers(caplog):
    examples = [mail for label in ("ham", "spam") for mail in mails(label, 50, [f"mailer:{label}"])]
    model = Classifier.train(examples + mails("spam", 2, ["relay:mx.x.ro"], day=3))
    assert model.classify(Document("", traits=("mailer:spam",))).probabilities["spam"] > 0.6
    assert "lack them" not in caplog.text
