"""An account that is learned again, as its owner keeps it."""

import shutil
import time
from email.utils import formatdate

import pytest

import rotext
from rotext import Classifier, UsageError
from rotext.paths import bundled

MAIL = bundled("corpora") / "mail"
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


@pytest.mark.parametrize("given", ["ham={}", "{}"])
def test_mail_in_two_folders_stays_where_train_put_it(account, given):
    append(account / "Facturi", account / "Inbox")
    model = trained(account)
    assert model.learn_many(given.format(account))[:2] == (0, 0)
    assert model.info()["labels"] == COUNTS


def test_a_renamed_folder_keeps_its_label_or_takes_the_new_name(account):
    model = trained(account)
    (account / "Facturi").rename(account / "Plăți")
    assert model.learn_many(f"ham={account}").moved == 0
    assert model.learn_many(account).moved == 42
    assert model.labels == ("Inbox", "Junk", "Plăți")


@pytest.mark.parametrize("given", ["ham={}", "{}"])
def test_spam_that_lies_among_good_mail_is_moved_with_a_note(account, caplog, given):
    model = trained(account)
    model.learn_many(f"spam={account}/Inbox:1")
    assert model.learn_many(given.format(account)).moved == 1
    assert "learned as spam, but lie among the good mail: 1" in caplog.text


def test_mail_in_the_inbox_and_among_the_spam_is_left_as_it_was(account, caplog):
    model = trained(account)
    append(account / "Facturi", account / "Junk")
    assert model.learn_many(account)[:2] == (0, 0)
    assert "under two labels and are left out: 42" in caplog.text


@pytest.mark.parametrize("given", ["ham={}", "{}"])
def test_archived_mail_keeps_its_label(account, given):
    model = trained(account)
    (account / "Facturi").rename(account / "Archive")
    model.learn_many(given.format(account))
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
    model.learn_many(rotext.read(f"Inbox={account}/Facturi:1", f"Junk={account}/Junk"))
    assert model.info()["labels"] == {"Facturi": 41, "Inbox": 75, "Junk": 116}


@pytest.mark.parametrize("given", ["ham={}", "{}"])
@pytest.mark.parametrize(("days", "label"), [(1, None), (8, "Inbox")])
def test_new_inbox_mail_that_looks_like_spam_waits_a_week(account, given, days, label):
    model = trained(account)
    date = formatdate(time.time() - days * 86_400)
    texts = ["Contul a fost blocat, confirmați datele cardului", "Te pup, mami, vin diseară acasă"]
    new = [f"From: a@example.ro\nDate: {date}\n\n{text}\n".encode() for text in texts]
    assert [verdict.label for verdict in model.classify_many(new)] == ["Junk", "Inbox"]
    with (account / "Inbox").open("ab") as inbox:
        inbox.writelines(b"From a@example.ro Fri Jan  8 10:00:00 2027\n%s\n" % raw for raw in new)
    model.learn_many(given.format(account))
    assert model.learned_labels(new) == [label, "Inbox"]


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
