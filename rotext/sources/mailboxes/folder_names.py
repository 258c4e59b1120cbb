"""The names of mail folders, and what they say of the mail within."""

import re
from base64 import b64decode
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from rotext.document import AccountLabel, SpamLabel
from rotext.sources.charsets import printable
from rotext.sources.labels import SPAM_KEYS, SPAM_NAMES, among, label_key, means_ham

INBOX = "Inbox"
_SET_ASIDE_NAMES = (
    *("Trash", "Bin", "Deleted", "Deleted Items", "Deleted Messages"),
    *("Coș", "Coș de gunoi", "Coșul de gunoi", "Gunoi", "Șterse", "Elemente șterse"),
    *("Mesaje șterse", "Drafts", "Outbox", "Unsent Messages"),
    *("Ciorne", "Mesaje nefinalizate", "Mesaje netrimise"),
    *("Sent", "Sent Items", "Sent Mail", "Sent-Mail", "Sent Messages"),
    *("Elemente trimise", "Mesaje trimise"),
    *("All Mail", "Toate mesajele"),  # Gmail's copy of every other folder
)
_SET_ASIDE = frozenset(map(label_key, _SET_ASIDE_NAMES))
# Within another folder these are the owner's words, as in Facturi/Trimise.
_SET_ASIDE_AT_THE_TOP = {"trimise", "expediate", "draft", "schite", "templates", "sabloane"}
_YAHOO_SPAM_NAMES = ("Bulk", "Bulk Mail")
_SHIFTED = re.compile(r"&([A-Za-z0-9+,]*)-")
_LEVEL = re.compile(r"[./]")
_ANY_SEPARATOR = re.compile(r"[./\\]")
_GMAIL = r"\[g(?:oogle )?mail\]"
_COMMON_PARENT = re.compile(rf"^(?:inbox|{_GMAIL})[./](?=.)", re.I)
# These show mail of other folders. Without Gmail's prefix they would pass for the owner's.
_GMAIL_VIEW = re.compile(rf"{_GMAIL}[./](?:starred|cu stea|importante?)", re.I)


class Folder(NamedTuple):
    name: str
    """As its owner sees it, and as a label."""
    stored: str
    """As the server or the disk knows it."""
    is_set_aside: bool = False
    """Trash, Drafts, Sent, a view of other folders, or someone else's."""
    is_junk: bool = False
    is_archive: bool = False


def folder_name(stored: str) -> str:
    """A folder's name as its owner sees it, from its name on disk (modified UTF-7 or not)."""
    name = normalize("NFC", _SHIFTED.sub(_unshift, printable(stored)))  # macOS decomposes them.
    return name if _GMAIL_VIEW.fullmatch(name) else _COMMON_PARENT.sub("", name)


def is_shifted(stored: str) -> bool:
    """Whether the name shows that it is in IMAP's modified UTF-7."""
    return _SHIFTED.sub(_unshift, stored) != stored


def is_set_aside(name: str) -> bool:
    """Whether a folder is Trash, Drafts, Sent or the like, or lies within one."""
    if _top_level(name) in _SET_ASIDE_AT_THE_TOP or _GMAIL_VIEW.fullmatch(name):
        return True
    return _lies_within(name, _SET_ASIDE)


def is_archive(name: str) -> bool:
    """Whether it is, or lies within, the folder that a mail program's Archive button fills."""
    return _top_level(name) in ("archive", "archives", "arhiva", "arhive")


def spam_folders(names: Collection[str], marked: Iterable[str] = ()) -> list[str]:
    """Among an account's folders. Beside another, a folder named as Yahoo's is the owner's own."""
    return [*marked, *among(names, SPAM_NAMES)] or among(names, _YAHOO_SPAM_NAMES)


def as_label(name: str, spam: Collection[str] | None) -> str:
    """`spam` names the spam folders of the account, or is None outside one."""
    if spam is None:
        return name
    return SpamLabel(name) if name in spam else AccountLabel(name, name)


def is_misplaced_spam(name: str, label: str | None, spam: Collection[str] | None) -> bool:
    """Whether a folder holds spam, but would get `label`.

    With no account's `spam` folders to go by, only a label for good mail is surely wrong.
    """
    if not label or not (name in (spam or ()) or _lies_within(name, SPAM_KEYS)):
        return False
    return means_ham(label) if spam is None else not _lies_within(label, SPAM_KEYS)


def _top_level(name: str) -> str:
    return label_key(_LEVEL.split(name)[0])


def _lies_within(name: str, keys: frozenset[str]) -> bool:
    return any(label_key(level) in keys for level in _LEVEL.split(name))


def _unshift(shifted: re.Match[str]) -> str:
    try:
        return b64decode(shifted[1] + "==", "+,").decode("utf-16-be") if shifted[1] else "&"
    except ValueError:
        return shifted[0]


def spam_among_folders(folders: list[Folder]) -> list[str]:
    """Their names, those that the server marks first."""
    usable = [folder for folder in folders if not folder.is_set_aside]
    return spam_folders([f.name for f in usable], [f.name for f in usable if f.is_junk])


def find_folder(folders: list[Folder], name: str) -> Folder | None:
    """The folder with that name in any spelling: the user's own first, then the exact one."""
    alike = [folder for folder in folders if _levels(folder.name) == _levels(name)]
    return min(alike, key=lambda f: (f.is_set_aside, f.name != name), default=None)


@lru_cache(maxsize=4096)
def _levels(name: str) -> list[str]:
    return _ANY_SEPARATOR.split(label_key(name))
