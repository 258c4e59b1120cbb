"""Gathers the commands. Their modules import the library only when they run."""

import sys
from typing import Annotated

import typer

from rotext import __version__
from rotext.cli import classifying, delivering, describing, evaluating, sorting, training

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    # Inside the command, Typer still turns a closed pipe into a quiet exit.
    result_callback=lambda *_, **__: sys.stdout.flush(),
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"rotext {__version__}")
        raise typer.Exit


@app.callback()
def rotext(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Classify Romanian text and mail, however it is inflected or spelt."""


for command in (
    training.train,
    classifying.classify,
    classifying.explain,
    *evaluating.COMMANDS,
    classifying.lemmatize,
    training.learn,
    training.forget,
    training.refit,
    training.export,
    *delivering.COMMANDS,
    *sorting.COMMANDS,
    describing.info,
    describing.corpora,
):
    app.command()(command)
