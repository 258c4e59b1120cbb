"""Spam that is reported by forwarding it as an attachment."""

import pytest

from rotext import Classifier
from rotext.model.learning import Changes
from support.models import scores

SPAM = b"From: rau@premii.example\nSubject: Zmeurica\n\nRidicati xylofonul castigat chiar acum.\n"


def forward(subject):
    return (
        b"From: ana@firma.example\nSubject: %b\nContent-Type: multipart/mixed; boundary=b\n\n"
        b"--b\n\nAna Pop, contabilitate\n--b\nContent-Type: message/rfc822\n\n%b\n--b--\n"
    ) % (subject, SPAM)


def senders_known(mails, *examples, **settings):
    model = Classifier.train([*mails[::20], *examples], **settings)
    shares = [share for mail in (SPAM, forward(b"")) for share in model.explain(mail).shares]
    return {share.form for share in shares if share.form.startswith("from:")}


@pytest.mark.parametrize("subject", [b"Fwd: Zmeurica", b"FW: Zmeurica", b"Redir.: Zmeurica"])
def test_the_original_is_learned_and_not_who_forwarded_it(mails, subject):
    assert senders_known(mails, (forward(subject), "spam")) == {"from:rau@premii.example"}


def test_the_spam_label_may_have_any_name(mails):
    known = senders_known(mails, (forward(b"Fwd: a"), "gunoi"), spam_label="gunoi")
    assert known == {"from:rau@premii.example"}


@pytest.mark.parametrize(("subject", "label"), [(b"Fwd: Zmeurica", "ham"), (b"Zmeurica", "spam")])
def test_any_other_mail_with_one_attached_is_learned_whole(mails, subject, label):
    assert senders_known(mails, (forward(subject), label)) == {"from:ana@firma.example"}


def test_a_forward_corrects_its_original_and_can_be_forgotten(model_file, trained, mails):
    model = Classifier.load(model_file)
    model.learn(report := forward(b"Fwd: Zmeurica"), "spam")
    assert model.classify(SPAM).label == model.classify(report).label == "spam"
    assert model.forget(report) == Changes(forgotten=1)
    assert scores(model, mails[:9]) == scores(trained, mails[:9])
