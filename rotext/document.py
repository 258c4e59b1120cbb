"""What every source produces and the classifier consumes."""

from dataclasses import dataclass, field
from typing import Self


class SpamLabel(str):
    """A label that its source says is spam, whatever its name: an account's spam folder."""


class AccountLabel(str):
    """A label that a mail has only from where it lies in an account, which is in `folder`."""

    folder: str

    def __new__(cls, label: str, folder: str = "") -> Self:
        self = super().__new__(cls, label)
        self.folder = folder
        return self


@dataclass(slots=True)
class Document:
    """One text, table row or mail."""

    text: str
    """The text, or a mail's body as its reader sees it."""
    label: str | None = None
    id: str = ""
    """Where it came from: a path, or `path:N` inside a mailbox or table."""
    subject: str = ""
    sender: str = ""
    """A mail's From address, folded."""
    traits: tuple[str, ...] = ()
    """A mail's header and structure features, each as `kind:value`."""
    date: float | None = None
    """When a mail arrived or was sent, in seconds since 1970."""
    row: tuple[tuple[str, str], ...] = ()
    """A table row's (column, cell) pairs, in order, so that output can keep them."""
    error: str | None = None
    """Why it could not be read; the text is then empty."""
    forwarded: Document | None = None
    """The mail that this one forwards."""
    was_flagged: bool = field(default=False, compare=False)
    """Whether a filter has marked the mail as spam."""

    @property
    def content(self) -> str:
        """Everything that holds words: the subject, then the text."""
        return f"{self.subject}\n{self.text}" if self.subject else self.text

    @property
    def is_empty(self) -> bool:
        """Whether it was read, and has neither words nor a sender."""
        return not (self.error or self.content.strip() or self.sender)


def encodable(text: str) -> str:
    """Without the lone surrogates that JSON, UTF-7 and file names can hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()
