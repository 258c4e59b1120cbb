"""What both scoring methods share: a table of numbers by feature, summed by document."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rotext.bayes.arrays import Floats, Indices, Keys, Mask
from rotext.bayes.bags import Bags
from rotext.bayes.calibration import Calibration
from rotext.bayes.keys import Index

Rows = NDArray[Any]


class Scores(NamedTuple):
    """A row for each document and a column for each label."""

    scores: Floats
    """Base-10 log-scores."""
    trust: Floats
    """Calibrated probabilities, which decide `sure`."""
    knows_a_word: Mask


class Lesson(NamedTuple):
    """A document to learn, alone in its bags and with `Forms` of its own."""

    bags: Bags
    is_source: Mask
    """Which of its forms say where a mail comes from."""
    filters_mail: bool
    """Whether it is a mail, and the method tells spam from the rest."""


class Shares(NamedTuple):
    """One document's scores, taken apart."""

    by_form: Floats
    """A row for each form in the batch's `Forms`, a column for each label."""
    constant: Floats


@dataclass(frozen=True)
class Method(ABC):
    """A trained scoring method. Labels are numbers here, and a change makes a new object."""

    keys: Keys
    """The features that it knows, sorted."""
    table: Rows
    """A row of numbers for each feature."""
    calibration: Calibration

    @cached_property
    def index(self) -> Index:
        return Index(self.keys)

    def cutoffs(self, spam: int | None, min_precision: float | None) -> Floats:
        return self.calibration.cutoffs(len(self.calibration.offsets), spam, min_precision)

    @abstractmethod
    def score(self, bags: Bags) -> Scores: ...

    @abstractmethod
    def shares(self, bags: Bags) -> Shares:
        """`bags` holds one document."""

    @abstractmethod
    def with_label(self) -> Self:
        """With one more label, of which nothing is known yet."""

    @abstractmethod
    def without_label(self, label: int) -> Self:
        """For a model of three labels or more."""

    @abstractmethod
    def learn(self, lesson: Lesson, label: int) -> Self:
        """After one more example."""

    @abstractmethod
    def unlearn(self, bags: Bags, label: int) -> Self:
        """Without these examples, as far as that is possible short of a refit."""


def sum_by(groups: Indices, rows: Rows, size: int) -> Floats:
    """Adds up the rows of each group."""
    if (groups[1:] < groups[:-1]).any():
        order = np.argsort(groups, kind="stable")
        groups, rows = groups[order], rows.take(order, axis=0)
    return sum_between(groups.searchsorted(np.arange(size + 1)), rows.astype(float, copy=False))


def sum_between(bounds: Indices, rows: Rows) -> Rows:
    """Adds up the rows from each bound to the next."""
    sums = np.zeros((len(bounds) - 1, rows.shape[1]), rows.dtype)
    present = (bounds[1:] > bounds[:-1]).nonzero()[0]
    sums[present] = np.add.reduceat(rows, bounds[present], axis=0)
    return sums
