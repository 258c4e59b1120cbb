import itertools
import json
import subprocess
import tempfile
import threading
from pathlib import Path

import pytest

import rotext
from support.dovecot import PASSWORD, Dovecot
from support.mailboxes import WORDS, Account, Maildir, make_mail
from support.programs import PATIENCE


class Watcher:
    """`rotext sort --watch`, running."""

    def __init__(self, cli, box, model, *options):
        arguments = [box.address, "-m", model, "--watch", "--interval", "0.05", "-f", "jsonl"]
        self.process = subprocess.Popen(
            [cli.program, "sort", *arguments, *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self._limit = threading.Timer(PATIENCE, self.process.kill)
        self._limit.start()

    def next(self):
        line = self.process.stdout.readline()
        assert line, self.process.stderr.read()
        decision = json.loads(line)
        return decision["action"], decision["folder"]

    def stop(self):
        """What else it printed."""
        self.process.terminate()
        output = self.process.stdout.read()
        assert self.process.wait() == 0, self.process.stderr.read()
        return output

    def close(self):
        self._limit.cancel()
        with self.process:
            self.process.kill()


@pytest.fixture(scope="session")
def dovecot():
    # Not under pytest's folder, which the server's own users may not enter.
    with tempfile.TemporaryDirectory(prefix="rotext-dovecot-") as root:
        server = Dovecot(Path(root))
        try:
            server.start()
            yield server
        finally:
            server.stop()


@pytest.fixture
def new_box(request, tmp_path, monkeypatch):
    """Makes a mailbox with the folders of WORDS: a `maildir`, or an account of one of KINDS."""
    accounts, numbers = [], itertools.count()

    def make(kind):
        if kind == "maildir":
            return Maildir(tmp_path / f"Maildir{next(numbers)}")
        server = request.getfixturevalue("dovecot")
        monkeypatch.setenv("SSL_CERT_FILE", str(server.certificate))
        monkeypatch.setenv("ROTEXT_IMAP_PASSWORD", PASSWORD)
        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
        accounts.append(Account(server, kind))
        return accounts[-1]

    yield make
    for account in accounts:
        account.client.shutdown()


@pytest.fixture(params=["maildir", "full"])
def box(request, new_box):
    return new_box(request.param)


@pytest.fixture
def maildir(new_box):
    return new_box("maildir")


@pytest.fixture
def account(new_box):
    return new_box("full")


@pytest.fixture
def watcher(cli):
    started = []

    def start(*arguments):
        started.append(Watcher(cli, *arguments))
        return started[-1]

    yield start
    for each in started:
        each.close()


@pytest.fixture(scope="session")
def train_as():
    """Trains a model that gives each topic the label named for it."""

    def train(labels, **options):
        examples = [(make_mail(topic), labels[topic]) for topic in labels for _ in range(60)]
        return rotext.Classifier.train(examples, **options)

    return train


@pytest.fixture(scope="session")
def original_model(train_as, tmp_path_factory):
    classifier = train_as({topic: topic for topic in WORDS}, spam_label="Nepoftite")
    classifier.save(tmp_path_factory.mktemp("sorting") / "folders.rotext")
    return classifier


@pytest.fixture
def model(original_model, tmp_path):
    original_model.save(tmp_path / "folders.rotext")
    return rotext.Classifier.load(tmp_path / "folders.rotext")
