"""A Maildir as a mailbox to sort. A key is the part of a file's name that flags leave alone."""

import os
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import filterfalse
from pathlib import Path
from unicodedata import combining, normalize
from uuid import uuid4

from imapclient import imap_utf7

from rotext.delivery.sorting.keywords import carry_keywords
from rotext.delivery.sorting.ownership import make_file, make_folder
from rotext.document import Document
from rotext.errors import InputError, RefusedError, UsageError
from rotext.sources.charsets import printable
from rotext.sources.files import unreadable
from rotext.sources.mail.message import Item, RawMail
from rotext.sources.mailboxes import maildir
from rotext.sources.mailboxes.folder_names import INBOX, Folder, is_set_aside, is_shifted
from rotext.sources.streams import open_chunks, read_whole

_FLAGS = re.compile(r"([:;!]2,)([A-Za-z]*)$")
# mbsync keeps a mail's number within its folder in the name, and fails on a number seen twice.
_SYNC_UID = re.compile(r",U=[0-9]+")
_MBSYNC_FILES = (".uidvalidity", ".isyncuidmap.db", ".mbsyncstate")
_PREFIX = re.compile(r"\.?(?:inbox[./]\.?)?", re.I)
# A folder's time of change may be this coarse.
_CLOCK_SECONDS = 2


class MaildirMailbox:
    """Folders lie within the inbox, with a dot (Maildir++) or without, or else beside INBOX."""

    def __init__(self, path: Path) -> None:
        self._root, inbox = _layout(path)
        self.inbox = Folder(INBOX, inbox)
        # mbsync may delete a mail from the server, and not upload the folder that it went to.
        self.takes_new_folders = not any((self._root / inbox / n).exists() for n in _MBSYNC_FILES)
        self._listings: dict[Folder, dict[str, Path]] = {}
        self._taken: dict[Path, set[str]] = {}

    def journal_path(self, create: bool) -> Path:
        """In the Maildir, so that the two are moved, backed up and restored together."""
        path = self._root / "rotext-journal.sqlite"
        if create:
            self._complete(self._path(self.inbox))
            with suppress(FileExistsError):
                make_file(path)
        return path

    def folders(self) -> list[Folder]:
        self._taken.clear()
        return [self.inbox, *self._others()]

    def create(self, name: str) -> Folder:
        folder = Folder(name, self._stored(name))
        with _refusals():
            make_folder(self._path(folder))
            self._complete(self._path(folder))
            # Through Dovecot, many mail programs show only the folders that are listed here.
            if (listed := self._root / "subscriptions").is_file() and not listed.is_symlink():
                with listed.open("ab") as file:
                    file.write(os.fsencode(folder.stored.removeprefix(".")) + b"\n")
        return folder

    def stamp(self) -> object:
        places = (self._path(self.inbox) / place for place in ("new", "cur"))
        changed = max((place.stat().st_mtime for place in places if place.exists()), default=0)
        return changed if abs(time.time() - changed) > _CLOCK_SECONDS else object()

    def mark(self, folder: Folder) -> str:
        return ""

    def keys(self, folder: Folder, mark: str = "") -> list[str]:
        return list(self._files(folder))

    def is_renumbered(self, folder: Folder, key: str) -> bool:
        return False

    def fetch(
        self, folder: Folder, keys: Sequence[str], header_only: bool = False
    ) -> Iterator[tuple[str, Item]]:
        for key, path in self._current(folder, keys):
            name = printable(path)
            try:
                with path.open("rb") as file:
                    head, chunks = open_chunks(file)
                    item: Item = RawMail(head if header_only else read_whole(chunks), name)
            except FileNotFoundError:
                continue
            except OSError as error:
                item = Document("", id=name, error=str(unreadable(error)))
            except InputError as error:
                item = Document("", id=name, error=str(error))
            yield key, item

    def move(self, source: Folder, keys: Sequence[str], destination: Folder) -> None:
        """A rename is atomic. Across file systems it fails, and the mail stays."""
        origin, target = self._path(source), self._path(destination)
        with _refusals():
            self._complete(target)
            for key, path in self._current(source, keys):
                found = _FLAGS.search(path.name)
                flags = found[1] + carry_keywords(found[2], origin, target) if found else ""
                try:
                    path.rename(self._free_name(path, flags, target))
                except FileNotFoundError:
                    if key in self._files(source):
                        raise

    def finish_move(self, source: Folder, keys: Sequence[str]) -> None:
        """A rename leaves nothing behind, so mail in both folders is the owner's doing."""

    def close(self) -> None:
        """Nothing is kept open."""

    def _others(self) -> list[Folder]:
        return [
            Folder(name, path.relative_to(self._root).as_posix(), is_set_aside(name))
            for name, path in maildir.folders(self._root)
            if path != self._path(self.inbox)
        ]

    def _stored(self, name: str) -> str:
        """In the manner of the other folders, or the program that keeps them would not show it."""
        others = [folder.stored for folder in self._others()]
        prefixes = Counter(found[0] for found in map(_PREFIX.match, others) if found)
        prefix = max(prefixes, key=prefixes.__getitem__, default="" if self.inbox.stored else ".")
        if not all(map(str.isascii, others)):
            return prefix + os.fsdecode(name.encode())
        if self.inbox.stored and not any(map(is_shifted, others)):
            # Some synchronisers want UTF-8 and some IMAP's UTF-7, and nothing here tells which.
            name = "".join(filterfalse(combining, normalize("NFD", name)))
        return f"{prefix}{imap_utf7.encode(name).decode()}"

    def _path(self, folder: Folder) -> Path:
        return self._root / folder.stored

    def _files(self, folder: Folder) -> dict[str, Path]:
        with _refusals():
            paths = maildir.messages(self._path(folder))
        self._listings[folder] = {_key(path.name): path for path in paths}
        return self._listings[folder]

    def _current(self, folder: Folder, keys: Sequence[str]) -> Iterator[tuple[str, Path]]:
        """A mail program renames a file whenever its flags change, so a listing soon ages."""
        files = self._listings.get(folder, {})  # A folder that was refused has no listing.
        for key in keys:
            if key in files and not files[key].exists():
                files = self._files(folder)
            if key in files:
                yield key, files[key]

    def _free_name(self, path: Path, flags: str, target: Path) -> Path:
        """A rename would overwrite a mail of the same name."""
        if target not in self._taken:
            places = (target / place for place in ("new", "cur"))
            self._taken[target] = {_key(file.name) for place in places for file in place.iterdir()}
        place, name = target / path.parent.name, _SYNC_UID.sub("", _FLAGS.sub("", path.name))
        if _key(name) in self._taken[target] or (place / (name + flags)).exists():
            name = f"{int(time.time())}.R{uuid4().hex}.rotext"
        self._taken[target].add(_key(name))
        return place / (name + flags)

    @staticmethod
    def _complete(path: Path) -> None:
        for place in maildir.PLACES:
            make_folder(path / place)


def _key(name: str) -> str:
    """Escaped, as the journal holds only valid text."""
    return ascii(_FLAGS.sub("", name))[1:-1]


def _layout(path: Path) -> tuple[Path, str]:
    """The folder that holds the folders, and the inbox's name in it."""
    if not (inbox := maildir.inbox_of(path)):
        raise InputError(
            f"{printable(path)} is not a Maildir; give a folder that holds cur and new, "
            "or imaps://user@host"
        )
    if inbox != path:
        return path, inbox.name
    if path.name.lower() == "inbox":
        beside = (*path.parent.glob("*/cur"), *path.parent.glob("[[]G*]/*/cur"))
        return (path.parent, path.name) if len(beside) > 1 else (path, "")
    if account := _account_around(path):
        raise UsageError(f"only the inbox is sorted; give {printable(account)}")
    return path, ""


def _account_around(path: Path) -> Path | None:
    """None for what is plainly an account itself, whatever lies beside it."""
    if path.name.lower() in ("maildir", ".maildir") or any(path.glob(".*/cur")):
        return None
    return next(filter(maildir.inbox_of, path.parents[:2]), None)


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RefusedError(
            f"{error.strerror}: {printable(error.filename2 or error.filename or '')}; "
            "check the folder's permissions, and that it is on the inbox's file system"
        ) from error
