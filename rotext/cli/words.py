"""Documents' words with their lemmas, as they are printed.

Laying a word out takes longer than lemmatising it, so it too is done once a distinct chunk.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from rotext.cli.console import safe
from rotext.cli.output import (
    ROWS_MEASURED,
    Format,
    aligner,
    as_csv,
    as_json,
    print_objects,
    print_rows,
)
from rotext.cli.watching import watched
from rotext.model.batches import map_batches
from rotext.romanian import Word, lemmatize
from rotext.romanian.chunk_cache import ChunkCache
from rotext.sources.mail.message import Item, load

_CHARACTERS_MEASURED = 5000
_CHUNKS_A_RUN = 10_000


class _LaidOut(NamedTuple):
    id: str
    error: str | None
    runs: list[str]
    """The words end to end, in runs so that none is copied whole. No word holds a line end."""


class _Layout:
    def __init__(self, format: Format, sample: list[Word]) -> None:
        self._arguments = format, sample
        lay_out = _word_layout(format, sample)
        self._chunks = ChunkCache(lambda chunk: "".join(map(lay_out, lemmatize(chunk))))

    def __reduce__(self) -> tuple[type[_Layout], tuple[Format, list[Word]]]:
        return _Layout, self._arguments

    def of(self, items: Sequence[Item]) -> list[_LaidOut]:
        documents = (load(item, whole=False) for item in items)
        return [_LaidOut(each.id, each.error, self._runs(each.content)) for each in documents]

    def _runs(self, text: str) -> list[str]:
        chunks = text.split()
        runs = (
            "".join(map(self._chunks.__getitem__, chunks[start : start + _CHUNKS_A_RUN]))
            for start in range(0, len(chunks), _CHUNKS_A_RUN)
        )
        return list(filter(None, runs))


def print_words(items: Iterator[Item], format: Format, workers: int) -> None:
    sample, items = _sampled(items)
    batches = map_batches(_Layout.of, _Layout(format, sample), items, workers)
    with watched(chain.from_iterable(batches), "Lemmatising") as documents:
        if format is Format.table:
            print(f"{aligner(sample)(Word._fields)}  id")
            _print_lines(documents, "\n", lambda id: f"  {safe(id)}\n")
        elif format is Format.csv:
            print_rows([*Word._fields, "id"], [], format)
            _print_lines(documents, "\r\n", lambda id: as_csv(["", id]))
        else:
            print_objects(map(_object, documents), format)


def _sampled(items: Iterator[Item]) -> tuple[list[Word], Iterator[Item]]:
    """The first words, which set a table's widths, and all the items."""
    first, sample = [], [Word(*Word._fields)]
    for document in map(load, islice(items, ROWS_MEASURED)):
        first.append(document)
        sample += lemmatize(document.content[:_CHARACTERS_MEASURED])
        if len(sample) > ROWS_MEASURED:
            break
    return sample[:ROWS_MEASURED], chain(first, items)


def _word_layout(format: Format, sample: list[Word]) -> Callable[[Word], str]:
    if format is Format.table:
        aligned = aligner(sample)
        return lambda word: aligned(word) + "\n"
    if format is Format.csv:
        return as_csv
    return lambda word: "," + as_json({"form": word.form, "lemma": word.lemma})


def _print_lines(documents: Iterator[_LaidOut], end: str, with_id: Callable[[str], str]) -> None:
    for document in documents:
        for run in document.runs:
            sys.stdout.write(run.replace(end, with_id(document.id)))


def _object(document: _LaidOut) -> tuple[str, ...]:
    first, *rest = document.runs or [""]  # Each word opens with a comma, which the first drops.
    error = f',"error":{as_json(document.error)}' if document.error else ""
    return f'{{"id":{as_json(document.id)},"words":[{first[1:]}', *rest, f"]{error}}}"
