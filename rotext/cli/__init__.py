"""The command line. Commands parse, call and print; only here do errors become exit codes."""

import logging
import os
import sys
from io import TextIOWrapper

from rotext.errors import RotextError, UsageError


def main() -> None:
    # Nothing here gains from threaded BLAS, and starting its threads slows every run.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from rotext.cli.app import app
    from rotext.cli.console import Notes, note

    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    logging.getLogger("rotext").addHandler(Notes())
    try:
        app(prog_name="rotext")
    except RotextError as error:
        note(str(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        note(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(1)
