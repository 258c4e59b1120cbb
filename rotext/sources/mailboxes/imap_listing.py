"""An account's folders, from what its server says to NAMESPACE and LIST."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from rotext.sources.mailboxes.folder_names import INBOX, Folder, folder_name, is_set_aside

INBOX_FOLDER = Folder(INBOX, "INBOX")

_NOT_A_FOLDER = {b"\\noselect", b"\\nonexistent"}
_SET_ASIDE = {b"\\trash", b"\\drafts", b"\\sent", b"\\all", b"\\flagged", b"\\important"}

_Name = bytes | str | None
_Entry = tuple[Sequence[bytes], bytes | None, _Name]
"""A folder's flags, the separator of its levels, and its name."""


class Namespaces(NamedTuple):
    """What the names of the user's own folders begin with, and what other people's do."""

    own: list[str]
    foreign: list[str]

    @classmethod
    def of(cls, reply: Iterable[Iterable[tuple[_Name, object]] | None]) -> Self:
        own, others, shared = ([_text(prefix) for prefix, _ in space or ()] for space in reply)
        return cls(own or [""], others + shared)

    def is_foreign(self, stored: str) -> bool:
        """The longest prefix decides. Cyrus gives the shared folders an empty one."""
        own, foreign = (
            max((len(p) for p in prefixes if stored.lower().startswith(p.lower())), default=-1)
            for prefixes in self
        )
        return foreign > own


def folders_of(entries: Sequence[_Entry], namespaces: Namespaces) -> list[Folder]:
    flags_of = {_text(name): set(map(bytes.lower, flags)) for flags, _, name in entries}
    folders = []
    for _, separator, raw_name in entries:
        flags = flags_of[stored := _text(raw_name)]
        if stored.upper() == INBOX_FOLDER.stored or flags & _NOT_A_FOLDER:
            continue
        # A folder that was deleted lies within the Trash, and has no flag of its own.
        inherited = flags.union(*(flags_of.get(name, ()) for name in _parents(stored, separator)))
        name, is_junk = folder_name(stored.removeprefix(namespaces.own[0])), b"\\junk" in flags
        is_aside = (
            bool(inherited & _SET_ASIDE)
            or (is_set_aside(name) and not is_junk)
            or namespaces.is_foreign(stored)
        )
        folders.append(Folder(name, stored, is_aside, is_junk, b"\\archive" in inherited))
    return [INBOX_FOLDER, *sorted(folders)]


def _parents(stored: str, separator: bytes | None) -> list[str]:
    levels = stored.split(between := _text(separator)) if separator else []
    return [between.join(levels[:depth]) for depth in range(1, len(levels))]


def _text(name: _Name) -> str:
    if name is None:  # What the client makes of a folder named NIL.
        return "NIL"
    return name.decode(errors="replace") if isinstance(name, bytes) else name
