"""The tables of a model file, read and written inside one transaction."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

from rotext.bayes.bags import Bag
from rotext.bayes.classic import Classic
from rotext.bayes.gated import Gated
from rotext.bayes.weighted import Weighted
from rotext.model.blobs import blobs_of, checksum_of, from_blobs
from rotext.model.fit import Fit
from rotext.model.gaps import Gaps
from rotext.model.glossary import Glossary
from rotext.model.known_spam import KnownSpam
from rotext.model.ledger import Example
from rotext.model.senders import GoodSenders
from rotext.model.settings import Settings

SCHEMA = """
CREATE TABLE state (json TEXT NOT NULL);
CREATE TABLE arrays (name TEXT PRIMARY KEY, npy BLOB NOT NULL);
CREATE TABLE ledger (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest BLOB NOT NULL UNIQUE,
    label TEXT NOT NULL,
    date INTEGER NOT NULL,
    forms TEXT NOT NULL,
    counts BLOB NOT NULL,
    pairs BLOB NOT NULL
);
CREATE INDEX ledger_by_label ON ledger (label, date);
"""
_EXAMPLE = "digest, label, date, forms, counts, pairs"
_OPTIONAL_PARTS = {
    "gaps": Gaps | None,
    "senders": GoodSenders | None,
    "known_spam": KnownSpam | None,
}
_METHODS: dict[str, Any] = {"classic": Classic, "weighted": Weighted}


@dataclass
class State:
    settings: Settings
    examples: dict[str, int] | None = None
    """Examples by label in a scoring-only model. None if there is a ledger to count."""
    labels: list[str] = field(default_factory=list)
    """The fit's labels, in the order of its columns; empty if there is no fit yet."""
    revision: str = ""
    """A checksum of the fit as it stands."""
    origin: str = ""
    """Tells a model from one that was trained over it."""
    refits: int = 0
    fitted_through: int = 0
    """The last ledger id that the last full fit saw."""
    forgotten: int = 0
    """How many examples left the ledger since, and so still show in the fit."""


class Records:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute
        self._run_many = connection.executemany

    def state(self) -> State:
        with _reading():
            values = json.loads(self._run("SELECT json FROM state").fetchone()[0])
            return State(**values | {"settings": Settings(**values["settings"])})

    def set_state(self, state: State) -> None:
        self._run("REPLACE INTO state (rowid, json) VALUES (1, ?)", [json.dumps(asdict(state))])

    def fit(self, state: State) -> Fit | None:
        if not state.labels:
            return None
        with _reading():
            blobs = dict(self._run("SELECT name, npy FROM arrays"))
            if checksum_of(state.labels, blobs) != state.revision:
                raise ValueError("wrong checksum")
            kind = Gated if "method.spam" in blobs else _METHODS[state.settings.method]
            parts = {"method": kind, "glossary": Glossary, **_OPTIONAL_PARTS}
            return Fit(tuple(state.labels), *(from_blobs(parts[n], n, blobs) for n in parts))

    def set_fit(self, state: State, fit: Fit | None) -> None:
        """Also notes the fit's labels and revision in `state`, which the caller then stores."""
        parts = {n: getattr(fit, n) for n in ("method", "glossary", *_OPTIONAL_PARTS) if fit}
        blobs = dict(blob for name in parts if parts[name] for blob in blobs_of(parts[name], name))
        self._run("DELETE FROM arrays")
        self._run_many("INSERT INTO arrays VALUES (?, ?)", blobs.items())
        state.labels = list(fit.labels) if fit else []
        state.revision = checksum_of(state.labels, blobs)

    def add(self, examples: Iterable[Example]) -> None:
        now = time.time()
        self._run_many(
            f"INSERT INTO ledger ({_EXAMPLE}) VALUES (?, ?, ?, ?, ?, ?)",
            ((e.digest, e.label, e.entered(now), *e.bag) for e in examples),
        )

    def label_of(self, digest: bytes) -> str | None:
        row = self._run("SELECT label FROM ledger WHERE digest = ?", [digest]).fetchone()
        return row[0] if row else None

    def has_label(self, label: str) -> bool:
        return bool(self._run("SELECT 1 FROM ledger WHERE label = ? LIMIT 1", [label]).fetchone())

    def remove(self, digest: bytes) -> Example | None:
        row = self._run(f"SELECT {_EXAMPLE} FROM ledger WHERE digest = ?", [digest]).fetchone()
        self._run("DELETE FROM ledger WHERE digest = ?", [digest])
        return _example(row) if row else None

    def expire(self, before: float, keep: int) -> int:
        """Drops what is older than `before`, and all but each label's `keep` newest."""
        return self._run(
            """DELETE FROM ledger WHERE date < ? OR id IN (
                SELECT id FROM (
                    SELECT id, row_number() OVER (PARTITION BY label ORDER BY date DESC, id DESC)
                    AS age FROM ledger
                ) WHERE age > ?)""",
            [before, keep],
        ).rowcount

    def examples_after(self, last_id: int, limit: int = -1) -> tuple[list[Example], int]:
        """In the order in which they were learned, and the id to go on from."""
        query = f"SELECT {_EXAMPLE}, id FROM ledger WHERE id > ? ORDER BY id LIMIT ?"
        rows = self._run(query, [last_id, limit]).fetchall()
        if rows and rows[-1][-1] <= last_id:  # Whoever reads page after page would never end.
            raise sqlite3.DatabaseError("the ids are out of order")
        return list(map(_example, rows)), rows[-1][-1] if rows else last_id

    def last_id(self) -> int:
        """The highest that was ever given, even if its example has left."""
        ids = "SELECT seq FROM sqlite_sequence UNION ALL SELECT max(id) FROM ledger"
        return int(self._run(f"SELECT coalesce(max(seq), 0) FROM ({ids})").fetchone()[0])

    def count(self) -> int:
        return int(self._run("SELECT count(*) FROM ledger").fetchone()[0])

    def label_counts(self, after_id: int = 0) -> dict[str, int]:
        query = "SELECT label, count(*) FROM ledger WHERE id > ? GROUP BY label ORDER BY label"
        counts = dict(self._run(query, [after_id]))
        if not all(isinstance(label, str) for label in counts):
            raise sqlite3.DatabaseError("a label is not text")
        return counts

    def size(self) -> int:
        """Of the whole model, in bytes."""
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return int(self._run(query).fetchone()[0])

    def shrink(self) -> None:
        """Gives free pages back to the disk. Python steps the pragma once, which frees one."""
        for _ in range(self._run("PRAGMA freelist_count").fetchone()[0]):
            self._run("PRAGMA incremental_vacuum")


def _example(row: Sequence[Any]) -> Example:
    """The ledger has no checksum, and SQLite returns whatever a damaged row holds."""
    match row:
        case bytes(digest), str(label), date, str(forms), bytes(counts), bytes(pairs), *_:
            with _reading():
                (bag := Bag(forms, counts, pairs)).check()
            return Example(digest, label, date, bag)
    raise sqlite3.DatabaseError("a row has the wrong types")


@contextmanager
def _reading() -> Iterator[None]:
    """Nonsense in a row is damage, like a broken page."""
    try:
        yield
    except (ValueError, TypeError, KeyError, EOFError) as error:
        raise sqlite3.DatabaseError(error) from error
