"""Gathers the commands. Their modules import the library only when they run."""

import sys
from collections.abc import Callable
from importlib import import_module
from typing import Annotated

import typer

from rotext import __version__

COMMANDS = {
    "train": "training",
    "classify": "classifying",
    "explain": "classifying",
    "evaluate": "evaluating",
    "compare": "evaluating",
    "lemmatize": "classifying",
    "learn": "training",
    "update": "training",
    "forget": "training",
    "refit": "training",
    "export": "training",
    "filter": "delivering",
    "serve": "delivering",
    "sort": "sorting",
    "info": "describing",
    "corpora": "describing",
}
"""The module of each, in the order of the help."""


type Command = Callable[..., None]


def command_named(name: str) -> Command:
    command: Command = getattr(import_module(f"rotext.cli.{COMMANDS[name]}"), name)
    return command


def make_app(
    wanted: str = "", wrap: Callable[[Command], Command] = lambda same: same
) -> typer.Typer:
    """With only the `wanted` command, if there is one: Typer takes 2 ms to prepare each."""
    app = typer.Typer(
        callback=_rotext,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        # Inside the command, Typer still turns a closed pipe into a quiet exit.
        result_callback=lambda *_, **__: sys.stdout.flush(),
    )
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        app.command()(wrap(command_named(name)))
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"rotext {__version__}", flush=True)
        raise typer.Exit


def _rotext(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Classify Romanian text and mail, however it is inflected or spelt."""
