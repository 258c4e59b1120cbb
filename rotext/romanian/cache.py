"""Where the lexicon is kept, and its building on first use.

Opening it is on the path of every mail, so what only a build needs is imported there.
"""

import mmap
import os
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from importlib.util import find_spec
from pathlib import Path

from rotext.romanian.lexicon import Lexicon

_SOURCE_PACKAGES = ("spacy_lookups_data", "simplemma", "wordfreq", "marisa_trie")
_SECONDS_TO_WAIT = 120


def cache_folder() -> Path:
    """`ROTEXT_CACHE`, or `rotext` in the user's cache folder. It may not exist yet."""
    base = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    folder = Path(os.environ.get("ROTEXT_CACHE") or Path(base or "~/.cache", "rotext"))
    try:
        return folder.expanduser()
    except RuntimeError:  # A container's user may have no home: name a place that cannot exist.
        return Path(os.devnull, "rotext")


def open_lexicon() -> Lexicon:
    """The cached lexicon, built first if it is missing, damaged or out of date."""
    name = f"lexicon-{_fingerprint():08x}.bin"
    for folder in _folders():
        if lexicon := _read(folder / name):
            return lexicon
    with ExitStack() as held:
        for folder in _folders():
            with suppress(OSError):
                _lock(folder, held)
                break
        for folder in _folders():
            if lexicon := _read(folder / name):  # Another process built it while we waited.
                return lexicon
        return Lexicon(_build_and_keep(name))


def _fingerprint() -> int:
    """Changes with the versions of the sources and with the code that compiles them."""
    versions: list[str] = [sys.byteorder]
    for package in _SOURCE_PACKAGES:
        # importlib.metadata would take longer than all the rest of the start.
        if (spec := find_spec(package)) and spec.origin:
            site = Path(spec.origin).parents[1 if spec.submodule_search_locations else 0]
            names = os.listdir(site)  # noqa: PTH208
            versions += sorted(name for name in names if name.startswith(f"{package}-"))
    here = Path(__file__).parent
    recipe = [here / "lexicon.py", here / "spelling.py", *sorted(here.glob("building/*.*"))]
    return zlib.crc32(" ".join(versions).encode() + b"".join(map(Path.read_bytes, recipe)))


def _folders() -> Iterator[Path]:
    """The cache folder, then for a read-only home a private one among the temporary files."""
    yield cache_folder()
    if sys.platform == "win32":
        return
    import tempfile

    with suppress(OSError):
        folder = Path(tempfile.gettempdir(), f"rotext-{os.geteuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        # Anyone may have made that name first, and a planted lexicon would steer verdicts.
        found = folder.lstat()
        if (
            stat.S_ISDIR(found.st_mode)
            and found.st_uid == os.geteuid()
            and not found.st_mode & 0o077
        ):
            yield folder


def _read(path: Path) -> Lexicon | None:
    with suppress(OSError, ValueError), path.open("rb") as file:
        return Lexicon(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    return None


def _lock(folder: Path, held: ExitStack) -> None:
    """Only spares a burst of mail from building once each: the write is safe without it."""
    from filelock import FileLock

    folder.mkdir(parents=True, exist_ok=True)
    held.enter_context(FileLock(folder / "lexicon.lock", timeout=_SECONDS_TO_WAIT))


def _build_and_keep(name: str) -> bytes:
    import logging

    from rotext.romanian.building import build

    log = logging.getLogger(__name__)
    log.warning("Building the Romanian lexicon. This happens once and takes about ten seconds.")
    packed = build()
    causes = []
    for folder in _folders():
        draft = folder / f"{name}.{os.urandom(4).hex()}"
        try:
            draft.write_bytes(packed)
            draft.replace(folder / name)
            return packed
        except OSError as error:
            causes.append(error.strerror)
            with suppress(OSError):
                draft.unlink()
    log.warning(
        "The lexicon cannot be kept in %s (%s), so each run builds it. "
        "Set ROTEXT_CACHE to a folder that can be written.",
        cache_folder(),
        causes[0],
    )
    return packed
