"""Scores batches on several cores, in order, with little read ahead."""

import copy
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing.connection import wait

from rotext.model.prediction import Prediction
from rotext.model.scorer import Scorer
from rotext.sources.mail import Item

_scorer: Scorer


def predict_in_workers(
    scorer: Scorer, batches: Iterable[list[Item]], workers: int
) -> Iterator[list[Prediction]]:
    # A forked worker has the model at once; elsewhere than on Linux, forking is not safe.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers, context, _start, (scorer,))
    running: deque[Future[list[Prediction]]] = deque()
    try:
        for batch in batches:
            running.append(pool.submit(_predict, batch))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        yield from (future.result() for future in running)
    finally:
        pool.shutdown(cancel_futures=True)


def _start(scorer: Scorer) -> None:
    global _scorer
    _scorer = copy.copy(scorer)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(1)


def _predict(batch: list[Item]) -> list[Prediction]:
    return _scorer.predict(batch)
