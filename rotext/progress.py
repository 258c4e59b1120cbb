"""How long work tells whoever is watching. By default nobody is."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol


class Watcher(Protocol):
    def start(self, description: str, total: int | None) -> int: ...
    def advance(self, task: int) -> None: ...
    def finish(self, task: int) -> None: ...


watcher: Watcher | None = None


def track[T](items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yields the items, and counts each one as done when the next is asked for."""
    if (watching := watcher) is None:
        yield from items
        return
    task = watching.start(description, total)
    try:
        for item in items:
            yield item
            watching.advance(task)
    finally:
        watching.finish(task)


@contextmanager
def working(description: str) -> Iterator[None]:
    """Marks work that has no steps to count."""
    yield from track([None], description)
