import grp
import itertools
import json
import os
import pwd
import random
import re
import shutil
import socket
import ssl
import subprocess
import tempfile
import threading
import time
from pathlib import Path

import pytest
from imapclient import IMAPClient, imap_utf7

import rotext
from rotext.delivery.sorting import Sorter, open_mailbox, undo

PASSWORD = "parolă-secretă"
PATIENCE = 60
CERTIFY = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 "
    "-subj /CN=test -keyout key.pem -out certificate.pem "
    "-addext subjectAltName=IP:127.0.0.1,DNS:127.0.0.1"  # mbsync reads only names.
)
KINDS = {
    "full": "",
    "no-move": "userdb_imap_capability=%{env:WITHOUT_MOVE}",
    "bare": "userdb_imap_capability=IMAP4rev1",
    "sharing": "userdb_namespace/public/disabled=no",
    "dotted": "userdb_namespace/inbox/prefix=INBOX. userdb_namespace/inbox/separator=.",
}
WORDS = {
    "Inbox": "mama tata duminică prânz bunica vacanță munte poze copii drag acasă sărbători",
    "Facturi": "factura energie gaze scadență consum index contor plată restanță kilowați apă",
    "Bancă": "extras cont card dobândă credit sold tranzacție depozit comision rată sucursală",
    "Nepoftite": "premiu câștigat gratuit cazino loterie pastile milioane bonus noroc rotiri click",
}
_numbers = itertools.count(1)


def make_mail(topic):
    """A mail that is clearly on one topic of WORDS, or else made of unknown words."""
    number = next(_numbers)
    words = random.Random(number).choices(WORDS.get(topic, "zzqx wwvk").split(), k=20)
    if topic not in WORDS:
        return f"Message-ID: <{number}@example.ro>\r\n\r\n{' '.join(words)}\r\n".encode()
    return (
        f"Message-ID: <{number}@example.ro>\r\nFrom: cineva@example.ro\r\n"
        f"Subject: {' '.join(words[:3])}\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n"
        f"{' '.join(words)}\r\n"
    ).encode()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


class Dovecot:
    def __init__(self, root):
        self.root = root
        self.certificate = root / "certificate.pem"
        is_root = os.geteuid() == 0
        me = pwd.getpwuid(os.geteuid())
        owner = pwd.getpwnam("nobody") if is_root else me
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        root.chmod(0o755)
        (root / "homes").mkdir()
        os.chown(root / "homes", owner.pw_uid, owner.pw_gid)
        (root / "kinds").write_text("".join(f"{k}:::::::{v}\n" for k, v in KINDS.items()))
        subprocess.run(CERTIFY.split(), cwd=root, check=True, capture_output=True)
        settings = Path(__file__).with_name("dovecot.conf").read_text()
        (root / "conf").write_text(
            settings.format(
                root=root,
                port=self.port,
                password=PASSWORD,
                uid=owner.pw_uid,
                gid=owner.pw_gid,
                login_user="dovenull" if is_root else me.pw_name,
                internal_user="dovecot" if is_root else me.pw_name,
                internal_group="dovecot" if is_root else grp.getgrgid(me.pw_gid).gr_name,
            )
        )

    def start(self):
        self._process = subprocess.Popen(
            [find_program("dovecot"), "-F", "-c", self.root / "conf"],
            # A line of the file of kinds cannot hold a space.
            env=os.environ | {"WITHOUT_MOVE": "IMAP4rev1 UIDPLUS"},
        )
        wait_until(self._is_listening)

    def stop(self):
        self._process.terminate()
        self._process.wait(PATIENCE)

    def admin(self, *arguments):
        command = [find_program("doveadm"), "-c", self.root / "conf", *arguments]
        subprocess.run(command, check=True, capture_output=True)

    def _is_listening(self):
        assert self._process.poll() is None, "Dovecot did not start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


def find_program(name):
    return shutil.which(name) or shutil.which(name, path="/usr/sbin:/usr/local/sbin")


class Box:
    """A mailbox as its owner's mail program uses it, and the ways to sort it."""

    def deliver(self, *topics, folder="Inbox", flags=""):
        return [self.put(make_mail(topic), folder, flags) for topic in topics]

    def contents(self):
        """By folder, the mails that a mail program shows. Empty folders are left out."""
        shown = {
            folder: sorted(raw for raw, flags in mails if "T" not in flags)
            for folder, mails in self.everything().items()
        }
        return {folder: mails for folder, mails in shown.items() if mails}

    def sort(self, classifier, apply=True, **options):
        with open_mailbox(self.address) as mailbox:
            return list(Sorter(mailbox, classifier, apply, **options).sort())

    def undo(self, apply=True):
        with open_mailbox(self.address) as mailbox:
            return list(undo(mailbox, apply))


class Maildir(Box):
    def __init__(self, root):
        self.root = root
        self.address = str(root)
        for folder in WORDS:
            self.create(folder)

    def path(self, folder):
        return self.root / ("" if folder == "Inbox" else "." + imap_utf7.encode(folder).decode())

    def create(self, folder):
        for place in ("cur", "new", "tmp"):
            (self.path(folder) / place).mkdir(parents=True, exist_ok=True)

    def put(self, raw, folder="Inbox", flags=""):
        name = f"{next(_numbers):010}.test"
        draft = self.path(folder) / "tmp" / name
        draft.write_bytes(raw)
        draft.rename(self.path(folder) / (f"cur/{name}:2,{flags}" if flags else f"new/{name}"))
        return raw

    def files(self, folder):
        return sorted(self.path(folder).glob("[cn][ue][rw]/*"))

    def move(self, raw, source, destination):
        file = next(file for file in self.files(source) if file.read_bytes() == raw)
        file.rename(self.path(destination) / file.parent.name / file.name)

    def everything(self):
        names = ["Inbox", *(imap_utf7.decode(p.name[1:].encode()) for p in self.root.glob(".*"))]
        return {
            name: [(f.read_bytes(), f.name.partition(":2,")[2]) for f in self.files(name)]
            for name in names
        }


class Account(Box):
    FLAGS = (("F", rb"\Flagged"), ("S", rb"\Seen"), ("T", rb"\Deleted"))

    def __init__(self, server, kind):
        self.server = server
        name = f"user{next(_numbers)}"
        self.user = f"{name}@{kind}"
        self.root = server.root / "homes" / name / "Maildir"
        self.address = f"imaps://{self.user}@127.0.0.1:{server.port}"
        self._prefix = "INBOX." if kind == "dotted" else ""
        self.connect()
        assert self.client.has_capability("MOVE") == (kind not in ("no-move", "bare"))
        assert self.client.has_capability("UIDPLUS") == (kind != "bare")
        self.create("Facturi")
        self.create("Bancă")

    def connect(self):
        context = ssl.create_default_context(cafile=self.server.certificate)
        self.client = IMAPClient("127.0.0.1", self.server.port, ssl_context=context, timeout=60)
        self.client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.client.plain_login(self.user, PASSWORD)

    def stored(self, folder):
        return "INBOX" if folder == "Inbox" else self._prefix + folder

    def create(self, folder):
        self.client.create_folder(self.stored(folder))

    def put(self, raw, folder="Inbox", flags=""):
        self.client.append(self.stored(folder), raw, [f for c, f in self.FLAGS if c in flags])
        return raw

    def uid(self, raw, folder):
        self.client.select_folder(self.stored(folder))
        message_id = re.search("<(.*?)>", raw.decode())[0]
        return self.client.search(["UNDELETED", "HEADER", "Message-ID", message_id])[0]

    def move(self, raw, source, destination):
        uid = self.uid(raw, source)
        self.client.copy(uid, self.stored(destination))
        self.client.delete_messages(uid)

    def everything(self):
        found = {}
        for attributes, _, name in self.client.list_folders():
            if rb"\Noselect" not in attributes:
                self.client.select_folder(name, readonly=True)
                replies = self.client.fetch(self.client.search(), ["BODY.PEEK[]", "FLAGS"])
                found["Inbox" if name == "INBOX" else name.removeprefix(self._prefix)] = [
                    (r[b"BODY[]"], "".join(c for c, f in self.FLAGS if f in r[b"FLAGS"]))
                    for r in replies.values()
                ]
        return found

    def bodies_fetched(self, sessions):
        """By the server's own count, once that many sessions have ended."""
        pattern = rf"imap\({self.user}\).* bodies=(\d+)"

        def counts():
            found = re.findall(pattern, (self.server.root / "log").read_text())
            return len(found) >= sessions and found

        return sum(map(int, wait_until(counts)))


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
    if not (find_program("dovecot") and find_program("openssl")):
        pytest.skip("needs Dovecot and OpenSSL (Debian: dovecot-imapd, openssl)")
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
    accounts = []

    def make(kind):
        if kind == "maildir":
            return Maildir(tmp_path / f"Maildir{next(_numbers)}")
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


@pytest.fixture
def mail():
    return make_mail


@pytest.fixture
def eventually():
    return wait_until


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
