"""`rotext sort` as it is typed."""

import csv
import os
import pty
import subprocess

import pytest

from rotext.cli.output import Format
from rotext.cli.sorting import _report
from support.mailboxes import make_mail


def test_plan_apply_and_undo(box, model, cli):
    [bill] = box.deliver("Facturi")
    command = ("sort", box.address, "--model", model.path)
    plan = cli(*command)
    assert plan.stdout.splitlines()[1].split()[:2] == ["move", "Facturi"]
    assert "would move 1" in plan.stderr
    [decision] = cli.json(*command, "--apply")
    assert (decision["label"], decision["applied"]) == ("Facturi", True)
    assert box.contents() == {"Facturi": [bill]}
    undone = cli("sort", box.address, "--undo", "--apply", "--format", "csv").stdout
    assert [row["folder"] for row in csv.DictReader(undone.splitlines())] == ["Inbox"]
    assert box.contents() == {"Inbox": [bill]}


def test_a_subject_cannot_command_the_terminal(maildir, model, cli):
    maildir.put(make_mail("Facturi").replace(b"Subject: ", b"Subject: \x1b[2J"))
    shown = cli("sort", maildir.root, "-m", model.path).stdout
    assert "[2J" in shown and "\x1b" not in shown


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["."], 2, "give --model"),
        ([".", "--undo"], 1, "is not a Maildir"),
        ([".", "--undo", "--watch"], 2, "--undo goes with neither"),
        ([".", "--watch", "-f", "json"], 2, "use --format jsonl"),
        (["imaps://ana@127.0.0.1/Junk", "--undo"], 2, "only the inbox"),
    ],
)
def test_wrong_calls(arguments, status, cause, cli):
    assert cause in cli.error("sort", *arguments, status=status)


def test_certificates_are_verified(account, cli, tmp_path):
    untrusted = {"SSL_CERT_FILE": str(tmp_path / "none.pem")}
    assert "cannot be verified" in cli.error("sort", account.address, "--undo", env=untrusted)
    misnamed = account.address.replace("127.0.0.1", "localhost")
    assert "mismatch" in cli.error("sort", misnamed, "--undo")


def test_a_wrong_password_ends_even_a_watch(account, model, cli):
    wrong = {"ROTEXT_IMAP_PASSWORD": "greșită"}
    line = cli.error("sort", account.address, "-m", model.path, "--watch", "--apply", env=wrong)
    assert "refused the login" in line and "greșită" not in line


def test_the_password_may_be_typed(account, cli, monkeypatch):
    password = os.environ["ROTEXT_IMAP_PASSWORD"]
    monkeypatch.delenv("ROTEXT_IMAP_PASSWORD")
    keyboard, terminal = pty.openpty()
    with subprocess.Popen(
        [cli.program, "sort", account.address, "--undo"],
        stdin=terminal,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        assert process.stderr.read(8) == b"Password"
        os.write(keyboard, f"{password}\n".encode())
        assert b"no mail to bring back" in process.stderr.read()
    os.close(keyboard)
    os.close(terminal)


def test_a_run_that_is_cut_short_tells_what_it_moved(maildir, model, capsys):
    def cut_short():
        yield from maildir.sort(model)
        raise KeyboardInterrupt

    maildir.deliver("Facturi", "Inbox")
    with pytest.raises(KeyboardInterrupt):
        _report(cut_short(), True, Format.table, "")
    assert "moved at least 1 before stopping" in capsys.readouterr().err
