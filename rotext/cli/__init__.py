"""The command line. Commands parse, call and print; only here do errors become exit codes."""

import gc
import os
import sys

from rotext.errors import RotextError, UsageError

# Importing and reading make many objects and few cycles, so collecting often is a waste.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    # Nothing here gains from threaded BLAS, and starting its threads slows every run.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    arguments = sys.argv[1:]
    if _calls_filter(arguments):
        from rotext.cli.passing import run_filter

        run_filter()
    from rotext.cli.console import note, show_notes, standard_streams

    show_notes()
    with standard_streams():
        try:
            from rotext.cli.starting import run_command

            run_command(*arguments[:1])
        except RotextError as error:
            note(str(error))
            sys.exit(2 if isinstance(error, UsageError) else 1)
        except BrokenPipeError:
            sys.exit(1)
        except OSError as error:
            cause = error.strerror or str(error)
            note(f"{error.filename}: {cause}" if error.filename else cause)
            sys.exit(1)
        except MemoryError:
            note("there is not enough memory; free some, or give less data at a time")
            sys.exit(1)
        except KeyboardInterrupt:
            sys.exit(130)
        except ImportError as error:  # What a compiled module makes of Ctrl-C while it loads.
            if not isinstance(error.__cause__, KeyboardInterrupt):
                raise
            sys.exit(130)
        finally:
            gc.freeze()  # Spares the interpreter a last pass over everything.


def _calls_filter(arguments: list[str]) -> bool:
    """An option in front of the command is a wrong call, but one that a mail may be waiting on."""
    return "filter" in arguments and (arguments[0] == "filter" or arguments[0].startswith("-"))
