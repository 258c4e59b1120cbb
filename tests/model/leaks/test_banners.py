"""What a server has begun to add to all mail must not pass for the words of a corrected one."""

from dataclasses import replace

import pytest

from rotext import Classifier, Document
from support.footers import NOTICE, PLACES, mails, share_of_spam
from support.models import scores

LABELS = {"two": ["ham", "spam"], "gated": ["ham", "spam", "facturi"]}


def trained(labels=LABELS["two"], size=300):
    return Classifier.train([mail for label in labels for mail in mails(label, size)])


@pytest.mark.parametrize("labels", LABELS.values(), ids=LABELS)
@pytest.mark.parametrize("template", PLACES.values(), ids=PLACES)
@pytest.mark.parametrize("count", [1, 3, 15])
def test_unwanted_mail_does_not_take_good_mail_along(count, template, labels, no_quick_refits):
    model, good = trained(labels), mails("ham", 100, 9, template)
    for mail in (unwanted := mails("ham", count, 5, template)):
        model.learn(mail, "spam")
    assert share_of_spam(model, unwanted) == 1
    assert share_of_spam(model, good) <= 0.02
    model.refit()
    assert share_of_spam(model, good) <= 0.02


def test_a_footer_may_be_longer_than_the_mail(no_quick_refits):
    model, template = trained(), "{}\n" + " ".join(f"clauza{n}" for n in range(120))
    model.learn(unwanted := mails("ham", 1, 5, template)[0], "spam")
    assert share_of_spam(model, mails("ham", 100, 9, template)) == 0
    assert model.classify(f"Salut! {unwanted.text}").label == "spam"


def test_a_near_copy_from_another_sender_follows_each_correction(no_quick_refits):
    model = trained()
    for mail in mails("ham", 5, 5, PLACES["footer"]):
        model.learn(mail, "spam")
        text = "Salut! " + mail.text.replace(mail.text.split()[20], "altceva")
        assert model.classify(Document(text, traits=("from:alt@example.ro",))).label == "spam"


def test_the_next_issue_of_a_newsletter_follows_its_sender_alone(no_quick_refits):
    model = trained()
    for mail in mails("ham", 3, 5, PLACES["footer"], sender="stiri"):
        model.learn(mail, "spam")
    assert share_of_spam(model, mails("ham", 20, 9, PLACES["footer"], sender="stiri")) > 0.8
    assert share_of_spam(model, mails("ham", 20, 9, PLACES["footer"], sender="ana")) == 0


@pytest.mark.parametrize(("label", "share"), [("lista", 1), ("spam", 0)])
def test_a_new_list_follows_its_posts_to_a_folder_but_not_to_the_spam(
    label, share, no_quick_refits
):
    def posts(count, day):
        footed = mails("ham", count, day, PLACES["footer"])
        return [replace(mail, traits=(*mail.traits, "list:nou.example")) for mail in footed]

    model = trained()
    model.learn_many((mail, label) for mail in posts(5, 5))
    assert sum(v.label == label for v in model.classify_many(posts(20, 9))) == 20 * share


def test_a_short_mails_copy_may_have_another_subject_or_none(no_quick_refits):
    model, text = (
        trained(),
        "Sunt în ședință și nu pot vorbi, trimite-mi numărul tău de mobil. ham1",
    )
    model.learn(
        Document(text, subject="O mică rugăminte pentru tine", traits=("from:a@x",)), "spam"
    )
    assert model.classify(Document(text, subject="Mesaj nou", traits=("from:b@y",))).label == "spam"
    assert model.classify(text).label == "spam"


def test_a_passage_that_other_mail_of_its_day_lacks_is_no_banner():
    model = trained()
    campaign = [replace(mail, label="spam") for mail in mails("ham", 12, 5, PLACES["banner"])]
    model.learn_many(campaign + mails("spam", 4, 5))
    model.refit()
    assert share_of_spam(model, mails("ham", 20, 9, PLACES["banner"])) == 1


def test_a_passage_that_a_label_has_always_had_still_tells_it():
    spam = [replace(mail, label="spam") for mail in mails("ham", 100, 5, PLACES["footer"])]
    for earlier in ([], [replace(mail, date=86_400.0) for mail in spam[:2]]):
        model = Classifier.train(mails("ham", 300) + earlier + spam[2:])
        assert share_of_spam(model, mails("ham", 20, 9, PLACES["footer"])) == 1


def test_a_campaign_that_was_just_reported_is_no_banner():
    model = trained()
    copies = [replace(mail, text=f"{NOTICE} {n}") for n, mail in enumerate(mails("spam", 9, 5))]
    model.learn_many(copies[1:])
    model.refit()
    assert model.classify(copies[0]).probabilities["spam"] > 0.99


@pytest.mark.parametrize("labels", LABELS.values(), ids=LABELS)
def test_corrections_are_stored_and_explained(labels, tmp_path, no_quick_refits):
    model, (first, second) = trained(labels), mails("ham", 2, 5, PLACES["banner"])
    model.learn(first, "spam")
    model.learn(second, "a new label")
    model.save(tmp_path / "model")
    assert scores(Classifier.load(tmp_path / "model"), [first, second]) == scores(
        model, [first, second]
    )
    for mail, label in ((first, "spam"), (second, "a new label")):
        explained = model.explain(mail)
        total = explained.constant + sum(share.share for share in explained.shares)
        assert (explained.label, total) == (label, pytest.approx(explained.score))
