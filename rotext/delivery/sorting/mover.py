"""Moves mail under the journal, so that a move cut short is finished and never made twice."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rotext.batching import batched_by_size, grouped
from rotext.delivery.sorting.journal import Journal, Move, Stage, open_journal
from rotext.delivery.sorting.mailbox import HALF, Mail, Mailbox, fingerprint_of
from rotext.errors import RefusedError
from rotext.sources.mailboxes.folder_names import Folder
from rotext.sources.mailboxes.imap_session import MAILS_AT_ONCE

log = logging.getLogger(__name__)


def batches(mails: Iterable[Mail]) -> Iterator[list[Mail]]:
    """Runs of mails that one command can name, and that fit in memory together."""
    return batched_by_size(mails, lambda mail: len(mail.document.text), most_items=MAILS_AT_ONCE)


class Mover:
    def __init__(self, mailbox: Mailbox, apply: bool) -> None:
        self._mailbox = mailbox
        self._apply = apply
        self._fingerprints: dict[tuple[str, str], bytes] = {}
        self.folders: dict[str, Folder] = {}
        """By their stored names, as of the last `turn`."""
        self.unreadable: set[str] = set()
        """Of those, the ones that were refused in it. Nothing is known of what they hold."""

    @contextmanager
    def turn(self) -> Iterator[Journal]:
        """Waits for any other sort of the mailbox, and settles what an earlier one left open."""
        self.folders = {folder.stored: folder for folder in self._mailbox.folders()}
        self.unreadable = set()
        with open_journal(self._mailbox.journal_path(self._apply), self._apply) as journal:
            self._settle(journal, journal.unfinished())
            yield journal

    def move(
        self,
        journal: Journal,
        run: int | None,
        source: Folder,
        mails: Sequence[Mail],
        destination: Folder,
    ) -> dict[str, str]:
        """Returns the keys of the mails that did not move, each with the cause."""
        if not self._apply:
            return {}
        moves: list[Move] = []
        try:
            mark = self._mailbox.mark(destination)
            moves = journal.begin(
                Move(run, mail.fingerprint, source.stored, mail.key, destination.stored, mark)
                for mail in mails
            )
            self._mailbox.move(source, [mail.key for mail in mails], destination)
        except RefusedError as error:
            moved = {move.key for move in self._settle(journal, moves)}
            return {mail.key: str(error) for mail in mails if mail.key not in moved}
        journal.advance(moves, Stage.done)
        return {}

    def locate(self, moves: Iterable[Move]) -> dict[Move, str]:
        """The key of each mail that is where its move took it. A mail answers for one move."""
        located: dict[tuple[str, str], Move] = {}
        for (stored, mark), group in grouped(moves, lambda m: (m.destination, m.mark)).items():
            if folder := self.folders.get(stored):
                keys = [key for key in self._keys(folder, mark) if (stored, key) not in located]
                located |= {(stored, k): move for move, k in self._find(group, folder, keys)}
        return {move: key for (_, key), move in located.items()}

    def _keys(self, folder: Folder, mark: str = "") -> list[str]:
        """One folder that cannot be read must not stop the sorting into the others."""
        try:
            return self._mailbox.keys(folder, mark)
        except RefusedError as error:
            if folder.stored not in self.unreadable:
                log.warning("%s cannot be read: %s", folder.name, error)
            self.unreadable.add(folder.stored)
            return []

    def _find(
        self, moves: list[Move], folder: Folder, keys: list[str]
    ) -> Iterator[tuple[Move, str]]:
        copies = self._copies(folder, keys, {move.fingerprint for move in moves})
        for move in moves:
            if move.fingerprint and (alike := copies.get(move.fingerprint)):
                # A Maildir keeps the key; on IMAP, ours is the first to arrive after the mark.
                key = move.key if move.key in alike else alike[0]
                alike.remove(key)
                yield move, key

    def _copies(
        self, folder: Folder, keys: list[str], wanted: set[bytes]
    ) -> dict[bytes, list[str]]:
        """Only a mail whose header fits is read whole, and nothing is read twice."""
        known, stored = self._fingerprints, folder.stored
        unknown = [key for key in keys if (stored, key) not in known]
        for key, item in self._mailbox.fetch(folder, unknown, header_only=True):
            known[stored, key] = fingerprint_of(item)[:HALF]
        headers = {fingerprint[:HALF] for fingerprint in wanted}
        likely = [key for key in keys if known.get((stored, key)) in headers]
        for key, item in self._mailbox.fetch(folder, likely):
            known[stored, key] = fingerprint_of(item)
        return grouped(keys, lambda key: known.get((stored, key), b""))

    def _settle(self, journal: Journal, moves: list[Move]) -> list[Move]:
        """Looks at how far the moves got, and returns those that happened."""
        arrived, moved = self.locate(moves), []
        visible = (move for move in moves if move.destination not in self.unreadable)
        for stored, group in grouped(visible, lambda move: move.source).items():
            source = self.folders.get(stored)
            originals = self._originals(group, source) if source else {}
            if stored in self.unreadable:
                continue
            in_both = {move: key for move, key in originals.items() if move in arrived}
            is_stuck = source and in_both and not self._finish(source, list(in_both.values()))
            done = [m for m in group if m in arrived and not (is_stuck and m in in_both)]
            never_left = originals.keys() - arrived
            journal.cancel(never_left)
            journal.advance(done, Stage.done)
            journal.advance(set(group).difference(done, never_left), Stage.closed)
            moved += done
        return moved

    def _originals(self, moves: list[Move], source: Folder) -> dict[Move, str]:
        """The key of each mail that is still where its move found it."""
        keys = self._keys(source)
        if keys and self._mailbox.is_renumbered(source, moves[0].key):
            return dict(self._find(moves, source, keys))
        present = set(keys)
        return {move: move.key for move in moves if move.key in present}

    def _finish(self, source: Folder, keys: list[str]) -> bool:
        try:
            if self._apply:
                self._mailbox.finish_move(source, keys)
        except RefusedError as error:
            log.warning("mails that were copied stay in %s as well: %s", source.name, error)
            return False
        return True
