"""The one scoring path: documents to predictions."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple

from rotext.bayes.arrays import Floats, Mask
from rotext.bayes.bags import Bags
from rotext.bayes.calibration import LN_10, softmax
from rotext.bayes.keys import Kind, kinds_of
from rotext.bayes.table import Scores
from rotext.document import Document
from rotext.model.batches import map_batches
from rotext.model.fit import Fit
from rotext.model.ledger import Example, batched_bags, unpacked
from rotext.model.prediction import Explanation, Prediction, Share
from rotext.model.reader import Reader, trait_form
from rotext.model.settings import Settings
from rotext.model.sure import SureRule
from rotext.sources.mail.message import Item, load


class Assessment(NamedTuple):
    """A batch's predictions by column, which is cheap to send back from another process."""

    ids: list[str]
    errors: list[str | None]
    scores: Floats
    is_sure: Mask


class Scorer:
    """Scores with one `Fit`, and caches what it works out about each word. Thread-safe."""

    def __init__(self, fit: Fit, settings: Settings, spam_label: str | None = None) -> None:
        self.fit = fit
        self.sure = SureRule(fit, spam_label, settings.min_precision)
        self._spam_label = spam_label
        self._settings = settings
        self._lock = threading.Lock()
        self._forget_words()

    def __reduce__(self) -> tuple[type[Scorer], tuple[Fit, Settings, str | None]]:
        """A copy starts with a lock and a cache of its own."""
        return Scorer, (self.fit, self._settings, self._spam_label)

    def predict(self, item: Item) -> Prediction:
        return self.predictions(self.assess([item]))[0]

    def predict_many(self, items: Iterable[Item], workers: int) -> Iterator[Prediction]:
        assessments = map_batches(Scorer.assess, self, items, workers)
        return chain.from_iterable(map(self.predictions, assessments))

    def assess(self, items: Sequence[Item]) -> Assessment:
        documents = [load(item, whole=False) for item in items]
        with self._caches():
            bags = self._reader.read(documents)
            scores = self._score(bags)
            is_sure = self.sure.applied(documents, bags, scores)
        ids, errors = [d.id for d in documents], [d.error for d in documents]
        return Assessment(ids, errors, scores.scores, is_sure)

    def predictions(self, assessment: Assessment) -> list[Prediction]:
        ids, errors, scores, is_sure = assessment
        labels = self.fit.labels
        return [
            Prediction(id, None, error=error)
            if error
            else Prediction(
                id,
                labels[number],
                sure,
                dict(zip(labels, shares)),  # noqa: B905 (a keyword doubles the cost of zip)
                dict(zip(labels, logs)),  # noqa: B905
            )
            for id, error, number, sure, shares, logs in zip(
                ids,
                errors,
                scores.argmax(axis=1).tolist(),
                is_sure.tolist(),
                softmax(scores * LN_10).tolist(),
                scores.tolist(),
                strict=True,
            )
        ]

    def best_labels(self, examples: Iterable[Example]) -> list[str]:
        best: list[int] = []
        for batch in batched_bags(examples):
            with self._caches():
                scores = self._score(Bags.unpack(self._reader.forms, batch)).scores
            best += scores.argmax(axis=1).tolist()
        return [self.fit.labels[number] for number in best]

    def gaps_of(self, spams: Sequence[Example]) -> list[str]:
        """By the first batch of one spam or more."""
        if not self.sure.gap_cutoffs:
            return []
        with self._caches():
            return self.sure.gaps(next(unpacked(spams, self._reader.forms)))

    def explain(self, document: Document, label: str | None) -> Explanation:
        prediction = self.predict(document)
        label = label or str(prediction.label)
        column = self.fit.labels.index(label)
        # A reader of its own numbers this document's forms and no others.
        reader = Reader(self._settings, self.fit.glossary)
        bags = reader.read([document])
        by_form, constant = self.fit.method.shares(bags)
        share_of = dict(zip(bags.forms, by_form[:, column].tolist(), strict=True))
        is_word = dict(zip(bags.forms, kinds_of(bags.forms.terms()) == Kind.TERM, strict=True))

        tokens = list(reader.written_forms(document))
        counts = Counter(form for _, form in tokens)
        first_written = {form: written for written, form in reversed(tokens)}
        shares = [
            Share(
                first_written[form],
                reader.analyzer.show(first_written[form], term),
                share_of[form],
                counts[form],
                "word" if is_word[form] else "punctuation",
            )
            for form, term in zip(counts, reader.meanings.terms(list(counts)), strict=True)
        ]
        traits = {trait_form(trait): trait for trait in document.traits}
        shares += [Share(trait, "", share_of[form], 1, "header") for form, trait in traits.items()]
        is_unsure_spam = prediction.label == self._spam_label and not prediction.sure
        return Explanation(
            prediction,
            label,
            prediction.scores[label],
            float(constant[column]),
            sorted(
                (share for share in shares if share.share or share.kind == "word"),
                key=lambda share: -abs(share.share),
            ),
            [(written, share_of[form]) for written, form in tokens],
            self.sure.gaps(bags) if is_unsure_spam else [],
            is_unsure_spam and bool(self.sure.have_good_senders([document])),
        )

    @contextmanager
    def _caches(self) -> Iterator[None]:
        """For one thread at a time. Ctrl-C could leave them half updated, so it empties them."""
        with self._lock:
            try:
                yield
            except BaseException:
                self._forget_words()
                raise

    def _score(self, bags: Bags) -> Scores:
        scores = self.fit.method.score(bags)
        if self._reader.is_full:
            self._forget_words()
        return scores

    def _forget_words(self) -> None:
        self._reader = Reader(self._settings, self.fit.glossary)
