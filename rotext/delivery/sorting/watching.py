"""Sorts mail as it arrives, through lost connections, and keeps the model fitted meanwhile."""

import logging
import threading
import time
from collections.abc import Iterator
from itertools import count

from rotext.delivery.sorting.decision import Decision
from rotext.delivery.sorting.sorter import Sorter
from rotext.errors import CutShortError, RefusedError, RotextError
from rotext.model.classifier import Classifier

log = logging.getLogger(__name__)

# Not every change shows in the inbox's stamp, so one look in this many is a full pass.
_LOOKS_A_PASS = 12
_LONGEST_PAUSE_SECONDS = 120
_SECONDS_AFTER_FAILED_REFIT = 600


def watch(sorter: Sorter, interval: float = 5) -> Iterator[Decision]:
    """Looks at the inbox every `interval` seconds, without end."""
    classifier = sorter.classifier
    refit: threading.Thread | None = None
    settled: object = None
    pause = interval
    sorter.mailbox.stamp()  # A wrong address is an error, and no reason to try again.
    for look in count():
        classifier.refresh()
        if sorter.apply and not (refit and refit.is_alive()) and classifier.refit_due:
            # A refit holds no lock while it works, and may be cut off at any moment.
            refit = threading.Thread(target=_refit, args=[classifier], daemon=True)
            refit.start()
        try:
            stamp = sorter.mailbox.stamp()
            if stamp != settled or look % _LOOKS_A_PASS == 0:
                settled = stamp
                for decision in sorter.sort():
                    settled = None
                    yield decision
            pause = interval
        except (CutShortError, RefusedError) as error:
            settled, pause = None, min(2 * pause, max(interval, _LONGEST_PAUSE_SECONDS))
            log.warning("trying again in %g s: %s", pause, error)
        time.sleep(pause)


def _refit(classifier: Classifier) -> None:
    try:
        classifier.refit()
    except RotextError as error:
        log.warning("the model was not refitted: %s", error)
        time.sleep(_SECONDS_AFTER_FAILED_REFIT)
