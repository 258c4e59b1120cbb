"""New files in a Maildir get its owner, so that root's runs do not lock the mail server out."""

import os
import stat
import sys
from pathlib import Path


def make_folder(path: Path) -> None:
    """Does nothing if it exists."""
    if not path.is_dir():
        path.mkdir(0o700, exist_ok=True)
        if sys.platform != "win32":
            _adopt(os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW), path.parent, 0o2777)


def make_file(path: Path, content: bytes = b"") -> None:
    """Raises FileExistsError if it exists."""
    with path.open("xb") as file:
        _adopt(os.dup(file.fileno()), path.parent, 0o660)
        file.write(content)


def _adopt(descriptor: int, parent: Path, permissions: int) -> None:
    try:
        model = parent.stat()
        if sys.platform != "win32" and os.geteuid() == 0:
            os.fchown(descriptor, model.st_uid, model.st_gid)
        os.fchmod(descriptor, stat.S_IMODE(model.st_mode) & permissions)
    finally:
        os.close(descriptor)
