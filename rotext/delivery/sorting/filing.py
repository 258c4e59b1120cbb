"""Which folder each label stands for."""

import re
from functools import cached_property

from rotext.model.classifier import Classifier
from rotext.sources.labels import HAM_NAMES, among
from rotext.sources.mailboxes.folder_names import (
    INBOX,
    Folder,
    find_folder,
    is_archive,
    is_set_aside,
    spam_among_folders,
)

# No part of a Maildir, separator, wildcard or mark of a namespace, and short enough for a file.
_PLAIN_NAME = re.compile(r"(?!(?:cur|new|tmp)$)\w[\w &+,'()-]{0,49}")


class Filing:
    def __init__(self, classifier: Classifier, folders: list[Folder], may_create: bool) -> None:
        self._may_create = may_create
        self._inbox, *self._folders = folders
        self._spam = classifier.spam_label
        others = [label for label in classifier.labels if label != self._spam]
        self._own = among(others, HAM_NAMES)
        # The opposite of spam, under whatever name, is the inbox.
        if len(others) == 1 and not find_folder(self._folders, others[0]):
            self._own = others
        self.inbox_label = self._own[0] if self._own else INBOX
        """What a mail that was moved back is learned as."""

    def folder_for(self, label: str) -> Folder | None:
        """One with no stored name is yet to be made. None if the label can have no folder."""
        if label in self._own:
            return self._inbox
        if label == self._spam:
            return self.junk
        if is_archive(label):  # New mail that looks like old mail has still to be read.
            return None
        if folder := find_folder(self._folders, label):
            return None if folder.is_set_aside or folder.is_archive else folder
        is_plain = _PLAIN_NAME.fullmatch(label) and not is_set_aside(label)
        return self._new(label) if is_plain else None

    def is_junk(self, stored: str) -> bool:
        return self.junk is not None and self.junk.stored == stored

    def _new(self, name: str) -> Folder | None:
        return Folder(name, "") if self._may_create else None

    @cached_property
    def junk(self) -> Folder | None:
        if not self._spam:
            return None
        usable = [folder for folder in self._folders if not folder.is_set_aside]
        marked = [folder for folder in usable if folder.is_junk]
        names = self._spam, *spam_among_folders(usable)
        named = (find_folder(marked or usable, name) for name in names)
        return next(filter(None, named), self._new("Junk"))
