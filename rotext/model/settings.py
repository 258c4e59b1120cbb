"""The choices that a model is trained with."""

from dataclasses import dataclass
from typing import TypedDict

from rotext.errors import UsageError

METHODS = ("weighted", "classic")
ANALYZERS = ("raw", "folded", "stem", "spacy", "lemma")
PIPELINE_PREFIX = "spacy:"


class Options(TypedDict, total=False):
    """`Settings`, as the keyword arguments of the functions that train."""

    method: str
    analyzer: str
    pieces: bool
    spam_label: str | None
    min_precision: float | None


@dataclass(frozen=True)
class Settings:
    method: str = "weighted"
    analyzer: str = "lemma"
    pieces: bool = True
    """Whether a word also brings its spelling and letter pieces, where the rest allows it."""
    spam_label: str | None = None
    """By default, a label named `spam`, `junk` or the like."""
    min_precision: float | None = None
    """The precision that sure verdicts must reach, label by label."""

    def __post_init__(self) -> None:
        # A grid search hands over NumPy's own scalars, which JSON does not take.
        object.__setattr__(self, "pieces", bool(self.pieces))
        if self.min_precision is not None:
            object.__setattr__(self, "min_precision", float(self.min_precision))
        if self.method not in METHODS:
            raise UsageError(f"there is no method {self.method!r}; use {' or '.join(METHODS)}")
        if self.analyzer not in ANALYZERS and not self.analyzer.startswith(PIPELINE_PREFIX):
            raise UsageError(
                f"there is no analyzer {self.analyzer!r}; "
                f"use {', '.join(ANALYZERS)} or {PIPELINE_PREFIX}NAME"
            )
        if self.min_precision is not None and not 0 < self.min_precision < 1:
            raise UsageError(
                f"a precision of {self.min_precision:g} cannot be promised; "
                "give a share between 0 and 1, such as 0.99"
            )

    @property
    def uses_pieces(self) -> bool:
        return self.pieces and self.method == "weighted" and self.analyzer == "lemma"
