"""A verified connection to an IMAP server, and the reading of its folders and mail."""

import re
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import batched
from typing import Any

from imapclient import IMAPClient, SocketTimeout
from imapclient.exceptions import LoginError

from rotext.batching import batched_by_size
from rotext.document import Document
from rotext.errors import CutShortError, InputError, RefusedError
from rotext.sources.limits import MAX_MESSAGE_BYTES, MEGABYTE, too_large
from rotext.sources.mail.message import Item, RawMail
from rotext.sources.mailboxes.folder_names import Folder
from rotext.sources.mailboxes.imap_address import PASSWORD_SOURCES, Address, typed_password
from rotext.sources.mailboxes.imap_listing import Namespaces, folders_of

_TIMEOUT = SocketTimeout(connect=20, read=120)
# Servers limit the length of a command, and imaplib that of a reply.
MAILS_AT_ONCE = 500
_SEARCHED_AT_ONCE = 50_000
_BYTES_AT_ONCE = 8 * MEGABYTE
# If so many in a row cannot be read, it is not they that are damaged.
_OUTAGE = 20
_PASSING = re.compile(r"\[(?:UNAVAILABLE|INUSE|LIMIT)\]|too many", re.I)
_UNREADABLE = "the server cannot read it; tell its administrator"
_SHOWN_AS_BYTES = re.compile(r"""\bb(['"])(.*)\1""")

_Replies = list[tuple[int, Any]]


class Session:
    """Connects when first used, and again after a failure. Reading marks nothing as read."""

    def __init__(self, address: Address, password: str) -> None:
        self.address = address
        self._password = password
        self._client: IMAPClient | None = None
        self._selected: tuple[Folder, int] | None = None

    @contextmanager
    def talking(self) -> Iterator[IMAPClient]:
        """The client, with its failures turned into ours."""
        try:
            self._client = self._client or self._connect()
            yield self._client
        except ssl.SSLCertVerificationError as error:
            raise CutShortError(
                f"the certificate of {self.address.host} cannot be verified "
                f"({error.verify_message.rstrip('.')}); check the host's name, or name a private "
                "authority's certificate in SSL_CERT_FILE"
            ) from error
        except IMAPClient.ReadOnlyError as error:
            raise RefusedError("the folder is read-only; ask for the right to change it") from error
        except (OSError, IMAPClient.AbortError) as error:
            self.close()
            raise CutShortError(
                f"the connection to {self.address.host} failed ({_said(error)}); check the "
                "network, the host, and that the port is one for IMAP over TLS"
            ) from error
        except (IMAPClient.Error, UnicodeError) as error:
            raise RefusedError(
                f"the server refused ({_said(error)}); check the folder, its rights and the quota"
            ) from error
        except InputError:
            raise
        except ValueError as error:
            self.close()
            raise InputError(
                f"the IMAP client cannot follow {self.address.host} ({_said(error)}); "
                "sort a copy that mbsync keeps"
            ) from error

    def close(self) -> None:
        # Not with CLOSE, which would expunge whatever is flagged as deleted.
        if client := self._client:
            self._client = self._selected = None
            with suppress(OSError):
                client.shutdown()

    def namespaces(self) -> Namespaces:
        with self.talking() as client:
            spaces = client.namespace() if client.has_capability("NAMESPACE") else [None] * 3
        return Namespaces.of(spaces)

    def folders(self) -> list[Folder]:
        """The inbox, then every other folder by name."""
        namespaces = self.namespaces()
        with self.talking() as client:
            listed = client.list_folders()
        return folders_of(listed, namespaces)

    def select(self, folder: Folder, validity: int = 0, write: bool = False) -> dict[bytes, Any]:
        """With a `validity`, fails unless the folder's UIDs still mean what they meant."""
        self._selected = None
        with self.talking() as client:
            status: dict[bytes, Any] = client.select_folder(folder.stored, readonly=not write)
        self._selected = folder, status.setdefault(b"UIDVALIDITY", 0)
        if validity and validity != status[b"UIDVALIDITY"]:
            raise CutShortError(f"the server has just renumbered {folder.name}; try again")
        return status

    def uids(self, count: int, first: int = 1) -> list[int]:
        """Of the `count` mails in the selected folder, those not flagged as deleted."""
        starts = range(1, count + 1, _SEARCHED_AT_ONCE)
        found: set[int] = set()
        with self.talking() as client:
            for start in starts:
                end = "*" if start == starts[-1] else start + _SEARCHED_AT_ONCE
                found.update(client.search(f"{start}:{end} UID {first}:* UNDELETED"))
        return sorted(uid for uid in found if uid >= first)

    def mails(
        self, folder: Folder, validity: int, uids: Sequence[int], section: str = ""
    ) -> Iterator[tuple[int, Item]]:
        """Whole mails or their `HEADER` sections, less any that have gone."""
        fetch = partial(self._fetch, folder, validity)
        for run in batched(uids, MAILS_AT_ONCE, strict=False):
            sizes = {uid: size or 0 for uid, size in fetch(run, "RFC822.SIZE")}
            for group in batched_by_size(sizes, sizes.__getitem__, _BYTES_AT_ONCE):
                wanted = [uid for uid in group if sizes[uid] <= MAX_MESSAGE_BYTES]
                raws = dict(fetch(wanted, f"BODY.PEEK[{section}]"))
                for uid in group:
                    name = f"{self.address.account}/{folder.name}:{uid}"
                    if uid not in wanted:
                        yield uid, Document("", id=name, error=str(too_large()))
                    elif raws.get(uid) is not None:
                        yield uid, RawMail(raws[uid], name)
                    elif uid in raws:
                        yield uid, Document("", id=name, error=_UNREADABLE)

    def _fetch(self, folder: Folder, validity: int, uids: Sequence[int], item: str) -> _Replies:
        """None stands for a mail that the server cannot give.

        Some servers hang up on such a mail, so it is singled out by halves, on new connections.
        """
        failures: list[InputError] = []

        def ask(some: Sequence[int]) -> _Replies | None:
            if self._selected != (folder, validity):
                self.select(folder, validity)
            try:
                with self.talking() as client:
                    replies = client.fetch(some, [item])
            except (CutShortError, RefusedError) as error:
                failures.append(error)
                return None
            answer = item.replace(".PEEK", "").encode()
            return [(uid, reply.get(answer)) for uid, reply in replies.items()]

        def singled_out(failed: Sequence[int]) -> _Replies:
            if not (middle := len(failed) // 2):
                return [(failed[0], None)] if (again := ask(failed)) is None else again
            found: _Replies = []
            for half in (failed[:middle], failed[middle:]):
                found += singled_out(half) if (replies := ask(half)) is None else replies
            return found

        if (replies := ask(uids)) is not None:
            return replies
        if len(uids) >= _OUTAGE and all(ask([uid]) is None for uid in uids[::-1][:_OUTAGE]):
            raise RefusedError(f"no mail in {folder.name} can be read: {failures[-1]}")
        return singled_out(uids)

    def _connect(self) -> IMAPClient:
        user, host, port, _ = self.address
        try:
            client = IMAPClient(
                host, port, ssl_context=ssl.create_default_context(), timeout=_TIMEOUT
            )
        except (IMAPClient.Error, UnicodeError) as error:
            raise ConnectionError(error) from error
        self._client = client
        client.folder_encode = False
        try:
            if client.has_capability("AUTH=PLAIN"):  # LOGIN carries only ASCII.
                client.plain_login(user, self._password)
            else:
                client.login(user, self._password)
        except (LoginError, UnicodeError) as error:
            self.close()
            hung_up = isinstance(error.__context__, IMAPClient.AbortError)
            if hung_up or _PASSING.search(str(error)):
                raise ConnectionError(_said(error)) from None
            typed_password.cache_clear()
            cause = _said(error) if isinstance(error, LoginError) else "it takes only ASCII"
            raise InputError(
                f"{host} refused the login ({cause}); check the user and the password "
                f"({PASSWORD_SOURCES}), which some providers want to be an app password"
            ) from None
        return client


def _said(error: Exception) -> str:
    said = str(getattr(error, "strerror", None) or error)
    return _SHOWN_AS_BYTES.sub(r"\2", said).rstrip(".")[:200]
