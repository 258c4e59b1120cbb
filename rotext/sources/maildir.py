"""Maildir and Maildir++, and the names of mail folders."""

import os
import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rotext.paths import is_denied
from rotext.sources.charsets import printable
from rotext.sources.labels import label_key
from rotext.sources.strays import is_stray, is_stray_file

INBOX = "Inbox"
_SET_ASIDE_NAMES = (
    *("Trash", "Bin", "Deleted", "Deleted Items", "Deleted Messages"),
    *("Coș", "Coș de gunoi", "Coșul de gunoi", "Gunoi", "Șterse", "Elemente șterse"),
    *("Mesaje șterse", "Drafts", "Draft", "Templates", "Outbox", "Unsent Messages"),
    *("Ciorne", "Schițe", "Mesaje nefinalizate", "Șabloane", "Mesaje netrimise"),
    *("Sent", "Sent Items", "Sent Mail", "Sent-Mail", "Sent Messages"),
    *("Trimise", "Elemente trimise", "Mesaje trimise", "Expediate"),
    *("All Mail", "Toate mesajele"),  # Gmail's copy of every other folder
)
_SET_ASIDE = frozenset(map(label_key, _SET_ASIDE_NAMES))
JUNK_NAMES = ("Junk", "Spam", "Junk E-mail", "Junk Email", "E-mail nedorit")
_JUNK = frozenset(map(label_key, JUNK_NAMES))
_SHIFTED = re.compile(r"&([A-Za-z0-9+,]*)-")
_LEVEL = re.compile(r"[./]")
_COMMON_PARENT = re.compile(r"^(?:inbox|\[gmail\]|\[google mail\])[./](?=.)", re.I)
_TRASHED = re.compile(r"[:;!]2,[A-S]*T")


class Folder(NamedTuple):
    name: str
    """As its owner sees it: `Inbox`, `Facturi`, `Bancă.2025`."""
    path: Path


def is_maildir(path: Path) -> bool:
    """Copies and archives often lose the empty ones of `cur`, `new` and `tmp`.

    A folder that cannot be entered counts as one, so that it is reported and not passed over.
    """
    if is_denied(path / "cur"):
        return path.name not in ("cur", "new", "tmp", "lost+found")
    if (path / "cur").is_dir():
        return True
    # On its own, `new` may be a label beside others.
    return (path / "new").is_dir() and all(
        entry.name in ("new", "tmp") or is_stray(entry) for entry in path.iterdir()
    )


def folders(root: Path) -> list[Folder]:
    """The inbox, then every Maildir++ folder by name, Trash and the like included."""
    below = (path for path in root.iterdir() if path.name.startswith(".") and is_maildir(path))
    return [
        Folder(INBOX, root),
        *sorted(Folder(folder_name(path.name[1:]), path) for path in below),
    ]


def messages(folder: Path) -> Iterator[Path]:
    """The mail in `cur` and `new` by file name, less what is flagged as deleted."""
    found = []
    for place in (folder / "cur", folder / "new"):
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(place) as entries:
            found += [(entry.name, place) for entry in entries if _is_message(entry)]
    return (place / name for name, place in sorted(found))


def _is_message(entry: os.DirEntry[str]) -> bool:
    return entry.is_file() and not is_stray_file(entry.name) and not _TRASHED.search(entry.name)


def is_set_aside(name: str) -> bool:
    """Whether a folder is Trash, Drafts, Sent or the like, or lies within one."""
    return _lies_within(name, _SET_ASIDE)


def is_misplaced_spam(name: str, label: str | None, is_marked: bool = False) -> bool:
    """Whether an account's folder holds spam, by its name or mark, but would get `label`."""
    if not label or _lies_within(label, _JUNK):
        return False
    return is_marked or _lies_within(name, _JUNK)


def _lies_within(name: str, keys: frozenset[str]) -> bool:
    return any(label_key(level) in keys for level in _LEVEL.split(name))


def folder_name(stored: str) -> str:
    """A folder's name as its owner sees it, from its name on disk (modified UTF-7 or not)."""
    return _COMMON_PARENT.sub("", _SHIFTED.sub(_unshift, printable(stored)))


def _unshift(shifted: re.Match[str]) -> str:
    try:
        return b64decode(shifted[1] + "==", "+,").decode("utf-16-be") if shifted[1] else "&"
    except ValueError:
        return shifted[0]
