"""What sorting needs of a mailbox, and how it knows a mail again in another folder."""

from collections.abc import Iterator, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple, Protocol

from rotext.document import Document
from rotext.sources.mail.body import open_message
from rotext.sources.mail.message import Item, RawMail, load
from rotext.sources.mailboxes.folder_names import Folder

# Mail programs add and rewrite other fields. The top Received line tells two deliveries apart.
_LASTING_FIELDS = ("received", "message-id", "date", "from", "to", "subject")
HALF = 12
"""The bytes of a fingerprint that the header decides. As many again come from the body."""


class Mailbox(Protocol):
    """A key names one mail for as long as it lies in its folder. What fails is a RefusedError."""

    inbox: Folder
    takes_new_folders: bool

    def journal_path(self, create: bool) -> Path: ...

    def folders(self) -> list[Folder]: ...

    def create(self, name: str) -> Folder: ...

    def stamp(self) -> object:
        """Cheap, and no longer equal once mail has come into the inbox."""

    def mark(self, folder: Folder) -> str:
        """What lets `keys` skip the mail that is in the folder now."""

    def keys(self, folder: Folder, mark: str = "") -> list[str]:
        """Oldest first, without the mail that is flagged as deleted."""

    def is_renumbered(self, folder: Folder, key: str) -> bool:
        """Whether all the folder's mail has got new keys since it had this one."""

    def fetch(
        self, folder: Folder, keys: Sequence[str], header_only: bool = False
    ) -> Iterator[tuple[str, Item]]:
        """Skips what has gone. Other calls may come between two mails."""

    def move(self, source: Folder, keys: Sequence[str], destination: Folder) -> None:
        """At every moment, each mail is whole in one of the folders, or in both."""

    def finish_move(self, source: Folder, keys: Sequence[str]) -> None:
        """For mail that a move left in both."""

    def close(self) -> None: ...


class Mail(NamedTuple):
    key: str
    fingerprint: bytes
    document: Document


def read_mails(mailbox: Mailbox, folder: Folder, keys: Sequence[str]) -> Iterator[Mail]:
    for key, item in mailbox.fetch(folder, keys):
        yield Mail(key, fingerprint_of(item), load(item))


def fingerprint_of(item: Item) -> bytes:
    """The same in every folder, whatever the line ends. Empty for a mail that cannot be read."""
    if not isinstance(item, RawMail):
        return b""
    message = open_message(item.raw)
    header = "\0".join(map(message.headers.raw, _LASTING_FIELDS)).encode()
    return b"".join(
        blake2b(part.translate(None, b" \t\r\n"), digest_size=HALF).digest()
        for part in (header, message.body)
    )
