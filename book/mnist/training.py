"""Train one classifier for each digit, and score images with all of them at once.

The classifiers differ only in their labels, so a kernel value computed once serves them all.
"""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from .errors import MnistError
from .idx import Split
from .model import Floats, Model

MIB = 2**20
BYTES_PER_VALUE = 8
BLOCK_MIB = 32
# SVC sets no limit, and on a badly scaled kernel it can cycle for ever.
MAX_ITERATIONS = 10_000_000

# Yields the given steps, and may report on them under the given name.
Track = Callable[[Sequence[int], str], Iterable[int]]


def silently(steps: Sequence[int], name: str) -> Iterable[int]:
    return steps


@dataclass(frozen=True)
class Classifiers:
    """Column d of `weights` holds αᵢyᵢ of classifier d, for every support vector of any of them."""

    model: Model
    support_vectors: Floats
    weights: Floats
    intercepts: Floats

    def scores(self, features: Floats, track: Track = silently) -> Floats:
        """Decision values: one row for each image and one column for each classifier."""
        scores = np.empty((len(features), len(self.intercepts)))
        for rows in _blocks(len(features), len(self.support_vectors), track, "Scoring"):
            kernel = self.model.kernel_matrix(features[rows], self.support_vectors)
            scores[rows] = kernel @ self.weights + self.intercepts
        return scores


def matrix_mib(count: int) -> float:
    """The size of the kernel matrix of `count` training images."""
    return count**2 * BYTES_PER_VALUE / MIB


def shares_matrix(count: int, memory_mib: float) -> bool:
    return matrix_mib(count) <= memory_mib


def train(
    model: Model, data: Split, digits: Sequence[int], memory_mib: float, track: Track = silently
) -> Classifiers:
    """Fit each of `digits` against the rest, on one kernel matrix if it fits in `memory_mib`."""
    _check_both_classes(data.labels, digits)
    features = data.features()
    model.check_range(features)
    if shares_matrix(len(data), memory_mib):
        svc, inputs = SVC(kernel="precomputed", C=model.C), _gram_matrix(model, features, track)
    else:
        # The solver computes rows of the matrix as it needs them, and keeps those that fit.
        svc, inputs = model.plain_svc().set_params(cache_size=memory_mib), features

    weights, intercepts = np.zeros((len(data), len(digits))), np.zeros(len(digits))
    for column in track(range(len(digits)), "Training"):
        _fit(svc, inputs, data.labels == digits[column])
        weights[svc.support_, column] = svc.dual_coef_[0]
        intercepts[column] = svc.intercept_[0]
    used = weights.any(axis=1)
    return Classifiers(model, features[used], weights[used], intercepts)


def _fit(svc: SVC, inputs: Floats, is_digit: NDArray[np.bool_]) -> None:
    try:
        with warnings.catch_warnings(action="error", category=ConvergenceWarning):
            svc.set_params(max_iter=MAX_ITERATIONS).fit(inputs, is_digit)
    # SVC raises ValueError when its solution is not finite.
    except (ConvergenceWarning, ValueError) as error:
        raise MnistError(
            "the solver did not converge; try a smaller C or milder kernel parameters"
        ) from error


def _gram_matrix(model: Model, features: Floats, track: Track) -> Floats:
    count = len(features)
    matrix = np.empty((count, count))
    for rows in _blocks(count, count, track, "Kernel matrix"):
        # The matrix is symmetric: compute up to the diagonal, and mirror that.
        block = model.kernel_matrix(features[rows], features[: rows.stop])
        matrix[rows, : rows.stop] = block
        matrix[: rows.stop, rows] = block.T
    return matrix


def _blocks(rows: int, columns: int, track: Track, name: str) -> Iterable[slice]:
    """Cut the rows of a kernel matrix into slices of at most `BLOCK_MIB` each."""
    height = max(1, int(BLOCK_MIB * MIB) // (BYTES_PER_VALUE * columns))
    return (slice(start, start + height) for start in track(range(0, rows, height), name))


def _check_both_classes(labels: NDArray[np.uint8], digits: Sequence[int]) -> None:
    for digit in digits:
        count = np.count_nonzero(labels == digit)
        if count in (0, len(labels)):
            raise MnistError(
                f"{'every' if count else 'no'} image among the {len(labels):,} for training "
                f"shows a {digit}; use a larger training set"
            )
