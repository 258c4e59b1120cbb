"""An array and a numbering that only grow, for what is kept about each distinct form."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rotext.bayes.arrays import Indices


class Growing:
    """An array that grows at its end in amortised constant time."""

    def __init__(self, values: NDArray[Any]) -> None:
        self._room = self.values = values

    def extend(self, values: NDArray[Any]) -> None:
        start, stop = len(self.values), len(self.values) + len(values)
        if stop > len(self._room):
            self._room = np.empty((2 * stop, *values.shape[1:]), self._room.dtype)
            self._room[:start] = self.values
        self._room[start:stop] = values
        self.values = self._room[:stop]


class Numbering[T](defaultdict[T, int]):
    """Numbers each item when it is first looked up, without running any Python."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

    def numbers(self, items: Iterable[T]) -> Indices:
        return np.fromiter(map(self.__getitem__, items), np.intp)

    def since(self, start: int) -> list[T]:
        """The items from number `start` on."""
        return list(islice(reversed(self), len(self) - start))[::-1]
