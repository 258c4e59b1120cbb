"""Starts a command on two cores: Typer checks the arguments on one while the other imports.

Each is a third of a short run, as Typer needs Pydantic and rotext needs NumPy.
"""

import os
import pickle
import sys
from contextlib import suppress
from functools import wraps
from importlib import import_module
from io import StringIO
from typing import Any, BinaryIO, NoReturn

from rotext.cli.app import COMMANDS, Command, command_named, make_app


def run_command(name: str = "", *, standalone: bool = True) -> None:
    """Unless it is `standalone`, a wrong call raises, and is not printed."""
    if _gains_from_a_child() and (arguments := _checked_by_a_child(name)):
        command_named(name)(**arguments)
        sys.stdout.flush()
    else:
        make_app(name)(prog_name="rotext", standalone_mode=standalone)


def _gains_from_a_child() -> bool:
    words = sys.argv[1:]
    needs_a_model = bool(words) and words[0] in COMMANDS.keys() - {"lemmatize", "corpora"}
    is_work = needs_a_model and {"-h", "--help"}.isdisjoint(words)
    return is_work and sys.platform == "linux" and os.process_cpu_count() != 1


def _checked_by_a_child(name: str) -> dict[str, Any] | None:
    """None if the call is wrong or the child fails. Typer then runs here, and says what it must."""
    command_named(name)  # Both need its module.
    try:
        reading, writing = os.pipe()
        with os.fdopen(reading, "rb") as answer:
            with os.fdopen(writing, "wb") as sink:
                if not (child := os.fork()):
                    _check(name, sink)
            import_module("rotext.model.classifier")
            pickled = answer.read()
    except OSError:
        return None
    with suppress(ChildProcessError):  # If the caller ignores SIGCHLD, so do we.
        os.waitpid(child, 0)
    return pickle.loads(pickled) if pickled else None


def _check(name: str, sink: BinaryIO) -> NoReturn:
    def stand_in(command: Command) -> Command:
        @wraps(command)
        def send(**arguments: object) -> None:
            sink.write(pickle.dumps(arguments))
            sink.close()

        return send

    try:
        sys.stdout = sys.stderr = StringIO()
        make_app(name, stand_in)()
    finally:
        os._exit(0)
