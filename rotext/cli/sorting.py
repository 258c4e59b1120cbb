"""`sort`."""

import signal
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import rotext
from rotext.cli import options
from rotext.cli.console import note, progress_bars, safe
from rotext.cli.fitting import terminal_width
from rotext.cli.output import Format, Row, excerpt, print_records, print_rows
from rotext.errors import UsageError
from rotext.progress import track

if TYPE_CHECKING:
    from rotext.delivery.sorting import Decision

_COLUMNS = ("action", "folder", "probability", "from", "subject", "note")
_USUAL_REST = 42


def sort(
    mailbox: Annotated[
        str, typer.Argument(metavar="MAILBOX", help="A Maildir, or imaps://user@host[:port].")
    ],
    model: Annotated[
        Path | None, options.model_option("The model. Only --undo needs none.")
    ] = None,
    apply: Annotated[
        bool, typer.Option("--apply", help="Move and learn. Without it, only show the plan.")
    ] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Go on sorting as mail arrives.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Bring back the last run's mail.")] = False,
    again: Annotated[
        bool, typer.Option("--all", help="Also look at mail that earlier runs left or undid.")
    ] = False,
    interval: Annotated[
        float, typer.Option(metavar="SECONDS", min=0.05, max=3600, help="How often --watch looks.")
    ] = 5,
    min_precision: options.MinPrecision = None,
    format: options.Output = Format.table,
) -> None:
    """File new mail into the folders named for its labels.

    Unsure mail stays. Mail that you move back is learned, and not moved again. The IMAP password
    comes from ROTEXT_IMAP_PASSWORD, the file in ROTEXT_IMAP_PASSWORD_FILE, or a prompt.

    \b
    Example:
      rotext sort imaps://ana@mail.example.ro --model ana.rotext --apply
    """
    from rotext.delivery import sorting

    if undo and (watch or again):
        raise UsageError("--undo goes with neither --watch nor --all; give one of them")
    if watch and format is Format.json:
        raise UsageError("--watch would never finish a JSON array; use --format jsonl")
    if not undo and not model:
        raise UsageError("there is no model to sort with; give --model FILE")
    classifier = rotext.Classifier.load(model, min_precision) if model and not undo else None
    if classifier and min_precision is not None:
        options.note_precision(classifier)
    with sorting.open_mailbox(mailbox) as opened:
        if not classifier:
            _report(sorting.undo(opened, apply), apply, format, "there is no mail to bring back")
            return
        sorter = sorting.Sorter(opened, classifier, apply, again)
        if watch:
            _follow(sorting.watch(sorter, interval), apply, format)
            return
        _report(sorter.sort(), apply, format, "there is no new mail")
        if sorter.skipped:
            note(f"left in the inbox by earlier runs: {sorter.skipped}; --all looks at them again")


def _report(decisions: Iterable[Decision], apply: bool, format: Format, if_none: str) -> None:
    # All the work comes first, so that a pager or a closed pipe cannot hold it up.
    made: list[Decision] = []
    try:
        with progress_bars():
            made.extend(track(decisions, "Sorting"))
    except BaseException:
        if moved := apply and sum(decision.action == "move" for decision in made):
            note(f"moved at least {moved} before stopping")
        raise
    if format is not Format.table:
        _print_data(made, apply, format)
    elif made:
        print_rows(_COLUMNS, map(_row, made))
    count = Counter(decision.action.value for decision in made)
    move, learn, stay = count["move"], count["learn"], count["stay"]
    if not made:
        note(if_none)
    elif apply:
        note(f"moved {move}, learned {learn}, left {stay}")
    else:
        note(f"would move {move}, learn {learn} and leave {stay}; nothing changes without --apply")
    if failed := [decision for decision in made if decision.action == "fail"]:
        note(f"could not move {len(failed)}: {failed[0].reason}")
        raise SystemExit(1)


def _follow(decisions: Iterator[Decision], apply: bool, format: Format) -> None:
    """Prints each decision as it is made, until a signal ends the watch."""
    if not apply:
        note("showing the plan only; nothing changes without --apply")
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        if format is Format.table:
            line = "%-5s  %-12s  %-5s  %-{}s  %-{}s  %s".format(*_widths())
            for decision in decisions:
                print(safe((line % tuple(_row(decision))).rstrip()))
        else:
            _print_data(decisions, apply, format)


def _print_data(decisions: Iterable[Decision], apply: bool, format: Format) -> None:
    from rotext.delivery.sorting import Decision

    if format is Format.csv:
        print_rows([*Decision._fields, "applied"], ((*d, apply) for d in decisions), format)
    else:
        print_records((d._asdict() | {"applied": apply} for d in decisions), format)


def _row(decision: Decision) -> Row:
    probability = "" if decision.probability is None else f"{decision.probability:.3f}"
    reason = decision.reason
    if decision.label and decision.action in ("stay", "learn"):
        reason = f"{decision.label}: {reason}" if reason else decision.label
    sender, subject = map(excerpt, (decision.sender, decision.subject), _widths(), strict=True)
    if not (sender or subject):
        subject = decision.id
    return decision.action.value, decision.folder, probability, sender, subject, reason


def _widths() -> tuple[int, int]:
    """Of the sender and the subject, which give way on a narrow terminal."""
    room = min(70, max(30, terminal_width() - _USUAL_REST))
    return room * 3 // 7, room * 4 // 7
