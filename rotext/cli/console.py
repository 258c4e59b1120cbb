"""The standard streams, notes and progress bars. Also what makes any text safe for a terminal."""

import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import TextIOWrapper

from rotext import progress

# Control characters, line separators, and the marks that reorder what a terminal shows.
UNSAFE = "\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069"
_UNSAFE = re.compile(f"[{UNSAFE}]")


def safe(text: str) -> str:
    """One line that a terminal shows and does not obey."""
    return text if text.isprintable() else _UNSAFE.sub("\ufffd", " ".join(text.split()))


@contextmanager
def standard_streams() -> Iterator[None]:
    """A closed stream is an empty one, and results are UTF-8."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if not getattr(sys, name):
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115 (open until the end)
    wait_for_streams()
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    try:
        yield
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:  # Python would try again as it ends, complain, and exit with 120.
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def wait_for_streams() -> None:
    """A caller may hand over ones that do not block, and a short read would pass for the end."""
    if sys.platform != "win32":
        os.set_blocking(0, True)
        os.set_blocking(1, True)


def note(message: str) -> None:
    """A note that cannot be written is no reason to fail."""
    with suppress(OSError):
        print(f"rotext: {safe(message)}", file=sys.stderr)


def show_notes() -> None:
    """Shows what rotext logs, and nothing of what its libraries do."""
    logging.getLogger().addHandler(logging.NullHandler())
    logging.getLogger("rotext").addHandler(_Notes())


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


class _Bars:
    def __init__(self) -> None:
        from rich import progress as bars
        from rich.console import Console

        self.display = bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            bars.TextColumn("{task.fields[done]}"),
            bars.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._done: dict[int, int] = {}

    def start(self, description: str, total: int | None) -> int:
        task = self.display.add_task(description, total=total, done="")
        self._done[task] = 0
        return task

    def advance(self, task: int) -> None:
        self._done[task] += 1
        done = self._done[task]
        self.display.update(task, completed=done, done=f"{done:,}")  # type: ignore[arg-type]

    def finish(self, task: int) -> None:
        self.display.remove_task(task)  # type: ignore[arg-type]


@contextmanager
def progress_bars(wanted: bool = True) -> Iterator[None]:
    """On a terminal, shows the library's long work until the block ends."""
    if not (wanted and sys.stderr.isatty()):
        yield
        return
    progress.watcher = bars = _Bars()
    try:
        with bars.display:
            yield
    finally:
        progress.watcher = None
