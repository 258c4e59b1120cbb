"""Files new mail from an inbox into folders, on IMAP or in a Maildir. See docs/sorting.md."""

from rotext.delivery.sorting.decision import Action, Decision
from rotext.delivery.sorting.opening import open_mailbox
from rotext.delivery.sorting.sorter import Sorter
from rotext.delivery.sorting.undoing import undo
from rotext.delivery.sorting.watching import watch

__all__ = ["Action", "Decision", "Sorter", "open_mailbox", "undo", "watch"]
