"""A morphology-aware classifier for Romanian text and mail."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rotext.document import Document
    from rotext.errors import InputError, ModelError, RotextError, UsageError
    from rotext.evaluation import Comparison, Evaluation, compare, evaluate
    from rotext.model.classifier import Classifier
    from rotext.model.prediction import Explanation, Prediction
    from rotext.plugins.estimator import RotextClassifier
    from rotext.romanian import lemmatize
    from rotext.sources import read

__version__ = "0.1.0"
__all__ = [
    "Classifier",
    "Comparison",
    "Document",
    "Evaluation",
    "Explanation",
    "InputError",
    "ModelError",
    "Prediction",
    "RotextClassifier",
    "RotextError",
    "UsageError",
    "compare",
    "evaluate",
    "lemmatize",
    "read",
]

# Each name is imported when first used, so that no caller pays for the rest.
_HOMES = {
    "document": ["Document"],
    "errors": ["InputError", "ModelError", "RotextError", "UsageError"],
    "evaluation": ["Comparison", "Evaluation", "compare", "evaluate"],
    "model.classifier": ["Classifier"],
    "model.prediction": ["Explanation", "Prediction"],
    "plugins.estimator": ["RotextClassifier"],
    "romanian": ["lemmatize"],
    "sources": ["read"],
}


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"rotext.{module}"), name))
        raise AttributeError(f"module 'rotext' has no attribute {name!r}")
