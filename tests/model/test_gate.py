"""A model of spam and several folders."""

import math
import random
from dataclasses import replace

import pytest

import rotext
from rotext import Classifier, Document
from rotext.bayes import train_gated

SPAM = ("phishing", "escrocherii", "reclame")
FOLDERS = ("facturi", "curieri", "liste", "buletine", "familie")

pytestmark = pytest.mark.usefixtures("no_quick_refits")


@pytest.fixture(scope="module")
def by_folder():
    return random.Random(0).sample(list(rotext.read("mail-folders", labelled=True)), 820)


@pytest.fixture(scope="module")
def account(by_folder):
    """A third of each folder's mail was left in the inbox."""

    def label(number, folder):
        return "spam" if folder in SPAM else folder if folder in FOLDERS and number % 3 else "Inbox"

    return [replace(mail, label=label(n, mail.label)) for n, mail in enumerate(by_folder)]


@pytest.fixture(scope="module")
def original(account, tmp_path_factory):
    """Saved here, or it would move into the first test's file."""
    (model := Classifier.train(account[:600])).save(tmp_path_factory.mktemp("gate") / "model")
    return model


@pytest.fixture
def model(original, tmp_path):
    original.save(tmp_path / "account.rotext")
    return Classifier.load(tmp_path / "account.rotext")


def spam_verdicts(model, mails):
    return [(v.scores["spam"], v.sure and v.label == "spam") for v in model.classify_many(mails)]


def test_folders_change_no_verdict_on_spam(model, account):
    plain = Classifier.train(
        mail if mail.label == "spam" else replace(mail, label="ham") for mail in account[:600]
    )
    verdicts = spam_verdicts(model, account[600:])
    assert verdicts == spam_verdicts(plain, account[600:])
    assert sum(is_flagged for _, is_flagged in verdicts) > 20
    assert model.classify(account[-1]).probabilities["spam"] == pytest.approx(
        plain.classify(account[-1]).probabilities["spam"]
    )
    ours, theirs = (each.explain(account[-1], "spam") for each in (model, plain))
    assert ours.shares == theirs.shares
    assert ours.constant == pytest.approx(theirs.constant, abs=1e-5)


def test_the_shares_add_up_to_each_score(model, account):
    for label in model.labels:
        result = model.explain(account[-1], label)
        total = result.constant + sum(share.share for share in result.shares)
        assert total == pytest.approx(result.score, abs=1e-5)


def test_a_correction_holds_under_any_label(model, account):
    for mail, label in zip(account[600:], [*model.labels, "nou"] * 3, strict=False):
        model.learn(mail, label)
        assert Classifier.load(model.path).classify(mail).label == label


def test_a_move_between_folders_leaves_spam_alone(model, account):
    before = spam_verdicts(model, account[600:])
    plain_ham = min(account[:600], key=lambda mail: model.classify(mail).scores["spam"])
    assert model.learn(plain_ham, "curieri").moved
    assert spam_verdicts(model, account[600:]) == before


@pytest.mark.parametrize("gone", [["Inbox"], ["spam"], ["Inbox", *FOLDERS[1:]]])
def test_the_other_labels_survive_the_loss_of_some(model, account, gone):
    model.forget_many(mail for mail in account[:600] if mail.label in gone)
    kept = [mail for mail in account[:600] if mail.label in {"facturi", "spam"} - set(gone)]
    reopened = Classifier.load(model.path)
    assert set(reopened.labels) == {"Inbox", "spam", *FOLDERS} - set(gone)
    assert [v.label for v in reopened.classify_many(kept)] == [mail.label for mail in kept]


def test_spam_that_passes_for_a_folders_mail_counts_against_its_precision(monkeypatch):
    def examples(label, word, count):
        return [Document(word, label, sender=f"{label}{n}") for n in range(count)]

    monkeypatch.setattr(train_gated, "_STANDARD_ERRORS", math.inf)
    clean = examples("a", "factura", 100) + examples("b", "colet", 100)
    clean += examples("spam", "premiu", 100)
    for passing, is_promised in (0, True), (20, False):
        model = Classifier.train(clean + examples("spam", "factura", passing), min_precision=0.97)
        assert model.sure_above["b"] < 1
        assert (model.sure_above["a"] < 1) is is_promised


def test_a_label_that_is_much_like_spam_is_told_apart_as_well_as_with_no_spam_label(by_folder):
    mails = [
        mail if mail.label in SPAM else replace(mail, label="ham")
        for mail in by_folder
        if mail.label != "escrocherii"
    ]
    named, unnamed = (Classifier.train(mails, spam_label=name) for name in ("reclame", None))
    unseen = [mail for mail in by_folder if mail.label == "escrocherii"]
    assert [v.label for v in named.classify_many(unseen)] == [
        v.label for v in unnamed.classify_many(unseen)
    ]


def test_a_folder_of_one_wording_is_sure(account):
    def notice(number):
        return Document("Ai o notificare nouă în aplicație", "notificări", sender=f"n{number}")

    verdict = Classifier.train([*account[:600], *map(notice, range(40))]).classify(notice(40))
    assert (verdict.label, verdict.sure) == ("notificări", True)
