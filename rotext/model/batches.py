"""A stream of documents in batches, on one core or several."""

import copy
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice

from rotext.batching import batched_by_size
from rotext.document import Document
from rotext.sources.mail.message import Item, RawMail

_BATCHES_WORTH_WORKERS = 4

_Packed = Item | tuple[str, str, str, str, tuple[str, ...], float | None, str | None]


def map_batches[T, Result](
    method: Callable[[T, list[Item]], Result], owner: T, items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """A result for each batch, in order. Workers start on large input, with a copy of `owner`."""
    rest = batched_by_size(items, _size)
    first = list(islice(rest, _BATCHES_WORTH_WORKERS if workers > 1 else 0))
    batches = chain(first, rest)
    if len(first) < _BATCHES_WORTH_WORKERS:
        return map(partial(method, owner), batches)
    from rotext.model.workers import map_in_workers

    jobs = (list(map(_packed, batch)) for batch in batches)
    return map_in_workers(partial(_on_packed, method, copy.copy(owner)), jobs, workers)


def _size(item: Item) -> int:
    return len(item.raw) if isinstance(item, RawMail) else len(item.text) + len(item.row)


def _packed(item: Item) -> _Packed:
    """Without a table's row, which takes about as long to pickle as to score."""
    if isinstance(item, RawMail) or item.forwarded or item.was_flagged:
        return item
    return item.text, item.id, item.subject, item.sender, item.traits, item.date, item.error


def _unpacked(packed: _Packed) -> Item:
    if isinstance(packed, RawMail | Document):
        return packed
    text, id, subject, sender, traits, date, error = packed
    return Document(text, None, id, subject, sender, traits, date, error=error)


def _on_packed[T, Result](
    method: Callable[[T, list[Item]], Result], owner: T, batch: list[_Packed]
) -> Result:
    return method(owner, list(map(_unpacked, batch)))
