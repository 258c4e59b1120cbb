"""The one analysis path: documents to bags of forms, with each distinct chunk analysed once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from struct import Struct
from typing import TypeVar

import numpy as np

from rotext.bayes.bags import Bags
from rotext.bayes.forms import EDGE, TRAIT, Forms
from rotext.bayes.keys import LARGEST_BATCH, Indices
from rotext.document import Document
from rotext.model.analyzers import make_analyzer
from rotext.model.glossary import Glossary, Meanings
from rotext.model.settings import Settings
from rotext.romanian import tokenize

T = TypeVar("T")

_LONGEST_FORM = 80
_BATCH_CHARACTERS = 500_000
_CACHED_CHUNKS = 250_000
_LONGEST_CACHED_CHUNK = 120
_NUMBER = Struct("i")


def batched(items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """Runs of items that are large enough for NumPy to pay, and small enough to stay in cache."""
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= _BATCH_CHARACTERS or len(batch) == LARGEST_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def document_size(document: Document) -> int:
    return len(document.text)


class Reader(dict[bytes, bytes]):
    """Maps each whitespace-separated chunk to its forms' numbers, packed.

    A text is then read by C alone: split, look up, join.
    """

    def __init__(self, settings: Settings, glossary: Glossary, keep_meanings: bool = False) -> None:
        self.analyzer = make_analyzer(settings.analyzer)
        self.meanings = Meanings(self.analyzer, glossary, keep_meanings)
        self.forms = Forms(self.meanings.read, settings.uses_pieces)

    def __missing__(self, chunk: bytes) -> bytes:
        form_of, forms, pack = self.analyzer.form, self.forms, _NUMBER.pack
        numbers = bytearray()
        for token in tokenize(chunk.decode()):
            if form := form_of(token):
                numbers += pack(forms[form[:_LONGEST_FORM]])
        packed = bytes(numbers)
        if len(chunk) <= _LONGEST_CACHED_CHUNK:
            self[chunk] = packed
        return packed

    @property
    def is_full(self) -> bool:
        """A long-lived reader must then be replaced, to bound its memory."""
        return max(len(self), len(self.forms)) > _CACHED_CHUNKS

    def read(self, documents: Sequence[Document]) -> Bags:
        subjects = [self._packed(d.subject) if d.subject else b"" for d in documents]
        texts = [
            subject + self._packed(document.text)
            for subject, document in zip(subjects, documents, strict=True)
        ]
        edge = _NUMBER.pack(EDGE)
        traits = [self.forms[trait_form(t)] for document in documents for t in document.traits]
        return Bags.from_tokens(
            self.forms,
            np.frombuffer(edge.join([b"", *texts, b""]), np.intc).astype(np.intp),
            _lengths(texts) // _NUMBER.size,
            _lengths(subjects) // _NUMBER.size,
            np.array(traits, np.intp),
            _lengths([document.traits for document in documents]),
        )

    def written_forms(self, document: Document) -> Iterator[tuple[str, str]]:
        """Each token as it was written, with the form that `read` makes of it."""
        for text in map(_encodable, (document.subject, document.text)):
            prepared = tokenize(self.analyzer.prepare(text))
            for written, token in zip(tokenize(text), prepared, strict=True):
                if form := self.analyzer.form(token):
                    yield written, form[:_LONGEST_FORM]

    def _packed(self, text: str) -> bytes:
        chunks = self.analyzer.prepare(text).encode(errors="replace").split()
        return b"".join(map(self.__getitem__, chunks))


def trait_form(trait: str) -> str:
    return TRAIT + _encodable(trait[:_LONGEST_FORM]).replace("\n", " ")


def _encodable(text: str) -> str:
    """Without the lone surrogates that JSON and file names can hold."""
    return text.encode(errors="replace").decode()


def _lengths(items: Sequence[Sequence[object]]) -> Indices:
    return np.fromiter(map(len, items), np.intp, len(items))
