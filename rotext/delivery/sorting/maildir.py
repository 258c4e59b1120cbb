"""A Maildir as a mailbox to sort. A key is the part of a file's name that flags leave alone."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from imapclient import imap_utf7

from rotext.delivery.sorting.keywords import carry_keywords
from rotext.delivery.sorting.ownership import make_file, make_folder
from rotext.document import Document
from rotext.errors import InputError, UsageError
from rotext.sources import maildir
from rotext.sources.charsets import printable
from rotext.sources.files import unreadable
from rotext.sources.imap_session import Folder, RefusedError
from rotext.sources.mail import Item, RawMail
from rotext.sources.streams import open_chunks, read_whole

_PLACES = ("tmp", "new", "cur")
_FLAGS = re.compile(r"([:;!]2,)([A-Za-z]*)$")
# mbsync keeps a mail's number within its folder in the name, and fails on a number seen twice.
_SYNC_UID = re.compile(r",U=[0-9]+")
# A folder's time of change may be this coarse.
_CLOCK_SECONDS = 2


class MaildirMailbox:
    """Folders lie within the inbox, with a dot (Maildir++) or without, or else beside INBOX."""

    def __init__(self, path: Path) -> None:
        self._root, inbox = _layout(path)
        self.inbox = Folder(maildir.INBOX, inbox)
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
        named = [
            (maildir.folder_name(path.name.removeprefix(".")), path.name)
            for path in sorted(self._root.iterdir())
            if path.name != self.inbox.stored and maildir.is_maildir(path)
        ]
        return [self.inbox, *(Folder(n, stored, maildir.is_set_aside(n)) for n, stored in named)]

    def create(self, name: str) -> Folder:
        folder = Folder(name, name if self.inbox.stored else "." + imap_utf7.encode(name).decode())
        with _refusals():
            make_folder(self._path(folder))
            self._complete(self._path(folder))
            # Through Dovecot, many mail programs show only the folders that are listed here.
            if (listed := self._root / "subscriptions").is_file() and not listed.is_symlink():
                with listed.open("a", encoding="utf-8") as file:
                    file.write(folder.stored.removeprefix(".") + "\n")
        return folder

    def stamp(self) -> object:
        places = (self._path(self.inbox) / place for place in ("new", "cur"))
        changed = max((place.stat().st_mtime for place in places if place.exists()), default=0)
        return changed if abs(time.time() - changed) > _CLOCK_SECONDS else object()

    def mark(self, folder: Folder) -> str:
        return ""

    def keys(self, folder: Folder, mark: str = "") -> list[str]:
        return list(self._files(folder))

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

    def _path(self, folder: Folder) -> Path:
        return self._root / folder.stored

    def _files(self, folder: Folder) -> dict[str, Path]:
        with _refusals():
            paths = maildir.messages(self._path(folder))
        self._listings[folder] = {_key(path.name): path for path in paths}
        return self._listings[folder]

    def _current(self, folder: Folder, keys: Sequence[str]) -> Iterator[tuple[str, Path]]:
        """A mail program renames a file whenever its flags change, so a listing soon ages."""
        files = self._listings[folder]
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
        for place in _PLACES:
            make_folder(path / place)


def _key(name: str) -> str:
    """Escaped, as the journal holds only valid text."""
    return ascii(_FLAGS.sub("", name))[1:-1]


def _layout(path: Path) -> tuple[Path, str]:
    """The folder that holds the folders, and the inbox's name in it."""
    if not maildir.is_maildir(path):
        for entry in sorted(path.iterdir()) if path.is_dir() else ():
            if entry.name.lower() == "inbox" and maildir.is_maildir(entry):
                return path, entry.name
        raise InputError(
            f"{printable(path)} is not a Maildir; give a folder that holds cur and new, "
            "or imaps://user@host"
        )
    if path.name.startswith(".") and maildir.is_maildir(path.parent):
        raise UsageError(f"only the inbox is sorted; give {printable(path.parent)}")
    if path.name.lower() == "inbox" and len(list(path.parent.glob("*/cur"))) > 1:
        return path.parent, path.name
    return path, ""


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RefusedError(
            f"{error.strerror}: {printable(error.filename2 or error.filename or '')}; "
            "check the folder's permissions, and that it is on the inbox's file system"
        ) from error
