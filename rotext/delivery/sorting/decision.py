"""What sorting reports about each mail."""

from enum import StrEnum
from typing import NamedTuple, Self

from rotext.document import Document


class Action(StrEnum):
    move = "move"
    stay = "stay"
    learn = "learn"
    """Its owner moved it back: it stays, and the model learns from it."""
    fail = "fail"
    """It should have moved, and the mailbox refused."""


class Decision(NamedTuple):
    id: str
    action: Action
    folder: str
    """Where the mail is afterwards."""
    label: str | None
    probability: float | None
    reason: str
    sender: str
    subject: str

    @classmethod
    def about(cls, mail: Document, action: Action, folder: str, reason: str = "") -> Self:
        return cls(mail.id, action, folder, None, None, reason, mail.sender, mail.subject)
