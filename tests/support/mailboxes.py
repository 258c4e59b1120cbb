"""A Maildir and an IMAP account, as their owner's mail program uses them."""

import itertools
import random
import re
import socket
import ssl

from imapclient import IMAPClient, imap_utf7

from rotext.delivery.sorting import Sorter, open_mailbox, undo
from support.dovecot import PASSWORD
from support.programs import wait_until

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
        assert self.client.has_capability("MOVE") == (not kind.startswith(("no-move", "bare")))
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

    def allow(self, folder, rights):
        """On an account with access control lists."""
        path = self.root / ("" if folder == "Inbox" else f".{folder}") / "dovecot-acl"
        path.write_text(f"owner {rights}\n")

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
