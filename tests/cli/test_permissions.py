import json
import os
import subprocess

import pytest

# Root is let in everywhere, unless it gives up the right.
AS_ANYONE = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)


def run(cli, *arguments):
    command = [*AS_ANYONE, cli.program, *map(str, arguments)]
    return subprocess.run(command, cwd=cli.folder, capture_output=True, text=True)


@pytest.fixture
def maildir(tmp_path):
    for folder in ("", ".A", ".B"):
        (cur := tmp_path / "box" / folder / "cur").mkdir(parents=True)
        (cur / "1").write_text(f"From: ana@example.ro\nSubject: factura {folder}\n\nSalut")
    return tmp_path / "box"


@pytest.mark.parametrize(
    ("shut", "mode", "named"),
    [(".A", 0, "box/.A"), (".A/cur", 0, "box/.A"), (".A/cur", 0o644, "box/.A/cur/1")],
)
def test_a_shut_mail_folder_is_named_and_the_others_are_read(cli, maildir, shut, mode, named):
    (maildir / shut).chmod(mode)
    verdicts = json.loads(run(cli, "classify", "box", "--format", "json").stdout)
    assert [verdict["id"] for verdict in verdicts] == ["box/cur/1", named, "box/.B/cur/1"]
    assert "Permission denied" in verdicts[1]["error"]


def test_each_mail_of_a_shut_inbox_is_named_once(cli, maildir):
    (maildir / "cur").chmod(0o644)
    [line] = run(cli, "classify", "box").stderr.splitlines()[1:]
    assert line.startswith("rotext: box/cur/1: cannot be read")


def test_mail_for_a_shut_folder_waits_until_it_is_opened(cli, maildir, model_file, mails):
    spam = next(mail for mail in mails if mail.label == "spam")
    (maildir / "cur/2").write_text(f"From: {spam.sender}\nSubject: {spam.subject}\n\n{spam.text}")
    (maildir / ".Junk/cur").mkdir(parents=True)
    sort = ["sort", "box", "--model", model_file, "--apply"]
    (maildir / ".Junk").chmod(0)
    assert "could not move 1" in run(cli, *sort).stderr
    (maildir / ".Junk").chmod(0o700)
    assert run(cli, *sort).returncode == 0
    assert [path.name for path in maildir.glob(".Junk/*/*")] == ["2"]


def test_a_maildir_may_have_a_file_system_to_itself(cli, maildir, model_file):
    calls = [[command, "box", "--model", model_file] for command in ("classify", "sort")]
    before = [run(cli, *call).stdout for call in calls]
    (maildir / "lost+found").mkdir(mode=0)
    assert all(before) and [run(cli, *call).stdout for call in calls] == before


@pytest.mark.parametrize(
    "call",
    ["classify shut/a", "train spam=shut/a -m new", "info -m shut/a", "train mail -m shut/a"],
)
def test_what_lies_in_a_shut_folder_is_not_called_missing(cli, call):
    (cli.folder / "shut").mkdir(mode=0)
    assert "shut/a: this user may not enter" in run(cli, *call.split()).stderr


def test_an_unwritable_folder_fails_before_the_data_is_read(cli):
    (cli.folder / "kept").mkdir(mode=0o555)
    assert "kept/m cannot be written" in run(cli, "train", "no such data", "-m", "kept/m").stderr


def test_a_server_that_could_not_learn_refuses_to_offer_it(cli, model_file):
    model_file.chmod(0o400)
    done = run(cli, "serve", "--model", model_file, "--listen", "127.0.0.1:0", "--allow-tell")
    assert done.returncode == 1 and "cannot be changed by this user" in done.stderr
