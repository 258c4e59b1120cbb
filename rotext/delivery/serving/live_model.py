"""The model that a server scores with, kept in step with its file."""

import logging
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from rotext.delivery.verdict import explained
from rotext.errors import ModelError
from rotext.model.classifier import Classifier

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 2
# Opens the lexicon and imports the parsers, so that no real mail waits for that.
_REHEARSAL = "Content-Type: text/html\n\n<p>Înştiinţare".encode("cp1250")

Version = tuple[int, ...]


class LiveModel:
    """Loads a changed file beside the model in use, so that a bad one replaces nothing."""

    def __init__(self, path: Path, min_precision: float | None = None) -> None:
        self.path = path
        self._min_precision = min_precision
        self._seen = self._tried = self.version()
        self.classifier = self._load()
        self._lock = threading.Lock()
        self._loader = ThreadPoolExecutor(1)
        self._loading: Future[None] | None = None
        self._patient_until = 0.0

    def version(self) -> Version:
        """Changes when the file does. Unlike a query, it never waits for a writer."""
        try:
            found = self.path.stat()
        except OSError:
            return ()
        return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns

    def latest(self) -> Classifier:
        """A correction counts from the very next mail, unless the file is slow to be read."""
        with self._lock:
            if (version := self.version()) != self._seen:
                self._seen = version
                if not self._loading or self._loading.done():
                    self._patient_until = time.monotonic() + _PATIENCE_SECONDS
                self._loading = self._loader.submit(self._reload)
            loading = self._loading
        if loading and not loading.done():
            wait([loading], max(0, self._patient_until - time.monotonic()))
        return self.classifier

    def _reload(self) -> None:
        if (version := self.version()) == self._tried:
            return
        self._tried = version
        try:
            self.classifier = self._load()
        except Exception as error:
            log.warning("the last good model stays in use: %s", explained(error))

    def _load(self) -> Classifier:
        classifier = Classifier.load(self.path, self._min_precision)
        classifier.classify(_REHEARSAL)
        spam_label_of(classifier)
        return classifier


def spam_label_of(classifier: Classifier) -> str:
    if not (label := classifier.spam_label):
        raise ModelError("the model has no spam label; name one with `rotext train --spam-label`")
    return label
