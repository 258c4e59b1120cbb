"""What a mail system is told about one mail."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from rotext.delivery.headers import ERROR, FLAG, LABEL, PROBABILITY
from rotext.errors import RotextError

if TYPE_CHECKING:
    from rotext.model.classifier import Classifier

THRESHOLD = 5.0
"""SpamAssassin's own, which the settings of its clients assume."""
_HIGHEST_BELOW = 4.9


@dataclass(frozen=True)
class Verdict:
    label: str = ""
    probability: float = 0.0
    sure: bool = False
    score: float = 0.0
    """From 0 to 10, with one decimal. It reaches `THRESHOLD` for a sure spam and nothing else."""
    error: str = ""

    @classmethod
    def of(cls, mail: bytes, classifier: Classifier) -> Self:
        """Never raises: a mail that cannot be classified must still be delivered."""
        try:
            prediction = classifier.classify(mail)
            if prediction.label is None:
                return cls(error=f"the mail cannot be read: {prediction.error}")
            score = 0.0
            if spam := classifier.spam_label:
                is_spam = prediction.sure and prediction.label == spam
                score = score_of(
                    prediction.probabilities[spam], classifier.sure_above[spam], is_spam
                )
            return cls(prediction.label, prediction.probability, prediction.sure, score)
        except Exception as error:
            return cls(error=explained(error))

    @property
    def is_spam(self) -> bool:
        return self.score >= THRESHOLD

    @property
    def findings(self) -> dict[str, str]:
        if self.error:
            return {ERROR: self.error}
        return {LABEL: self.label, PROBABILITY: f"{self.probability:.4f}"}

    @property
    def fields(self) -> dict[str, str]:
        """The headers that the mail gets."""
        return self.findings | ({FLAG: "YES"} if self.is_spam else {})


def score_of(probability: float, cutoff: float, is_spam: bool) -> float:
    """Linear in the probability of spam on each side of the cutoff, which is the threshold.

    Being sure takes more than a probability, so `is_spam` alone decides the side.
    """
    if is_spam:
        return round(THRESHOLD * (1 + max(0, probability - cutoff) / (1 - cutoff)), 1)
    return min(round(THRESHOLD * probability / cutoff, 1), _HIGHEST_BELOW)


def explained(error: BaseException) -> str:
    """A line for a log or a header. An unforeseen error's own words might quote the mail."""
    if isinstance(error, RotextError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror.lower()}; mend that and try again"
    return f"an unexpected {type(error).__name__}; run `rotext classify` on the mail to see it"
