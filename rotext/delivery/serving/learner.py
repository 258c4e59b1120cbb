"""Corrections and refits. Each has a process of its own, so that no mail waits for them."""

import logging
import os
import pickle
import socket
import time
from contextlib import suppress

from rotext.delivery.serving.live_model import spam_label_of
from rotext.delivery.serving.protocol import RefusalError, Status
from rotext.delivery.verdict import explained
from rotext.model.classifier import Classifier
from rotext.sources import parse_mail

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 150


class Lessons:
    """The queue from the workers to the learner.

    Each lesson travels on a socket of its own, so a process that dies spoils no other lesson.
    """

    def __init__(self) -> None:
        self.entrance, self.exit = socket.socketpair()

    def teach(self, lesson: str, mail: bytes) -> bool:
        """Returns once the model's file holds the lesson, with whether that changed it."""
        ours, theirs = socket.socketpair()
        ours.settimeout(_PATIENCE_SECONDS)
        try:
            with ours:
                with theirs:
                    socket.send_fds(self.entrance, [b"."], [theirs.fileno()])
                ours.sendall(pickle.dumps((lesson, mail)))
                with ours.makefile("rb") as stream:
                    has_changed, error = pickle.load(stream)
        except OSError, EOFError:
            has_changed, error = False, "the learner did not answer; send the mail again"
        if error:
            raise RefusalError(error, Status.EX_TEMPFAIL)
        return bool(has_changed)

    def learn_all(self, classifier: Classifier) -> None:
        """Runs until every other process has closed the entrance."""
        while handles := socket.recv_fds(self.exit, 1, 1)[1]:
            with (
                socket.socket(fileno=handles[0]) as worker,
                worker.makefile("rb") as stream,
                suppress(OSError, EOFError, pickle.UnpicklingError),
            ):
                lesson, mail = pickle.load(stream)
                try:
                    outcome = _learn(classifier, lesson, mail), ""
                except Exception as error:
                    outcome = False, explained(error)
                worker.sendall(pickle.dumps(outcome))


def refit_if_due(classifier: Classifier) -> None:
    if classifier.path and os.access(classifier.path, os.W_OK) and classifier.refit_due:
        os.nice(10)
        start = time.monotonic()
        classifier.refit()
        log.info("refitted in %.1f s", time.monotonic() - start)


def _learn(classifier: Classifier, lesson: str, mail: bytes) -> bool:
    document = parse_mail(mail)
    classifier.refresh()
    if lesson == "forget":
        return bool(classifier.forget(document).forgotten)
    label = spam = spam_label_of(classifier)
    if lesson == "ham":
        # Clients know two classes. Of a model's other labels, take the mail's own or its likeliest.
        if classifier.learned_labels([document])[0] not in (None, spam):
            return False
        scores = classifier.classify(document).scores
        label = max((other for other in scores if other != spam), key=scores.__getitem__)
    return not classifier.learn(document, label).unchanged
