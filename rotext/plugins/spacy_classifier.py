"""The spaCy component `rotext_classifier`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example

from rotext.errors import ModelError
from rotext.model.classifier import Classifier

_FILE_NAME = "model.rotext"


class ClassifierComponent:
    """Fills `doc.cats` with each label's probability."""

    def __init__(self, model: str | None) -> None:
        self._model = model
        self._classifier: Classifier | None = None

    @property
    def classifier(self) -> Classifier:
        """Opened on first use: a saved pipeline has its own copy, and the original may be gone."""
        if self._classifier is None:
            if self._model is None:
                raise ModelError(
                    'rotext_classifier has no model; add it with config={"model": "FILE"}'
                )
            self._classifier = Classifier.load(self._model)
        return self._classifier

    @property
    def labels(self) -> tuple[str, ...]:
        with suppress(ModelError):  # spaCy asks while it loads a pipeline, before `from_disk`.
            return self.classifier.labels
        return ()

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        """What `nlp.evaluate` reports, as it does for spaCy's own classifier."""
        return Scorer.score_cats(examples, "cats", labels=self.labels, multi_label=False)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in batched(docs, batch_size, strict=False):
            predictions = self.classifier.classify_many(doc.text for doc in batch)
            for doc, prediction in zip(batch, predictions, strict=True):
                doc.cats.update(prediction.probabilities)
                yield doc

    def to_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> None:
        """Saves a scoring-only copy, so that a shared pipeline carries no ledger."""
        Path(path).mkdir(parents=True, exist_ok=True)
        self.classifier.scoring_only().save(Path(path) / _FILE_NAME, overwrite=True)

    def from_disk(self, path: str | Path, exclude: Iterable[str] = ()) -> Self:
        self._classifier = Classifier.load(Path(path) / _FILE_NAME)
        return self

    def to_bytes(self, exclude: Iterable[str] = ()) -> bytes:
        with TemporaryDirectory() as folder:
            self.to_disk(folder)
            return Path(folder, _FILE_NAME).read_bytes()

    def from_bytes(self, data: bytes, exclude: Iterable[str] = ()) -> Self:
        with TemporaryDirectory() as folder:
            (path := Path(folder, _FILE_NAME)).write_bytes(data)
            self._classifier = Classifier.load(path).scoring_only()  # Into memory.
        return self
