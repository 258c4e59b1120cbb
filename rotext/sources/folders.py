"""Walk a folder, whose entries are named for their labels."""

import logging
import re
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import filterfalse
from pathlib import Path

from rotext.document import Document
from rotext.errors import InputError
from rotext.sources import compression
from rotext.sources.charsets import printable
from rotext.sources.files import OwnOutputError, scan_file, unreadable
from rotext.sources.kinds import KINDS, suffix_of
from rotext.sources.mail.message import Item, with_label
from rotext.sources.mailboxes import maildir
from rotext.sources.mailboxes.folder_names import (
    as_label,
    folder_name,
    is_misplaced_spam,
    is_set_aside,
    spam_folders,
)
from rotext.sources.options import Options
from rotext.sources.strays import is_stray

log = logging.getLogger(__name__)

# The folders in which Thunderbird and Apple Mail keep a mailbox's children.
_MAILBOX_SUFFIX = re.compile(r"\.(?:sbd|mbox)$", re.I)
_INBOX = re.compile(r"inbox(?:-\d+|\.mbox)?", re.I)
# Thunderbird numbers a folder's file if a leftover has its name. Elsewhere, digits may count.
_NUMBERED_TWIN = re.compile(r"(INBOX|Sent(?: \w+)?|Drafts|Trash|Junk|Spam)-\d+(?:\.sbd)?")
# More text files than this, side by side, are documents and not one label each.
_MOST_TEXT_LABELS = 20


def scan_folder(root: Path, options: Options) -> Iterator[Item]:
    return _Walk(options).folder(root, label=None)


class _Walk:
    """`spam` names the spam folders of the account that a folder lies in, or is None."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._entered: set[Path] = set()
        self._done = set(options.apart)

    def folder(
        self, path: Path, label: str | None, parent: str = "", spam: list[str] | None = None
    ) -> Generator[Item]:
        """With no `label` yet, each entry gives its own, after the name of a `parent` mailbox."""
        real = path.resolve()
        if real in self._entered:
            return  # a link back to a folder above
        self._entered.add(real)
        try:
            # Names, as a Path is ten times the size.
            entries = sorted(entry.name for entry in path.iterdir() if not is_stray(entry))
            if folders := maildir.folders(path):
                is_inbox = folders[0].path == path
                yield from self._maildirs(folders, label, is_alone=is_inbox and len(folders) == 1)
                if is_inbox:
                    return
            if _is_mbox(path.name):
                # Apple Mail keeps a mailbox's mail and its child mailboxes in one folder.
                name = parent.removesuffix("/") or folder_name(_stem(path))
                own = list(filterfalse(_is_mbox, entries))
                yield from self._entries(path, own, label or as_label(name, spam), "", None)
                entries = list(filter(_is_mbox, entries))
            if spam is not None or parent or any(map(_INBOX.fullmatch, entries)):
                names = (folder_name(parent + _stem(path / entry)) for entry in entries)
                spam = spam_folders([*(spam or ()), *names])
            yield from self._entries(path, entries, label, parent, spam)
        except OSError as error:
            yield _failed(path, label, unreadable(error))
        finally:
            self._entered.remove(real)

    def _maildirs(
        self, folders: list[maildir.Maildir], label: str | None, is_alone: bool
    ) -> Iterator[Item]:
        spam = spam_folders([folder.name for folder in folders])
        for name, path in folders:
            is_wanted = path not in self._done and self._options.apart.isdisjoint(path.parents)
            self._done.add(path)
            if is_wanted and not self._left_out(name, path, label, spam):
                own = None if is_alone else as_label(name, spam)
                yield from self._messages(path, label or own)

    def _messages(self, folder: Path, label: str | None) -> Iterator[Item]:
        try:
            for message in maildir.messages(folder):
                yield from self._file(message, label, "mail")
        except OSError as error:
            yield _failed(folder, label, unreadable(error))

    def _entries(
        self,
        folder: Path,
        entries: list[str],
        label: str | None,
        parent: str,
        spam: list[str] | None,
    ) -> Iterator[Item]:
        few_texts = sum(suffix_of(entry) == ".txt" for entry in entries) <= _MOST_TEXT_LABELS
        for entry in map(folder.joinpath, entries):
            is_folder = entry.info.is_dir()
            suffix = suffix_of(entry.name)
            name = folder_name(parent + _stem(entry))
            is_mailbox = is_folder or not suffix or KINDS.get(suffix) == "mbox"
            if entry in self._done or (is_mailbox and self._left_out(name, entry, label, spam)):
                continue
            if is_folder and _MAILBOX_SUFFIX.search(entry.name):
                yield from self.folder(entry, label, f"{name}/", spam)
            elif is_folder:
                yield from self.folder(entry, label or as_label(name, spam), spam=spam)
            else:
                own = as_label(name, spam) if few_texts or suffix != ".txt" else None
                for item in self._file(entry, label or own):
                    yield item if label else _unless_loose(item, entry, suffix)

    def _holds_texts(self, folder: Path) -> bool:
        """Among texts, `gunoi` or `coș` is a label like any other."""
        with closing(self.folder(folder, label=None)) as items:
            first = next(items, None)
        return isinstance(first, Document) and not first.error

    def _left_out(self, name: str, path: Path, label: str | None, spam: list[str] | None) -> bool:
        label = self._options.label or (label if self._options.labelled else None)
        left_out = is_set_aside(name)
        if left_out and spam is None and path.is_dir():
            left_out = not self._holds_texts(path)
        if left_out := left_out or is_misplaced_spam(name, label, spam):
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
    is_named = item.id != printable(entry) or (suffix == ".txt" and isinstance(item, Document))
    return item if is_named else with_label(item, None)


def _stem(entry: Path) -> str:
    if numbered := _NUMBERED_TWIN.fullmatch(entry.name):
        return numbered[1]
    if entry.info.is_dir():
        return _MAILBOX_SUFFIX.sub("", entry.name)
    name, suffix = compression.SUFFIX.sub("", entry.name), suffix_of(entry.name)
    return name[: -len(suffix)] if suffix in KINDS or suffix == ".txt" else name
