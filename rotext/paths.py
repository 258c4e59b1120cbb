"""Where the data that ships with rotext lies, and why a path may seem not to be there."""

from pathlib import Path

DENIED = "this user may not enter a folder on the way to it; check the permissions"


def bundled(folder: str) -> Path:
    """`corpora` or `models`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def is_denied(path: str | Path) -> bool:
    """Whether a folder on the way is shut. `exists` takes that for absence."""
    try:
        Path(path).stat()
    except (OSError, ValueError) as error:
        return isinstance(error, PermissionError)
    return False
