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
    "it": "il che della sono anche molto riunione oggi prego questo tutti dopo si mai",
    "hu": "az nem hogy is csak még nagyon köszönöm holnap ülés ház kérem",
    "de": "der und nicht für wir sie will vom heute bitte Haus Sitzung",
    "fr": "les pour vous nous être avec si sa réunion merci maison demain",
    "es": "los por para también usted este si reunión hoy casa gracias mañana",
    "ru": "и в не на что это для вас сегодня встреча дом спасибо",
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
INVITATION = b"""From: ana@firma.example
Content-Type: multipart/alternative; boundary=b

--b

You are invited
--b
Content-Type: text/calendar; method=REQUEST

BEGIN:VCALENDAR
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


@pytest.mark.parametrize(
    ("good", "bad", "kind", "options"),
    [
        *(
            (*case, options)
            for case in [("ro", "en", "English"), ("en", "ro", "Romanian")]
            for options in [{}, {"method": "classic"}, {"analyzer": "raw"}]
        ),
        ("ro", "hu", "Hungarian", {}),
        ("en", "de", "German", {}),
        ("ro", "fr", "French", {}),
        ("ro", "it", "Italian", {}),
        ("ro", "es", "Spanish", {}),
    ],
    ids=str,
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


def test_the_rarer_a_language_is_in_good_mail_the_surer_its_spam_must_be():
    english = mails("ham", 150, "en") + mails("spam", 150, "en")
    models = [Classifier.train(english + mails("ham", count)) for count in (150, 600)]
    even, rare = (1 - model.info()["spam_sure_above"]["in English"] for model in models)
    assert rare == pytest.approx(even * 300 / 750, rel=0.05)


def long_spam(seed, link="link:oferta.example"):
    words = OWN["spam"][:10] + COMMON["en"].split() + [f"marfa{seed}x{n}" for n in range(30)]
    return Document(" ".join(words), "spam", traits=(f"from:x@{seed}.example", link))


@pytest.mark.parametrize("how", ["train", "learn", "refit"])
def test_near_copies_of_known_spam_need_no_higher_cutoff(how, tmp_path, no_quick_refits):
    known = list(map(long_spam, range(10)))
    data = mails("ham", 300) + mails("spam", 200, "en")
    Classifier.train(data + known * (how == "train")).save(path := tmp_path / "m")
    Classifier.load(path).learn_many(known)
    if how == "refit":
        Classifier.load(path).refit()
    model = Classifier.load(path)
    copies = [
        replace(mail, text=f"Ana, {mail.text}", traits=("from:y@alt.example", mail.traits[1]))
        for mail in known
    ]
    assert flagged(model, copies) == 1
    assert flagged(model, list(map(long_spam, range(10, 40)))) == 0
    # As the real mail is that a phishing mail has copied.
    assert flagged(model, [long_spam(seed, "link:banca.example") for seed in range(10)]) == 0
    assert flagged(model.export().classifier, known) == 0


def test_the_first_spam_of_a_kind_takes_none_along(no_quick_refits, caplog):
    model = Classifier.train(mails("ham", 300) + mails("spam", 200))
    assert not model.info()["spam_sure_above"]
    model.learn_many(mails("spam", 1, "de"))
    assert "spam in German" in caplog.text
    assert flagged(model, mails("spam", 50, "de", seed=1)) == 0


def test_an_unseen_language_is_not_judged_by_its_english_footer():
    model = Classifier.train(mails("ham", 300) + mails("spam", 200, "en"))
    footer = " If you have this meeting today please"
    foreign = [replace(mail, text=mail.text + footer) for mail in mails("new", 50, "hu")]
    assert {verdict.label for verdict in model.classify_many(foreign)} == {"spam"}
    assert flagged(model, foreign) == 0


@pytest.mark.parametrize(
    ("words", "of_spam", "of_both"),
    [
        (60, ("attachment-type:application/zip",), ()),
        (60, (), ("own-site:relay", "own-site:link")),
        (25, (), ()),
    ],
    ids=["another attachment", "a real service", "a stock phrase"],
)
def test_known_spam_does_not_take_the_mail_that_it_copied_along(words, of_spam, of_both):
    whole = long_spam(0)
    real = replace(whole, text=" ".join(whole.text.split()[:words]), traits=whole.traits + of_both)
    spam = replace(real, traits=real.traits + of_spam)
    model = Classifier.train(mails("ham", 300) + mails("spam", 200, "en") + [spam])
    assert model.classify(real).probabilities["spam"] > 0.99
    assert flagged(model, [real]) == 0


def test_few_templates_of_one_language_are_no_gap():
    ham = [(f"{n} raportul este gata pentru {day}", "ham") for n in range(100) for day in "ab"]
    openings = ["acum", "doar", "aici", "foarte", "toate"]
    spam = [(f"{n} {word} premiu pentru tine", "spam") for n in range(40) for word in openings]
    assert not Classifier.train(ham + spam).gaps


def test_a_model_of_keywords_has_no_gap_in_what_it_never_saw():
    whole = mails("ham", 200) + mails("spam", 200)
    data = [replace(mail, text=" ".join(mail.text.split()[:3])) for mail in whole]
    spam = Document("spam1 spam2 spam3 spam4 pentru tine", traits=("link:a.example",))
    assert flagged(Classifier.train(data), [spam]) == 1


def test_a_disclaimer_does_not_close_a_gap():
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
    model = Classifier.train(mails("ham", 300) + mails("spam", 200, "ru"))
    assert flagged(model, mails("spam", 100, "ru", seed=1)) > 0.9
    assert not caplog.text


@pytest.mark.parametrize("form", [BOUNCE, INVITATION], ids=["bounce", "invitation"])
def test_spam_in_a_standard_form_does_not_take_the_real_ones_along(form):
    traits = parse_mail(form).traits[2:]
    spam = mails("spam", 150) + (forms := mails("spam", 50, traits=traits, seed=2))
    model = Classifier.train(mails("ham", 300) + spam)
    assert flagged(model, forms) == 0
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
