"""`info` and `corpora`."""

from math import ceil, log10
from typing import Annotated

import typer

from rotext.cli import options
from rotext.cli.console import progress_bars
from rotext.cli.output import (
    Format,
    print_as_csv,
    print_json,
    print_records,
    print_result,
    print_rows,
)
from rotext.progress import working


def info(model: options.ModelOrStarter = None, format: options.Output = Format.table) -> None:
    """Describe a model: its labels, settings and size.

    \b
    Example:
      rotext info --model mail.rotext
    """
    facts = options.model_or_starter(model).info()
    if format in (Format.json, Format.jsonl):
        print_json(facts, format)
        return
    examples, cutoffs = facts.pop("labels"), facts.pop("sure_above")
    for kind, cutoff in (gaps := facts.pop("spam_sure_above")).items():
        cutoffs[f"{facts['spam_label']} ({kind})"] = cutoff
    if format is Format.csv:
        counts = [(f"examples of {label}", count) for label, count in examples.items()]
        sure = [(f"sure_above of {label}", cutoff) for label, cutoff in cutoffs.items()]
        print_rows(["name", "value"], [*counts, *sure, *facts.items()], format)
        return
    sizes = {label: f"{count:,}" for label, count in examples.items()}
    rows = [
        (name, sizes.get(name, ""), _shown_cutoff(cutoffs.get(name, 1))) for name in sizes | cutoffs
    ]
    print_rows(["label", "examples", "sure above"], rows)
    print()
    facts["coverage"] = f"{facts['coverage']:.1%} of held-out examples were sure"
    facts["coverage"] += ", if spam of every kind could be" if gaps else ""
    print_rows([], [(name.replace("_", " "), _shown(value)) for name, value in facts.items()])


def corpora(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="A corpus to fetch into the cache.")
    ] = None,
    format: options.Output = Format.table,
) -> None:
    """List the corpora that can be given by name, or fetch one.

    \b
    Example:
      rotext corpora laroseda
    """
    from rotext.sources import corpora as known
    from rotext.sources.charsets import printable

    if name:
        with progress_bars(), working("Fetching"):
            folder = known.fetch(name)
        print_result({"name": name, "folder": printable(folder)}, printable(folder), format)
        return
    records = [
        {
            "name": corpus.name,
            "status": "bundled" if corpus.bundled else "cached" if corpus.cached else "not fetched",
            "licence": corpus.licence,
            "description": corpus.description,
            "citation": corpus.citation,
        }
        for corpus in known.corpora().values()
    ]
    if format is Format.csv:
        print_as_csv(records)
    elif format is Format.table:
        for record in records:
            print("{name} ({status}; {licence})\n  {description}".format_map(record))
            if record["citation"]:
                print(f"  Cite: {record['citation']}")
    else:
        print_records(records, format)


def _shown_cutoff(cutoff: float) -> str:
    """With enough digits that it does not read as 1."""
    return f"{cutoff:.{max(3, ceil(-log10(1 - cutoff)))}f}" if cutoff < 1 else "never"


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, int) else str(value or "none")
