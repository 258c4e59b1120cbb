"""How well a classifier does: splits, metrics, comparisons and the HTML report."""

from rotext.evaluation.comparing import compare
from rotext.evaluation.evaluating import evaluate
from rotext.evaluation.results import Comparison, Evaluation

__all__ = ["Comparison", "Evaluation", "compare", "evaluate"]
