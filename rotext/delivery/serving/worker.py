"""One process that answers clients, a thread for each."""

import logging
import select
import socket
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain

from rotext.delivery.serving import protocol
from rotext.delivery.serving.learner import Lessons
from rotext.delivery.serving.listener import Listener
from rotext.delivery.serving.live_model import LiveModel
from rotext.delivery.serving.protocol import RefusalError, Request, Status
from rotext.delivery.verdict import Verdict, explained
from rotext.sources.limits import MEGABYTE

log = logging.getLogger(__name__)

_CLIENTS = 256
_LARGE_MAILS = 4
_CHUNK_BYTES = 65_536
_PAUSE_SECONDS = 0.1


class _Client:
    """A connection. Its whole request has one deadline, so that no trickle can hold it open."""

    def __init__(self, connection: socket.socket, timeout: float, room: threading.Semaphore):
        self._connection = connection
        self._timeout = timeout
        self._deadline = time.monotonic() + timeout
        self._room = room
        self._has_room = False

    def chunks(self) -> Iterator[bytes]:
        while True:
            self._connection.settimeout(self._seconds_left())
            if not (chunk := self._connection.recv(_CHUNK_BYTES)):
                return
            yield chunk

    def make_room(self) -> None:
        """Large mails take turns, which bounds the memory of many at once."""
        while not self._has_room:
            self._has_room = self._room.acquire(timeout=self._seconds_left())

    def send(self, reply: bytes) -> None:
        try:
            self._connection.settimeout(self._timeout)
            self._connection.sendall(reply)
            self._connection.shutdown(socket.SHUT_WR)
        finally:
            if self._has_room:
                self._room.release()

    def drain(self) -> None:
        """To close with bytes unread resets the connection, and the client loses the reply."""
        for _ in self.chunks():
            pass

    def _seconds_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left


class Worker:
    def __init__(
        self, listener: Listener, model: LiveModel, lessons: Lessons | None, timeout: float
    ) -> None:
        self._listener = listener
        self._model = model
        self._lessons = lessons
        self._timeout = timeout
        self._seats = threading.Semaphore(_CLIENTS)
        self._room = threading.Semaphore(_LARGE_MAILS)
        # Scoring in every client's thread is no faster, and scatters memory that never comes back.
        self._scoring = ThreadPoolExecutor(1)

    def run(self, lifeline: socket.socket) -> None:
        """Serves until the lifeline's other end closes, then answers all who have connected."""
        with ThreadPoolExecutor(_CLIENTS) as threads, self._listener.socket as listening:
            while lifeline not in select.select([listening, lifeline], [], [])[0]:
                self._accept(threads)
            while self._accept(threads):
                pass

    def _accept(self, threads: ThreadPoolExecutor) -> bool:
        self._seats.acquire()
        try:
            connection, peer = self._listener.socket.accept()
        except OSError as error:
            self._seats.release()
            if not isinstance(error, BlockingIOError | ConnectionError):
                log.warning("a client must wait: %s", explained(error))
                time.sleep(_PAUSE_SECONDS)
            return False
        host = peer[0] if isinstance(peer, tuple) else "local"
        threads.submit(self._serve, connection, host).add_done_callback(
            lambda _: self._seats.release()
        )
        return True

    def _serve(self, connection: socket.socket, host: str) -> None:
        with connection:
            if not self._listener.admits(host):
                # At once, so that a stranger holds no seat.
                refusal = RefusalError("not an allowed client; see --allow", Status.EX_NOPERM)
                with suppress(OSError):
                    connection.send(refusal.reply)
                log.info("%s refused: %s", host, refusal)
                return
            start = time.monotonic()
            client = _Client(connection, self._timeout, self._room)
            reply, outcome = self._answer(client)
            try:
                client.send(reply)
            except OSError:
                outcome = outcome and f"{outcome}, not received"
            del reply
            if outcome:
                log.info("%s %s, %.1f ms", host, outcome, 1000 * (time.monotonic() - start))
            with suppress(OSError):
                client.drain()

    def _answer(self, client: _Client) -> tuple[bytes, str]:
        """The reply, and what the log says of it: nothing for a mere sign of life."""
        try:
            chunks = client.chunks()
            if not (first := next(chunks, b"")):
                return b"", ""
            request = protocol.read_request(chain([first], chunks), client.make_room)
            if request.verb == "PING":
                return protocol.PONG, ""
            if request.verb == "SKIP":
                return b"", ""
            reply, outcome = self._tell(request) if request.verb == "TELL" else self._scan(request)
            return reply, f"{request.verb} {outcome}, {len(request.mail)} bytes"
        except RefusalError as error:
            refusal = error
        except TimeoutError:
            message = f"no whole request came in {self._timeout:g} s; send it sooner"
            refusal = RefusalError(message, Status.EX_TIMEOUT)
        except ConnectionError:
            refusal = RefusalError("the client hung up; send the mail again")
        except Exception as error:
            refusal = RefusalError(explained(error), Status.EX_SOFTWARE)
        try:
            return refusal.reply, f"refused: {refusal}"
        finally:
            del refusal  # Its traceback holds the mail, and this frame holds the traceback.

    def _scan(self, request: Request) -> tuple[bytes, str]:
        judge = partial(Verdict.of, request.mail, self._model.latest())
        # Small mails need not queue behind the parsing of a large one.
        verdict = judge() if len(request.mail) > MEGABYTE else self._scoring.submit(judge).result()
        found = verdict.error or f"{verdict.label} {verdict.probability:.4f}"
        outcome = f"{protocol.symbol_of(verdict)} {verdict.score:.1f}, {found}"
        return protocol.scan_reply(request, verdict), outcome

    def _tell(self, request: Request) -> tuple[bytes, str]:
        if not self._lessons:
            message = "learning is off; start the server with --allow-tell"
            raise RefusalError(message, Status.EX_UNAVAILABLE)
        lesson = protocol.lesson_of(request)
        has_changed = lesson is not None and self._lessons.teach(lesson, request.mail)
        outcome = f"{lesson or 'remote'}, {'done' if has_changed else 'no change'}"
        return protocol.tell_reply(request, has_changed), outcome
