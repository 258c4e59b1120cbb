"""From what the user names to a mailbox."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from rotext.delivery.sorting.imap import ImapMailbox
from rotext.delivery.sorting.mailbox import Mailbox
from rotext.delivery.sorting.maildir import MaildirMailbox
from rotext.errors import UsageError
from rotext.paths import from_home
from rotext.sources.mailboxes.imap_address import ask_password, parse_address
from rotext.sources.mailboxes.imap_session import Session


@contextmanager
def open_mailbox(given: str | os.PathLike[str]) -> Iterator[Mailbox]:
    """A Maildir, or `imaps://user@host[:port]`."""
    mailbox: Mailbox
    if not (address := parse_address(os.fspath(given))):
        path = Path(from_home(given)).absolute()
        # Its parents tell whether it is a folder of an account, and ".." would give false ones.
        mailbox = MaildirMailbox(path.resolve() if ".." in path.parts else path)
    elif address.folder.upper() in ("", "INBOX"):
        mailbox = ImapMailbox(Session(address, ask_password(address)))
    else:
        raise UsageError(f"only the inbox is sorted; give {address.account}, with no folder")
    with closing(mailbox):
        yield mailbox
