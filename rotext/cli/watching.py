"""Progress, errors and the exit status of a command that goes through documents."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from typing import Protocol

from rotext.cli.console import note, progress_bars
from rotext.progress import track


class _Outcome(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def error(self) -> str | None: ...


@contextmanager
def watched[Result: _Outcome](
    results: Iterable[Result], description: str
) -> Iterator[Iterator[Result]]:
    """A document that cannot be read is named and stops nothing. If all are so, the run fails."""
    failed: set[bool] = set()

    def naming_errors() -> Iterator[Result]:
        for result in track(results, description):
            if result.error:
                note(f"{result.id}: {result.error}")
            failed.add(bool(result.error))
            yield result

    if isinstance(sys.stdout, TextIOWrapper):
        # Results come in batches anyway. Under PYTHONUNBUFFERED each would cost a system call.
        sys.stdout.reconfigure(write_through=False)
    with progress_bars(not _may_reach_a_terminal()):
        yield naming_errors()
    if not failed:
        note("the input holds no document")
    elif failed == {True}:
        raise SystemExit(1)


def _may_reach_a_terminal() -> bool:
    """There the results themselves show the progress, and a bar would run into them."""
    return sys.stdout.isatty() or not sys.stdout.seekable()
