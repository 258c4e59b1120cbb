"""The scikit-learn estimator."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, column_or_1d
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_is_fitted

from rotext.errors import InputError, UsageError
from rotext.model.classifier import Classifier
from rotext.model.given import Given, as_items, is_missing
from rotext.sources.labels import Spellings, label_key


class RotextClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier over strings, raw mails or `Document`s, with `Classifier.train`'s options.

    Attributes
    ----------
    classes_ : the labels, in the order of `predict_proba`'s columns.
    classifier_ : the fitted `rotext.Classifier`, which can `explain` and `save`.
    """

    def __init__(self, method: str = "weighted", analyzer: str = "lemma", pieces: bool = True):
        self.method = method
        self.analyzer = analyzer
        self.pieces = pieces

    def fit(self, X: Iterable[Given], y: ArrayLike) -> Self:
        classes = _classes(y)
        names = _names(classes)
        self.classifier_ = Classifier.train(_examples(X, y, names), **self.get_params())
        self.classes_, self._names = classes, names
        return self

    def partial_fit(
        self, X: Iterable[Given], y: ArrayLike, classes: ArrayLike | None = None
    ) -> Self:
        """Learns more examples. A class may first appear in any call."""
        known = [self.classes_] if hasattr(self, "classes_") else []
        all_classes = _classes(y, *known, *([] if classes is None else [classes]))
        if not known:
            self.classifier_ = Classifier(**self.get_params())
        # True, 1 and 1.0 are one class, which keeps its first name.
        names = _names(all_classes) | (self._names if known else {})
        examples = _examples(X, y, names)
        _refuse_other_names(self.classifier_, {label for _, label in examples})
        self.classifier_.learn_many(examples)
        if self.classifier_.refit_due:
            self.classifier_.refit()
        self.classes_, self._names = all_classes, names
        return self

    def predict(self, X: Iterable[Given]) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        labels: NDArray[Any] = self.classes_[best]
        return labels

    def predict_proba(self, X: Iterable[Given]) -> NDArray[np.float64]:
        """A class with no example yet has probability 0."""
        check_is_fitted(self)
        names = [self._names[each] for each in self.classes_]
        if strangers := sorted(set(self.classifier_.labels) - set(names)):
            raise UsageError(f"{strangers[0]!r} is not among classes_; teach it with partial_fit")
        if not self.classifier_.labels and len(learned := self.classifier_.info()["labels"]) == 1:
            return np.tile([float(name in learned) for name in names], (len(list(as_items(X))), 1))
        rows: list[list[float]] = []
        for prediction in self.classifier_.classify_many(X):
            if prediction.error:
                raise InputError(f"document {len(rows)} cannot be read: {prediction.error}")
            rows.append([prediction.probabilities.get(name, 0.0) for name in names])
        return np.array(rows).reshape(-1, len(names))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


def _classes(*labels: ArrayLike) -> NDArray[Any]:
    if any(map(is_missing, np.asarray(labels[0], object).ravel())):
        raise UsageError("a label is missing; leave its example out")
    check_classification_targets(labels[0])
    classes: NDArray[Any] = unique_labels(*map(column_or_1d, labels))
    names = list(map(str, classes))
    if len(set(map(label_key, names))) < len(names) or any(n != " ".join(n.split()) for n in names):
        raise UsageError(
            "labels that differ only in case, spaces or diacritics are one label to rotext; "
            "tidy them, or number them with LabelEncoder"
        )
    return classes


def _names(classes: NDArray[Any]) -> dict[Any, str]:
    return {each: str(each) for each in classes}


def _refuse_other_names(classifier: Classifier, labels: set[str]) -> None:
    """`spam` would be learned as a model's `junk`, and its own class would stay empty."""
    spellings = Spellings(classifier.labels, classifier.spam_label)
    for label in labels:
        if spellings[label] != label:
            raise UsageError(
                f"{label!r} means {spellings[label]!r} to this model; number the labels with "
                "LabelEncoder to keep the two apart"
            )


def _examples(X: Iterable[Given], y: ArrayLike, names: dict[Any, str]) -> list[tuple[Given, str]]:
    documents, labels = list(as_items(X)), column_or_1d(y)
    if len(documents) != len(labels):
        raise UsageError(f"X has {len(documents)} texts and y has {len(labels)} labels; match them")
    return list(zip(documents, map(names.__getitem__, labels), strict=True))
