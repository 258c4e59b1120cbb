"""The errors that rotext raises. Each message is one line: the cause, then the cure."""

from collections.abc import Sequence

SHOWN = 30
"""How much of a name a message shows."""


class RotextError(Exception):
    """A failure that the user can understand and mend."""


class UsageError(RotextError, ValueError):
    """The call itself is wrong: an unknown name, a value out of range, options that conflict."""


class InputError(RotextError, ValueError):
    """The input is missing, unreadable, ambiguous or past a limit."""


class CutShortError(InputError):
    """A connection or a mail folder did not last. The same work may succeed later."""


class RefusedError(InputError):
    """One thing cannot be done in a mailbox, though others can."""


class ModelError(RotextError):
    """The model is missing or damaged, or cannot do what was asked."""


def quote_names(names: Sequence[str], most: int = 12) -> str:
    shown = (name if len(name) <= SHOWN else f"{name[:SHOWN]}…" for name in names[:most])
    return ", ".join(map(repr, shown)) + (", ..." if names[most:] else "")
