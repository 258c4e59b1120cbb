"""What a classifier answered on a test set, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Self

import numpy as np

from rotext.bayes.arrays import Floats, Indices, Mask
from rotext.evaluation.dataset import Dataset
from rotext.evaluation.insights import Detail, Insights
from rotext.model.classifier import Classifier
from rotext.model.settings import Settings
from rotext.progress import track


@dataclass(frozen=True)
class Outcome:
    truths: Indices
    groups: Indices
    guesses: Indices
    confidences: Floats
    """The probability of each guess."""
    sure: Mask
    sure_by_default: Mask
    """As it would be without `min_precision`."""
    margins: Floats
    """Examples by labels: a score less the best other one. It cannot round to a tie at 1."""
    settings: Settings
    spam: int | None
    never_sure: frozenset[int]
    gaps: frozenset[str]
    vocabulary: int
    train_seconds: float
    classify_seconds: float
    insights: Insights

    @classmethod
    def of(
        cls,
        classifier: Classifier,
        dataset: Dataset,
        tested: Indices,
        detail: Detail,
        train_seconds: float = 0,
        workers: int = 1,
    ) -> Self:
        count = len(tested)
        numbers = {label: dataset.number_of(label) for label in classifier.labels}
        columns = np.array(list(numbers.values()))
        scores = np.full((count, len(dataset.labels)), -np.inf)
        guesses = np.zeros(count, np.intp)
        confidences, sure = np.zeros(count), np.zeros(count, bool)
        documents = dataset.take(tested)
        start = perf_counter()
        predictions = classifier.classify_many(documents, workers)
        for row, prediction in enumerate(track(predictions, "Classifying", count)):
            scores[row, columns] = list(prediction.scores.values())
            guesses[row] = numbers[str(prediction.label)]
            confidences[row], sure[row] = prediction.probability, prediction.sure
        classify_seconds = perf_counter() - start
        sure_by_default = sure
        if classifier.settings.min_precision:
            predictions = classifier.without_min_precision().classify_many(documents, workers)
            sure_by_default = np.array([prediction.sure for prediction in predictions])
        margins = _margins(scores)
        return cls(
            truths=dataset.truths[tested],
            groups=dataset.groups[tested],
            guesses=guesses,
            confidences=confidences,
            sure=sure,
            sure_by_default=sure_by_default,
            margins=margins,
            settings=classifier.settings,
            spam=numbers.get(classifier.spam_label or ""),
            never_sure=frozenset(numbers[k] for k, p in classifier.sure_above.items() if p >= 1),
            gaps=frozenset(classifier.gaps),
            vocabulary=classifier.info()["features"],
            train_seconds=train_seconds,
            classify_seconds=classify_seconds,
            insights=Insights.of(classifier, dataset, tested, guesses, margins.max(axis=1), detail),
        )

    @classmethod
    def pooled(cls, folds: Sequence[Self]) -> Self:
        def joined(name: str) -> Any:
            return np.concatenate([getattr(fold, name) for fold in folds])

        return cls(
            truths=joined("truths"),
            groups=joined("groups"),
            guesses=joined("guesses"),
            confidences=joined("confidences"),
            sure=joined("sure"),
            sure_by_default=joined("sure_by_default"),
            margins=joined("margins"),
            settings=folds[0].settings,
            spam=next((fold.spam for fold in folds if fold.spam is not None), None),
            never_sure=frozenset.intersection(*(fold.never_sure for fold in folds)),
            gaps=frozenset().union(*(fold.gaps for fold in folds)),
            vocabulary=round(sum(fold.vocabulary for fold in folds) / len(folds)),
            train_seconds=sum(fold.train_seconds for fold in folds),
            classify_seconds=sum(fold.classify_seconds for fold in folds),
            insights=Insights.pooled([fold.insights for fold in folds]),
        )


def _margins(scores: Floats) -> Floats:
    second, first = np.hsplit(np.partition(scores, -2, axis=1)[:, -2:], 2)
    margins: Floats = scores - np.where(scores == first, second, first)
    return margins
