"""Where bundled data and a user's ~ lie, and why a path may seem not to be there."""

import os
from pathlib import Path

DENIED = "this user may not enter a folder on the way to it; check the permissions"


def bundled(folder: str) -> Path:
    """`corpora` or `models`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def from_home(path: str | os.PathLike[str]) -> str:
    """With a leading ~ expanded, which no shell does after an = and systemd never does."""
    return os.path.expanduser(path)  # noqa: PTH111 (Path's raises on ~unknown)


def is_denied(path: str | Path) -> bool:
    """Whether a folder on the way is shut. `exists` takes that for absence."""
    try:
        Path(path).stat()
    except (OSError, ValueError) as error:
        return isinstance(error, PermissionError)
    return False
