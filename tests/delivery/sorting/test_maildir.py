"""What other programs expect of a Maildir."""

import os
import shutil

import pytest

from rotext.delivery.sorting import Sorter, open_mailbox
from rotext.errors import UsageError
from support.mailboxes import make_mail


def sort(path, model):
    with open_mailbox(path) as mailbox:
        return list(Sorter(mailbox, model, apply=True).sort())


def test_a_mail_of_the_same_name_is_not_overwritten(maildir, model):
    old, new = make_mail("Facturi"), make_mail("Facturi")
    (maildir.path("Facturi") / "new" / "1.same").write_bytes(old)
    (maildir.root / "new" / "1.same").write_bytes(new)
    maildir.sort(model)
    assert maildir.contents() == {"Facturi": sorted([old, new])}
    maildir.undo()
    assert maildir.contents() == {"Inbox": [new], "Facturi": [old]}


def test_a_run_is_undone_in_another_locale(maildir, model, cli):
    mails = maildir.deliver("Bancă")
    maildir.path("Bancă").rename(maildir.root / ".Bancă")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    cli("sort", maildir.address, "-m", model.path, "--apply", env=ascii_only)
    assert maildir.files("Inbox") == []
    maildir.undo()
    assert [file.read_bytes() for file in maildir.files("Inbox")] == mails


def test_a_file_name_need_not_be_text(maildir, model):
    (maildir.root / "new" / os.fsdecode(b"1.\xba")).write_bytes(bill := make_mail("Facturi"))
    maildir.sort(model)
    assert maildir.contents() == {"Facturi": [bill]}


def test_a_mail_that_is_read_during_the_sort_still_moves(maildir, model):
    _, bill = maildir.deliver("Inbox", "Facturi")
    with open_mailbox(maildir.root) as mailbox:
        decisions = Sorter(mailbox, model, apply=True).sort()
        next(decisions)
        file = maildir.files("Inbox")[1]
        file.rename(maildir.root / "cur" / f"{file.name}:2,S")
        list(decisions)
    assert maildir.everything()["Facturi"] == [(bill, "S")]


@pytest.mark.parametrize("given", ["", "INBOX"])
def test_folders_may_lie_beside_the_inbox_as_mbsync_keeps_them(given, tmp_path, model):
    for folder in ("INBOX", "Facturi"):
        (tmp_path / "Mail" / folder / "cur").mkdir(parents=True)
    (tmp_path / "Mail/INBOX/cur/1.host,U=7:2,S").write_bytes(make_mail("Facturi"))
    (tmp_path / "Mail/INBOX/cur/2.host,U=8:2,").write_bytes(make_mail("Bancă"))
    sort(tmp_path / "Mail" / given, model)
    found = sorted(str(path.relative_to(tmp_path)) for path in tmp_path.glob("Mail/*/cur/*"))
    assert found == ["Mail/Banca/cur/2.host:2,", "Mail/Facturi/cur/1.host:2,S"]


def test_a_folder_is_not_sorted_as_if_it_were_the_inbox(maildir, model):
    (maildir.path("Facturi") / "new" / "1.host").write_bytes(bill := make_mail("Facturi"))
    with pytest.raises(UsageError, match=f"only the inbox is sorted; give {maildir.root}$"):
        sort(maildir.path("Facturi"), model)
    assert maildir.contents() == {"Facturi": [bill]}


def test_one_account_can_be_named_from_within_another(tmp_path, model):
    for name in ("ana", "ion"):
        (tmp_path / name / "cur").mkdir(parents=True)
    assert sort(tmp_path / "ana/../ion", model) == []


@pytest.mark.parametrize("folder", ["Facturi", "Acte/2027"])
def test_nor_is_a_folder_beside_the_inbox(folder, tmp_path, model):
    for name in ("INBOX", folder, "Maildir"):
        (tmp_path / "Mail" / name / "cur").mkdir(parents=True)
    with pytest.raises(UsageError, match=f"only the inbox is sorted; give {tmp_path}/Mail$"):
        sort(tmp_path / "Mail" / folder, model)
    assert sort(tmp_path / "Mail/Maildir", model) == []


@pytest.mark.parametrize(
    ("inbox", "other", "new"),
    [
        ("", ".Acte", ".Banc&AQM-"),
        ("", ".Plăți", ".Bancă"),
        ("", "Acte", "Banc&AQM-"),
        ("", ".INBOX.Acte", ".INBOX.Banc&AQM-"),
        ("INBOX", "INBOX.Ac&Ahs-iuni", "INBOX.Banc&AQM-"),
        ("INBOX", "Plăți", "Bancă"),
        ("INBOX", "[Gmail]/Spam", "Banca"),
    ],
)
def test_a_new_folder_is_named_like_the_others(inbox, other, new, tmp_path, model):
    for name in (inbox, other):
        (tmp_path / "Mail" / name / "cur").mkdir(parents=True)
    (tmp_path / "Mail" / inbox / "cur/1.host:2,").write_bytes(make_mail("Bancă"))
    sort(tmp_path / "Mail" / inbox, model)
    assert (tmp_path / "Mail" / new / "cur/1.host:2,").exists()


def test_spam_goes_to_a_new_junk_folder_if_there_is_none(maildir, model):
    shutil.rmtree(maildir.path("Nepoftite"))
    [spam] = maildir.deliver("Nepoftite")
    maildir.sort(model)
    assert maildir.contents() == {"Junk": [spam]}


def test_dovecot_sees_the_same_tags_and_the_new_folder(account, model):
    client = account.client
    client.delete_folder("Bancă")
    client.subscribe_folder("Facturi")
    client.append("Facturi", make_mail("Facturi"), ["platit"])
    client.append("INBOX", make_mail("Facturi"), ["urgent", "platit"])
    client.append("INBOX", make_mail("Bancă"), ["platit"])
    sort(account.root, model)

    def tags(folder):
        client.select_folder(folder)
        return [set(flags) - {rb"\Recent"} for flags in client.get_flags(client.search()).values()]

    assert tags("Facturi") == [{b"platit"}, {b"urgent", b"platit"}]
    assert tags("Bancă") == [{b"platit"}]
    assert "Bancă" in [name for *_, name in client.list_sub_folders()]
    assert len({path.stat().st_uid for path in account.root.rglob("*")}) == 1
