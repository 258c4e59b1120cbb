"""The command line of a benchmark that has several parts."""

import argparse
import logging
from collections.abc import Callable
from pathlib import Path


def data_and_parts[Part: Callable](
    description: str | None, *parts: Part
) -> tuple[Path, list[Part]]:
    """The data folder, and the parts that `--only` names. Also quiets rotext's notes."""
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=by_name, nargs="+", default=by_name)
    arguments = parser.parse_args()
    logging.getLogger("rotext").setLevel(logging.ERROR)
    return arguments.data, [by_name[name] for name in arguments.only]
