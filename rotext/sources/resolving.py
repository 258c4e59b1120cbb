"""What the name of an input stands for: a file, a folder, an account, a corpus or a part."""

import io
import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from copy import copy
from functools import partial
from glob import glob
from itertools import islice
from pathlib import Path
from typing import NamedTuple, cast

from rotext.errors import InputError
from rotext.paths import DENIED, from_home, is_denied
from rotext.sources.charsets import printable
from rotext.sources.files import scan_file, scan_stream
from rotext.sources.kinds import STANDARD_INPUT
from rotext.sources.mail.message import Item
from rotext.sources.options import Options

_NUMBERED = re.compile(r"(.+):(\d+)")
_LIKE_A_TEXT = re.compile(r"[^/\\]* [^/\\]*|\w+")
_SHEET = re.compile(r"(.+\.(?:xls[xmb]?|ods))#(.+)", re.I)


class Source(NamedTuple):
    name: str
    items: Callable[[Options], Iterator[Item]]
    label: str | None = None
    path: Path | None = None
    is_folder: bool = False
    number: str = ""
    """Of the one mail or row that is wanted."""


def resolve(given: str, labelled: bool) -> list[Source]:
    if sources := _matches(given):
        return sources
    label, _, rest = given.partition("=")
    if label.strip() and (sources := _matches(rest)):
        return [source._replace(label=printable(label)) for source in sources]
    missing = rest if rest and os.sep not in label else given
    if is_denied(missing):
        raise InputError(f"{printable(missing)}: {DENIED}")
    if rest and os.path.exists(label):  # noqa: PTH110
        cure = f"the label comes first, as in {printable(f'{rest}={label}')}"
    elif not labelled and _LIKE_A_TEXT.fullmatch(missing):
        cure = "check the name, or give a text with --text"
    else:
        cure = "check the name"
    raise InputError(f"{printable(missing)}: no such file, folder or corpus; {cure}")


def _matches(given: str) -> list[Source]:
    """No shell expands the * of `spam=junk/*.eml`."""
    if source := _find(given):
        return [source]
    return list(filter(None, map(_find, sorted(glob(from_home(given))))))  # noqa: PTH207


def _find(given: str) -> Source | None:
    if given == STANDARD_INPUT:
        return Source(given, _scan_standard_input)
    if given.lstrip().lower().startswith("imap"):
        from rotext.sources.mailboxes.imap_address import ask_password, parse_address

        if address := parse_address(given):
            from rotext.sources.mailboxes.imap import scan_imap

            password = ask_password(address)
            return Source(
                str(address), partial(scan_imap, address, password), is_folder=not address.folder
            )
    for name in (given, from_home(given)):
        if os.path.isdir(name):  # noqa: PTH112 (Path's raises on a name that is too long)
            from rotext.sources.folders import scan_folder

            path = Path(name)
            return Source(printable(name), partial(scan_folder, path), path=path, is_folder=True)
        if os.path.exists(name):  # noqa: PTH110
            return Source(printable(name), partial(scan_file, Path(name), None), path=Path(name))
    from rotext.sources import corpora

    if corpora.is_corpus(given):
        return Source(given, lambda _: corpora.scan_corpus(given))
    return _find_part(given)


def _find_part(given: str) -> Source | None:
    """A workbook's sheet, or the mail or row of a file that has this id."""
    part = _NUMBERED.fullmatch(given) or _SHEET.fullmatch(given)
    if not (part and (whole := _find(part[1])) and whole.name != STANDARD_INPUT) or whole.is_folder:
        return None
    if part.re is _NUMBERED:
        return Source(whole.name, whole.items, number=part[2])
    sheet = printable(part[2])
    return Source(printable(given), lambda options: whole.items(options._replace(sheet=sheet)))


def with_numbers_picked(sources: list[Source]) -> Iterator[Source]:
    """A file is read once, however many of its mails or rows are asked for."""
    wanted = defaultdict[str, set[str]](set)
    picked: dict[str, dict[str, Item]] = {}

    def pick(source: Source, options: Options) -> Iterator[Item]:
        if source.name not in picked:
            # As `classify` read it, so that its ids hold.
            items = source.items(options._replace(labelled=False, label=None))
            numbered = ((item.id.rpartition(":")[2], item) for item in items)
            found = (pair for pair in numbered if pair[0] in wanted[source.name])
            picked[source.name] = dict(islice(found, len(wanted[source.name])))
        if not (item := picked[source.name].get(source.number)):
            raise InputError(f"no mail or row {source.number}; `rotext classify` lists their ids")
        yield copy(item)

    for source in sources:
        if source.number:
            wanted[source.name].add(source.number)
    return (each._replace(items=partial(pick, each)) if each.number else each for each in sources)


def _scan_standard_input(options: Options) -> Iterator[Item]:
    file = sys.stdin.buffer
    if not isinstance(file, io.BufferedReader):
        file = io.BufferedReader(cast(io.RawIOBase, file))
    return scan_stream(file, STANDARD_INPUT, None, options)
