import random
import sqlite3
import sys
import time
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from rotext import Classifier, Document, InputError, ModelError, UsageError
from rotext.model.fit import Fit
from rotext.model.learning import Changes
from rotext.model.settings import METHODS
from support.models import TINY, scores

MAIL = b"From: ana@example.ro\nSubject: Zmeurica\n\nSedinta de maine se muta la Xylofonia.\n"


@pytest.mark.parametrize("label", ["spam", "a new label"])
@pytest.mark.parametrize("size", [12, 820])
def test_a_correction_holds_for_the_mail_and_its_near_copies(mails, label, size):
    model = Classifier.train(mails[:: 820 // size])
    for mail in mails[:400:68]:
        model.learn(mail, label)
        near = replace(mail, text=" ".join(mail.text.split()[3:]) + " numai bine")
        assert model.classify(mail).label == model.classify(near).label == label


def test_a_correction_leaves_other_mail_alone(model_file, mails):
    model = Classifier.load(model_file)
    model.learn(MAIL, "spam")
    verdicts = Classifier.load(model_file).classify_many([MAIL, *mails])
    assert [v.label for v in verdicts] == ["spam", *(mail.label for mail in mails)]


@pytest.mark.parametrize("was_trained", [False, True])
@pytest.mark.parametrize("step", [2, 4])
def test_surprising_corrections_spare_other_mail(mails, step, was_trained, no_quick_refits):
    tested, trained = mails[1::step], [m for n, m in enumerate(mails) if n % step != 1]
    model = Classifier.train(trained)
    pool = trained if was_trained else tested
    unwanted = [m for m in pool if model.classify(m).probabilities["ham"] > 0.99][::3][:15]
    others = [mail for mail in tested if mail.label == "ham" and mail not in unwanted]

    def taken_for_spam(documents):
        return sum(verdict.label == "spam" for verdict in model.classify_many(documents))

    before = taken_for_spam(others)
    for mail in unwanted:
        model.learn(mail, "spam")
    assert taken_for_spam(unwanted) == len(unwanted) > 10
    assert taken_for_spam(others) <= before + 0.05 * len(others)


def test_a_correction_does_not_hang_on_the_one_new_word(mails, no_quick_refits):
    notice = "Coletul {} a plecat din depozit și ajunge mâine la adresa dumneavoastră".format
    model = Classifier.train([*mails, *((notice(number), "ham") for number in range(20))])
    model.learn(notice(48151), "spam")
    assert model.classify(notice(62342)).label == "spam"


@pytest.mark.parametrize("traits", [(), ("from:formular@example.ro",)], ids=["text", "mail"])
def test_a_run_of_narrow_mistakes_does_not_turn_the_rest(mails, traits, no_quick_refits):
    names = {"ham": "util", "spam": "inutil"}
    texts = [
        Document(" ".join(mail.text.split()[2:32]), names[mail.label], traits=traits)
        for mail in mails
    ]
    model, tested = Classifier.train(texts[::3]), texts[1::3]
    doubted = [t for t in texts[2::3] if 0.5 < model.classify(t).probabilities["inutil"] < 0.9][:25]

    def taken_for_useful(some):
        return sum(verdict.label == "util" for verdict in model.classify_many(some))

    before = taken_for_useful(tested)
    for text in doubted:
        model.learn(text, "util")
    assert taken_for_useful(doubted) == 25
    assert taken_for_useful(tested) <= before + 0.1 * len(tested)


def test_a_wary_model_still_flags_the_spam_that_it_was_shown(mails):
    ham, spam = ([mail for mail in mails if mail.label == label] for label in ("ham", "spam"))
    data = ham[::15] + spam[::4]

    def flagged(model):
        copies = (replace(mail, text=f"Ana, {mail.text}") for mail in spam[::4])
        verdicts = list(model.classify_many(copies))
        return sum(verdict.sure for verdict in verdicts) / len(verdicts)

    model = Classifier.train(data)
    assert model.sure_above["spam"] > 0.999
    assert flagged(model) > 0.6
    assert flagged(Classifier.train(data, min_precision=0.999)) == 0


def test_a_text_whose_words_tell_nothing_can_be_corrected(no_quick_refits):
    examples = [("da bun", "x"), ("bun da", "x"), ("da rea", "y"), ("rea da", "y")]
    for label in "xy":
        model = Classifier.train(examples, analyzer="raw")
        model.learn("da", label)
        assert model.classify("da").probabilities[label] > 0.6


@pytest.mark.parametrize(
    ("labels", "weights", "size", "label"),
    [(["ham", "spam"], [9, 1], 100, "spam"), (["a", "b", "spam"], [1, 1, 3], 40, "a")],
)
def test_a_correction_holds_where_texts_tell_nothing(labels, weights, size, label):
    words = "bani premiu gratis raport ședința mâine factura plata meci gol casa mere pere nu și"
    for chance in map(random.Random, range(12)):
        texts = [" ".join(chance.sample(words.split(), 4)) for _ in range(size)]
        model = Classifier.train(zip(texts, chance.choices(labels, weights, k=size), strict=True))
        model.learn("cuvinte cu totul noi", label)
        assert model.classify("cuvinte cu totul noi").label == label


def test_changes_follow_a_file_that_was_trained_anew(tmp_path):
    Classifier.train(TINY).save(path := tmp_path / "model")
    learner, forgetter = Classifier.load(path), Classifier.load(path)
    Classifier.train(TINY, analyzer="raw").save(path, overwrite=True)
    learner.learn("Ședința nouă", "ham")
    assert Classifier.load(path).learned_labels(["Ședința nouă"]) == ["ham"]
    assert forgetter.forget("Ședința nouă") == Changes(forgotten=1)


def test_numbers_may_come_from_numpy():
    undated = Document("Raport nou", "ham", date=np.nan)
    model = Classifier.train([*TINY, undated], min_precision=np.float32(0.9))
    assert model.expire(max_age=np.float32(30)) == 0
    assert model.expire(keep=10**20) == 0
    assert model.expire(keep=np.int64(1)) == 1


def test_a_mail_is_known_however_it_travelled(model_file):
    model = Classifier.load(model_file)
    assert model.learn(MAIL, "ham") == Changes(learned=1)
    before = model_file.read_bytes()
    travelled = b"Received: from a.example\nX-Rotext-Label: spam\nX-Spam-Flag: YES\n" + MAIL
    assert model.learn(travelled.replace(b"\n", b"\r\n"), "HAM") == Changes(unchanged=1)
    assert model_file.read_bytes() == before
    assert model.learn(travelled, "spam") == Changes(moved=1)
    assert model.info()["labels"] == {"ham": 490, "spam": 331}


def test_a_copy_whose_link_leads_elsewhere_is_another_mail(model_file):
    page = b"From: info@banca.example\nContent-Type: text/html\n\n<a href=https://%b/>Extras</a>"
    genuine, forged = page % b"banca.example", page % b"hoti.example"
    model = Classifier.load(model_file)
    model.learn(genuine, "ham")
    assert model.learn(forged, "spam") == Changes(learned=1)
    assert model.learned_labels([genuine, forged]) == ["ham", "spam"]


@pytest.mark.parametrize("method", METHODS)
def test_after_a_refit_learning_one_by_one_equals_training(mails, method, no_quick_refits):
    chosen = mails[::20]
    model = Classifier(method=method)
    model.learn(chosen[0], "mistake")
    for mail in reversed(chosen):
        model.learn(mail, mail.label)
    assert model.refit_due
    model.refit()
    assert not model.refit_due
    assert scores(model, mails) == scores(Classifier.train(chosen, method=method), mails)


def test_classic_counts_are_exact_with_no_refit(mails, no_quick_refits):
    model = Classifier.train(mails[::20], method="classic")
    model.learn(mails[1], "spam")
    model.learn(mails[1], "ham")
    model.forget_many(mails[::40])
    assert scores(model, mails) == scores(
        Classifier.train([mails[1], *mails[20::40]], method="classic"), mails
    )


@pytest.mark.parametrize("method", METHODS)
def test_a_forgotten_mail_leaves_no_trace(mails, tmp_path, method):
    model = Classifier.train(mails[::10], method=method)
    before = scores(model, [MAIL, *mails])
    model.save(path := tmp_path / "model")
    model.learn(MAIL, "spam")
    assert b"xylofoni" in path.read_bytes()
    assert model.forget_many([MAIL, "never learned"]) == Changes(forgotten=1, unchanged=1)
    assert b"xylofoni" not in path.read_bytes()
    assert scores(Classifier.load(path), [MAIL, *mails]) == before
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("method", METHODS)
def test_a_mistyped_label_goes_when_its_example_is_put_right(mails, method, no_quick_refits):
    model = Classifier.train(mails, method=method)
    cutoffs = model.sure_above
    model.learn(mails[-1], "spma")
    model.learn(mails[-1], "spam")
    verdict = model.classify(mails[-1])
    assert (model.labels, model.sure_above) == (("ham", "spam"), cutoffs)
    assert (verdict.label, verdict.sure) == ("spam", True)


@pytest.mark.parametrize("method", METHODS)
def test_the_other_labels_survive_the_loss_of_the_first(method, no_quick_refits):
    examples = [
        ("unu", "a"),
        ("doi mere", "b"),
        ("doi peri", "b"),
        ("trei", "c"),
        ("trei zile", "c"),
    ]
    model = Classifier.train(examples, method=method)
    model.forget("unu")
    assert model.labels == ("b", "c")
    assert [model.classify(text).label for text in ("doi", "trei")] == ["b", "c"]


def test_a_label_is_tidied():
    model = Classifier()
    model.learn("unu", " nu \n spam\udcff")
    assert model.info()["labels"] == {"nu spam?": 1}


def test_a_model_of_one_label_says_what_it_lacks():
    model = Classifier()
    model.learn("premiu", "spam")
    with pytest.raises(ModelError, match="second label"):
        model.classify("premiu")
    model.learn("raport", "ham")
    assert model.classify("premiile").label == "spam"


def test_many_new_examples_cost_one_refit_and_no_steps(mails, monkeypatch, no_quick_refits):
    model = Classifier.train(mails[::3])
    monkeypatch.delattr(Fit, "learn")
    assert model.learn_many(mails[1::27]) == Changes(learned=31)
    assert scores(model, mails) == scores(Classifier.train(mails[::3] + mails[1::27]), mails)


def test_each_of_many_corrections_holds_against_its_lookalikes(mails, no_quick_refits):
    ham = [mail for mail in mails if mail.label == "ham"][:22]
    lookalikes = [replace(mail, sender=f"{n}@example.ro") for mail in ham for n in range(6)]
    model = Classifier.train(mails[1::4] + lookalikes)
    corrections = [replace(mail, sender="nou@example.ro") for mail in ham]
    model.learn_many((mail, "spam") for mail in corrections)
    assert not model.refit_due
    assert sum(verdict.label == "spam" for verdict in model.classify_many(corrections)) == 22


def test_two_labels_in_one_call_are_a_contradiction(model_file, caplog):
    model = Classifier.load(model_file)
    assert model.learn_many([(MAIL, "ham"), (MAIL, "spam")]) == Changes()
    assert model.learned_labels([MAIL]) == [None]
    assert "stand under two labels and are left out: 1" in caplog.text


def test_a_known_folder_with_one_new_mail_costs_no_refit(mails, no_quick_refits):
    model = Classifier.train(mails[::3])
    assert model.learn_many([*mails[::3], (MAIL, "spam")]) == Changes(learned=1, unchanged=274)
    assert model.info()["unfitted_changes"] == 1
    assert model.classify(MAIL).label == "spam"


def test_learning_that_was_cut_short_before_its_refit_can_be_repeated(
    mails, monkeypatch, no_quick_refits
):
    model = Classifier.train(mails[::3])
    during_the_next_fit(monkeypatch, sys.exit)
    with pytest.raises(SystemExit):
        model.learn_many(mails[1::27])
    assert model.refit_due
    assert model.learn_many(mails[1::27]) == Changes(unchanged=31)
    assert not model.refit_due


def during_the_next_fit(monkeypatch, action):
    train = Fit.train

    def interrupted(*arguments):
        monkeypatch.undo()
        action()
        return train(*arguments)

    monkeypatch.setattr(Fit, "train", interrupted)


def test_a_refit_takes_in_what_was_learned_while_it_ran(model_file, monkeypatch):
    during_the_next_fit(monkeypatch, lambda: Classifier.load(model_file).learn(MAIL, "late"))
    Classifier.load(model_file).refit()
    assert Classifier.load(model_file).classify(MAIL).label == "late"


@pytest.mark.parametrize("slip", ["learn", "forget"])
def test_a_refit_does_not_spoil_a_backup_that_is_restored_while_it_runs(
    slip, model_file, mails, trained, monkeypatch, no_quick_refits
):
    def copy(source, target):
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
            old.backup(new)

    copy(model_file, backup := model_file.with_name("backup"))
    model = Classifier.load(model_file)
    model.learn(MAIL, "spam") if slip == "learn" else model.forget(mails[0])
    during_the_next_fit(monkeypatch, lambda: copy(backup, model_file))
    model.refit()
    assert scores(Classifier.load(model_file), mails[:20]) == scores(trained, mails[:20])


def test_a_refit_does_not_bring_back_what_was_forgotten_while_it_ran(
    model_file, mails, monkeypatch
):
    during_the_next_fit(monkeypatch, lambda: Classifier.load(model_file).forget(mails[0]))
    Classifier.load(model_file).refit()
    assert scores(Classifier.load(model_file), mails) == scores(Classifier.train(mails[1:]), mails)


def test_a_refit_does_not_undo_a_new_training(model_file, monkeypatch):
    new = Classifier.train([("unu", "a"), ("doi", "b")])
    during_the_next_fit(monkeypatch, lambda: new.save(model_file, overwrite=True))
    Classifier.load(model_file).refit()
    assert Classifier.load(model_file).labels == ("a", "b")


def test_expiry_keeps_the_newest_and_shrinks_the_file(model_file, mails):
    model, size = Classifier.load(model_file), model_file.stat().st_size
    assert model.expire(keep=20) == 780
    model.refit()
    newest = max((mail for mail in mails if mail.label == "ham"), key=lambda mail: mail.date)
    assert model.info()["labels"] == {"ham": 20, "spam": 20}
    assert model.learned_labels([newest]) == ["ham"]
    assert model_file.stat().st_size < size / 3


def test_expiry_by_age_never_empties_a_model():
    def aged(label, days):
        return Document(f"{label} {days}", label, date=time.time() - days * 86_400)

    model = Classifier.train([aged("a", 1), aged("a", 40), aged("b", 20)])
    assert model.expire(max_age=30) == 1
    with pytest.raises(UsageError, match="nothing was expired"):
        model.expire(max_age=10)
    assert model.info()["labels"] == {"a": 1, "b": 1}


@pytest.mark.parametrize(
    "change", [lambda m: m.learn(MAIL, "ham"), lambda m: m.forget(MAIL), Classifier.refit]
)
def test_a_scoring_only_model_refuses_changes(trained, change):
    with pytest.raises(ModelError, match="scoring-only"):
        change(trained.scoring_only())


@pytest.mark.parametrize("name", ["Junk", "junk e-mail"])
def test_a_spam_folders_name_means_the_spam_label(model_file, name):
    model = Classifier.load(model_file)
    model.learn(MAIL, name)
    assert model.labels == ("ham", "spam") and model.learned_labels([MAIL]) == ["spam"]


def test_swapped_labels_are_refused(model_file, mails):
    model = Classifier.load(model_file)
    with pytest.raises(UsageError, match="nearly all examples from 'ham', 'spam'"):
        model.learn_many((mail, "ham" if mail.label == "spam" else "spam") for mail in mails)
    assert model.learned_labels(mails) == [mail.label for mail in mails]


@pytest.mark.parametrize("empty", ["", " \n", b""])
def test_an_empty_document_is_not_learned(empty):
    with pytest.raises(InputError, match="is empty"):
        Classifier().learn(empty, "spam")


def test_a_repeat_is_forgotten_once():
    (model := Classifier()).learn(MAIL, "spam")
    assert model.forget_many([MAIL, MAIL, "alt text"]) == Changes(forgotten=1, unchanged=1)


def test_a_new_model_has_one_spam_label():
    model = Classifier()
    for text, label in ("premiu", "Junk"), ("loterie", "spam"), ("raport", "ham"):
        model.learn(text, label)
    assert model.labels == ("Junk", "ham")


def test_a_mistyped_label_goes_from_a_model_of_two(mails, no_quick_refits):
    model = Classifier.train([*mails[:60], (MAIL, "spma")])
    assert model.labels == ("ham", "spma")
    model.learn(MAIL, "spam")
    assert model.labels == ("ham", "spam")


def test_a_label_that_is_put_right_during_a_refit_stays_gone(model_file, monkeypatch):
    (model := Classifier.load(model_file)).learn(MAIL, "typo")
    during_the_next_fit(monkeypatch, lambda: Classifier.load(model_file).learn(MAIL, "spam"))
    model.refit()
    assert model.labels == ("ham", "spam")


def test_a_refit_does_not_undo_a_training_on_the_same_data(model_file, mails, monkeypatch):
    (model := Classifier.load(model_file)).learn(MAIL, "spam")
    again = Classifier.train(mails)
    during_the_next_fit(monkeypatch, lambda: again.save(model_file, overwrite=True))
    model.refit()
    assert scores(Classifier.load(model_file), [MAIL]) == scores(again, [MAIL])


def test_a_known_example_that_is_mistaken_can_be_corrected(mails):
    spam = next(mail for mail in mails if mail.label == "spam")
    twins = [replace(spam, text=f"{spam.text} {word}") for word in ("unu", "doi", "trei", "patru")]
    wanted = replace(spam, text=f"{spam.text} Semnat de sora ta, Ilinca", label="ham")
    model = Classifier.train([*mails, *twins, wanted])
    assert model.classify(wanted).label == "spam"
    assert model.learn(wanted, "HAM") == Changes(learned=1)
    assert model.classify(wanted).label == "ham"
    assert model.learn(wanted, "ham") == Changes(unchanged=1)
    assert sum(model.info()["labels"].values()) == len(mails) + 5


def test_a_young_label_makes_a_refit_due_in_a_large_model(model_file, no_quick_refits):
    model = Classifier.load(model_file)

    def is_due_after(numbers):
        for number in numbers:
            model.learn(f"Rețeta de cozonac numărul {number}", "rețete")
        return model.refit_due

    assert not is_due_after(range(4))
    assert is_due_after([4])
    model.refit()
    assert not is_due_after(range(5, 10))
    assert is_due_after([10])


def test_examples_that_contradict_each_other_do_not_take_turns(mails):
    model = Classifier.train([(mail.content, mail.label) for mail in mails[::4]])
    twins = [Document("Vino", label, sender=f"{label}@example.ro") for label in ("ham", "spam")]
    model.learn_many(twins)
    assert model.learn_many(twins) == Changes(unchanged=2)
