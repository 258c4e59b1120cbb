"""Flat arrays that stand in for lists of lists, and for sets."""

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
Indices = NDArray[np.intp]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def ranges(starts: Indices, sizes: Indices) -> Indices:
    """Every `range(start, start + size)`, end to end."""
    places: Indices = (starts + sizes - np.add.accumulate(sizes)).repeat(sizes)
    places += np.arange(len(places))
    return places


def bounds_of(sizes: Indices) -> Indices:
    """Where each of some runs of these sizes starts, and where the last one ends."""
    bounds = np.zeros(len(sizes) + 1, np.intp)
    np.add.accumulate(sizes, out=bounds[1:])
    return bounds


def distinct[Whole: np.integer](keys: NDArray[Whole]) -> NDArray[Whole]:
    """Like `np.unique`, which is several times slower on large arrays of keys."""
    keys = np.sort(keys)
    return keys.compress(starts_a_run(keys))


def starts_a_run(values: NDArray[np.integer]) -> Mask:
    """Which values differ from the one before."""
    is_first = np.empty(len(values), bool)
    is_first[:1] = True
    np.not_equal(values[1:], values[:-1], out=is_first[1:])
    return is_first


def distinct_by_document(documents: Indices, numbers: Indices) -> tuple[Indices, Indices]:
    """Each (document, number) once, in order."""
    bits = int(numbers.max(initial=0)).bit_length()
    codes = (documents << bits) | numbers
    # A batch nearly always fits in 32 bits, which sort in half the time.
    codes = distinct(codes.astype(np.int32) if codes.max(initial=0) < 2**31 else codes)
    return (codes >> bits).astype(np.intp), (codes & (1 << bits) - 1).astype(np.intp)
