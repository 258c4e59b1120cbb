"""A local copy that mbsync keeps, in each of its layouts, is as good as the account itself."""

import os
import shutil
import subprocess

import pytest

import rotext
from rotext.delivery.sorting import Sorter, open_mailbox, undo

LAYOUTS = {
    "verbatim": "Path {root}/\nInbox {root}/INBOX\nSubFolders Verbatim",
    "within": "Path {root}/\nInbox {root}\nSubFolders Verbatim",
    "legacy": "Path {root}/\nInbox {root}/INBOX\nSubFolders Legacy",
    "flat": "Path {root}/\nInbox {root}/INBOX\nFlatten .",
    "maildir++": "Inbox {root}\nSubFolders Maildir++",
}
SETTINGS = """IMAPStore server
Host 127.0.0.1
Port {account.server.port}
User {account.user}
Pass {password}
SSLType IMAPS
CertificateFile {account.server.certificate}

MaildirStore copy
{layout}

Channel all
Far :server:
Near :copy:
Patterns *
Create Both
Expunge Both
SyncState *
"""


@pytest.fixture(params=LAYOUTS)
def synchronise(request, account, tmp_path):
    """Runs mbsync, and returns the copy's folder."""
    if not shutil.which("mbsync"):
        pytest.skip("needs mbsync (Debian: isync)")
    root, settings = tmp_path / "Mail", tmp_path / "mbsyncrc"
    root.mkdir()
    layout = LAYOUTS[request.param].format(root=root)
    password = os.environ["ROTEXT_IMAP_PASSWORD"]
    settings.write_text(SETTINGS.format(account=account, layout=layout, password=password))

    def run():
        subprocess.run(["mbsync", "--config", settings, "all"], check=True, capture_output=True)
        return root

    return run


def labels(*inputs):
    documents = rotext.read(*inputs, labelled=True)
    return sorted(document.label.replace(".", "/").title() for document in documents)


def test_the_copy_has_the_labels_of_the_account(account, synchronise):
    wanted = ["Acte/2027", "Bancă", "Familie", "Inbox", "Spam"]
    account.deliver("Inbox")
    account.deliver("Inbox", folder="Bancă")
    gmail = [f"[Gmail]/{name}" for name in ("Spam", "All Mail", "Starred", "Importante")]
    for folder in ("Acte/2027", "INBOX/Familie", "Trash/2026", *gmail):
        account.create(folder)
        account.deliver("Inbox", folder=folder)
    root = synchronise()
    assert labels(root) == wanted
    assert labels(f"ham={root}") == ["Ham"] * 4


def test_the_server_gets_what_was_sorted_and_undone(account, synchronise, train_as):
    filed = {"Facturi": "Acte/2027", "Bancă": "Bănci", "Nepoftite": "[Gmail]/Spam"}
    model = train_as({"Inbox": "ham", **filed, "Nepoftite": "spam"})
    for folder in filed.values():
        account.create(folder)
    mails = dict(zip(filed.values(), account.deliver(*filed), strict=True))

    def places():
        return {
            folder: sorted(raw[raw.index(b"\r\n\r\n") :] for raw in raws)
            for folder, raws in account.contents().items()
        }

    before = places()
    with open_mailbox(synchronise()) as mailbox:
        list(Sorter(mailbox, model, apply=True).sort())
    root = synchronise()
    assert places() == {folder: [raw[raw.index(b"\r\n\r\n") :]] for folder, raw in mails.items()}
    assert labels(root) == ["Acte/2027", "Bănci", "Spam"]
    with open_mailbox(root) as mailbox:
        list(undo(mailbox, apply=True))
    synchronise()
    assert places() == before


def test_no_folder_is_made_that_mbsync_might_not_upload(account, synchronise, train_as):
    model = train_as({"Inbox": "ham", "Facturi": "Acte", "Nepoftite": "spam"})
    account.deliver("Facturi")
    with open_mailbox(synchronise()) as mailbox:
        [decision] = Sorter(mailbox, model, apply=True).sort()
    assert (decision.action, decision.reason) == ("stay", "no folder for its label")
