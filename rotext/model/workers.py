"""Work on several cores, in order, with little read ahead."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing.connection import wait
from typing import Any

from rotext import progress
from rotext.errors import RotextError

_work: Callable[[Any], Any]


def map_in_workers[Job, Result](
    work: Callable[[Job], Result], jobs: Iterable[Job], workers: int
) -> Iterator[Result]:
    """`work`, with all that it holds, goes to each worker once."""
    # A forked worker has it at no cost; elsewhere than on Linux, forking is not safe.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    try:
        pool = ProcessPoolExecutor(workers, context, _start, (work,))
    except OSError:  # Its locks live in /dev/shm, which some containers lack.
        yield from map(work, jobs)
        return
    try:
        yield from pool.map(_do, jobs, buffersize=2 * workers)
    except BrokenExecutor as error:
        raise RotextError(
            "a worker process was killed, perhaps for lack of memory; try --workers 1"
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work, progress.watcher = work, None
    gc.freeze()  # A collection would write to every page that it shares with the parent.
    # Ctrl-C must not wait for a long job, nor end one that runs in the background.
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)


def _do(job: object) -> Any:
    return _work(job)
