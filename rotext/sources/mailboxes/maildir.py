"""Maildirs, in the layouts of mail servers, mail programs and synchronisers."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rotext.paths import is_denied
from rotext.sources.mailboxes.folder_names import INBOX, folder_name
from rotext.sources.strays import is_stray, is_stray_file

PLACES = ("tmp", "new", "cur")
_TRASHED = re.compile(r"[:;!]2,[A-S]*T")
# KMail keeps a folder's children in .NAME.directory, and Thunderbird in NAME.sbd.
_AROUND_A_LEVEL = re.compile(r"(?<![^/])\.+|\.(?:directory|sbd)(?=/)")


class Maildir(NamedTuple):
    name: str
    """As its owner sees it: `Inbox`, `Facturi`, `Bancă.2025`."""
    path: Path


def is_maildir(path: Path) -> bool:
    """Copies and archives often lose the empty ones of `cur`, `new` and `tmp`.

    A folder that cannot be entered counts as one, so that it is reported and not passed over.
    """
    if is_denied(path / "cur"):
        return path.name not in (*PLACES, "lost+found")
    if (path / "cur").is_dir():
        return True
    # On its own, `new` may be a label beside others.
    return (path / "new").is_dir() and all(
        entry.name in ("new", "tmp") or is_stray(entry) for entry in path.iterdir()
    )


def inbox_of(root: Path) -> Path | None:
    """An account is itself a Maildir, or holds one named INBOX."""
    return _inbox(root, _directories(root))


def folders(root: Path) -> list[Maildir]:
    """The inbox, then every other folder by name, Trash and the like included.

    With no inbox, which a copy may have lost, only the dotted folders of Maildir++ count.
    """
    tops = _directories(root)
    if not (inbox := _inbox(root, tops)):
        tops = [path for path in tops if path.name.startswith(".")]
    if not (inbox or tops):
        return []
    others = sorted(
        Maildir(folder_name(_AROUND_A_LEVEL.sub("", path.relative_to(root).as_posix())), path)
        for path in _maildirs(tops, {root.resolve()})
        if path != inbox
    )
    return [Maildir(INBOX if inbox == root else inbox.name, inbox), *others] if inbox else others


def _inbox(root: Path, directories: list[Path]) -> Path | None:
    named = (path for path in directories if path.name.lower() == "inbox")
    return next(filter(is_maildir, (root, *named)), None)


def _maildirs(paths: list[Path], entered: set[Path]) -> Iterator[Path]:
    """Among these and at any depth below. Hidden folders and links may hold anything else."""
    for path in paths:
        if is_found := is_maildir(path):
            yield path
        is_parent = not (is_stray(path) or path.is_symlink()) or path.suffix == ".directory"
        if (is_found or is_parent) and (real := path.resolve()) not in entered:
            entered.add(real)
            yield from _maildirs(_directories(path), entered)


def _directories(path: Path) -> list[Path]:
    """Less a Maildir's own three. What cannot be listed is reported by whoever reads it."""
    with suppress(OSError), os.scandir(path) as entries:
        names = sorted(entry.name for entry in entries if entry.is_dir())
        return [path / name for name in names if name not in PLACES or not is_maildir(path)]
    return []


def messages(folder: Path) -> Iterator[Path]:
    """The mail in `cur` and `new` by file name, less what is flagged as deleted."""
    found = []
    for place in (folder / "cur", folder / "new"):
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(place) as entries:
            found += [(entry.name, place) for entry in entries if _is_message(entry)]
    return (place / name for name, place in sorted(found))


def _is_message(entry: os.DirEntry[str]) -> bool:
    return entry.is_file() and not is_stray_file(entry.name) and not _TRASHED.search(entry.name)
