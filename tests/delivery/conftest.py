import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from rotext.sources import scan
from support.programs import PATIENCE, find_program, running, wait_until

ROTEXT = str(Path(sys.executable).with_name("rotext"))


class Spamd:
    """A running `rotext serve`, and ways to talk to it."""

    def __init__(self, process, log):
        self.process, self.log = process, log.read_text
        self.address = self.logged(r"listening on (\S+),")[1]
        self.host, _, self.port = self.address.rpartition(":")

    def logged(self, pattern):
        def look():
            has_ended = self.process.poll() is not None
            found = re.search(pattern, self.log())
            assert found or not has_ended, self.log()
            return found

        return wait_until(look, self.log)

    def connect(self, source=None):
        if self.host:
            return socket.create_connection((self.host, self.port), PATIENCE, source)
        connection = socket.socket(socket.AF_UNIX)
        connection.connect(self.address)
        connection.settimeout(PATIENCE)
        return connection

    def ask(self, request, connection=None):
        with connection or self.connect() as connection, connection.makefile("rb") as reply:
            connection.sendall(request)
            connection.shutdown(socket.SHUT_WR)
            return reply.read()

    def is_spam(self, mail):
        reply = self.ask(b"CHECK SPAMC/1.5\r\n\r\n" + mail)
        assert reply.startswith(b"SPAMD/1.1 0 EX_OK\r\n"), reply
        return b"Spam: True" in reply

    def spamc(self, mail, *options, status=0, falls_back=False):
        place = ["-d", self.host, "-p", self.port] if self.host else ["-U", self.address]
        command = [find_program("spamc"), "-F", os.devnull, "-l", *place, *options]
        command += [] if falls_back else ["--no-safe-fallback"]
        done = subprocess.run(command, input=mail, capture_output=True, timeout=PATIENCE)
        assert done.returncode == status, done.stderr
        return done.stdout

    def children(self):
        listed = Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children")
        if not listed.exists():
            pytest.skip("this system does not list a process's children in /proc")
        return list(map(int, listed.read_text().split()))

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE)


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    """Runs `rotext` with the arguments of a server, for the length of a block."""

    @contextmanager
    def start(*arguments):
        log = tmp_path_factory.mktemp("serve") / "log"
        with running([ROTEXT, *arguments], log, cwd=log.parent) as process:
            yield Spamd(process, log)

    return start


@pytest.fixture(scope="session")
def raw_mails():
    return [item.raw for item in scan("mail", labelled=True)]


@pytest.fixture(scope="session")
def sure_spam(raw_mails, trained):
    return surest(raw_mails, trained, "spam")


@pytest.fixture(scope="session")
def sure_ham(raw_mails, trained):
    return surest(raw_mails, trained, "ham")


@pytest.fixture(scope="session")
def new_mail():
    """A mail that no model has seen."""
    return (
        "From: ilinca@example.org\nTo: radu@example.org\nSubject: Drumul spre cabana\n"
        "Content-Type: text/plain; charset=utf-8\n\n"
        "Bună, Radu! Sâmbătă plecăm la cabană cu mama. Îmi aduci, te rog, bocancii?\n"
    ).encode()


def surest(mails, classifier, label):
    scored = zip(mails, classifier.classify_many(mails), strict=True)
    mail, prediction = max(scored, key=lambda pair: pair[1].scores[label])
    assert prediction.sure and prediction.label == label
    return mail.rstrip(b"\n") + b"\n"
