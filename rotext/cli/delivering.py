"""The commands that a mail server calls: `filter` and `serve`."""

import logging
import signal
import sys
from io import TextIOWrapper
from typing import Annotated

import typer

import rotext
from rotext.cli import options
from rotext.cli.passing import pass_mail


def filter(model: options.Model, min_precision: options.MinPrecision = None) -> None:
    """Add verdict headers to a mail, for a mail server.

    The mail is copied from standard input to standard output.
    Exits 0 once the whole mail is written, with X-Rotext-Error if it could not be classified.
    Exits 75, which makes a mail server try again, if it was not written.

    \b
    Example:
      rotext filter --model mail.rotext < new.eml
    """
    from rotext.delivery.verdict import Verdict

    pass_mail(lambda mail: Verdict.of(mail, rotext.Classifier.load(model, min_precision)))


def serve(
    model: options.Model,
    listen: Annotated[
        str, typer.Option(metavar="ADDRESS", help="HOST:PORT, or the path of a Unix socket.")
    ] = "127.0.0.1:783",
    allow: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NETWORK",
            help="Let in only these addresses or networks. Needed anywhere but on loopback.",
        ),
    ] = None,
    allow_tell: Annotated[
        bool, typer.Option("--allow-tell", help="Let clients teach the model, as spamc -L does.")
    ] = False,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Scoring processes. By default, one a core.")
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long a client has to send its mail.")
    ] = 30,
    min_precision: options.MinPrecision = None,
) -> None:
    """Answer spamc, Exim and Haraka as SpamAssassin's spamd does.

    \b
    Example:
      rotext serve --model mail.rotext --listen 127.0.0.1:7830
    """
    from rotext.delivery.serving import Server

    server = Server(
        model,
        listen,
        allow=allow or (),
        allow_tell=allow_tell,
        workers=options.cores() if workers is None else workers,
        timeout=timeout,
        min_precision=min_precision,
    )
    logging.getLogger("rotext.delivery.serving").setLevel(logging.INFO)
    if isinstance(sys.stderr, TextIOWrapper):
        # One write a line, even under PYTHONUNBUFFERED, or the workers' lines would mingle.
        sys.stderr.reconfigure(line_buffering=True, write_through=False)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: server.stop())
    # It tells spamd to reload, which this server does unasked.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    server.run()
