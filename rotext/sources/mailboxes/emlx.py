"""Apple Mail's file for one mail: a line with its length, the mail, and a property list."""

import logging
import re
from collections.abc import Iterator

from rotext.sources.mail.message import RawMail

log = logging.getLogger(__name__)

LENGTH_LINE = re.compile(rb"([0-9]{1,10}) *\n")
_FLAGS = re.compile(rb"<key>flags</key>\s*<integer>([0-9]{1,20})<")
_DELETED = 1 << 1


def scan_emlx(data: bytes, name: str, label: str | None) -> Iterator[RawMail]:
    length, _, rest = data.partition(b"\n")
    flags = _FLAGS.search(rest, int(length))
    if flags and int(flags[1]) & _DELETED:
        log.warning("%s: skipped, as it is flagged as deleted", name)
    else:
        yield RawMail(rest[: int(length)], name, label)
