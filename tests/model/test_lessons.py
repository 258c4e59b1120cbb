"""An account that is learned again, as its owner keeps it."""

import shutil

import pytest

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


def test_spam_that_lies_among_good_mail_is_moved_with_a_note(account, caplog):
    model = trained(account)
    model.learn_many(f"spam={account}/Inbox:1")
    assert model.learn_many(f"ham={account}").moved == 1
    assert "learned as spam, but lie among the good mail: 1" in caplog.text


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
