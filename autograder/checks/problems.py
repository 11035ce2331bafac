"""Helps a check to draw a fair problem, and to find its truth without our own formula."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

Problem = TypeVar("Problem")
_MOST_DRAWS = 1000


def well_posed(draw: Callable[[], Problem], is_fair: Callable[[Problem], object]) -> Problem:
    """The first draw that is fair: one with an optimum, say, or with no near tie."""
    for _ in range(_MOST_DRAWS):
        if is_fair(problem := draw()):
            return problem
    raise RuntimeError(f"no fair problem in {_MOST_DRAWS} draws")


def numerical_gradient(
    function: Callable[[np.ndarray], float | np.ndarray], at: np.ndarray, step: float = 1e-3
) -> np.ndarray:
    """By five-point differences, good to about 1e-10. The function's own axes come last."""
    at = np.asarray(at, dtype=float)
    slopes = []
    for nudge in step * np.eye(at.size).reshape(at.size, *at.shape):
        near, far = (np.subtract(function(at + h), function(at - h)) for h in (nudge, 2 * nudge))
        slopes.append((8 * near - far) / (12 * step))
    return np.reshape(slopes, at.shape + np.shape(slopes[0]))
