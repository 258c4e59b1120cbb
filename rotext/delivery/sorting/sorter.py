"""One pass over an inbox: learn from what came back, and file what is new."""

import logging
from collections.abc import Iterator
from functools import cache
from math import inf
from time import monotonic

from rotext.batching import grouped
from rotext.delivery.sorting.decision import Action, Decision
from rotext.delivery.sorting.filing import Filing
from rotext.delivery.sorting.journal import Journal, Move, Stage
from rotext.delivery.sorting.mailbox import Mail, Mailbox, read_mails
from rotext.delivery.sorting.mover import Mover, batches
from rotext.delivery.sorting.rescues import Rescues
from rotext.errors import ModelError, RefusedError
from rotext.model.classifier import Classifier
from rotext.sources.mailboxes.folder_names import Folder

log = logging.getLogger(__name__)

# More is likelier a slip of the mouse, which would teach the model that spam is good mail.
_MOST_RESCUED = 20
_RETRY_SECONDS = 300


class Sorter:
    """Without `apply`, it only says what it would do. All its passes are one run, for `undo`.

    With `again`, it also looks at the mail that earlier runs left in the inbox or put back.
    """

    def __init__(
        self, mailbox: Mailbox, classifier: Classifier, apply: bool = False, again: bool = False
    ) -> None:
        if not classifier.labels:
            raise ModelError("the model knows fewer than two labels; learn examples of a second")
        self.mailbox = mailbox
        self.classifier = classifier
        self.apply = apply
        self.skipped = 0
        """How many mails the last pass did not look at, as an earlier run had."""
        self._again = again
        self._mover = Mover(mailbox, apply)
        self._run: int | None = None
        self._seen: dict[str, float] = {}
        """The keys that later passes skip, and until when."""
        self._unreadable: set[str] = set()
        """Tried again from time to time, but reported once."""
        self._twins: dict[str, Mail] = {}
        self._rescued = 0

    def sort(self) -> Iterator[Decision]:
        """Works as it is iterated. A mail has moved by the time that its decision comes."""
        inbox = self.mailbox.inbox
        with self._mover.turn() as journal:
            rescues = Rescues(self.mailbox, journal, self._filing().junk)
            keys, left = self.mailbox.keys(inbox), journal.left()
            skipped = set() if self._again else left.intersection(keys)
            journal.forget_left(left - skipped)
            self.skipped = len(skipped)
            self._start_pass(set(keys))
            yield from self._learn(journal, list(self._twins.values()))
            new = [key for key in keys if key not in skipped and key not in self._seen]
            for mails in batches(read_mails(self.mailbox, inbox, new)):
                rescues.enter(mail for mail in mails if mail.key not in left)
                yield from self._sort_batch(journal, mails)
            if self.apply:
                rescues.remember()
        self._again = False
        if self._rescued > _MOST_RESCUED:
            log.warning(
                "%d mails came back from the spam at once, which is taken for a slip; "
                "if they are good mail, run `rotext update`",
                self._rescued,
            )

    def _start_pass(self, present: set[str]) -> None:
        now, self._rescued = monotonic(), 0
        self._seen = {key: end for key, end in self._seen.items() if key in present and end > now}
        # A mail program may copy a mail back first, and delete the other copy later.
        self._twins = {key: mail for key, mail in self._twins.items() if key in present}

    def _sort_batch(self, journal: Journal, mails: list[Mail]) -> Iterator[Decision]:
        returned, settled, new = [], [], []
        for mail in mails:
            move = journal.last_move(mail.fingerprint)
            if mail.document.error:
                stay = self._stay(mail, mail.document.error, _RETRY_SECONDS)
                if mail.key not in self._unreadable:
                    self._unreadable.add(mail.key)
                    yield stay
            elif not move or (self._again and move.is_undo):
                new.append(mail)
            elif not move.is_undo and move.stage == Stage.done:
                returned.append(mail)
            else:
                settled.append(mail)
        journal.leave(mail.key for mail in settled)
        yield from (self._stay(mail, "put back earlier") for mail in settled)
        yield from self._learn(journal, returned)
        yield from self._file(journal, new)

    def _learn(self, journal: Journal, mails: list[Mail]) -> Iterator[Decision]:
        """For mail that was filed once, and is in the inbox again."""
        moves = {m.key: move for m in mails if (move := journal.last_move(m.fingerprint))}
        still_filed = self._mover.locate(set(moves.values()))
        returned = []
        for mail in mails:
            move, is_known = moves.get(mail.key), self._twins.pop(mail.key, None)
            if move and (move in still_filed or move.destination in self._mover.unreadable):
                self._twins[mail.key] = mail
                if not is_known:
                    doubt = "is" if move in still_filed else "may be"
                    yield self._stay(mail, f"a copy {doubt} filed already")
            elif move and not move.is_undo:
                returned.append(mail)
        if returned:
            yield from self._correct(journal, returned, [moves[mail.key] for mail in returned])

    def _correct(self, journal: Journal, mails: list[Mail], moves: list[Move]) -> list[Decision]:
        filing, stays = self._filing(), [self._stay(mail, "moved back") for mail in mails]
        self._rescued += sum(filing.is_junk(move.destination) for move in moves)
        if self._rescued <= _MOST_RESCUED:
            try:
                # A plan learns nothing, but finds out whether the model could.
                lessons = [(mail.document, filing.inbox_label) for mail in mails if self.apply]
                self.classifier.learn_many(lessons)
            except ModelError as error:
                log.warning("mail that was moved back is not learned: %s", error)
                return stays
            stays = [s._replace(action=Action.learn, label=filing.inbox_label) for s in stays]
        journal.advance(moves, Stage.closed)
        journal.leave(mail.key for mail in mails)
        return stays

    def _file(self, journal: Journal, mails: list[Mail]) -> Iterator[Decision]:
        inbox, filing = self.mailbox.inbox, self._filing()
        predictions = self.classifier.classify_many(mail.document for mail in mails)
        verdicts = dict(zip((mail.key for mail in mails), predictions, strict=True))

        folder_for = cache(filing.folder_for)

        def destination(mail: Mail) -> Folder | None:
            verdict = verdicts[mail.key]
            return folder_for(verdict.label) if verdict.sure and verdict.label else inbox

        for folder, group in grouped(mails, destination).items():
            if folder is None:
                decisions = [self._stay(mail, "no folder for its label") for mail in group]
            elif folder == inbox:
                journal.leave(mail.key for mail in group)
                decisions = [self._stay(m, "" if verdicts[m.key].sure else "unsure") for m in group]
            else:
                decisions = self._move(journal, group, folder)
            for mail, decision in zip(group, decisions, strict=True):
                verdict = verdicts[mail.key]
                yield decision._replace(label=verdict.label, probability=verdict.probability)

    def _move(self, journal: Journal, mails: list[Mail], folder: Folder) -> list[Decision]:
        reason = "" if folder.stored else "new folder"
        if not self.apply:
            self._seen |= {mail.key: inf for mail in mails}
        try:
            if self.apply and not folder.stored:
                folder = self.mailbox.create(folder.name)
                self._mover.folders[folder.stored] = folder
        except RefusedError as error:
            failures = {mail.key: str(error) for mail in mails}
        else:
            if not journal.is_open(self._run):
                self._run = journal.start_run()
            failures = self._mover.move(journal, self._run, self.mailbox.inbox, mails, folder)
        return [
            self._stay(mail, failures[mail.key], _RETRY_SECONDS)._replace(action=Action.fail)
            if mail.key in failures
            else Decision.about(mail.document, Action.move, folder.name, reason)
            for mail in mails
        ]

    def _stay(self, mail: Mail, reason: str, seconds: float = inf) -> Decision:
        self._seen[mail.key] = monotonic() + seconds
        return Decision.about(mail.document, Action.stay, self.mailbox.inbox.name, reason)

    def _filing(self) -> Filing:
        return Filing(
            self.classifier, list(self._mover.folders.values()), self.mailbox.takes_new_folders
        )
