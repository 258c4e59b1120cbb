"""What becomes an example: not mail that is yet to be filed, and each mail once."""

from dataclasses import replace

import pytest

from rotext import Classifier, Document, InputError, UsageError, evaluate
from rotext.document import AccountLabel

DAY = 86_400


def mails(label, days, sender="facturi@example.ro", in_list=None):
    label = AccountLabel(label, label) if label == "Inbox" else label
    traits = (f"from:{sender}", *([f"list:{in_list}"] if in_list else []))
    return [
        Document(
            f"{label} ziua {day}", label, sender=sender, traits=traits, date=(1000 + day) * DAY
        )
        for day in days
    ]


OTHERS = [
    *mails("Inbox", range(0, 201, 5), "mama@example.ro"),
    *mails("Junk", range(190, 400, 50)),
]
FILED, WAITING = mails("Facturi", [10, 40, 70]), mails("Inbox", [130, 160])


def left_out(given):
    labels = Classifier.train(given).learned_labels(given)
    return [mail for mail, label in zip(given, labels, strict=True) if label is None]


def test_the_latest_mail_of_a_filed_sender_is_left_out(caplog):
    assert left_out(OTHERS + FILED + WAITING) == WAITING
    assert "left out, as their senders' earlier mail is filed: 2" in caplog.text


def test_a_list_counts_as_one_sender():
    def posts(label, days):
        return [mails(label, [day], f"{day}@example.ro", "linux.example.ro")[0] for day in days]

    waiting = posts("Inbox", [150, 160])
    assert left_out(OTHERS + posts("Linux", [1, 2, 3]) + waiting) == waiting


KEPT = {
    "too few were filed": FILED[:2] + WAITING,
    "one was filed since": FILED + WAITING + mails("Facturi", [170]),
    "filing stopped long ago": FILED + mails("Inbox", [100]) + WAITING,
    "some were left before": FILED + mails("Inbox", [20]) + WAITING,
    "they went to several folders": FILED + mails("Casă", [11, 12, 13]) + WAITING,
    "they were only archived": mails("Arhivă", [10, 40, 70]) + WAITING,
    "most mail is from there": mails("Facturi", range(50)) + WAITING,
    "they have no date": FILED + [replace(mail, date=None) for mail in WAITING],
    "they have no sender": [replace(mail, traits=("from:none",)) for mail in FILED + WAITING],
}


@pytest.mark.parametrize("reason", KEPT)
def test_other_inbox_mail_is_learned(reason):
    assert left_out(OTHERS + KEPT[reason]) == []


def test_the_inbox_is_never_emptied():
    assert left_out(mails("Familie", range(150, 160), "mama@example.ro") + FILED + WAITING) == []


@pytest.mark.parametrize(
    ("folders", "learned"),
    [
        (["Inbox", "Taxe"], "Taxe"),
        (["Taxe", "Inbox", "Casă"], "Casă"),
        (["Archive", "Inbox"], "Inbox"),
        (["Inbox", "Taxe", "Junk"], None),
    ],
)
def test_a_mail_in_several_folders_counts_for_one_unless_it_is_spam_too(folders, learned):
    copies = [replace(FILED[0], label=folder) for folder in folders]
    for order in (copies, copies[::-1]):
        assert Classifier.train(OTHERS + order).learned_labels(FILED[:1]) == [learned]


@pytest.mark.parametrize("order", [1, -1])
def test_an_account_is_learned_as_it_is_trained_on(order):
    given = OTHERS + FILED + WAITING + [replace(FILED[0], label="Inbox")]
    model = Classifier()
    model.learn_many(given[::order])
    assert model.learned_labels(FILED + WAITING) == ["Facturi"] * 3 + [None] * 2


def test_mail_that_was_rescued_from_the_spam_is_not_taken_for_unfiled():
    model = Classifier.train([*OTHERS, *FILED, replace(WAITING[0], label="Junk")])
    model.learn_many(OTHERS + FILED + WAITING)
    assert model.learned_labels(WAITING) == ["Inbox", None]


def test_a_mail_in_several_folders_is_tested_once():
    copies = [replace(mail, label="Inbox") for mail in FILED]
    result = evaluate(OTHERS + FILED + copies, model=Classifier.train(OTHERS + FILED))
    assert (result.examples, result.accuracy) == (len(OTHERS + FILED), 1)


def test_a_copy_under_the_chosen_spam_label_is_a_contradiction_in_a_test_too():
    model = Classifier.train(OTHERS + FILED, spam_label=FILED[0].label)
    result = evaluate([*OTHERS, *FILED, replace(FILED[0], label="Inbox")], model=model)
    assert result.examples == len(OTHERS + FILED) + 1


def test_a_correction_outlasts_a_refit():
    model = Classifier.train(OTHERS + FILED + WAITING)
    model.learn(WAITING[0], "Inbox")
    model.refit()
    assert model.learned_labels(WAITING) == ["Inbox", None]


def test_swapped_texts_and_labels_are_named_briefly(mails, caplog):
    with pytest.raises(InputError, match="not swapped") as raised:
        Classifier.train((mail.label, mail.text) for mail in mails[::10])
    assert len(str(raised.value) + caplog.text) < 500


def test_a_label_that_is_no_string_is_named():
    with pytest.raises(UsageError, match="the label 1 is not a string"):
        Classifier.train([("bun", 1), ("rău", 0)])


@pytest.mark.parametrize(("copies", "kept"), [(9, 2), (8, 1)])
def test_one_slip_does_not_take_a_much_repeated_text_out(copies, kept):
    data = [("rău", "neg"), ("bun", "pos"), ("Nimic", "neg"), *[("Nimic", "pos")] * copies]
    assert Classifier.train(data).info()["labels"] == {"neg": 1, "pos": kept}


@pytest.mark.parametrize(
    ("label", "is_noted"),
    [("Furie, frica", True), ("frică|furie", True), ("furie, alta", False), ("1,5", False)],
)
def test_a_cell_with_two_labels_is_noted(label, is_noted, caplog):
    labels = ["furie", "frică", "1", "5", label]
    data = [(f"text {'abcde'[n % 5]} {'xyzw'[n % 4]}", labels[n % 5]) for n in range(20)]
    Classifier.train(data)
    assert ("labels that join others" in caplog.text) is is_noted
    assert any("join others" in note for note in evaluate(data).notes) is is_noted


def test_many_copies_among_the_spam_do_not_overrule_one_that_was_kept():
    data = [("rău", "spam"), ("bun", "ham"), ("Parola", "ham"), *[("Parola", "spam")] * 20]
    assert Classifier.train(data).info()["labels"] == {"ham": 1, "spam": 1}
