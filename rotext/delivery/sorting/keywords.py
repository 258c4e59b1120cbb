"""Dovecot writes a mail's tags as letters in its file name, and each folder has its own letters."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import ascii_lowercase

from rotext.delivery.sorting.ownership import make_file
from rotext.errors import RefusedError

_LIST = "dovecot-keywords"
_ENTRY = re.compile(rb"^([0-9]|1[0-9]|2[0-5]) (.+)$", re.M)
_LOCK_TRIES = 100
_STALE_SECONDS = 120


def carry_keywords(flags: str, source: Path, destination: Path) -> str:
    """The flags that mean in `destination` what these mean in `source`."""
    if flags == flags.upper():
        return flags
    meanings = _read(source)
    return "".join(sorted(_letter(meanings[f], destination) if f in meanings else f for f in flags))


def _letter(keyword: bytes, folder: Path) -> str:
    if letter := _find(keyword, _read(folder)):
        return letter
    with _locked(folder):
        known = _read(folder)
        free = (letter for letter in ascii_lowercase if letter not in known)
        if not (letter := _find(keyword, known) or next(free, "")):
            raise RefusedError(f"{folder.name} has no room for another tag; sort it over IMAP")
        known[letter] = keyword
        lines = [b"%d %s\n" % (ascii_lowercase.index(key), known[key]) for key in sorted(known)]
        draft = folder / f"{_LIST}.lock"
        draft.unlink(missing_ok=True)
        make_file(draft, b"".join(lines))
        draft.replace(folder / _LIST)
    return letter


def _find(keyword: bytes, known: dict[str, bytes]) -> str:
    return next((letter for letter, name in known.items() if name.lower() == keyword.lower()), "")


def _read(folder: Path) -> dict[str, bytes]:
    listed = (folder / _LIST).read_bytes() if (folder / _LIST).exists() else b""
    return {ascii_lowercase[int(number)]: name for number, name in _ENTRY.findall(listed)}


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The lock that Dovecot itself takes to change the list."""
    lock = folder / "dovecot-uidlist.lock"
    for _ in range(_LOCK_TRIES):
        try:
            make_file(lock)
            break
        except FileExistsError:
            time.sleep(0.05)
    else:
        if time.time() - lock.stat().st_mtime < _STALE_SECONDS:
            raise RefusedError(f"{folder.name} is locked by the mail server; try again later")
        lock.touch()
    try:
        yield
    finally:
        lock.unlink(missing_ok=True)
