"""What sorting has done in one mailbox. It holds digests and folder names, and no mail's text."""

import logging
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from rotext.errors import InputError

log = logging.getLogger(__name__)

_SCHEMA = """
CREATE TABLE IF NOT EXISTS runs (id INTEGER PRIMARY KEY AUTOINCREMENT, is_undone INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS moves (
    run INTEGER, fingerprint BLOB, source BLOB, key TEXT, destination BLOB, mark TEXT, stage TEXT,
    id INTEGER PRIMARY KEY
);
CREATE INDEX IF NOT EXISTS moves_by_fingerprint ON moves (fingerprint);
CREATE INDEX IF NOT EXISTS unfinished_moves ON moves (stage) WHERE stage = 'begun';
CREATE TABLE IF NOT EXISTS seen_in_junk (key TEXT PRIMARY KEY, header BLOB) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS left_in_inbox (key TEXT PRIMARY KEY) WITHOUT ROWID
"""
_PATIENCE_SECONDS = 1
NO_RUN = 0
"""Of a move that someone else made, and that no undo takes back."""


class Stage(StrEnum):
    begun = "begun"
    """Written down before the move, which may or may not have happened."""
    done = "done"
    closed = "closed"
    """The mail is to be left alone, and there is nothing (more) to learn from it."""


class Move(NamedTuple):
    run: int | None
    """None for a move that undoes another."""
    fingerprint: bytes
    source: str
    key: str
    destination: str
    mark: str
    stage: str = Stage.begun
    id: int | None = None

    @property
    def is_undo(self) -> bool:
        return self.run is None


class Journal:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection.execute
        self._connection = connection

    def begin(self, moves: Iterable[Move]) -> list[Move]:
        insert = "INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        with self._connection:
            return [move._replace(id=self._sql(insert, _row(move)).lastrowid) for move in moves]

    def advance(self, moves: Iterable[Move], stage: Stage) -> None:
        self._change("UPDATE moves SET stage = ? WHERE id = ?", ((stage, m.id) for m in moves))

    def cancel(self, moves: Iterable[Move]) -> None:
        self._change("DELETE FROM moves WHERE id = ?", ((move.id,) for move in moves))

    def unfinished(self) -> list[Move]:
        return self._moves("stage = 'begun'")

    def last_move(self, fingerprint: bytes) -> Move | None:
        moves = self._moves("fingerprint = ? AND stage != 'begun'", fingerprint)
        return moves[-1] if moves else None

    def start_run(self) -> int:
        with self._connection:
            return self._sql("INSERT INTO runs (is_undone) VALUES (0)").lastrowid or 0

    def is_open(self, run: int | None) -> bool:
        return bool(
            self._sql("SELECT 1 FROM runs WHERE id = ? AND NOT is_undone", [run]).fetchone()
        )

    def last_run(self) -> list[Move]:
        """The moves of the last run that moved anything and has not been undone."""
        latest = "SELECT run FROM moves JOIN runs ON run = runs.id WHERE NOT is_undone"
        return self._moves(f"run = ({latest} ORDER BY moves.id DESC LIMIT 1)")

    def close_run(self, run: int | None) -> None:
        self._change("UPDATE runs SET is_undone = 1 WHERE id = ?", [(run,)])

    def left(self) -> set[str]:
        """The keys of the mail that was looked at and left in the inbox."""
        return {key for (key,) in self._sql("SELECT key FROM left_in_inbox")}

    def leave(self, keys: Iterable[str]) -> None:
        self._change("INSERT OR IGNORE INTO left_in_inbox VALUES (?)", zip(keys))

    def forget_left(self, keys: Iterable[str]) -> None:
        self._change("DELETE FROM left_in_inbox WHERE key = ?", zip(keys))

    def seen_in_junk(self) -> dict[str, bytes]:
        """By key, the header's half of each fingerprint."""
        return dict(self._sql("SELECT key, header FROM seen_in_junk"))

    def see_in_junk(self, headers: Mapping[str, bytes], gone: Iterable[str]) -> None:
        self._change("INSERT INTO seen_in_junk VALUES (?, ?)", headers.items())
        self._change("DELETE FROM seen_in_junk WHERE key = ?", zip(gone))

    def _moves(self, condition: str, *values: object) -> list[Move]:
        rows = self._sql(f"SELECT * FROM moves WHERE {condition} ORDER BY id", values)
        return list(map(_move, rows))

    def _change(self, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
        with self._connection:
            self._connection.executemany(statement, rows)


def _row(move: Move) -> tuple[object, ...]:
    """Folders go as bytes, which are the same in every locale and need not be valid text."""
    run, fingerprint, source, key, destination, *rest = move
    return run, fingerprint, os.fsencode(source), key, os.fsencode(destination), *rest


def _move(row: tuple[Any, ...]) -> Move:
    move = Move._make(row)
    return move._replace(source=os.fsdecode(move.source), destination=os.fsdecode(move.destination))


@contextmanager
def open_journal(path: Path, write: bool) -> Iterator[Journal]:
    """Others wait until a writer has closed it. Without `write`, changes go to a passing copy."""
    try:
        with closing(_locked(path) if write else _copy(path)) as connection:
            connection.executescript(_SCHEMA)
            yield Journal(connection)
    except sqlite3.Error as error:
        raise InputError(
            f"the journal {path} cannot be used ({error}); check its permissions and the free "
            "space, or delete it to forget what was sorted"
        ) from error


def _locked(path: Path) -> sqlite3.Connection:
    connection = _begin(path, "BEGIN EXCLUSIVE")
    # The lock now outlasts each commit, and the system frees it if the process dies.
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    return connection


def _copy(path: Path) -> sqlite3.Connection:
    copy = sqlite3.connect(":memory:")
    if path.exists():
        with closing(_begin(path, "BEGIN")) as original:
            original.backup(copy)
    return copy


def _begin(path: Path, statement: str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=_PATIENCE_SECONDS)
    for attempt in count():
        try:
            connection.execute(statement)
            connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
            break
        except sqlite3.OperationalError as error:
            connection.rollback()
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            if not attempt:
                log.warning("waiting for another sort of this mailbox")
    return connection
