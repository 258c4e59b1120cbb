"""Walk a folder, whose entries are named for their labels."""

import logging
import re
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

from rotext.document import Document
from rotext.errors import InputError
from rotext.sources import compression, maildir
from rotext.sources.charsets import printable
from rotext.sources.files import OwnOutputError, scan_file, unreadable
from rotext.sources.kinds import KINDS, suffix_of
from rotext.sources.mail import Item, RawMail
from rotext.sources.options import Options
from rotext.sources.strays import is_stray

log = logging.getLogger(__name__)

# The folders in which Thunderbird and Apple Mail keep a mailbox's children.
_MAILBOX_SUFFIX = re.compile(r"\.(?:sbd|mbox)$", re.I)
_INBOX = re.compile(r"inbox(?:\.mbox)?", re.I)
# More text files than this, side by side, are documents and not one label each.
_MOST_TEXT_LABELS = 20


def scan_folder(root: Path, options: Options) -> Iterator[Item]:
    return _Walk(options).folder(root, label=None)


class _Walk:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._entered: set[Path] = set()

    def folder(self, path: Path, label: str | None, parent: str = "") -> Generator[Item]:
        """With no `label` yet, each entry gives its own, after the name of a `parent` mailbox."""
        real = path.resolve()
        if real in self._entered:
            return  # a link back to a folder above
        self._entered.add(real)
        try:
            # Names, as a Path is ten times the size.
            entries = sorted(entry.name for entry in path.iterdir() if not is_stray(entry))
            if maildir.is_maildir(path):
                # Some programs keep a Maildir's folders in it without the leading dot.
                entries = [entry for entry in entries if maildir.is_maildir(path / entry)]
            yield from self._maildir(maildir.folders(path), label, bool(entries))
            if _is_mbox(path.name):
                # Apple Mail keeps a mailbox's mail and its child mailboxes in one folder.
                name = parent.removesuffix("/") or maildir.folder_name(_folder_stem(path.name))
                own = list(filterfalse(_is_mbox, entries))
                yield from self._entries(path, own, label or name, "")
                entries = list(filter(_is_mbox, entries))
            yield from self._entries(path, entries, label, parent)
        except OSError as error:
            yield _failed(path, label, unreadable(error))
        finally:
            self._entered.remove(real)

    def _maildir(
        self, folders: list[maildir.Folder], label: str | None, has_others: bool
    ) -> Iterator[Item]:
        is_named = has_others or len(folders) > 1
        for name, path in folders:
            is_wanted = maildir.is_maildir(path) and path not in self._options.apart
            if is_wanted and not self._left_out(name, path, label, in_account=True):
                yield from self._messages(path, label or (name if is_named else None))

    def _messages(self, folder: Path, label: str | None) -> Iterator[Item]:
        try:
            for message in maildir.messages(folder):
                yield from self._file(message, label, "mail")
        except OSError as error:
            yield _failed(folder, label, unreadable(error))

    def _entries(
        self, folder: Path, entries: list[str], label: str | None, parent: str
    ) -> Iterator[Item]:
        few_texts = sum(suffix_of(entry) == ".txt" for entry in entries) <= _MOST_TEXT_LABELS
        is_account = bool(parent) or any(map(_INBOX.fullmatch, entries))
        for entry in map(folder.joinpath, entries):
            is_folder = entry.is_dir()
            suffix = suffix_of(entry.name)
            stem = _folder_stem(entry.name) if is_folder else _file_stem(entry.name, suffix)
            name = maildir.folder_name(parent + stem)
            is_mailbox = is_folder or not suffix or KINDS.get(suffix) == "mbox"
            if entry in self._options.apart or (
                is_mailbox and self._left_out(name, entry, label, is_account)
            ):
                continue
            if is_folder and _MAILBOX_SUFFIX.search(entry.name):
                yield from self.folder(entry, label, f"{name}/")
            elif is_folder:
                yield from self.folder(entry, label or name)
            else:
                names_label = few_texts or suffix != ".txt"
                for item in self._file(entry, label or (name if names_label else None)):
                    yield item if label else _unless_loose(item, entry, suffix)

    def _holds_texts(self, folder: Path) -> bool:
        """Among texts, `gunoi` or `coș` is a label like any other."""
        with closing(self.folder(folder, label=None)) as items:
            first = next(items, None)
        return isinstance(first, Document) and not first.error

    def _left_out(self, name: str, path: Path, label: str | None, in_account: bool) -> bool:
        left_out = maildir.is_set_aside(name)
        if in_account:  # One that is given as ham would bring its spam along.
            label = self._options.label or (label if self._options.labelled else None)
            left_out = left_out or maildir.is_misplaced_spam(name, label)
        elif left_out and path.is_dir():
            left_out = not self._holds_texts(path)
        if left_out:
            log.warning("%s: left out; name it as an input to read it", printable(path))
        return left_out

    def _file(self, path: Path, label: str | None, kind: str = "") -> Iterator[Item]:
        try:
            yield from scan_file(path, label, self._options, kind)
        except OwnOutputError:
            return
        except InputError as error:
            yield _failed(path, label, error)


def _failed(path: Path, label: str | None, error: InputError) -> Document:
    return Document("", label, printable(path), error=str(error))


def _is_mbox(name: str) -> bool:
    return Path(name).suffix.lower() == ".mbox"


def _unless_loose(item: Item, entry: Path, suffix: str) -> Item:
    """A mailbox, table or `.txt` is named for its label; a single mail or other file is not."""
    if item.id != printable(entry):
        return item
    if isinstance(item, RawMail):
        return item._replace(label=None)
    return item if suffix == ".txt" else replace(item, label=None)


def _folder_stem(name: str) -> str:
    return _MAILBOX_SUFFIX.sub("", name)


def _file_stem(name: str, suffix: str) -> str:
    name = compression.SUFFIX.sub("", name)
    return name[: -len(suffix)] if suffix in KINDS or suffix == ".txt" else name
