"""Tells a mail that its owner took out of the spam folder, whoever had put it there."""

from collections.abc import Iterable
from contextlib import suppress

from rotext.delivery.sorting.journal import NO_RUN, Journal, Move, Stage
from rotext.delivery.sorting.mailbox import HALF, Mail, Mailbox, fingerprint_of
from rotext.errors import RefusedError
from rotext.sources.mailboxes.folder_names import Folder

_NEWEST = 1000


class Rescues:
    """For one pass. Make it before the inbox is listed, so that a mail in transit is not missed."""

    def __init__(self, mailbox: Mailbox, journal: Journal, junk: Folder | None) -> None:
        self._mailbox = mailbox
        self._journal = journal
        self._junk = junk if junk and junk.stored else None
        self._headers = journal.seen_in_junk()
        self._seen = set(self._headers.values())
        self._keys = self._listing()

    def enter(self, mails: Iterable[Mail]) -> None:
        """Writes down each rescued mail as filed, so that it counts as one that was moved back."""
        found = [
            mail
            for mail in mails
            if mail.fingerprint[:HALF] in self._seen
            and not self._journal.last_move(mail.fingerprint)
        ]
        if not found:
            return
        still_there = set(map(self._headers.get, self._listing()))
        if self._junk:  # Not if the listing has just been refused.
            self._journal.begin(
                Move(NO_RUN, mail.fingerprint, "", mail.key, self._junk.stored, "", Stage.done)
                for mail in found
                if mail.fingerprint[:HALF] not in still_there
            )

    def remember(self) -> None:
        """What the spam folder holds, for the next pass."""
        if self._junk:
            new = [key for key in self._keys[-_NEWEST:] if key not in self._headers]
            with suppress(RefusedError):
                fetched = self._mailbox.fetch(self._junk, new, header_only=True)
                headers = {key: fingerprint_of(item)[:HALF] for key, item in fetched}
                self._journal.see_in_junk(headers, gone=self._headers.keys() - self._keys)

    def _listing(self) -> list[str]:
        """Sorting goes on if the folder cannot be read."""
        try:
            return self._mailbox.keys(self._junk) if self._junk else []
        except RefusedError:
            self._junk = None
            return []
