"""Moves mail under the journal, so that a move cut short is finished and never made twice."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rotext.batching import batched_by_size
from rotext.delivery.sorting.journal import Journal, Move, Stage, open_journal
from rotext.delivery.sorting.mailbox import HALF, Mail, Mailbox, fingerprint_of
from rotext.errors import RefusedError
from rotext.sources.mailboxes.folder_names import Folder
from rotext.sources.mailboxes.imap_session import MAILS_AT_ONCE


def batches(mails: Iterable[Mail]) -> Iterator[list[Mail]]:
    """Runs of mails that one command can name, and that fit in memory together."""
    return batched_by_size(mails, lambda mail: len(mail.document.text), most_items=MAILS_AT_ONCE)


def grouped[T, K](items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


class Mover:
    def __init__(self, mailbox: Mailbox, apply: bool) -> None:
        self._mailbox = mailbox
        self._apply = apply
        self._fingerprints: dict[tuple[str, str], bytes] = {}
        self.folders: dict[str, Folder] = {}
        """By their stored names, as of the last `turn`."""

    @contextmanager
    def turn(self) -> Iterator[Journal]:
        """Waits for any other sort of the mailbox, and settles what an earlier one left open."""
        self.folders = {folder.stored: folder for folder in self._mailbox.folders()}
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
        located = {}
        for (stored, mark), group in grouped(moves, lambda m: (m.destination, m.mark)).items():
            if not (folder := self.folders.get(stored)):
                continue
            keys = [k for k in self._mailbox.keys(folder, mark) if (stored, k) not in located]
            copies = self._copies(folder, keys, {move.fingerprint for move in group})
            for move in group:
                if move.fingerprint and (alike := copies.get(move.fingerprint)):
                    # A Maildir keeps the key; on IMAP, ours is the first to arrive after the mark.
                    key = move.key if move.key in alike else alike[0]
                    alike.remove(key)
                    located[stored, key] = move
        return {move: key for (_, key), move in located.items()}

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
        arrived = self.locate(moves)
        for stored, group in grouped(moves, lambda move: move.source).items():
            source = self.folders.get(stored)
            present = set(self._mailbox.keys(source) if source else ())
            in_both = [move.key for move in group if move in arrived and move.key in present]
            if source and in_both and self._apply:
                self._mailbox.finish_move(source, in_both)
            missing = [move for move in group if move not in arrived]
            journal.cancel(move for move in missing if move.key in present)
            journal.advance((move for move in missing if move.key not in present), Stage.closed)
        journal.advance(arrived, Stage.done)
        return list(arrived)
