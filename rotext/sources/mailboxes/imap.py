"""An IMAP account as a source, with its folders as labels."""

import logging
from collections.abc import Iterator
from contextlib import closing

from rotext.document import Document
from rotext.errors import InputError, RefusedError
from rotext.sources.mail.message import Item, with_label
from rotext.sources.mailboxes.folder_names import (
    Folder,
    as_label,
    find_folder,
    folder_name,
    is_misplaced_spam,
    spam_among_folders,
)
from rotext.sources.mailboxes.imap_address import Address
from rotext.sources.mailboxes.imap_session import Session
from rotext.sources.options import Options

log = logging.getLogger(__name__)


def scan_imap(address: Address, password: str, options: Options) -> Iterator[Item]:
    """The mail of the folder in the address, or else of all but Trash, Sent and the like."""
    with closing(Session(address, password)) as session:
        folders = session.folders()
        spam = spam_among_folders(folders)
        for folder in _chosen(folders, address, options.label, spam):
            is_asked_for = address.folder and folder.name not in spam
            yield from _scan(session, folder, as_label(folder.name, None if is_asked_for else spam))


def _chosen(
    folders: list[Folder], address: Address, label: str | None, spam: list[str]
) -> list[Folder]:
    if address.folder:
        for name in (address.folder, folder_name(address.folder)):
            if folder := find_folder(folders, name):
                return [folder]
        raise InputError(f"no such folder; use one of {', '.join(f.name for f in folders)}")
    chosen = []
    for folder in folders:
        if folder.is_set_aside or is_misplaced_spam(folder.name, label, spam):
            log.warning("%s/%s: left out; name it as an input to read it", address, folder.name)
        else:
            chosen.append(folder)
    return chosen


def _scan(session: Session, folder: Folder, label: str) -> Iterator[Item]:
    try:
        status = session.select(folder)
        uids = session.uids(status[b"EXISTS"])
    except RefusedError as error:
        yield Document("", label, f"{session.address.account}/{folder.name}", error=str(error))
        return
    for _, item in session.mails(folder, status[b"UIDVALIDITY"], uids):
        yield with_label(item, label)
