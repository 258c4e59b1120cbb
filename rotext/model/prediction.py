"""What a classifier answers."""

from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass(slots=True)
class Prediction:
    id: str
    label: str | None
    """The best label; None only with an `error`."""
    sure: bool = False
    probabilities: dict[str, float] = field(default_factory=dict)
    scores: dict[str, float] = field(default_factory=dict)
    """Base-10 log-scores. The probabilities are `10 ** score`, normalised."""
    error: str | None = None
    """Why the document could not be read."""

    @property
    def probability(self) -> float:
        """The probability of the best label."""
        return max(self.probabilities.values(), default=0.0)


class Share(NamedTuple):
    """What one word, punctuation mark or header feature adds to a score."""

    form: str
    """As it was first written."""
    lemma: str
    share: float
    occurrences: int
    kind: str
    """`word`, `punctuation` or `header`."""


@dataclass(frozen=True)
class Explanation:
    """One label's score, taken apart: the shares and the constant add up to it."""

    prediction: Prediction
    label: str
    score: float
    constant: float
    shares: list[Share]
    """The largest first, for or against."""
    tokens: list[tuple[str, float]]
    """The text in order, each token as written with its word's share."""
    gaps: list[str]
    """For a spam that is not sure, its kinds of which the model has seen little good mail."""
    has_a_good_sender: bool
    """Whether it is a spam that cannot be sure, as the model has only good mail from its sender."""
