"""Copies one mail from stream to stream, with its verdict."""

from collections.abc import Callable
from functools import partial
from typing import BinaryIO

from rotext.delivery.headers import stamp
from rotext.delivery.verdict import Verdict, explained
from rotext.sources.limits import MAX_MESSAGE_BYTES, MEGABYTE


def filter_mail(source: BinaryIO, sink: BinaryIO, judge: Callable[[bytes], Verdict]) -> Verdict:
    """Returns once the whole mail is written, even if `judge` fails. The streams must block."""
    # One byte past the limit is enough for the judge to refuse it; the rest is only copied.
    mail = source.read(MAX_MESSAGE_BYTES + 1)
    try:
        verdict = judge(mail)
    except Exception as error:
        verdict = Verdict(error=explained(error))
    sink.write(stamp(mail, verdict.fields))
    if len(mail) > MAX_MESSAGE_BYTES:
        sink.writelines(iter(partial(source.read, MEGABYTE), b""))
    sink.flush()
    return verdict
