"""The model file: one SQLite database, changed only in transactions. See docs/model-format.md."""

import os
import signal
import sqlite3
import sys
import threading
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Self

from rotext.errors import ModelError
from rotext.model.records import SCHEMA, Records, State
from rotext.paths import DENIED, is_denied

FORMAT = 2
_APPLICATION_ID = int.from_bytes(b"RoTx")
_PATIENCE_SECONDS = 120
_NOT_A_MODEL = "is not a rotext model; give a file that `rotext train` wrote"
_DAMAGED = "is damaged; restore it from a backup or train it again"
_WRITER = "a user who may write to it and to its folder"
_CAUSES = {
    sqlite3.SQLITE_NOTADB: _NOT_A_MODEL,
    sqlite3.SQLITE_READONLY: f"cannot be changed; run as {_WRITER}",
    sqlite3.SQLITE_READONLY_ROLLBACK: f"is in mid-change; open it once as {_WRITER}",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened; check its permissions and its folder's",
    sqlite3.SQLITE_FULL: "is unchanged, because the disk is full; free some space and try again",
    sqlite3.SQLITE_IOERR: "is unchanged after a disk error; check for free space and try again",
    sqlite3.SQLITE_BUSY: "is locked by another program; try again when that has finished",
}


class Store:
    """A model in a file, or in memory until it is saved.

    A file is opened anew for each transaction, so threads and forked processes can share this.
    """

    def __init__(self, path: Path | None) -> None:
        self._lock = threading.RLock()
        self._lie_in(path)

    @classmethod
    def new(cls, state: State) -> Self:
        store = cls(None)
        with store._connection() as connection:
            connection.executescript(
                f"""PRAGMA auto_vacuum = INCREMENTAL;
                PRAGMA application_id = {_APPLICATION_ID};
                PRAGMA user_version = {FORMAT};
                {SCHEMA}"""
            )
            Records(connection).set_state(state)
        return store

    def __getstate__(self) -> bytes:
        with self._connection() as connection:
            return connection.serialize()

    def __setstate__(self, image: bytes) -> None:
        Store.__init__(self, None)
        with closing(_connect(":memory:")) as fixed_size, self._connection() as connection:
            fixed_size.deserialize(image)
            fixed_size.backup(connection)

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[Records]:
        """Writers take turns, and each sees what the one before it wrote."""
        with ExitStack() as outermost, self._connection() as connection, connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if write:
                outermost.enter_context(_unbroken())
            self._check_format(connection)
            yield Records(connection)

    @contextmanager
    def being_saved(self, path: Path) -> Iterator[None]:
        """One in memory is in that file from then on, and no change slips in between."""
        with self._lock:
            yield
            if self._memory:
                self._lie_in(path)
                self._close_memory()

    def copy_into(self, file: Path, shown: Path) -> None:
        """In one transaction. An error names the file as `shown`."""

        def give_up_if_locked(status: int, *_: int) -> None:
            """Python would try again without end, and deaf to Ctrl-C."""
            if status == sqlite3.SQLITE_BUSY:
                raise ModelError(f"{shown} {_CAUSES[status]}")

        with (
            self._connection() as source,
            _explained(shown),
            closing(_open(file)) as target,
            _unbroken(),
        ):
            source.backup(target, progress=give_up_if_locked)

    def _lie_in(self, path: Path | None) -> None:
        self.path = path and path.absolute()  # The caller may change its directory.
        self.name = path or "the model"
        """For messages, which `filter` puts into mail."""
        self._memory = None if path else _connect(":memory:")
        if self._memory:
            self._close_memory = weakref.finalize(self, self._memory.close)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if self._memory:
            with self._lock:
                if self._memory:  # It may have been saved while this thread waited.
                    yield self._memory
                    return
        assert self.path
        if not os.path.isfile(self.path):  # noqa: PTH113 (Path's raises without permission)
            if is_denied(self.path):
                raise ModelError(f"{self.name}: {DENIED}")
            raise ModelError(
                f"there is no model at {self.name}; check the name, or make one with `rotext train`"
            )
        with _explained(self.name), closing(_open(self.path)) as connection:
            yield connection

    def _check_format(self, connection: sqlite3.Connection) -> None:
        if not _has_our_mark(connection):
            raise ModelError(f"{self.name} {_NOT_A_MODEL}")
        if (found := connection.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
            raise ModelError(
                f"{self.name} has the newer model format {found}, and this rotext reads up to "
                f"format {FORMAT}; upgrade rotext"
            )
        if found < FORMAT:
            raise ModelError(f"{self.name} is from before rotext's first release; train it again")


@contextmanager
def _unbroken() -> Iterator[None]:
    """Holds back a request to stop, since users who may only read cannot roll a change back."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM, signal.SIGHUP])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _connect(address: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        address, timeout=_PATIENCE_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA trusted_schema = OFF")
    return connection


def _open(path: Path) -> sqlite3.Connection:
    # Every byte is escaped, as `Path.as_uri` would import urllib, and with it ssl and http.
    return _connect(f"file:%{bytes(path.absolute()).hex('%')}?mode=rw")


def _has_our_mark(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("PRAGMA application_id").fetchone()[0] == _APPLICATION_ID)


def is_model(path: Path) -> bool:
    try:
        with closing(_open(path)) as connection:
            return _has_our_mark(connection)
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY


@contextmanager
def _explained(path: Path | str) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0)
        cause = _CAUSES.get(code) or _CAUSES.get(code & 0xFF, _DAMAGED)
        raise ModelError(f"{path} {cause}") from error
