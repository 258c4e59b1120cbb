"""Works on each distinct run of text between spaces once, in bounded memory."""

from collections.abc import Callable

_LONGEST_KEPT = 40
_MOST_KEPT = 250_000


class ChunkCache[T](dict[str, T]):
    """A hit runs no Python code."""

    def __init__(self, work: Callable[[str], T]) -> None:
        self._work = work

    def __missing__(self, chunk: str) -> T:
        result = self._work(chunk)
        if len(chunk) <= _LONGEST_KEPT:
            if len(self) >= _MOST_KEPT:
                self.clear()
            self[chunk] = result
        return result
