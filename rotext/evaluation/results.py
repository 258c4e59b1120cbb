"""What `evaluate` and `compare` return. The names are those of their JSON; shares are 0 to 1."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

Interval = tuple[float, float]
"""The 95% interval of a share: Wilson's, or for an average, made from its labels' own."""
Kind = Literal["holdout", "date", "folds", "test", "model"]


class _Result:
    def to_dict(self: Any) -> dict[str, Any]:
        """What `--format json` prints."""
        return asdict(self, dict_factory=_with_lists)


@dataclass(frozen=True)
class LabelMetrics:
    precision: float
    recall: float
    f1: float
    support: int
    precision_interval: Interval
    recall_interval: Interval


@dataclass(frozen=True)
class OperatingPoint:
    """The best recall of the positive label among thresholds that keep to a rate."""

    false_positive_rate: float
    false_positives: int
    """How many the rate allows on this test set."""
    recall: float
    recall_interval: Interval


@dataclass(frozen=True)
class SureVerdicts:
    coverage: float
    """The share of examples with a sure verdict."""
    default_coverage: float
    """The same without `min_precision`."""
    precision: float | None
    """The share of those that were right, if there were any."""
    precision_interval: Interval
    min_precision: float | None
    never: list[str]
    """The labels for which the training data could not promise enough to be sure."""
    gaps: list[str]
    """The kinds of spam of which it had too little good mail."""


@dataclass(frozen=True)
class SpamErrors:
    """What a filter that acts on sure spam alone would do. Every other label is ham."""

    label: str
    ham: int
    ham_lost: float | None
    ham_lost_interval: Interval
    spam: int
    spam_missed: float | None
    spam_missed_interval: Interval


@dataclass(frozen=True)
class Metrics:
    examples: int
    accuracy: float
    accuracy_interval: Interval
    macro_precision: float
    macro_recall: float
    macro_f1: float
    weighted_precision: float
    weighted_recall: float
    weighted_f1: float
    macro_precision_interval: Interval
    macro_recall_interval: Interval
    weighted_precision_interval: Interval
    weighted_recall_interval: Interval
    labels: dict[str, LabelMetrics]
    """Every label that a test example has or was given."""
    confusion: dict[str, dict[str, int]]
    """By true label, then by predicted label."""
    positive_label: str | None
    """Of two labels, the spam label or else the rarer."""
    auc: float | None
    recall_at_fpr: list[OperatingPoint]
    expected_calibration_error: float
    sure: SureVerdicts
    spam: SpamErrors | None

    @property
    def averages(self) -> dict[str, LabelMetrics]:
        """The macro and the weighted average, each in the shape of a label's figures."""
        return {
            "macro average": LabelMetrics(
                self.macro_precision,
                self.macro_recall,
                self.macro_f1,
                self.examples,
                self.macro_precision_interval,
                self.macro_recall_interval,
            ),
            "weighted average": LabelMetrics(
                self.weighted_precision,
                self.weighted_recall,
                self.weighted_f1,
                self.examples,
                self.weighted_precision_interval,
                self.weighted_recall_interval,
            ),
        }


@dataclass(frozen=True)
class Plan:
    """Where the test examples come from."""

    kind: Kind
    holdout: float | None
    folds: int | None
    seed: int


@dataclass(frozen=True)
class Evaluation(Metrics, _Result):
    method: str
    analyzer: str
    pieces: bool
    vocabulary: int
    """The features that the model keeps; over folds, their mean."""
    train_seconds: float
    classify_seconds: float
    split: Plan
    overlap: int | None
    """Test examples that were also trained on. None for a model with no ledger to look in."""
    unknown_labels: list[str]
    """Labels of test examples that the model lacks, and so always gets wrong."""
    notes: list[str]
    """Reasons to doubt the figures."""
    summary: str

    def __str__(self) -> str:
        return self.summary


@dataclass(frozen=True)
class Difference:
    """One row's macro-F1 less another's, on the same examples."""

    macro_f1: float
    p_value: float
    within_noise: bool


@dataclass(frozen=True)
class Row(Evaluation):
    against: dict[str, Difference]
    """Against `raw` and `folded` under the same method."""


@dataclass(frozen=True)
class Comparison(_Result):
    rows: list[Row]
    split: Plan
    overlap: int | None
    summary: dict[str, str]
    """For each method, a sentence on what lemmatising gained or lost."""

    def __str__(self) -> str:
        return "\n".join(self.summary.values())


def _with_lists(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: list(value) if isinstance(value, tuple) else value for name, value in fields}
