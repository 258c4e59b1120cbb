"""An account that is learned again, as its owner keeps it."""

import shutil
import time
from email.utils import formatdate

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rotext
from rotext import Classifier, Document, UsageError
from rotext.document import AccountLabel
from rotext.paths import bundled

MAIL = bundled("corpora") / "mail"
FOLDERS = ["Inbox", "Junk", "Facturi", "Plăți", "Archive"]
COUNTS = {"Facturi": 42, "Inbox": 74, "Junk": 116}


@pytest.fixture
def account(tmp_path):
    for folder, kind in (
        ("Inbox", "ham/familie"),
        ("Facturi", "ham/facturi"),
        ("Junk", "spam/phishing"),
    ):
        shutil.copy(MAIL / f"{kind}.mbox", tmp_path / folder)
    return tmp_path


def trained(account):
    model = Classifier.train(account, method="classic")
    assert model.info()["labels"] == COUNTS
    return model


def append(source, target):
    target.write_bytes(target.read_bytes() + source.read_bytes())


@pytest.mark.parametrize("data", ["ham={}", "{}"])
def test_mail_in_two_folders_stays_where_train_put_it(account, data):
    append(account / "Facturi", account / "Inbox")
    model = trained(account)
    assert model.learn_many(data.format(account))[:2] == (0, 0)
    assert model.info()["labels"] == COUNTS


def test_a_renamed_folder_keeps_its_label_or_takes_the_new_name(account):
    model = trained(account)
    (account / "Facturi").rename(account / "Plăți")
    assert model.learn_many(f"ham={account}").moved == 0
    assert model.learn_many(account).moved == 42
    assert model.labels == ("Inbox", "Junk", "Plăți")


@pytest.mark.parametrize("data", ["ham={}", "{}"])
def test_spam_that_lies_among_good_mail_is_moved_with_a_note(account, caplog, data):
    model = trained(account)
    model.learn_many(f"spam={account}/Inbox:1")
    assert model.learn_many(data.format(account)).moved == 1
    assert "learned as spam, but lie among the good mail: 1" in caplog.text


def test_mail_in_a_folder_and_among_the_spam_is_left_as_it_was(account, caplog):
    model = trained(account)
    append(account / "Facturi", account / "Junk")
    assert model.learn_many(account)[:2] == (0, 0)
    assert "under two labels and are left out: 42" in caplog.text


@pytest.mark.parametrize("data", ["ham={}", "{}"])
def test_archived_mail_keeps_its_label(account, data):
    model = trained(account)
    (account / "Facturi").rename(account / "Archive")
    model.learn_many(data.format(account))
    assert model.info()["labels"] == COUNTS


@pytest.mark.parametrize("data", ["ham={}", "{}"])
def test_so_it_does_when_the_inbox_is_empty(account, data):
    model = trained(account)
    append(account / "Inbox", account / "Facturi")
    (account / "Facturi").rename(account / "Archive")
    (account / "Inbox").write_bytes(b"")
    model.learn_many(data.format(account))
    assert model.info()["labels"] == COUNTS


def test_mail_that_was_deleted_follows_its_folder_to_a_new_name(account):
    model = trained(account)
    bills = (account / "Facturi").read_bytes()
    (account / "Plăți").write_bytes(bills[: bills.index(b"\nFrom ", len(bills) * 3 // 4)])
    (account / "Facturi").unlink()
    model.learn_many(account)
    assert model.info()["labels"] == {"Inbox": 74, "Junk": 116, "Plăți": 42}


def test_a_few_moves_out_of_a_folder_that_is_not_given_rename_nothing(account):
    model = trained(account)
    bills = (account / "Facturi").read_bytes()
    (account / "Facturi").write_bytes(bills[: bills.index(b"\nFrom ") + 1])
    append(account / "Facturi", account / "Inbox")
    (account / "Facturi").unlink()
    model.learn_many(account)
    assert model.info()["labels"] == {"Facturi": 41, "Inbox": 75, "Junk": 116}


@pytest.mark.parametrize("data", ["ham={}", "{}"])
@pytest.mark.parametrize(("days", "label"), [(1, None), (8, "Inbox")])
def test_new_mail_in_the_inbox_waits_a_week(account, data, days, label):
    model = trained(account)
    date = formatdate(time.time() - days * 86_400)
    new = f"From: a@example.ro\nDate: {date}\n\nMama, vin acasă duminică\n".encode()
    (account / "Inbox").write_bytes(b"From a@example.ro Fri Jan  8 10:00:00 2027\n" + new)
    for folder in "Facturi", "Junk":
        (account / folder).write_bytes(b"")
    for _ in range(2):
        model.learn_many(data.format(account))
    assert model.learned_labels([new]) == [label]


@pytest.mark.parametrize("data", ["ham={}", "{}"])
def test_a_folder_of_spam_is_spam_whatever_its_name(account, data):
    model = trained(account)
    (account / "Junk").rename(account / "Gunoaie")
    assert model.learn_many(data.format(account))[:2] == (0, 0)


def test_spam_that_fills_a_folder_of_the_model_was_rescued(account):
    model = trained(account)
    append(account / "Junk", account / "Facturi")
    (account / "Junk").unlink()
    assert model.learn_many(account).moved == 116


@given(st.lists(st.tuples(st.integers(0, 39), st.sets(st.sampled_from(FOLDERS), max_size=2))))
def test_a_second_update_changes_nothing(moves):
    def mails(places):
        return [
            Document(
                f"mesaj {number}", AccountLabel(folder, folder) if folder == "Inbox" else folder
            )
            for number, folders in places.items()
            for folder in sorted(folders)
        ]

    places = {number: {FOLDERS[number % 3]} for number in range(30)}
    model = Classifier.train(mails(places), method="classic")
    model.learn_many(moved := mails(places | dict(moves)))
    assert model.learn_many(moved)[:2] == (0, 0)


def test_a_folder_of_corrections_is_no_account(account):
    model = trained(account)
    (account / "salvate").mkdir()
    (account / "Junk").rename(account / "salvate/2026.mbox")
    model.learn_many([(f"câștig {number}", "spam") for number in range(20)])
    assert model.learn_many(f"ham={account}/salvate").moved == 116


def test_the_inbox_teaches_a_models_ham(account):
    (account / "Facturi").unlink()
    model = Classifier.train(rotext.read(f"ham={account}/Inbox:1", f"spam={account}/Junk"))
    model.learn_many(account)
    assert model.info()["labels"] == {"ham": 74, "spam": 116}


def test_folders_can_be_merged_in_the_account(account):
    shutil.copy(MAIL / "ham/serviciu.mbox", account / "Serviciu")
    model = Classifier.train(account, method="classic")
    for folder in account / "Serviciu", account / "Facturi":
        append(folder, account / "Inbox")
        folder.unlink()
    model.learn_many(account)
    assert model.labels == ("Inbox", "Junk")


def test_labels_from_the_wrong_column_are_refused():
    texts = [f"text {number}" for number in range(30)]
    model = Classifier.train(zip(texts, "ab" * 15, strict=True))
    with pytest.raises(UsageError, match="from 'a', 'b'"):
        model.learn_many(zip(texts, "xyz" * 10, strict=True))


@pytest.mark.parametrize("label", ["spam", "Altele"])
def test_a_whole_account_under_one_label_is_refused(account, label):
    shutil.copy(MAIL / "ham/serviciu.mbox", account / "Serviciu")
    model = Classifier.train(account, method="classic")
    before = model.info()["labels"]
    with pytest.raises(UsageError, match=r"nearly all examples from 'Facturi', 'Inbox'"):
        model.learn_many(f"{label}={account}")
    assert model.info()["labels"] == before


def test_one_folder_can_be_merged_into_another_while_two_labels_remain(account):
    model = trained(account)
    assert model.learn_many(f"Inbox={account}/Facturi").moved == 42
    with pytest.raises(UsageError, match="from 'Junk'"):
        model.learn_many(f"Inbox={account}/Junk")


def test_a_folder_is_one_label_whatever_parts_its_levels():
    model = Classifier.train([("a", "Lucru.2025"), ("b", "1.2")])
    model.learn_many([("c", "lucru/2025"), ("d", "1/2")])
    assert model.info()["labels"] == {"1.2": 1, "1/2": 1, "Lucru.2025": 2}


@pytest.mark.parametrize(("flag", "learned"), [("", 0), ("X-Spam-Flag: YES\n", 1)])
def test_missed_spam_in_the_inbox_is_not_learned_unless_it_was_brought_back(
    flag, learned, account, caplog
):
    model = trained(account)
    spam = next(rotext.read(account / "Junk"))
    head = (
        f"From x Wed Jan  1 00:00:00 2020\n{flag}From: alt@example.ro\nDate: 1 Jan 2020 00:00 GMT\n"
    )
    with (account / "Inbox").open("a") as inbox:
        inbox.write(f"\n{head}\n{spam.text}\n")
    assert model.learn_many(account).learned == learned
    assert ("look like spam and are left out: 1" in caplog.text) == (not learned)
