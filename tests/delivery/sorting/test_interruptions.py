"""Kills, rivals, and servers that renumber their mail."""

import imaplib
import itertools
import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from rotext.delivery.sorting import Sorter, open_mailbox
from rotext.errors import InputError
from rotext.sources.mailboxes.imap_listing import INBOX_FOLDER


def killed_at(moment, work):
    """Runs `work` in a process that dies just before or just after one change to the mailbox."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return bool(status)
    moments = itertools.count()

    def perhaps_die():
        if next(moments) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    def deadly(change):
        def wrapped(*arguments):
            perhaps_die()
            result = change(*arguments)
            perhaps_die()
            return result

        return wrapped

    try:
        imaplib.IMAP4.uid = deadly(imaplib.IMAP4.uid)
        Path.rename = deadly(Path.rename)
        work()
        os._exit(0)
    finally:
        os._exit(1)


@pytest.mark.parametrize("kind", ["maildir", "full", "no-move"])
def test_a_kill_at_any_step_loses_and_doubles_nothing(kind, new_box, model):
    for moment in itertools.count():
        box = new_box(kind)
        bills = sorted(box.deliver("Facturi", "Facturi"))
        was_killed = killed_at(moment, lambda box=box: box.sort(model))
        assert set(itertools.chain(*box.contents().values())) == set(bills)
        box.sort(model)
        assert box.contents() == {"Facturi": bills}

        killed_at(moment, box.undo)
        for _ in ("the run that was killed", "the run that finished its work"):
            box.undo()
        box.sort(model)
        assert box.contents() == {"Inbox": bills}
        assert model.learned_labels(bills) == [None, None]
        if not was_killed:
            break
    assert moment >= 2


@pytest.mark.parametrize("kind", ["maildir", "no-move"])
def test_a_second_sort_waits_for_the_first(kind, new_box, model, cli):
    box = new_box(kind)
    own, bill = box.deliver("Inbox", "Facturi")
    with open_mailbox(box.address) as mailbox:
        first = Sorter(mailbox, model, apply=True).sort()
        assert next(first).action == "stay"
        command = [cli.program, "sort", box.address, "-m", model.path, "--apply"]
        second = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        try:
            assert "waiting for another sort" in second.stderr.readline()
            assert [decision.action for decision in first] == ["move"]
        finally:
            first.close()
            notes = second.communicate(timeout=60)[1]
    assert "no new mail" in notes
    assert box.contents() == {"Inbox": [own], "Facturi": [bill]}


def renumber(account, folder):
    validity = account.client.select_folder(folder, readonly=True)[b"UIDVALIDITY"]
    account.client.select_folder("Bancă", readonly=True)
    update = ["mailbox", "update", "-u", account.user, "--uid-validity", str(validity + 1000)]
    account.server.admin(*update, folder)


def test_numbers_from_before_a_renumbering_move_nothing(account):
    [mail] = account.deliver("Inbox")
    with open_mailbox(account.address) as mailbox:
        keys = mailbox.keys(INBOX_FOLDER)
        renumber(account, "INBOX")
        with pytest.raises(InputError, match=r"renumbered|connection"):
            mailbox.move(INBOX_FOLDER, keys, mailbox.folders()[-1])
    assert account.contents() == {"Inbox": [mail]}


@pytest.mark.parametrize("shut", ["Inbox", "Facturi"])
def test_a_kill_and_then_a_shut_folder_double_nothing(shut, new_box, model):
    for moment in itertools.count():
        account = new_box("no-move-acl")
        bills = account.deliver("Facturi")
        if not killed_at(moment, lambda account=account: account.sort(model)):
            break
        for rights in ("l", "lrwstie"):
            account.allow(shut, rights)
            with suppress(InputError):
                account.sort(model)
        assert account.contents() == {"Facturi": bills}
    assert moment >= 2


def test_corrections_and_undo_outlast_a_renumbering(account, model):
    returned, filed = account.deliver("Facturi", "Facturi")
    account.sort(model)
    account.move(returned, "Facturi", "Inbox")
    renumber(account, "INBOX")
    renumber(account, "Facturi")
    assert [decision.action for decision in account.sort(model)] == ["learn"]
    account.undo()
    assert account.contents() == {"Inbox": sorted([returned, filed])}


@pytest.mark.parametrize("kind", ["full", "no-move"])
def test_a_kill_and_then_a_renumbering_lose_and_double_nothing(kind, new_box, model):
    for moment in itertools.count():
        account = new_box(kind)
        bills = account.deliver("Facturi")
        if not killed_at(moment, lambda account=account: account.sort(model)):
            break
        renumber(account, "INBOX")
        account.sort(model)
        assert account.contents() == {"Facturi": bills}
    assert moment >= 2
