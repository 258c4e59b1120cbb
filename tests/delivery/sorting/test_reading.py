"""An IMAP account as DATA and INPUT."""

import pytest

import rotext
from rotext.sources.mailboxes import imap_session


@pytest.mark.parametrize(("kind", "nested"), [("full", "Acte/2027"), ("dotted", "Acte.2027")])
def test_folders_are_labels_and_reading_changes_nothing(kind, nested, new_box, caplog):
    account = new_box(kind)
    for folder in (nested, "Aruncate", "Sent"):
        account.create(folder)
    for folder in ("Inbox", "Bancă", "Nepoftite", nested, "Aruncate", "Sent"):
        account.deliver("Inbox", folder=folder)
    account.deliver("Inbox", flags="T")
    before = account.everything()
    labels = [document.label for document in rotext.read(account.address, labelled=True)]
    assert labels == ["Inbox", nested, "Bancă", "Nepoftite"]
    assert "Aruncate: left out" in caplog.text
    assert len(list(rotext.read(f"spam={account.address}"))) == 4
    assert len(list(rotext.read(f"ham={account.address}"))) == 3
    assert "Nepoftite: left out" in caplog.text
    assert account.everything() == before

    [document] = rotext.read(f"{account.address}/acte/2027")
    assert document.id == f"{account.address}/{nested}:1"
    assert [d.label for d in rotext.read(f"vechi={account.address}/Aruncate")] == ["vechi"]
    with pytest.raises(rotext.InputError, match="no such folder; use one of Inbox, "):
        list(rotext.read(f"{account.address}/Lipsă"))


def test_a_folder_is_named_as_its_owner_sees_it(account):
    account.create("Tom&Ana-poze")
    account.deliver("Inbox", folder="Tom&Ana-poze")
    assert [d.label for d in rotext.read(f"{account.address}/Tom&Ana-poze")] == ["Tom&Ana-poze"]


def test_a_large_folder_is_read_in_parts(account, monkeypatch):
    for limit in ("_SEARCHED_AT_ONCE", "MAILS_AT_ONCE", "_BYTES_AT_ONCE"):
        monkeypatch.setattr(imap_session, limit, 3)
    account.deliver(*["Inbox"] * 8)
    ids = [document.id for document in rotext.read(f"{account.address}/INBOX")]
    assert ids == [f"{account.address}/Inbox:{uid}" for uid in range(1, 9)]


def test_train_then_classify_and_sort(account, cli):
    for topic in ("Inbox", "Facturi", "Nepoftite"):
        account.deliver(*[topic] * 40, folder=topic)
    info = cli.json("train", account.address, "--model", "ana.rotext")
    assert info["labels"] == {"Facturi": 40, "Inbox": 40, "Nepoftite": 40}
    assert info["spam_label"] == "Nepoftite"
    verdicts = cli.json("classify", f"{account.address}/Facturi", "-m", "ana.rotext")
    assert [verdict["label"] for verdict in verdicts] == ["Facturi"] * 40
    [bill] = account.deliver("Facturi")
    assert "moved 1," in cli("sort", account.address, "-m", "ana.rotext", "--apply").stderr
    assert bill in account.contents()["Facturi"]


@pytest.mark.parametrize("start", ["imaps://", "spam=imaps://", "imaps:", " imaps://"])
def test_a_password_in_the_address_is_not_shown(start, cli):
    line = cli.error("train", f"{start}ana:tai=na@127.0.0.1", "-m", "new", status=2)
    assert "ROTEXT_IMAP_PASSWORD" in line and "tai" not in line and "na@" not in line
