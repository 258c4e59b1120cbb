"""How `filter` ends: with the mail passed on and exit 0, or with 75, and in no other way."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from io import StringIO
from typing import TYPE_CHECKING, NoReturn

from rotext.cli.console import note, show_notes, wait_for_streams
from rotext.errors import UsageError

if TYPE_CHECKING:
    from rotext.delivery.verdict import Verdict

_TRY_AGAIN = 75
_FATAL_SIGNALS = ("HUP", "INT", "QUIT", "TERM", "ALRM", "USR1", "USR2", "XCPU")


def run_filter() -> NoReturn:
    try:
        _run_filter()
    finally:
        # Mail servers bounce a mail on any other failure, Python's own at exit included.
        os._exit(_TRY_AGAIN)


def pass_mail(judge: Callable[[bytes], Verdict]) -> NoReturn:
    """Filters standard input, and ends the process with 0 if the mail was written, or with 75."""
    status = _TRY_AGAIN
    try:
        from rotext.delivery.filtering import filter_mail

        if not (sys.__stdin__ and sys.__stdout__):
            raise UsageError("standard input or output is closed")
        wait_for_streams()
        # Under PYTHONUNBUFFERED, Python's own stream may write only part of what it is given.
        with open(1, "wb", closefd=False) as sink:
            verdict = filter_mail(sys.stdin.buffer, sink, judge)
        status = 0
        if verdict.error:
            note(f"the mail passed without a verdict: {verdict.error}")
    except Exception as error:
        note(f"the mail was not passed on ({str(error) or type(error).__name__}); try again later")
    finally:
        os._exit(status)


def _run_filter() -> None:
    """The command ends in `pass_mail`. If it never gets there, the mail passes with the reason."""
    for name in _FATAL_SIGNALS:
        number = getattr(signal, f"SIG{name}", None)
        if number and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: os._exit(_TRY_AGAIN))
    _keep_notes_out_of_the_mail()
    from rotext.delivery.verdict import Verdict, explained

    show_notes()
    try:
        with redirect_stdout(StringIO()) as printed:
            from rotext.cli.starting import run_command

            run_command("filter", standalone=False)
    except Exception as error:
        problem = explained(error)
        if wrong_call := getattr(error, "format_message", None):
            cause = wrong_call().rstrip(".")
            problem = f"{cause[:1].lower()}{cause[1:]}; see `rotext filter --help`"
    else:
        if not _is_mail_waiting():
            print(printed.getvalue(), end="", flush=True)
            os._exit(0)
        problem = "--help or --version would replace the mail; leave it out"
    if sys.stdin.isatty():
        note(problem)
    else:
        pass_mail(lambda _: Verdict(error=problem))


def _keep_notes_out_of_the_mail() -> None:
    """Some callers join standard error to standard output, and some close it."""
    if not sys.stderr:
        sys.stderr = StringIO()
    elif os.path.sameopenfile(1, 2) and not os.isatty(1):
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def _is_mail_waiting() -> bool:
    import select

    with suppress(OSError, AttributeError):
        is_ready = not sys.stdin.isatty() and select.select([0], [], [], 0)[0]
        return bool(is_ready and sys.stdin.buffer.peek(1))  # type: ignore[union-attr]
    return False
