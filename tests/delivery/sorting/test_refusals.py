"""Mailboxes that will not give, take or let go of a mail."""

from collections import Counter

import pytest

from rotext.delivery.sorting import Sorter, open_mailbox
from rotext.errors import InputError, RefusedError


def test_a_folder_that_refuses_mail_fails_the_run_and_stops_nothing(box, model, cli):
    bill, bank = box.deliver("Facturi", "Bancă")
    blocked = [box.root / ".Facturi" / place for place in ("new", "cur", "tmp")]
    blocked[0].rmdir()
    blocked[0].touch()
    blocked[1].chmod(0o500)
    blocked[2].chmod(0o500)
    assert (
        "could not move 1" in cli("sort", box.address, "-m", model.path, "--apply", status=1).stderr
    )
    blocked[0].unlink()
    for place in blocked:
        place.mkdir(exist_ok=True)
        place.chmod(0o777)
    assert box.contents() == {"Inbox": [bill], "Bancă": [bank]}
    box.sort(model)
    assert box.contents() == {"Facturi": [bill], "Bancă": [bank]}


def test_a_mail_that_the_server_cannot_read_stops_nothing(account, model):
    account.deliver("Facturi", "Facturi", "Facturi")
    sorted(account.root.glob("[cn][ue][rw]/*"))[1].chmod(0)
    decisions = account.sort(model)
    assert Counter(decision.action for decision in decisions) == {"move": 2, "stay": 1}
    assert "cannot read it" in decisions[0].reason


def test_a_damaged_journal_stops_the_sort(maildir, model):
    [mail] = maildir.deliver("Facturi")
    (maildir.root / "rotext-journal.sqlite").write_text("not a journal " * 100)
    with pytest.raises(InputError, match=r"the journal .* cannot be used"):
        maildir.sort(model)
    assert maildir.contents() == {"Inbox": [mail]}


def test_a_watch_tries_a_refused_move_again(maildir, model, monkeypatch):
    monkeypatch.setattr("rotext.delivery.sorting.sorter._RETRY_SECONDS", 0)
    [bill], blocked = maildir.deliver("Facturi"), maildir.path("Facturi") / "new"
    blocked.rmdir()
    blocked.touch()
    with open_mailbox(maildir.address) as mailbox:
        sorter = Sorter(mailbox, model, apply=True)
        assert [decision.action for decision in sorter.sort()] == ["fail"]
        blocked.unlink()
        assert [decision.action for decision in sorter.sort()] == ["move"]
    assert maildir.contents() == {"Facturi": [bill]}


def test_a_watch_tries_an_unreadable_mail_again_and_reports_it_once(account, model, monkeypatch):
    monkeypatch.setattr("rotext.delivery.sorting.sorter._RETRY_SECONDS", 0)
    account.deliver("Facturi")
    [file] = account.root.glob("[cn][ue][rw]/*")
    file.chmod(0)
    with open_mailbox(account.address) as mailbox:
        sorter = Sorter(mailbox, model, apply=True)
        assert [decision.action for _ in "ab" for decision in sorter.sort()] == ["stay"]
        next(account.root.glob("[cn][ue][rw]/*")).chmod(0o644)
        assert [decision.action for decision in sorter.sort()] == ["move"]


def test_a_folder_that_gives_no_mail_stops_the_training(account, cli):
    for topic in ("Inbox", "Facturi", "Nepoftite"):
        account.deliver(*[topic] * 20, folder=topic)
    for file in account.root.glob(".Nepoftite/[cn][ue][rw]/*"):
        file.chmod(0)
    assert "no mail in Nepoftite can be read" in cli.error("train", account.address, "-m", "new")
    assert not (cli.folder / "new").exists()


def test_mail_that_may_not_be_deleted_is_not_copied(new_box, model):
    account = new_box("no-move-acl")
    mails = account.deliver("Nepoftite")
    account.allow("Inbox", "lrwsi")
    [decision] = account.sort(model)
    assert decision.action == "fail" and "no mail may be taken from Inbox" in decision.reason
    assert account.contents() == {"Inbox": mails}


def test_a_folder_that_may_not_be_read_stops_nothing_and_spends_no_undo(new_box, model, caplog):
    account = new_box("no-move-acl")
    returned, filed = account.deliver("Facturi", "Facturi")
    account.sort(model)
    account.move(returned, "Facturi", "Inbox")
    account.allow("Facturi", "l")
    with pytest.raises(RefusedError, match="cannot be read: 2"):
        account.undo()
    assert "no longer" not in caplog.text
    assert "Facturi cannot be read" in caplog.text
    account.deliver("Nepoftite")
    assert [decision.action for decision in account.sort(model)] == ["stay", "move"]
    account.allow("Facturi", "lrwstie")
    assert [decision.action for decision in account.sort(model)] == ["learn"]
    account.undo()
    account.undo()
    assert filed in account.contents()["Inbox"]
