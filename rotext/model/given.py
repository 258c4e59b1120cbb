"""What Python callers may pass for a document or for training data."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from rotext.document import Document
from rotext.errors import UsageError
from rotext.sources import RawMail, load, read
from rotext.sources.inputs import Documents, unparsed
from rotext.sources.mail.message import Item

if TYPE_CHECKING:
    from email.message import Message

type Given = str | bytes | Message | Document | RawMail
"""A text, a mail, or what `rotext.read` yields."""
type Data = str | os.PathLike[str] | Iterable[Document | tuple[Given, str]]
"""A path or corpus name, labelled documents, or (document, label) pairs."""


def as_item(given: Given) -> Item:
    if isinstance(given, str):
        return Document(given)
    if isinstance(given, Item):
        return given
    if isinstance(given, bytes):
        return RawMail(given)
    from email.message import Message

    if isinstance(given, Message):
        return RawMail(_bytes_of(given))
    if is_missing(given):
        raise UsageError(f'a text is missing ({given}); leave it out, or give "" for it')
    if isinstance(given, list | Iterator):
        raise UsageError("one document was expected; give many to a call such as classify_many")
    raise UsageError(
        f"{given!r:.60} is not a document; give a text, a mail's bytes, "
        "or what rotext.read() yields for a file"
    )


def is_missing(value: object) -> bool:
    """As a data frame marks an empty cell."""
    return value is None or (isinstance(value, float) and value != value)


def _bytes_of(message: Message) -> bytes:
    try:
        return message.as_bytes(policy=message.policy.clone(max_line_length=None))
    except UnicodeError as error:
        raise UsageError(
            "the message was made from a string, and cannot be written as mail; give its bytes"
        ) from error


def as_items(many: Iterable[Given]) -> Iterator[Item]:
    if isinstance(many, str | bytes | os.PathLike | Item) or hasattr(many, "get_payload"):
        raise UsageError("many documents were expected; give a list, or rotext.read(path)")
    if getattr(many, "shape", ())[1:] == (1,):  # A data frame of one column.
        many = np.asarray(many)[:, 0]
    # A loop over a data frame or a dictionary would classify its names.
    if isinstance(many, Mapping) or getattr(many, "ndim", 1) != 1:
        raise UsageError("the input has columns or keys; give its texts alone, as one column")
    return map(as_item, unparsed(many, labelled=False))


def as_document(given: Given, label: str | None = None) -> Document:
    document = load(as_item(given))
    return document if label is None else replace(document, label=label)


def labelled(data: Data) -> Iterator[Document]:
    if isinstance(data, str | os.PathLike):
        return read(data, labelled=True)
    if hasattr(data, "columns"):
        raise UsageError("a data frame is no list of examples; give zip(its texts, its labels)")
    return data if isinstance(data, Documents) else map(_labelled_document, data)


def _labelled_document(example: Document | tuple[Given, str]) -> Document:
    match example:
        case Document(label=str() | None):
            return example
        case Document(label=other):
            raise _not_a_string(other)
        case [given, str(label)]:
            return as_document(given, label)
        case [_, label]:
            raise _not_a_string(label)
    raise UsageError(
        f"{example!r:.60} is not an example; "
        "give (text, label) pairs, one path, or rotext.read(*paths, labelled=True)"
    )


def _not_a_string(label: object) -> UsageError:
    return UsageError(f"the label {label!r:.60} is not a string; give labels as strings")
