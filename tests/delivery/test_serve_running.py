"""Starting, guarding, learning, following the model's file, and stopping."""

import os
import signal
import socket
import sqlite3
from contextlib import closing, suppress

import pytest

import rotext
from rotext.delivery.serving import Server
from rotext.errors import ModelError, RotextError, UsageError
from support.programs import wait_until

LOOPBACK = ("--listen", "127.0.0.1:0")
PING = b"PING SPAMC/1.5\r\n\r\n"
LEARNED, KNOWN = b"Message successfully un/learned\n", b"Message was already un/learned\n"
TOPICS = [("factura de plată", "facturi"), ("meci de fotbal", "sport")]


def label_given(server, mail):
    return server.ask(b"REPORT SPAMC/1.5\r\n\r\n" + mail).split(b"Label: ")[1].split()[0].decode()


def is_refused(server):
    try:
        server.connect().close()
    except ConnectionError:
        return True
    return False


@pytest.mark.parametrize(
    ("listen", "options", "cause"),
    [
        ("0.0.0.0:0", {}, "list the clients with --allow"),
        ("[::]:0", {}, "list the clients with --allow"),
        ("783", {}, "no address"),
        (":783", {}, "no address"),
        ("localhost", {}, "no address"),
        ("127.0.0.1:99999", {}, "no address"),
        ("127.0.0.1:0", {"allow": ["everyone"]}, "no client to allow"),
        ("socket", {"allow": ["127.0.0.1"]}, "no effect on a Unix socket"),
        ("127.0.0.1:0", {"workers": 0}, "at least 1"),
        ("127.0.0.1:0", {"timeout": float("nan")}, "out of range"),
    ],
)
def test_wrong_settings_are_refused_before_listening(trained, listen, options, cause):
    with pytest.raises(UsageError, match=cause):
        Server(trained.path, listen, **options)


def test_unfit_models_are_refused(cli, trained, tmp_path):
    rotext.Classifier.train(TOPICS).save(tmp_path / "topics")
    assert "no spam label" in cli.error("serve", "-m", "topics", *LOOPBACK)
    assert "--model" in cli("serve", *LOOPBACK, status=2).stderr
    trained.scoring_only().save(tmp_path / "shared")
    with pytest.raises(ModelError, match="cannot learn"):
        Server(tmp_path / "shared", "127.0.0.1:0", allow_tell=True)


def test_only_allowed_clients_get_in_and_none_may_dawdle(serving, trained):
    options = "--allow", "127.0.0.1/32,::1", "--timeout", "1"
    with serving("serve", "-m", trained.path, *LOOPBACK, *options) as server:
        with server.connect(source=("127.0.0.2", 0)) as stranger:
            assert b"77 EX_NOPERM" in stranger.recv(100)
        with server.connect() as silent, server.connect() as trickling:
            with suppress(ConnectionError):
                trickling.sendall(b"CHECK SPAMC/1.5\r\n\r\n")
                wait_until(lambda: trickling.send(b"x") and server.log().count("no whole") == 2)
            assert b"79 EX_TIMEOUT" in silent.recv(100)


def test_a_socket_replaces_only_a_dead_one(serving, trained, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "letter").write_text("kept")
    with socket.socket(socket.AF_UNIX) as other:
        other.bind("socket")
        other.listen()
        for taken in ("letter", "socket"):
            with pytest.raises(RotextError, match="already in use"):
                Server(trained.path, taken).run()
    assert (tmp_path / "letter").read_text() == "kept"
    with serving("serve", "-m", trained.path, "--listen", tmp_path / "socket") as server:
        assert b"PONG" in server.ask(PING)
        assert server.stop() == 0
    assert not (tmp_path / "socket").exists()


def test_stopping_finishes_the_mail_in_hand_and_the_log_quotes_none(serving, model_file, new_mail):
    with serving("serve", "-m", model_file, *LOOPBACK, "--allow-tell") as server:
        server.is_spam(new_mail)
        server.ask(new_mail)
        client = server.connect()
        client.sendall(b"TELL SPAMC/1.5\r\nUser: ilinca\r\nSet: local\r\n")
        os.killpg(server.process.pid, signal.SIGTERM)
        wait_until(lambda: is_refused(server))
        assert b"DidSet: local" in server.ask(b"Message-class: ham\r\n\r\n" + new_mail, client)
        assert server.process.wait() == 0
        with pytest.raises(ProcessLookupError):
            os.killpg(server.process.pid, 0)
    for kind in ("CHECK", "refused", "TELL"):
        assert server.log().count(f"127.0.0.1 {kind}") == 1
    assert not any(word in server.log().lower() for word in ("ilinca", "radu", "caban"))


def test_dead_children_are_replaced_and_none_outlives_the_server(serving, model_file, new_mail):
    with serving("serve", "-m", model_file, *LOOPBACK, "--workers", 2, "--allow-tell") as server:
        for child in server.children()[:3]:
            os.kill(child, signal.SIGKILL)
        wait_until(lambda: server.log().count("replacing it") == 3, server.log)
        assert server.spamc(new_mail, "-L", "ham") == LEARNED
        server.process.kill()
        wait_until(lambda: is_refused(server))


def test_the_signal_that_reloads_spamd_does_no_harm(serving, model_file, new_mail):
    with serving("serve", "-m", model_file, *LOOPBACK, "--allow-tell") as server:
        os.killpg(server.process.pid, signal.SIGHUP)
        assert server.spamc(new_mail, "-L", "ham") == LEARNED
        assert server.process.poll() is None


def test_tell_learns_moves_and_forgets(serving, model_file, new_mail):
    stored = rotext.Classifier.load(model_file)
    with serving("serve", "-m", model_file, *LOOPBACK, "--allow-tell") as server:
        assert label_given(server, new_mail) == "ham"
        assert server.spamc(new_mail, "-L", "spam") == LEARNED
        assert stored.learned_labels([new_mail]) == ["spam"]
        wait_until(lambda: label_given(server, new_mail) == "spam")
        delivered = server.spamc(new_mail).replace(b"\n", b"\r\n")
        assert server.spamc(delivered, "-L", "spam") == KNOWN
        assert server.spamc(delivered, "-L", "ham") == LEARNED
        assert stored.learned_labels([new_mail]) == ["ham"]
        assert server.spamc(new_mail, "-L", "forget") == LEARNED
        assert server.spamc(new_mail, "-L", "forget") == KNOWN
        assert stored.learned_labels([new_mail]) == [None]
        for headers, cause in [
            (b"Set: local\r\n", b"no class"),
            (b"Set: local\r\nRemove: local\r\n", b"both"),
            (b"Set: local\r\nMessage-class: spam\r\n", b"empty"),
        ]:
            assert cause in server.ask(b"TELL SPAMC/1.5\r\n" + headers + b"\r\n")


def test_ham_is_the_likeliest_of_the_other_labels(serving, tmp_path):
    stored = rotext.Classifier.train([*TOPICS, ("câștigi un premiu", "Junk")])
    stored.save(tmp_path / "m")
    match, bill = b"Subject: un meci de fotbal\n\n", b"Subject: factura\n\n"
    stored.learn(bill, "sport")
    with serving("serve", "-m", stored.path, *LOOPBACK, "--allow-tell") as server:
        assert [server.spamc(mail, "-L", "ham") for mail in (match, bill)] == [LEARNED, KNOWN]
        assert stored.learned_labels([match, bill]) == ["sport", "sport"]
        server.spamc(match, "-L", "spam")
        assert stored.learned_labels([match]) == ["Junk"]


def test_a_changed_model_is_used_and_a_bad_one_is_not(
    serving, trained, model_file, new_mail, sure_spam
):
    with serving("serve", "-m", model_file, *LOOPBACK, "--workers", 1) as server:
        rotext.Classifier.load(model_file).learn(new_mail, "spam")
        wait_until(lambda: label_given(server, new_mail) == "spam")
        for cause, spoil in {
            "no spam label": lambda: rotext.Classifier.train(TOPICS).save(model_file, True),
            "not a rotext model": lambda: model_file.write_text("damaged " * 100),
            "no model at": model_file.unlink,
        }.items():
            spoil()
            assert server.is_spam(sure_spam)
            server.logged(f"stays in use: .*{cause}")
        trained.save(model_file)
        wait_until(lambda: label_given(server, new_mail) == "ham")


def test_mail_is_scored_while_the_model_is_locked(serving, model_file, sure_spam):
    with (
        serving("serve", "-m", model_file, *LOOPBACK, "--workers", 1) as server,
        closing(sqlite3.connect(model_file)) as writer,
    ):
        writer.execute("BEGIN EXCLUSIVE")
        os.utime(model_file)
        assert server.is_spam(sure_spam)


def test_a_due_refit_happens_while_mail_flows(serving, model_file, sure_spam):
    stored = rotext.Classifier.load(model_file)
    with serving("serve", "-m", model_file, *LOOPBACK) as server:
        stored.expire(keep=300)
        assert stored.refit_due
        wait_until(lambda: server.is_spam(sure_spam) and "refitted" in server.log(), server.log)
    assert not stored.refit_due
