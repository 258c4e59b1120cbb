"""Where the data that ships with rotext lies."""

from pathlib import Path


def bundled(folder: str) -> Path:
    """`corpora` or `models`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder
