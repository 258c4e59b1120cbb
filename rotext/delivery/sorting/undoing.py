"""Brings back to the inbox what the last run filed."""

import logging
from collections.abc import Iterator

from rotext.batching import grouped
from rotext.delivery.sorting.decision import Action, Decision
from rotext.delivery.sorting.journal import Stage
from rotext.delivery.sorting.mailbox import Mailbox, read_mails
from rotext.delivery.sorting.mover import Mover, batches
from rotext.errors import RefusedError, quote_names

log = logging.getLogger(__name__)


def undo(mailbox: Mailbox, apply: bool = False) -> Iterator[Decision]:
    """Each call goes one run further back. The mail is neither learned nor filed again."""
    mover, inbox = Mover(mailbox, apply), mailbox.inbox
    with mover.turn() as journal:
        if not (moves := journal.last_run()):
            return
        keys = mover.locate(move for move in moves if move.stage == Stage.done)
        shut_in = sum(move.destination in mover.unreadable for move in moves)
        if gone := len(moves) - shut_in - len(keys):
            log.warning("mails of the run that are no longer where it filed them: %d", gone)
        if missing := sorted({move.destination for move in moves} - mover.folders.keys()):
            log.warning("folders of the run that are renamed or deleted: %s", quote_names(missing))
        is_complete = not mover.unreadable
        for stored, group in grouped(keys, lambda move: move.destination).items():
            folder = mover.folders[stored]
            for mails in batches(read_mails(mailbox, folder, [keys[move] for move in group])):
                failures = mover.move(journal, None, folder, mails, inbox)
                is_complete &= not failures
                for mail in mails:
                    if cause := failures.get(mail.key):
                        yield Decision.about(mail.document, Action.fail, folder.name, cause)
                    else:
                        reason = f"back from {folder.name}"
                        yield Decision.about(mail.document, Action.move, inbox.name, reason)
        if is_complete:
            journal.close_run(moves[0].run)
    if shut_in:
        raise RefusedError(f"mails in a folder that cannot be read: {shut_in}; mend it, undo again")
