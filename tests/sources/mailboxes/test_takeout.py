"""Google Takeout's mbox. The samples are model-written, after descriptions of the format."""

import gzip

import pytest

import rotext

ACCOUNT = {
    "spam": "Spam,Unread,Category Promotions",
    "sent": "Sent,Opened",
    "inbox": "Inbox,Important,Opened,Category Personal",
    "trash": "Trash,Opened",
    "archived": "Archived,Facturi",
    "binned spam": "Trash,Spam",
    "ciornă": "Mesaje nefinalizate",
    "coș": "=?UTF-8?Q?Co=C8=99_de_gunoi,Deschise?=",
    "about spam": "Inbox,Spam reports",
}
KEPT = ["inbox", "archived", "about spam"]


def takeout(path, mails):
    path.write_text(
        "".join(
            f"From 154566898343517543{n}@xxx Fri Sep 16 22:26:51 +0000 2016\n"
            f"X-GM-THRID: 154566898343517543{n}\nX-Gmail-Labels: {labels}\n"
            f"Delivered-To: ana@example.ro\nSubject: {subject}\n\ntext\n\n"
            for n, (subject, labels) in enumerate(mails.items())
        ),
        newline="\r\n",
    )
    return path


def labels_of(given):
    return {mail.subject: mail.label for mail in rotext.read(given, labelled=True)}


@pytest.fixture
def account(tmp_path):
    return takeout(tmp_path / "All mail Including Spam and Trash.mbox", ACCOUNT)


def test_the_whole_account_trains_a_spam_model(account, caplog):
    expected = dict.fromkeys(KEPT, "Inbox") | {"spam": "Spam", "binned spam": "Spam"}
    assert labels_of(account) == expected
    assert "left out 4 " in caplog.text
    account.write_bytes(gzip.compress(account.read_bytes()))
    assert labels_of(account) == expected
    assert rotext.Classifier.train(account.parent).spam_label == "Spam"


def test_its_spam_is_not_learned_as_ham(account, cli):
    assert labels_of(f"ham={account}") == dict.fromkeys(KEPT, "ham")
    assert cli("learn", "ham", account, "-m", "m").stdout.startswith("learned 3,")


def test_all_of_it_is_classified(account):
    assert [mail.subject for mail in rotext.read(account)] == list(ACCOUNT)


@pytest.mark.parametrize("labels", ["Spam", "Sent"])
def test_the_export_of_one_label_is_read_as_asked(tmp_path, labels):
    path = takeout(tmp_path / "one.mbox", {"a": labels, "b": f"Trash,{labels}"})
    assert labels_of(f"mine={path}") == {"a": "mine", "b": "mine"}


@pytest.mark.parametrize("given", ["{}", "ham={}"])
def test_the_whole_account_takes_no_mail_from_a_label_of_ones_own(tmp_path, given):
    whole = takeout(tmp_path / "all.mbox", ACCOUNT)
    model = rotext.Classifier.train(whole)
    model.learn_many(f"Facturi={whole}:5")
    assert model.learn_many(given.format(whole)).moved == 0
