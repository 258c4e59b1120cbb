"""Split an mbox into its messages, as a stream."""

import logging
import re
from collections.abc import Iterable, Iterator

from rotext.document import Document
from rotext.sources.limits import MAX_MESSAGE_BYTES, too_large
from rotext.sources.mail.message import Item, RawMail

log = logging.getLogger(__name__)

_PLAIN_SENDER = rb"(?:-|-?\d{9,20}+|MAILER-DAEMON|[^\s@]{1,99}+@\S{1,99}+)"
_IN_ENGLISH = (
    rb"(?=.{0,300}?\b(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\b)"
    rb"(?:\S{0,256}+|.{0,256}?@\S{1,99}+) {1,9}+(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? "
    rb"(?=.{0,40}?\d{4}).{4,20}?\d:\d\d.{0,60}+"
)
# Mailman's archives disguise the sender, and some programs write the date in their own way.
_TO_THE_SECOND = rb"(?=.{0,300}?\d{4})(?:[^\s\d]|[^\s@]{1,99}+@)(?>.{0,300}?\d:\d\d:\d\d).{0,60}+"
# Not every writer quotes "From " in a body, so a separator must look like one throughout: a
# sender and a full date (Thunderbird may leave out either), then a header on the next line.
_SEPARATOR = re.compile(
    rb"\nFrom (?:%s|%s|%s? ?\r?)\n(?=>From |[!-9;-~]{1,99}+ ?:)"
    % (_IN_ENGLISH, _TO_THE_SECOND, _PLAIN_SENDER)
)
_LONGEST_SEPARATOR = 1000
_QUOTED_FROM = re.compile(rb"\n>(>*+From )")
_BLANK_LINE = re.compile(rb"\n\r?\n")
# Thunderbird's "expunged" and "deleted on the server" bits, mutt's flag, and UW IMAP's own record.
_DELETED = re.compile(
    rb"\nX-(?:Mozilla-Status: \w{3}[89a-fA-F]|Mozilla-Status2: \w\w[2367abefABEF]"
    rb"|Status: [A-Z]{0,5}D|IMAP: \d+ \d)"
)


def is_mbox(head: bytes) -> bool:
    return _SEPARATOR.match(b"\n" + head.lstrip()[:_LONGEST_SEPARATOR]) is not None


def scan_mbox(chunks: Iterable[bytes], name: str, label: str | None) -> Iterator[Item]:
    deleted = 0
    for number, raw in enumerate(_split(chunks), start=1):
        if raw is None:
            yield Document("", label, f"{name}:{number}", error=str(too_large()))
        elif _is_deleted(raw):
            deleted += 1
        else:
            yield RawMail(_QUOTED_FROM.sub(rb"\n\1", raw), f"{name}:{number}", label)
    if deleted:
        log.warning("%s: skipped %d flagged as deleted", name, deleted)


def _is_deleted(raw: bytes) -> bool:
    blank = _BLANK_LINE.search(raw)
    return _DELETED.search(b"\n" + (raw[: blank.start()] if blank else raw)) is not None


def _split(chunks: Iterable[bytes]) -> Iterator[bytes | None]:
    """Each message without its separator, or None for one too large to keep."""
    pending, oversized = bytearray(b"\n"), False
    for chunk in chunks:
        resume = max(len(pending) - _LONGEST_SEPARATOR, 0)
        pending += chunk
        start = 0
        for end, following in [found.span() for found in _SEPARATOR.finditer(pending, resume)]:
            if oversized:
                yield None
            elif (message := bytes(pending[start:end])).strip():
                yield message
            start, oversized = following, False
        del pending[:start]
        if len(pending) > MAX_MESSAGE_BYTES + _LONGEST_SEPARATOR:
            del pending[:-_LONGEST_SEPARATOR]
            oversized = True
    if oversized:
        yield None
    elif pending.strip():
        # The blank line that ends an mbox belongs to no message.
        yield bytes(pending[:-1] if pending.endswith(b"\n\n") else pending)
