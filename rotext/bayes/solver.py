"""Many linear SVMs (squared hinge) at once, given only a product with their kernel.

Libraries want the documents-by-features matrix, which is ten times the size of its two factors
and differs for every label. This is Chapelle's conjugate gradient ("Training a Support Vector
Machine in the Primal", 2007), which needs one kernel product a step.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Columns = NDArray[np.float32]

_MOST_STEPS = 60
_LINE_SEARCH_STEPS = 3
_TINY = 1e-20


def solve(
    kernel: Callable[[Columns], Columns], sides: Columns, costs: Columns, tolerance: float
) -> tuple[Columns, Columns]:
    """Each example's coefficient and margin, for every column of `sides` (+1 or -1).

    Minimises `|w|^2 / 2 + sum(costs * max(0, 1 - sides * margins)^2)`. An example that costs
    nothing is held out, and its margin is a fair prediction.
    """
    coefficients, margins, direction, slopes, last_gradient = np.zeros((5, *sides.shape), "f4")
    last_norm = np.full(sides.shape[1], np.inf, "f4")
    for _ in range(_MOST_STEPS):
        gradient = coefficients + 2 * costs * (margins - sides) * (sides * margins < 1)
        pushed = kernel(gradient)
        norm = _dot(gradient, pushed)
        # By strong convexity, the gradient's length bounds the distance to the best weights.
        if (norm <= tolerance**2 * _dot(coefficients, margins)).all():
            break
        momentum = np.maximum(0, _dot(gradient - last_gradient, pushed) / last_norm)
        direction = momentum * direction - gradient
        slopes = momentum * slopes - pushed
        last_gradient, last_norm = gradient, norm + _TINY

        step = np.zeros_like(norm)
        pull, curvature = _dot(coefficients, slopes), _dot(direction, slopes) + _TINY
        for _ in range(_LINE_SEARCH_STEPS):
            moved = margins + step * slopes
            active = 2 * costs * slopes * (sides * moved < 1)
            derivative = pull + step * curvature + _dot(active, moved - sides)
            step -= derivative / (curvature + _dot(active, slopes))
        coefficients += step * direction
        margins += step * slopes
    return coefficients, margins


def _dot(left: Columns, right: Columns) -> Columns:
    products: Columns = np.einsum("ij,ij->j", left, right)
    return products
