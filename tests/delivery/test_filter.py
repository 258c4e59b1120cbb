import os
import signal
import subprocess
import sys

import pytest

import rotext
from rotext.sources.limits import MAX_MESSAGE_BYTES, MAX_NESTING

MAIL = b"To: a@example.org\r\n\r\nBun\xc4\x83\xff\0\nziua"
FORGED = b"X-Spam-Flag: YES\r\n" + MAIL


def error_of(output, mail=MAIL):
    header, rest = output.split(b"\r\n", 1)
    is_whole = rest == mail  # Or a failure would print megabytes.
    assert is_whole and header.startswith(b"X-Rotext-Error: ")
    return header.decode()


def in_shell(cli, model, redirections, mail=MAIL):
    script = f'exec "$0" filter --model "$1" {redirections}'
    return subprocess.run(["sh", "-c", script, cli.program, model], input=mail, capture_output=True)


def test_a_sure_spam_is_flagged(cli, trained, sure_spam):
    forged = b"X-Rotext-Label: ham\nX-Spam-Flag: NO\n" + sure_spam
    done = cli("filter", "--model", trained.path, input=forged)
    probability = trained.classify(sure_spam).probability
    ours = f"X-Rotext-Label: spam\nX-Rotext-Probability: {probability:.4f}\nX-Spam-Flag: YES\n"
    assert (done.stdout, done.stderr) == (ours.encode() + sure_spam, b"")


def test_a_model_with_no_spam_label_only_labels(cli, tmp_path):
    examples = [("factura de plată", "Plăți"), ("meci de fotbal", "sport")]
    rotext.Classifier.train(examples).save(tmp_path / "m")
    output = cli("filter", input=b"Subject: factura\n\n", env={"ROTEXT_MODEL": "m"}).stdout
    assert output.startswith(b"X-Rotext-Label: =?utf-8?") and b"X-Spam-Flag" not in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["filter"], "missing option"),
        (["filter", "--modle", "m"], "no such option"),
        (["--model", "m", "filter"], "no such option"),
        (["filter", "--model", "gone"], "there is no model at gone"),
        (["filter", "--model", "damaged"], "is damaged"),
        (["filter", "--model", "mail.rotext", "--min-precision", "7"], "cannot be promised"),
    ],
)
def test_the_mail_passes_with_the_reason(cli, model_file, arguments, cause):
    (cli.folder / "damaged").write_bytes(model_file.read_bytes()[:9000])
    done = cli(*arguments, input=FORGED)
    assert cause in error_of(done.stdout)
    assert cause.encode() in done.stderr


def test_help_never_replaces_a_mail(cli, tmp_path):
    assert "Usage: rotext filter" in cli("filter", "--help").stdout
    (tmp_path / "mail").write_bytes(MAIL)
    assert "--help" in error_of(in_shell(cli, "m", f"-h < {tmp_path}/mail").stdout)


def test_mail_past_a_limit_passes_whole(cli, trained):
    large = MAIL + b"x" * (MAX_MESSAGE_BYTES + 3_000_000) + b"end"
    nested = b"Content-Type: message/rfc822\r\n\r\n" * (MAX_NESTING + 2)
    for mail in (large, nested):
        assert "limit" in error_of(cli("filter", "-m", trained.path, input=mail).stdout, mail)


@pytest.mark.parametrize("broken", ["numpy", "typer"])
def test_the_mail_survives_a_broken_library(cli, trained, broken):
    (cli.folder / f"{broken}.py").write_text("print('noise'); raise RuntimeError('private')")
    done = cli("filter", "-m", trained.path, input=FORGED, env={"PYTHONPATH": str(cli.folder)})
    assert "unexpected RuntimeError" in error_of(done.stdout)
    assert b"private" not in done.stdout


@pytest.mark.parametrize("redirection", ["2>&1", "2>&-", "2>/dev/full"])
def test_standard_error_cannot_harm_the_mail(cli, redirection):
    done = in_shell(cli, "gone", redirection)
    assert done.returncode == 0 and "no model" in error_of(done.stdout)


@pytest.mark.parametrize("redirection", [">/dev/full", ">/dev/full 2>&1", ">&-", "<&-", "0>&1"])
def test_a_mail_that_was_not_written_is_tried_again(cli, redirection):
    assert in_shell(cli, "gone", redirection).returncode == 75


@pytest.mark.parametrize("signal_number", [None, signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_closed_pipe_or_a_signal_is_tried_again(cli, tmp_path, signal_number):
    (tmp_path / "mail").write_bytes(MAIL * 100_000)
    with (
        (tmp_path / "mail").open("rb") as mail,
        subprocess.Popen([cli.program, "filter"], stdin=mail, stdout=subprocess.PIPE) as process,
    ):
        assert process.stdout.read(8) == b"X-Rotext"
        if signal_number:
            process.send_signal(signal_number)
        process.stdout.close()
        assert process.wait() == 75


def test_a_pipe_that_does_not_block_is_read_to_its_end():
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    command = [sys.executable, "-m", "rotext", "filter"]
    with subprocess.Popen(command, stdin=reading, stdout=subprocess.PIPE) as process:
        os.close(reading)
        for _ in range(20_000):
            os.write(writing, MAIL)
        os.close(writing)
        error_of(process.stdout.read(), MAIL * 20_000)
    assert process.returncode == 0
