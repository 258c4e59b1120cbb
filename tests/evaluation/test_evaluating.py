import json
import random
from dataclasses import replace

import pytest

import rotext
from rotext import Document, InputError, ModelError, UsageError, progress


def supports(result):
    return {label: figures.support for label, figures in result.labels.items()}


def test_the_default_is_a_seeded_fifth_of_each_label(topics):
    result = rotext.evaluate(topics)
    assert supports(result) == {"bani": 10, "sport": 16, "vreme": 6}
    assert result.to_dict() == json.loads(json.dumps(result.to_dict()))
    error = result.expected_calibration_error
    assert rotext.evaluate(iter(topics)).expected_calibration_error == error
    assert rotext.evaluate(topics, seed=1).expected_calibration_error != error


def test_folds_count_every_copy_and_say_so_once(topics, caplog):
    copies = [(text.upper(), label) for text, label in topics[:10]]
    result = rotext.evaluate([*topics, *copies, (topics[0][0], "Bani")], folds=4)
    assert supports(result) == {"bani": 51, "sport": 90, "vreme": 30}
    assert caplog.messages == [
        "duplicates, which stay on one side of each split: 11",
        "texts that stand under two labels, and so cannot all be right: 1",
    ]
    rotext.Classifier.train([*topics, *copies])
    assert "repeat an earlier one" in caplog.messages[-1]


def test_a_model_that_is_no_better_than_a_constant_is_called_so():
    test = [("bun", "a"), ("slab", "a"), ("foarte bun", "a"), ("chiar slab", "b")]
    notes = rotext.evaluate([("e bun", "a"), ("e slab", "b")], test=test).notes
    assert any("always answering 'a' would be right at least as often (75" in n for n in notes)


def test_a_tokenised_copy_is_a_duplicate():
    train = [("Bun, chiar bun!", "a"), ("slab", "b")]
    assert rotext.evaluate(train, test=[("bun , chiar bun .", "a"), ("rău", "b")]).overlap == 1


def test_duplicates_cannot_be_learned_by_heart():
    meaningless = [(f"x{n * 7919} y{n * 104_729}", "ab"[n % 2]) for n in range(60)]
    assert rotext.evaluate(meaningless * 4, folds=3, pieces=False).accuracy < 0.7


def test_a_test_set_gives_what_the_trained_model_gives(topics):
    trained = rotext.evaluate(topics[::2], test=topics[1::2], method="classic", analyzer="stem")
    model = rotext.Classifier.train(topics[::2], method="classic", analyzer="stem")
    given = rotext.evaluate(topics[1::2], model=model)
    assert (given.method, given.analyzer, given.overlap) == ("classic", "stem", 0)
    assert (given.confusion, given.vocabulary) == (trained.confusion, trained.vocabulary)


def test_overlap_with_the_training_set_is_counted(topics, caplog):
    seen = [(f" {text.upper()}", label) for text, label in topics[:6:2]]
    result = rotext.evaluate(topics[::2], test=topics[1::2] + seen)
    assert (result.overlap, result.examples) == (3, 83)
    assert "3 of 83 test examples are also in the training data" in caplog.text
    assert "but 3 of them had been trained on" in result.summary


def test_overlap_with_a_ledger_is_counted_if_there_is_one(mails, trained, caplog):
    tests = [*mails[:4], mails[-1], Document("ceva nou", "ham")]
    assert rotext.evaluate(tests, model=trained.path).overlap == 5
    assert "5 of 6 test examples are in the model's ledger" in caplog.text
    assert rotext.evaluate(tests, model=trained.scoring_only()).overlap is None
    assert "cannot tell" in caplog.text


def test_test_labels_match_the_models_in_any_spelling(mails, trained, caplog):
    tests = [replace(mails[0], label=" HAM"), replace(mails[-1], label="Spăm"), ("salut", "alt")]
    result = rotext.evaluate(tests, model=trained)
    assert supports(result) == {"alt": 1, "ham": 1, "spam": 1}
    assert (result.unknown_labels, result.accuracy) == (["alt"], 2 / 3)
    assert "not learned and count as mistakes: alt" in caplog.text
    with pytest.raises(InputError, match=r"none of the test labels \(alt\).*\(ham, spam\)"):
        rotext.evaluate(tests[2:], model=trained)


def test_ham_alone_measures_the_ham_lost(mails, trained, caplog):
    result = rotext.evaluate(mails[:20], model=trained)
    assert (result.spam.ham, result.spam.ham_lost, result.spam.spam_missed) == (20, 0, None)
    assert "no example to test on: spam" in caplog.text


def test_by_date_tests_the_newest_mail(mails):
    in_order = sorted(mails[::5][:160], key=lambda mail: mail.date)
    result = rotext.evaluate(mails[::5][:160], by_date=True, holdout=0.25)
    assert result.auc == rotext.evaluate(in_order[:120], test=in_order[120:]).auc
    assert (result.split.kind, result.examples) == ("date", 40)


def test_a_precision_costs_coverage_or_cannot_be_promised(mails, model_file, caplog):
    modest, high = (rotext.evaluate(mails, min_precision=p).sure for p in (0.8, 0.95))
    assert modest.coverage > high.coverage > 0
    assert not modest.never
    default = rotext.evaluate(mails).sure
    assert modest.default_coverage == high.default_coverage == default.coverage != modest.coverage
    impossible = rotext.evaluate(mails[::9], model=model_file, min_precision=0.9999).sure
    assert (impossible.coverage, impossible.precision) == (0, None)
    assert "too small or too mixed to promise a precision of 0.9999 for ham, spam" in caplog.text


def test_labels_with_fewer_examples_than_folds_are_named(topics, caplog):
    rare = [("unu", "rar"), ("doi", "rar"), ("doi", "rar"), ("trei", "unic")]
    result = rotext.evaluate(topics + rare, folds=3, method="classic")
    assert "fewer distinct examples than the 3 folds: rar (2), unic (1)" in caplog.text
    assert (result.examples, result.unknown_labels) == (164, ["unic"])


def test_progress_is_shown_and_ended(topics, monkeypatch):
    class Watcher(list):
        def start(self, description, total):
            self.append({"name": description, "total": total, "done": 0})
            return len(self) - 1

        def advance(self, task):
            self[task]["done"] += 1

        def finish(self, task):
            self[task]["ended"] = True

    monkeypatch.setattr(progress, "watcher", tasks := Watcher())
    rotext.compare(topics, folds=2, method="classic", analyzer="lemma")
    assert {"name": "Comparing", "total": 6, "done": 6, "ended": True} in tasks
    assert all("ended" in task for task in tasks)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 3, "holdout": 0.2}, "--holdout and --folds"),
        ({"model": "m", "test": "t"}, "--model and --test"),
        ({"test": "t", "folds": 3}, "--test and --folds"),
        ({"by_date": True, "folds": 3}, "--by-date"),
        ({"by_date": True, "model": "m"}, "--by-date"),
        ({"model": "m", "method": "classic"}, "--method is for training"),
        ({"model": "m", "spam_label": "x"}, "--spam-label is for training"),
        ({"model": rotext.Classifier(), "min_precision": 0.9}, "give its path"),
        ({"holdout": 0}, "between 0 and 1"),
        ({"holdout": 20}, "between 0 and 1"),
        ({"holdout": float("nan")}, "between 0 and 1"),
        ({"folds": 1}, "from 2 to 100"),
        ({"folds": 10**9}, "from 2 to 100"),
        ({"analyzer": "root"}, "no analyzer"),
    ],
)
def test_a_wrong_call_fails_before_any_reading(options, message):
    with pytest.raises(UsageError, match=message):
        rotext.evaluate("no such file", **options)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([], {}, "no examples to train on"),
        ([("a", "x"), ("b", "y")], {"test": []}, "no examples to test on"),
        ([("a", "x"), ("b", "X")], {}, "the one label 'x'"),
        ([("a", "x"), ("b", "y")] * 9, {}, r"to hold any out: x \(1\), y \(1\)"),
        ([("a", "x"), ("b", "x"), ("c", "y"), ("d", "y")], {"folds": 5}, r"5 folds: x \(2\)"),
        ([(text, label) for text in "abcd" for label in "xy"], {}, "too few distinct"),
        ([("a", "x"), ("b", "y")], {"by_date": True}, "no example has a date"),
        ([Document(t, t, date=1) for t in "abc"], {"by_date": True}, "the dates leave"),
        ([("a", "x"), Document("b", id="b.txt")], {}, "b.txt has no label"),
        ([Document("", "x", "c.eml", error="too large")], {}, "c.eml cannot be read"),
    ],
)
def test_unfit_data_is_explained(data, options, message):
    with pytest.raises(InputError, match=message):
        rotext.evaluate(data, **options)


def test_an_empty_model_is_refused(topics):
    with pytest.raises(ModelError, match="fewer than two labels"):
        rotext.evaluate(topics, model=rotext.Classifier())


def test_copies_in_given_sets_are_noted_too(topics):
    train = [*topics[::2], (topics[0][0], "bani")]
    assert rotext.evaluate(train, test=topics[1::2] * 2).notes == [
        "duplicates, which each count in the test: 80",
        "texts that stand under two labels, and so cannot all be right: 1",
    ]


def test_a_date_that_most_mail_shares_is_noted(mails):
    dated = [replace(mail, date=int(n % 10 > 0)) for n, mail in enumerate(mails[::8])]
    note, gap = rotext.evaluate(dated, by_date=True).notes
    assert gap.startswith("spam with a link")  # By chance, among the few that are left to learn.
    assert note.startswith("89.3% of the examples are tested")


def test_a_precision_that_the_test_refutes_is_noted(mails, model_file, caplog):
    spoilt = [replace(mail, label="ham") if n % 2 else mail for n, mail in enumerate(mails)]
    result = rotext.evaluate(spoilt, model=model_file, min_precision=0.95)
    assert "where 0.95 was asked" in result.notes[-1] and result.notes[-1] == caplog.messages[-1]


def test_a_seed_must_fit_into_json(topics):
    with pytest.raises(UsageError, match="seed is too large"):
        rotext.evaluate(topics, seed=2**64)


def test_a_mark_may_be_what_tells_labels_apart():
    words = ["vii", "pleci", "dormi", "scrii", "citești", "mănânci", "alergi", "cânți"]
    result = rotext.evaluate([(word + mark, mark) for word in words for mark in "?!"], folds=2)
    assert (result.accuracy, result.notes) == (1, [])


@pytest.mark.parametrize("copies", [1, 3])
def test_rows_that_differ_only_in_a_number_are_noted(mails, copies):
    chance = random.Random(0)
    texts = [(" ".join(mail.text.split()[3:15]), mail.label[:2]) for mail in mails[::3]]
    rows = [(f"#{chance.randrange(10**6)} {text}", label) for text, label in texts * copies]
    notes = rotext.evaluate(rows).notes
    assert any("only in numbers: 5" in note for note in notes) is (copies > 1)


@pytest.mark.parametrize("precision", [0.6, 0.8, 0.95])
def test_a_precision_makes_no_coin_toss_sure(mails, precision):
    renamed = [replace(mail, label=mail.label[:2]) for mail in mails]
    model = rotext.Classifier.train(renamed, min_precision=precision)
    assert min(model.sure_above.values()) == min(precision, 0.9)
