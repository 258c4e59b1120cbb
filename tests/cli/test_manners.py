"""How every command behaves in a shell."""

import json
import os
import pty
import re
import signal
import subprocess
from contextlib import suppress
from functools import partial

import pytest

import rotext
from rotext.cli.app import COMMANDS


def on_a_terminal(cli, *arguments, stdout=subprocess.DEVNULL, **env):
    """What standard error shows there, and with `stdout=None` the results too."""
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [cli.program, *arguments],
        stdout=stdout or theirs,
        stderr=theirs,
        cwd=cli.folder,
        env={"TERM": "xterm-256color", **env} | {k: v for k, v in os.environ.items() if k in KEPT},
    ):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while data := os.read(ours, 4096):
                shown += data
    os.close(ours)
    return shown.decode()


KEPT = ("HOME", "PATH", "ROTEXT_CACHE", "XDG_CACHE_HOME")
COLOUR = re.compile(r"\x1b\[(?:[01];)?[39][0-8]")


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(cli, command):
    assert re.search(rf"Examples?:\n +rotext {command}", cli(command, "--help").stdout)


def test_version(cli):
    assert cli("--version").stdout == f"rotext {rotext.__version__}\n"


def test_completion(cli):
    env = {"_ROTEXT_COMPLETE": "complete_bash", "COMP_WORDS": "rotext le", "COMP_CWORD": "1"}
    assert cli(env=env).stdout.split() == ["lemmatize", "learn"]


def test_progress_shows_on_a_terminal_and_heeds_no_color(cli):
    coloured = on_a_terminal(cli, "train", "mail", "--model", "a")
    plain = on_a_terminal(cli, "train", "mail", "--model", "b", NO_COLOR="1")
    assert "Fitting" in coloured and COLOUR.search(coloured)
    assert "Fitting" in plain and not COLOUR.search(plain)
    assert cli("train", "mail", "--model", "c").stderr == "rotext: saved c\n"


@pytest.fixture
def long_run(cli, trained, request):
    command = [cli.program, "classify", *["mail"] * 200, "--model", trained.path, "--workers", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    on_ctrl_c = partial(signal.signal, signal.SIGINT, getattr(request, "param", signal.SIG_DFL))
    with subprocess.Popen(
        command, **pipes, start_new_session=True, preexec_fn=on_ctrl_c
    ) as process:
        process.stdout.readline()
        yield process
        process.kill()


def test_a_closed_pipe_is_quiet(long_run):
    long_run.stdout.close()
    assert long_run.stderr.read() == b""


def in_a_shell(cli, call, limits="-c 0"):
    command = f"ulimit {limits}; {cli.program} {call}"
    done = subprocess.run(command, shell=True, capture_output=True, text=True, cwd=cli.folder)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize(
    "call", ["--version", "--help", "lemmatize -t da", "lemmatize mail", "info -m {}"]
)
def test_a_full_disk_is_one_line_and_a_failure(cli, model_file, call):
    done = in_a_shell(cli, f"{call.format(model_file)} >/dev/full")
    assert done == (1, "", "rotext: No space left on device\n")


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full", "<&-"])
def test_results_need_no_other_stream(cli, redirection):
    status, output, _ = in_a_shell(cli, f"classify -t da -f jsonl {redirection}")
    assert (status, output) == (0, cli("classify", "-t", "da", "-f", "jsonl").stdout)


def test_closed_streams_are_empty_ones(cli):
    assert in_a_shell(cli, "lemmatize <&- >&-") == (0, "", "")


def test_one_process_does_the_work_where_workers_cannot_share_a_lock(cli):
    call = "classify mail mail mail --format jsonl --workers 2"
    # A lock is a file in /dev/shm, and here no file may hold a byte.
    assert in_a_shell(cli, call, "-f 0")[:2] == (0, cli(*call.split()).stdout)


def test_lack_of_memory_is_one_line(cli, model_file):
    (cli.folder / "long.txt").write_text("a " * 24_000_000)
    status, _, notes = in_a_shell(cli, f"classify long.txt -m {model_file}", "-v 900000")
    assert (status, notes.partition(";")[0]) == (1, "rotext: there is not enough memory")


def test_ctrl_d_in_place_of_a_password_is_a_wrong_call(cli):
    ours, theirs = pty.openpty()
    command = [cli.program, "classify", "imaps://ana@127.0.0.1:1"]
    with subprocess.Popen(
        command, stdin=theirs, stderr=subprocess.PIPE, start_new_session=True
    ) as process:
        assert process.stderr.read(len("Password")) == b"Password"
        os.write(ours, b"\x04")
        assert b"rotext: there is no password" in process.stderr.read()
    os.close(ours)
    os.close(theirs)
    assert process.returncode == 2


def test_ctrl_c_is_clean_while_a_compiled_module_loads(cli):
    (cli.folder / "scipy.py").write_text("raise ImportError from KeyboardInterrupt()")
    done = cli("train", "mail", "-m", "new", env={"PYTHONPATH": "."}, status=130)
    assert not done.stderr


@pytest.mark.parametrize("long_run", [signal.SIG_IGN], indirect=True)
def test_ctrl_c_spares_a_job_in_the_background(long_run):
    os.killpg(long_run.pid, signal.SIGINT)
    assert all(long_run.stdout.readline() for _ in range(20_000))


def test_ctrl_c_is_clean(long_run):
    os.killpg(long_run.pid, signal.SIGINT)
    _, notes = long_run.communicate(timeout=60)
    assert (long_run.returncode, notes.strip()) == (130, b"")


@pytest.mark.parametrize(
    ("charset", "env"),
    [("utf-8", {"LC_ALL": "C", "PYTHONUTF8": "0"}), ("cp1250", {"LC_ALL": "C.UTF-8"})],
)
def test_words_typed_in_another_charset_than_the_locale(cli, charset, env):
    def run(*arguments):
        return cli.json(*(os.fsdecode(word.encode(charset)) for word in arguments), env=env)

    (cli.folder / "a.csv").write_text("Scrisă,Grupă\nplata,plăţi\npremiu,ţepe\n", encoding="utf-8")
    columns = "--text-column", "Scrisă", "--label-column", "Grupă"
    run("train", "a.csv", *columns, "--spam-label", "ţepe", "-m", "m")
    run("learn", "plăţi", "--text", "chitanţă", "-m", "m")
    assert rotext.Classifier.load(cli.folder / "m").info()["labels"] == {"plăţi": 2, "ţepe": 1}
    explained = cli.json("explain", "--label", "ţepe", "--text", "Plăţile", "-m", "m")
    assert run("explain", "--label", "ţepe", "--text", "Plăţile", "-m", "m") == explained


def test_the_home_of_a_user_who_does_not_exist_is_one_line(cli, model_file):
    assert "~nobody-at-all" in cli.error("sort", "~nobody-at-all/Maildir", "--model", model_file)


def test_streams_that_do_not_block_are_waited_for(cli):
    (stdin, sink), (source, stdout) = os.pipe(), os.pipe()
    for end in (stdin, stdout):
        os.set_blocking(end, False)
    command = [cli.program, "lemmatize", "--format", "jsonl"]
    unbuffered = os.environ | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, stdin=stdin, stdout=stdout, env=unbuffered) as process:
        os.close(stdin)
        os.close(stdout)
        with os.fdopen(sink, "w") as file:
            file.write("facturile " * 50_000)
        with os.fdopen(source) as file:
            assert len(json.load(file)["words"]) == 50_000
    assert process.returncode == 0


def test_no_bar_runs_into_what_a_pipe_shows(cli):
    assert "Lemmatising" in on_a_terminal(cli, "lemmatize", "-t", "a")
    assert on_a_terminal(cli, "lemmatize", "-t", "a", stdout=subprocess.PIPE) == ""


@pytest.mark.parametrize("arguments", [["evaluate", "mail-folders"], ["--help"]])
def test_a_narrow_terminal_shows_every_word_and_wraps_no_line(cli, arguments):
    shown = on_a_terminal(cli, *arguments, stdout=None, COLUMNS="80", TERM="dumb")
    lines = [line for line in shown.splitlines() if not line.startswith("rotext: ")]
    assert max(map(len, lines)) <= 80 and "...\r" not in shown.partition("\n")[2]
    assert set(shown.split()) >= set(cli(*arguments).stdout.split())


def test_a_terminal_shows_what_was_classified(cli):
    (cli.folder / "a.eml").write_text("From: a@b.example\nSubject: Factura \x1b[2J\n\nSalut")
    (cli.folder / "b.csv").write_text(f"text\n{'premiu ' * 50}\n")
    shown = on_a_terminal(cli, "classify", "a.eml", "b.csv", stdout=None, COLUMNS="60", TERM="dumb")
    mail, row = shown.splitlines()[-2:]
    assert mail.endswith("a.eml    Factura \ufffd[2J")
    assert "b.csv:2  premiu premiu" in row and row.endswith("…") and len(row) == 60


def test_several_texts_are_numbered(cli):
    assert [d["id"] for d in cli.json("lemmatize", "-t", "a", "-t", "b")] == ["text:1", "text:2"]


def test_an_empty_folder_is_pointed_out(cli):
    assert "no document" in cli("lemmatize", ".").stderr


def test_a_slip_gets_its_own_cure(cli):
    (cli.folder / "junk.mbox").touch()
    assert "spam=junk.mbox" in cli.error("train", "junk.mbox=spam", "-m", "new")
    assert "--text" in cli.error("lemmatize", "facturile")


def test_a_fetched_corpus_is_given_in_the_format(cli):
    assert cli.json("corpora", "mail")["folder"] == cli("corpora", "mail").stdout.strip()


def test_what_a_precision_costs_is_told_beside_a_csv(cli):
    notes = cli("evaluate", "mail", "--min-precision", "0.8", "--format", "csv").stderr
    assert "at a precision of 0.8: " in notes and "without --min-precision: " in notes
