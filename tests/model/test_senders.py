"""Mail from a sender of good mail alone is never a sure spam."""

import pytest

from rotext import Classifier
from rotext.sources import parse_mail

SHOP = "oferte@magazinul-meu.example"


@pytest.fixture(scope="module")
def offers(mails, trained):
    """Unlike texts that are sure spam from any sender."""
    texts = [mail.content for mail in mails if mail.label == "spam"]
    return [text for text in texts if is_flagged(trained, sent(text))][:8]


def sent(text, address=SHOP, mailer="Curier 2.0"):
    head = f"From: {address}\nX-Mailer: {mailer}\nContent-Type: text/plain; charset=utf-8"
    return f"{head}\n\n{text}".encode()


def is_flagged(model, mail):
    verdict = model.classify(mail)
    return verdict.sure and verdict.label == "spam"


@pytest.mark.parametrize("refit", [False, True])
def test_a_rescue_spares_the_senders_other_mail(model_file, offers, refit, no_quick_refits):
    first, *later = offers
    Classifier.load(model_file).learn(sent(f"Pentru clienți. {first}"), "ham")
    if refit:
        Classifier.load(model_file).refit()
    model = Classifier.load(model_file)
    assert len(later) == 7
    assert not any(is_flagged(model, sent(text, mailer="Curier 2.1")) for text in later)
    assert any(is_flagged(model, sent(text, "altul@example.com")) for text in later)


@pytest.fixture
def trusting(mails):
    return Classifier.train([*mails, (sent("Comanda a fost primită"), "ham")])


def test_a_forger_who_sends_in_another_way_is_not_spared(trusting, offers):
    assert not any(is_flagged(trusting, sent(text)) for text in offers)
    assert any(is_flagged(trusting, sent(text, mailer="Bulk Blaster")) for text in offers)


def test_one_spam_from_the_address_ends_it(trusting, offers, no_quick_refits):
    trusting.learn(sent("Premiul tău te așteaptă", mailer="Altul"), "spam")
    assert any(is_flagged(trusting, sent(text)) for text in offers)
    trusting.learn(sent("Factura dumneavoastră e gata", mailer="Curier"), "ham")
    assert not trusting.explain(sent(offers[0])).has_a_good_sender
    trusting.refit()
    assert any(is_flagged(trusting, sent(text)) for text in offers)


def test_mail_with_no_address_vouches_for_none(mails, offers):
    model = Classifier.train([*mails, (sent("Comanda a fost primită", ""), "ham")])
    assert any(is_flagged(model, sent(text, "")) for text in offers)


def test_explain_says_why_and_an_export_does_not_know(trusting, offers, cli):
    trusting.save(cli.folder / "m")
    said = cli("explain", "--model", "m", input=sent(offers[0]).decode()).stderr
    assert "from its sender is good mail" in said
    assert not trusting.export().classifier.explain(parse_mail(sent(offers[0]))).has_a_good_sender
