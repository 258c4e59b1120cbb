"""Nested dataclasses of arrays, as `.npy` blobs by name."""

import io
import json
from collections.abc import Iterator, Sequence
from dataclasses import Field, fields, is_dataclass
from types import NoneType
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_128


def _members(kind: Any, name: str) -> Iterator[tuple[Field[Any], str]]:
    """Each field, and the name that it is stored under. A method's own parts go by theirs alone."""
    for member in fields(kind):
        is_top = name == "method" and is_dataclass(member.type)
        yield member, member.name if is_top else f"{name}.{member.name}"


def blobs_of(part: Any, name: str) -> Iterator[tuple[str, bytes]]:
    for member, stored in _members(part, name):
        if is_dataclass(value := getattr(part, member.name)):
            yield from blobs_of(value, stored)
        elif value is not None:
            np.save(file := io.BytesIO(), value)
            yield stored, file.getvalue()


def from_blobs(kind: Any, name: str, blobs: dict[str, bytes]) -> Any:
    if kind is int:
        return int(_array(blobs[name]))
    if NoneType in get_args(kind):
        is_stored = any(stored.startswith(f"{name}.") for stored in blobs)
        return from_blobs(get_args(kind)[0], name, blobs) if is_stored else None
    if not is_dataclass(kind):
        return _array(blobs[name])
    make: Any = kind
    return make(
        *(from_blobs(member.type, stored, blobs) for member, stored in _members(kind, name))
    )


def _array(blob: bytes) -> NDArray[Any]:
    """A read-only view. `np.load` would make a copy, which shows in the time of one mail."""
    np.lib.format.read_magic(file := io.BytesIO(blob))
    shape, by_column, dtype = np.lib.format.read_array_header_1_0(file)
    return np.frombuffer(blob, dtype, offset=file.tell()).reshape(
        shape, order="F" if by_column else "C"
    )


def checksum_of(labels: Sequence[str], blobs: dict[str, bytes]) -> str:
    checksum = xxh3_128(json.dumps(labels).encode())
    for name in sorted(blobs):
        checksum.update(blobs[name])
    return checksum.hexdigest()
