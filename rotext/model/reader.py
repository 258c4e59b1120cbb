"""The one analysis path: documents to bags of forms, with each distinct chunk analysed once."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from rotext.bayes.arrays import Indices, bounds_of, ranges
from rotext.bayes.bags import Bags
from rotext.bayes.forms import TRAIT, Forms
from rotext.bayes.growing import Growing, Numbering
from rotext.document import Document, encodable
from rotext.model.analyzers import make_analyzer
from rotext.model.chunks import Chunks
from rotext.model.glossary import Glossary, Meanings
from rotext.model.settings import Settings
from rotext.romanian import tokenize, tokenize_each

_LONGEST_FORM = 80
_CACHED_FORMS = 150_000
_CACHED_BYTES = 6_000_000


class Reader:
    """Remembers the forms of each distinct chunk, so that no Python runs for one met before."""

    def __init__(self, settings: Settings, glossary: Glossary, keep_meanings: bool = False) -> None:
        self.analyzer = make_analyzer(settings.analyzer)
        self.meanings = Meanings(self.analyzer, glossary, keep_meanings)
        self.forms = Forms(self.meanings.read, settings.uses_pieces)
        self._traits: Numbering[str] = Numbering()
        self._trait_forms = Growing(np.empty(0, np.intp))
        self._chunks = Chunks()
        self._chunk_forms = Growing(np.empty(0, np.intp))
        self._chunk_bounds = Growing(np.zeros(1, np.intp))
        self._chunk_bytes = 0

    @property
    def is_full(self) -> bool:
        """A long-lived reader must then be replaced, to bound its memory."""
        forms = len(self._traits) + len(self.forms)
        return forms > _CACHED_FORMS or self._chunk_bytes > _CACHED_BYTES

    def read(self, documents: Sequence[Document]) -> Bags:
        prepare = self.analyzer.prepare
        texts = [
            prepare(text).encode(errors="replace") if text else b""
            for document in documents
            for text in (document.subject, document.text)
        ]
        places, chunks, new = self._chunks.cut(b" ".join(texts))
        if new:
            self._take_in(new)
        tokens, ends = self._tokens_of(chunks)
        bounds = ends.take(places.searchsorted(bounds_of(_lengths(texts) + 1)))
        starts, body_starts, stops = bounds[:-1:2], bounds[1::2], bounds[2::2]
        return Bags.from_tokens(
            self.forms,
            tokens,
            stops - starts,
            body_starts - starts,
            self._forms_of_traits(chain.from_iterable(document.traits for document in documents)),
            _lengths([document.traits for document in documents]),
        )

    def written_forms(self, document: Document) -> Iterator[tuple[str, str]]:
        """Each token as it was written, with the form that `read` makes of it."""
        for text in map(encodable, (document.subject, document.text)):
            written = tokenize(text)
            forms = _shortened(tokenize(self.analyzer.form(self.analyzer.prepare(text))))
            # Lower-casing can part a token, as it does that of "İstanbul".
            yield from zip(written if len(written) == len(forms) else forms, forms, strict=True)

    def _tokens_of(self, chunks: Indices) -> tuple[Indices, Indices]:
        """The chunks' forms end to end, and how many come before each chunk and after the last."""
        bounds = self._chunk_bounds.values
        starts = bounds.take(chunks)
        sizes = bounds.take(chunks + 1) - starts
        return self._chunk_forms.values.take(ranges(starts, sizes)), bounds_of(sizes)

    def _take_in(self, chunks: bytes) -> None:
        self._chunk_bytes += len(chunks)
        tokens, ends = tokenize_each(self.analyzer.form(chunks.decode()).split("\n"))
        self._chunk_bounds.extend(np.array(ends) + len(self._chunk_forms.values))
        self._chunk_forms.extend(self.forms.numbers(_shortened(tokens)))

    def _forms_of_traits(self, traits: Iterable[str]) -> Indices:
        numbers = self._traits.numbers(traits)
        if new := self._traits.since(len(self._trait_forms.values)):
            self._trait_forms.extend(self.forms.numbers(map(trait_form, new)))
        forms: Indices = self._trait_forms.values.take(numbers)
        return forms


def _shortened(tokens: list[str]) -> list[str]:
    for i in (_lengths(tokens) > _LONGEST_FORM).nonzero()[0]:
        tokens[i] = tokens[i][:_LONGEST_FORM]
    return tokens


def trait_form(trait: str) -> str:
    return TRAIT + encodable(trait[:_LONGEST_FORM]).replace("\n", " ")


def _lengths(items: Sequence[Sequence[object]]) -> Indices:
    return np.fromiter(map(len, items), np.intp, len(items))
