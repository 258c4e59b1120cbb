"""Spam that is reported by forwarding it."""

from dataclasses import replace

import pytest

from rotext import Classifier
from rotext.model.learning import Changes
from rotext.sources import parse_mail
from support.mails import multipart, part
from support.models import scores

SPAM = b"From: rau@premii.example\nSubject: Zmeurica\n\nRidicati xylofonul castigat chiar acum.\n"


def forward(subject):
    return (
        b"From: ana@firma.example\nTo: spam@firma.example\nSubject: %b\n"
        b"Content-Type: multipart/mixed; boundary=b\n\n"
        b"--b\n\nAna Pop, contabilitate\n--b\nContent-Type: message/rfc822\n\n%b\n--b--\n"
    ) % (subject, SPAM)


def senders_known(mails, *examples, **settings):
    model = Classifier.train([*mails[::20], *examples], **settings)
    shares = [share for mail in (SPAM, forward(b"")) for share in model.explain(mail).shares]
    return {share.form for share in shares if share.form.startswith("from:")}


@pytest.mark.parametrize("subject", [b"Fwd: Zmeurica", b"spam", b""])
def test_the_original_is_learned_and_not_who_forwarded_it(mails, subject):
    assert senders_known(mails, (forward(subject), "spam")) == {"from:rau@premii.example"}


def test_a_parsed_forward_is_learned_alike_by_workers(mails):
    long = [replace(mail, text=mail.text * 100) for mail in mails[::20]]
    examples = [*long, parse_mail(forward(b"Fwd: a"), label="spam")]
    alone, shared = (Classifier.train(examples, workers=workers) for workers in (1, 2))
    assert scores(alone, [SPAM]) == scores(shared, [SPAM])


def test_the_spam_label_may_have_any_name(mails):
    known = senders_known(mails, (forward(b"Fwd: a"), "gunoi"), spam_label="gunoi")
    assert known == {"from:rau@premii.example"}


def test_good_mail_with_one_attached_is_learned_whole(mails):
    assert senders_known(mails, (forward(b"Fwd: a"), "ham")) == {"from:ana@firma.example"}


def test_of_several_the_first_that_is_no_forward_is_the_original():
    attached = [b"From: dan@firma.example\nSubject: FW: a\n\nb", SPAM, b"From: x@y.example\n\nc"]
    parts = multipart(b"mixed", *(part(b"message/rfc822", mail) for mail in attached))
    report = b"From: ana@firma.example\nTo: spam@firma.example\n" + parts
    assert parse_mail(report).forwarded.sender == "rau@premii.example"


def test_a_forward_corrects_its_original_and_can_be_forgotten(model_file, trained, mails):
    model = Classifier.load(model_file)
    model.learn(report := forward(b"Fwd: Zmeurica"), "spam")
    assert model.classify(SPAM).label == model.classify(report).label == "spam"
    assert model.forget(report) == Changes(forgotten=1)
    assert scores(model, mails[:9]) == scores(trained, mails[:9])


QUOTED = {
    "Thunderbird": "-------- Forwarded Message --------\nSubject: \tZmeurica\nDate: \tMon, 4 Jan\n"
    "From: \tRău <rau@premii.example>\nTo: \tana@firma.example\n\n\n",
    "Gmail": "---------- Forwarded message ---------\nDe la: Rău <rau@premii.example>\n"
    "Date: lun., 4 ian.\nSubject: Zmeurica\nTo: <ana@firma.example>\n\n",
    "Outlook": "From: Rău [mailto:rau@premii.example]\nSent: Mon\nTo: Ana\nSubject: Zmeurica\n\n",
    "Romanian Outlook": "De la: Rău <rau@premii.example>\nTrimis: luni\nCătre: Ana\n"
    "Subiect: Zmeurica\n\n",
    "Apple Mail": "Begin forwarded message:\n\n> From: Rău <rau@premii.example>\n"
    "> Subject: Zmeurica\n> Date: 4 January\n> To: ana@firma.example\n>\n> ",
    "bold": "*From:* Rău <rau@premii.example>\n*Sent:* Monday\n*Subject:* Zmeurica\n\n",
    "twice": "From: Dan <dan@firma.example>\nTo: Ana\nSubject: RE: Zmeurica\n\nCe zici?\n\n"
    "From: Ion <ion@alta.example>\nTo: Dan\nSubject: FW: Zmeurica\n\n"
    "From: Rău <rau@premii.example>\nTo: Dan\nSubject: Zmeurica\n\n",
}
PITCH = "Ridicati xylofonul de la http://premii.example/x"


def quoting(header, kind="plain"):
    start = "From: ana@firma.example\nTo: spam@firma.example\nSubject: Fwd: Zmeurica\n"
    body = f"Ana Pop, www.firma.example\n\n{header}{PITCH}"
    return f"{start}Content-Type: text/{kind}\n\n{body}".encode()


@pytest.mark.parametrize("header", QUOTED.values(), ids=QUOTED)
def test_a_quoted_original_is_told_from_its_forward(header):
    original = parse_mail(quoting(header)).forwarded
    assert (original.sender, original.content) == ("rau@premii.example", f"Zmeurica\n{PITCH}")
    assert {"from-name:rau", "link:premii.example"} < set(original.traits)
    assert not any("firma" in trait for trait in original.traits)


@pytest.mark.parametrize(
    "header",
    [
        "<div><b>From:</b> Rău &lt;rau@premii.example&gt;<br><b>Sent:</b> Monday<br>"
        "<b>Subject:</b> Zmeurica</div><p>",
        "<table><tr><th>Subject:</th><td>Zmeurica</td><tr><th>Date:</th><td>Monday</td>"
        "<tr><th>From:</th><td>Rău &lt;rau@premii.example&gt;</td></table>",
    ],
    ids=["lines", "table"],
)
def test_it_may_be_quoted_in_html(header):
    signature = "<a href='https://www.firma.example'>Firma</a>"
    original = parse_mail(quoting(signature + header, "html")).forwarded
    assert (original.sender, original.content) == ("rau@premii.example", f"Zmeurica\n{PITCH}")
    assert not any("firma" in trait for trait in original.traits)


@pytest.mark.parametrize(("start", "is_one"), [("FW:", True), ("Redir.:", True), ("Re:", False)])
def test_the_subject_tells_a_forward_from_a_reply(start, is_one):
    mail = quoting(QUOTED["Outlook"]).replace(b"Fwd:", start.encode())
    assert bool(parse_mail(mail).forwarded) is is_one


def test_a_quoted_original_is_learned_and_not_who_forwarded_it(mails):
    report = quoting(QUOTED["Gmail"])
    assert senders_known(mails, (report, "spam")) == {"from:rau@premii.example"}
    assert senders_known(mails, (report, "ham")) == {"from:ana@firma.example"}


@pytest.mark.parametrize("header", ["", "De la: 10 lei\n\n", "Date: azi\nTo: Ana\nCc: Dan\n\n"])
def test_a_forward_that_shows_no_sender_has_no_original(header):
    assert parse_mail(quoting(header)).forwarded is None


@pytest.mark.parametrize("recipient", [b"ion@alta.example", b"ana@firma.example"])
@pytest.mark.parametrize("mail", [forward(b"FW: a"), quoting(QUOTED["Outlook"])])
def test_a_stranger_cannot_have_another_mail_learned_as_spam(mail, recipient):
    assert parse_mail(mail.replace(b"spam@firma.example", recipient)).forwarded is None


def test_who_got_the_original_may_report_it_from_anywhere():
    attached = forward(b"").replace(b"Subject: Zmeurica", b"Delivered-To: Ana@firma.example")
    for mail in (attached, quoting(QUOTED["Gmail"])):
        report = mail.replace(b"spam@firma.example", b"spam@gazda.example")
        assert parse_mail(report).forwarded.sender == "rau@premii.example"
