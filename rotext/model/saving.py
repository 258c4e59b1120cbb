"""Puts a whole model into a file. An interruption leaves what was there before."""

import logging
import os
import stat
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from rotext.errors import ModelError
from rotext.model.store import Store, is_model
from rotext.paths import DENIED, is_denied
from rotext.sources.kinds import is_users_data

log = logging.getLogger(__name__)


class ModelExistsError(ModelError):
    """Saving would have replaced a file."""


def check_destination(path: Path, overwrite: bool) -> None:
    """Fails if a model cannot be saved there, so that callers can ask before long work."""
    if is_denied(path):
        raise ModelError(f"{path}: {DENIED}")
    if path.is_dir():
        raise ModelError(f"{path} is a folder; give the model a file name")
    if not path.parent.is_dir():
        raise ModelError(f"the folder {path.parent} does not exist; create it first")
    if path.is_symlink() and not (path.exists() or overwrite):
        raise ModelError(f"{path} is a link to nothing; give the name that it points to")
    # In this order: closing a model that was opened as a plain file would drop SQLite's locks.
    if path.is_file() and not is_model(path) and is_users_data(path):
        raise ModelError(f"{path} holds data, and no model; give the model another name")
    if path.exists() and not overwrite:
        raise ModelExistsError(
            f"{path} already exists and may hold corrections; choose another name, "
            "or replace it with --force (in Python, overwrite=True)"
        )
    if path.exists() and not path.is_file():
        raise ModelError(f"{path} is not a regular file; give the model another name")
    if not os.access(path.parent, os.W_OK, effective_ids=os.access in os.supports_effective_ids):
        raise ModelError(f"{path} cannot be written; choose a folder that this user may write to")


def save(store: Store, path: Path, overwrite: bool, is_private: bool) -> None:
    """A file that is replaced keeps its owner and its mode, unless anyone could read a ledger."""
    check_destination(path, overwrite)
    try:
        if overwrite and is_private and path.exists() and path.stat().st_mode & stat.S_IRWXO:
            path.chmod(0o600)
            log.warning("%s tells what the examples said, so only its owner may now read it", path)
        if overwrite and is_model(path):
            # In place: whoever is writing to the old file must not write into a void.
            try:
                store.copy_into(path, path)
            finally:
                is_model(path)  # Reading rolls back a failed copy, which not all readers may.
        else:
            _create(store, path, overwrite)
    except OSError as error:
        raise ModelError(f"{path} cannot be written: {error.strerror}") from None


def _create(store: Store, path: Path, overwrite: bool) -> None:
    real = path.resolve() if overwrite else path
    handle, name = tempfile.mkstemp(".tmp", f".{real.name}.", real.parent)
    os.close(handle)
    draft = Path(name)
    try:
        store.copy_into(draft, path)
        check_destination(path, overwrite)
        # SQLite would play a deleted model's journal back into the new one.
        _journal(real).unlink(missing_ok=True)
        try:
            # Unlike a rename, a link fails if another process has just made the model.
            real.hardlink_to(draft)
        except OSError:
            check_destination(path, overwrite)
            _inherit_access(draft, real)
            draft.replace(real)
    finally:
        draft.unlink(missing_ok=True)
        _journal(draft).unlink(missing_ok=True)


def _inherit_access(new: Path, old: Path) -> None:
    with suppress(OSError):  # If it may not have that owner, it stays private.
        found = old.stat()
        if sys.platform != "win32":
            os.chown(new, found.st_uid, found.st_gid)
        new.chmod(stat.S_IMODE(found.st_mode))


def _journal(model: Path) -> Path:
    return Path(f"{model}-journal")
