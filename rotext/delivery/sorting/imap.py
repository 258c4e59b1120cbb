"""An IMAP account as a mailbox to sort. A key is `UIDVALIDITY:UID`."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from imapclient import DELETED, imap_utf7

from rotext.errors import RefusedError
from rotext.sources.mail.message import Item
from rotext.sources.mailboxes.folder_names import Folder
from rotext.sources.mailboxes.imap_listing import INBOX_FOLDER
from rotext.sources.mailboxes.imap_session import Session

log = logging.getLogger(__name__)


class ImapMailbox:
    inbox = INBOX_FOLDER
    takes_new_folders = True

    def __init__(self, session: Session) -> None:
        self._session = session
        self._has_warned = False
        self.folders = session.folders
        self.close = session.close

    def journal_path(self, create: bool) -> Path:
        address = self._session.address
        state = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "rotext")
        digest = blake2b(address.account.encode(), digest_size=8).hexdigest()
        path = state / f"journal-{digest}.sqlite"
        if create:
            state.mkdir(0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):
                path.touch(0o600, exist_ok=False)
        return path

    def create(self, name: str) -> Folder:
        folder = Folder(name, self._session.namespaces().own[0] + imap_utf7.encode(name).decode())
        with self._session.talking() as client:
            # Many mail programs show only subscribed folders.
            client.create_folder(folder.stored)
            client.subscribe_folder(folder.stored)
        return folder

    def stamp(self) -> object:
        status = self._session.select(self.inbox)
        return [status.get(name) for name in (b"UIDVALIDITY", b"UIDNEXT", b"EXISTS")]

    def mark(self, folder: Folder) -> str:
        status = self._session.select(folder)
        with self._session.talking() as client:
            # Gmail gives no new number to a mail that has the folder's label already.
            first = 1 if client.has_capability("X-GM-EXT-1") else status.get(b"UIDNEXT", 1)
        return f"{status[b'UIDVALIDITY']}:{first}"

    def keys(self, folder: Folder, mark: str = "") -> list[str]:
        status = self._session.select(folder)
        prefix = f"{status[b'UIDVALIDITY']}:"
        first = int(mark.removeprefix(prefix)) if mark.startswith(prefix) else 1
        return [f"{prefix}{uid}" for uid in self._session.uids(status[b"EXISTS"], first)]

    def is_renumbered(self, folder: Folder, key: str) -> bool:
        return bool(_numbers([key])[0] != self._session.select(folder)[b"UIDVALIDITY"])

    def fetch(
        self, folder: Folder, keys: Sequence[str], header_only: bool = False
    ) -> Iterator[tuple[str, Item]]:
        if keys:
            validity, uids = _numbers(keys)
            section = "HEADER" if header_only else ""
            for uid, item in self._session.mails(folder, validity, uids, section):
                yield f"{validity}:{uid}", item

    def move(self, source: Folder, keys: Sequence[str], destination: Folder) -> None:
        validity, uids = _numbers(keys)
        status = self._session.select(source, validity, write=True)
        with self._session.talking() as client:
            if client.has_capability("MOVE"):
                client.move(uids, destination.stored)
                return
            # A server may answer OK to a flag that it does not keep.
            if DELETED.lower() not in map(bytes.lower, status.get(b"PERMANENTFLAGS", [DELETED])):
                raise RefusedError(f"no mail may be taken from {source.name}; ask for that right")
            client.copy(uids, destination.stored)
        self.finish_move(source, keys)

    def finish_move(self, source: Folder, keys: Sequence[str]) -> None:
        validity, uids = _numbers(keys)
        self._session.select(source, validity, write=True)
        with self._session.talking() as client:
            client.delete_messages(uids, silent=True)
            # A plain EXPUNGE would also destroy the mail that the owner has flagged as deleted.
            if client.has_capability("UIDPLUS"):
                client.uid_expunge(uids)
            elif not self._has_warned:
                self._has_warned = True
                log.warning(
                    "this server can only copy mail, so the originals are flagged as deleted; "
                    "your mail program removes them when it compacts the folder"
                )


def _numbers(keys: Sequence[str]) -> tuple[int, list[int]]:
    """Keys come from one listing, so they share their validity."""
    return int(keys[0].partition(":")[0]), [int(key.partition(":")[2]) for key in keys]
