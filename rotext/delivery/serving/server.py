"""The first process of a server: it starts the others, replaces the dead, and stops them all."""

import gc
import logging
import math
import multiprocessing
import os
import signal
import socket
import sys
import time
from collections.abc import Callable, Sequence
from multiprocessing.process import BaseProcess
from pathlib import Path

from rotext.delivery.serving.learner import Lessons, refit_if_due
from rotext.delivery.serving.listener import Listener
from rotext.delivery.serving.live_model import LiveModel, Version
from rotext.delivery.serving.worker import Worker
from rotext.delivery.verdict import explained
from rotext.errors import ModelError, UsageError

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.1
# Corrections come in runs, and whoever makes them may be about to refit.
_QUIET_SECONDS = 3
_SECONDS_AFTER_FAILED_REFIT = 600
_LONGEST_TIMEOUT = 3600
_GRACE_SECONDS = 10


class Server:
    """Checks its settings and loads the model when made; listens while `run` runs. Unix only."""

    def __init__(
        self,
        model: str | os.PathLike[str],
        listen: str,
        *,
        allow: Sequence[str] = (),
        allow_tell: bool = False,
        workers: int = 1,
        timeout: float = 30,
        min_precision: float | None = None,
    ) -> None:
        if sys.platform == "win32":
            raise UsageError("the server needs Unix; on Windows, run it in WSL")
        if workers < 1:
            raise UsageError(f"{workers} workers cannot serve anyone; ask for at least 1")
        if not 0 < timeout <= _LONGEST_TIMEOUT:
            raise UsageError(
                f"a timeout of {timeout:g} s is out of range; "
                f"give more than 0 and at most {_LONGEST_TIMEOUT}"
            )
        self._listener = Listener(listen, allow)
        self._model = LiveModel(Path(model), min_precision)
        if allow_tell and not self._model.classifier.has_ledger:
            raise ModelError(
                f"{model} is a scoring-only model and cannot learn; leave out --allow-tell"
            )
        if allow_tell and not os.access(model, os.W_OK):
            raise ModelError(
                f"{model} cannot be changed by this user; allow that, or leave out --allow-tell"
            )
        self._allow_tell = allow_tell
        self._workers = workers
        self._timeout = timeout
        self._is_stopping = False
        self._refitter: BaseProcess | None = None
        self._version: Version = ()
        self._refit_at = math.inf
        self._no_refit_before = 0.0

    def stop(self) -> None:
        """Makes `run` answer those who have connected, and return. Safe in a signal handler."""
        self._is_stopping = True

    def run(self) -> None:
        self._listener.open()
        # Closing the anchor stops the workers, also when this process is killed.
        self._anchor, self._lifeline = socket.socketpair()
        self._lessons = Lessons()
        gc.freeze()  # Or collections in the children would copy the pages that they share.
        jobs = [self._work] * self._workers + [self._learn] * self._allow_tell
        children: list[BaseProcess] = []
        try:
            children.extend(map(self._start, jobs))
            log.info("listening on %s, workers: %d", self._listener.address, self._workers)
            while not self._is_stopping:
                time.sleep(_TICK_SECONDS)
                for number, child in enumerate(children):
                    if not child.is_alive():
                        log.warning("a process ended with status %s; replacing it", child.exitcode)
                        children[number] = self._start(jobs[number])
                self._refit_when_quiet()
        finally:
            self._shut_down(children)
        log.info("stopped")

    def _refit_when_quiet(self) -> None:
        now = time.monotonic()
        if self._refitter:
            if self._refitter.is_alive():
                return
            if self._refitter.exitcode:
                self._refit_at = self._no_refit_before = now + _SECONDS_AFTER_FAILED_REFIT
            self._refitter = None
        if (version := self._model.version()) != self._version:
            self._version = version
            self._refit_at = max(now + _QUIET_SECONDS, self._no_refit_before)
        if version and now >= self._refit_at:
            self._refit_at = math.inf
            self._refitter = self._start(self._refit)

    def _shut_down(self, children: list[BaseProcess]) -> None:
        self._listener.close()
        for end in (self._anchor, self._lifeline, self._lessons.entrance, self._lessons.exit):
            end.close()
        deadline = time.monotonic() + self._timeout + _GRACE_SECONDS
        if self._refitter:
            self._refitter.kill()  # A refit is one transaction, and will be due again.
            self._refitter.join()
        for child in children:
            child.join(max(0, deadline - time.monotonic()))
            child.kill()
            child.join()

    def _start(self, job: Callable[[], None]) -> BaseProcess:
        def run() -> None:
            # A terminal or systemd signals the whole group, but the order of stopping is ours.
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, signal.SIG_IGN)
            self._anchor.close()
            if job != self._work:
                self._listener.socket.close()
                self._lessons.entrance.close()
            if job != self._learn:
                self._lessons.exit.close()
            job()

        child = multiprocessing.get_context("fork").Process(target=run)
        child.start()
        return child

    def _work(self) -> None:
        lessons = self._lessons if self._allow_tell else None
        Worker(self._listener, self._model, lessons, self._timeout).run(self._lifeline)

    def _learn(self) -> None:
        self._lessons.learn_all(self._model.classifier)

    def _refit(self) -> None:
        try:
            refit_if_due(self._model.classifier)
        except Exception as error:
            log.warning("the refit is put off: %s", explained(error))
            os._exit(1)  # This is a child, and the status is all that the parent hears.
