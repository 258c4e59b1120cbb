"""Items in runs that fit in memory together, or in groups by a key."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator


def batched_by_size[T](
    items: Iterable[T],
    size_of: Callable[[T], int],
    full_size: int = 300_000,
    most_items: int = 4096,
) -> Iterator[list[T]]:
    """By default, enough characters for NumPy to pay, and few enough to stay in cache."""
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= full_size or len(batch) == most_items:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def grouped[T, K](items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
