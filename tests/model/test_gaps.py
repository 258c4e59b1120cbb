"""A model must not be sure of a spam of a kind of which it has seen no good mail."""

import pickle
import random
from dataclasses import replace

import pytest

from rotext import Classifier, Document, evaluate
from rotext.sources import parse_mail

COMMON = {
    "en": "the and of you with that is have from will can but not what meeting today please house",
    "ro": "și pentru este cu din nu mai fost sau prin acest dar cum foarte ședința azi rugăm casa",
    "it": "il che della sono anche molto riunione oggi prego questo tutti dopo",
}
OWN = {label: [f"{label}{n}" for n in range(60)] for label in ("ham", "spam", "facturi", "new")}
BOUNCE = b"""From: MAILER-DAEMON@posta.example
Content-Type: multipart/report; report-type=delivery-status; boundary=b

--b

Undeliverable
--b
Content-Type: message/delivery-status

Action: failed
--b--
"""


def mails(label, count, language="ro", domain=None, traits=(), seed=0):
    chance = random.Random(f"{label}{language}{domain}{seed}")
    made = []
    for number in range(count):
        words = chance.sample(OWN[label], 3) + chance.sample(COMMON[language].split(), 9)
        site = domain or f"site{chance.randrange(40)}.example"
        sender = (f"from:om{number}@{site}", f"from-domain:{site}")
        made.append(Document(" ".join(words), label, traits=(*sender, *traits)))
    return made


def flagged(model, documents):
    verdicts = list(model.classify_many(documents))
    return sum(verdict.sure and verdict.label == "spam" for verdict in verdicts) / len(verdicts)


@pytest.mark.parametrize("options", [{}, {"method": "classic"}, {"analyzer": "raw"}], ids=str)
@pytest.mark.parametrize(
    ("good", "bad", "kind"), [("ro", "en", "English"), ("en", "ro", "Romanian")]
)
def test_a_language_that_only_the_spam_had(good, bad, kind, options, caplog):
    spam = mails("spam", 100, bad) + mails("spam", 100, good)
    model = Classifier.train(mails("ham", 300, good) + spam, **options)
    assert flagged(model, mails("new", 100, bad)) == 0
    assert flagged(model, mails("spam", 100, good, seed=1)) > 0.5
    assert model.info()["spam_sure_above"] == {f"in {kind}": 1}
    assert f"spam in {kind} is less often sure, or never" in caplog.text


def test_good_mail_of_the_kind_closes_the_gap():
    model = Classifier.train(mails("ham", 300) + mails("spam", 200, "en"))
    assert flagged(model, spam := mails("spam", 100, "en", seed=1)) == 0
    model.learn_many(mails("ham", 150, "en"))
    assert flagged(model, spam) > 0.9


def test_a_disclaimer_does_not():
    disclaimer = " If you are not the addressee of this mail, that is, delete all that it will have"
    ham = [replace(mail, text=mail.text[:40] + disclaimer) for mail in mails("ham", 150, seed=2)]
    model = Classifier.train(mails("ham", 300) + ham + mails("spam", 200, "en"))
    assert flagged(model, mails("new", 100, "en")) == 0


def test_personal_mail_says_nothing_of_mail_with_links():
    link = ["link:a.example"]
    spam = mails("spam", 150, traits=link) + mails("spam", 50, seed=2)
    model = Classifier.train(mails("ham", 300) + spam)
    assert flagged(model, mails("new", 100, traits=link)) == 0
    texts = [replace(mail, traits=()) for mail in mails("ham", 300)]
    assert not Classifier.train(texts + spam).info()["spam_sure_above"]


def test_other_languages_may_be_a_sign_of_spam(caplog):
    model = Classifier.train(mails("ham", 300) + mails("spam", 200, "it"))
    assert flagged(model, mails("spam", 100, "it", seed=1)) > 0.9
    assert not caplog.text


def test_backscatter_does_not_take_real_bounces_along():
    traits = parse_mail(BOUNCE).traits[2:]
    spam = mails("spam", 150) + mails("spam", 50, traits=traits, seed=2)
    model = Classifier.train(mails("ham", 300) + spam)
    verdicts = list(model.classify_many(mails("new", 100, traits=traits)))
    assert all(verdict.label == "spam" and not verdict.sure for verdict in verdicts)
    assert flagged(model, mails("spam", 100, seed=1)) > 0.9


@pytest.mark.parametrize("rest", [{"domain": "grup.example"}, {"traits": ["list:a.example"]}])
def test_good_mail_from_a_few_sources_says_nothing_of_the_rest(rest):
    ham = mails("ham", 200, domain="firma.example") + mails("ham", 100, **rest)
    model = Classifier.train(ham + mails("spam", 200))
    assert flagged(model, mails("new", 100)) == 0
    assert model.info()["spam_sure_above"] == {"from a new source": 1}
    assert model.classify(mails("ham", 1, domain="firma.example", seed=1)[0]).sure


def test_a_stray_spam_of_a_kind_counts_but_needs_no_note(caplog):
    model = Classifier.train(mails("ham", 300) + mails("spam", 200) + mails("spam", 2, "en"))
    assert model.info()["spam_sure_above"] == {"in English": 1}
    assert not caplog.text


def test_whoever_meets_a_gap_is_told(cli):
    ham, spam = mails("ham", 300), mails("spam", 200)
    Classifier.train(ham + spam + mails("spam", 2, "en")).save(cli.folder / "m")
    for command in (["explain"], ["learn", "spam"]):
        for language in ("en", "ro"):
            text = f"spam1 spam2 spam3 spam4 {COMMON[language]}"
            said = cli(*command, "--text", text, "--model", "m").stderr
            assert ("spam in English" in said) is (language == "en")
    result = evaluate(ham + spam + mails("spam", 100, "en"))
    assert result.sure.gaps == ["in English"]
    assert any("spam in English" in note for note in result.notes)


@pytest.mark.parametrize("folder", [[], mails("facturi", 100)], ids=["two", "gated"])
def test_every_copy_of_a_model_keeps_its_gaps(folder, tmp_path, no_quick_refits):
    model = Classifier.train(mails("ham", 300) + folder + mails("spam", 200, "en"))
    model.save(tmp_path / "m.rotext")
    model.learn(replace(mails("new", 1)[0], text="ceva cu totul nou"), "spam")
    copies = (
        Classifier.load(tmp_path / "m.rotext"),
        pickle.loads(pickle.dumps(model)),
        model.scoring_only(),
        model.export().classifier,
    )
    assert [flagged(copy, mails("new", 50, "en")) for copy in copies] == [0] * 4
