"""Turn decision values into readings, and count how many are right."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .model import Floats


@dataclass(frozen=True)
class TenDigitResult:
    """Accuracy under each rule, and the number of images with no positive score."""

    hard_vote: float
    largest_score: float
    claimed_by_none: int


@dataclass(frozen=True)
class OneDigitResult:
    """Accuracy of one classifier, and the number of its errors of each kind."""

    accuracy: float
    missed: int
    wrongly_claimed: int


def claims(scores: Floats) -> NDArray[np.bool_]:
    return scores > 0


def hard_vote(scores: Floats) -> NDArray[np.intp]:
    """The first digit whose classifier claims the image, and 0 when none does."""
    return claims(scores).argmax(axis=1)


def largest_score(scores: Floats) -> NDArray[np.intp]:
    return scores.argmax(axis=1)


def evaluate(
    scores: Floats, labels: NDArray[np.uint8], digit: int | None
) -> TenDigitResult | OneDigitResult:
    """Judge the classifier of `digit`, or all ten if it is None."""
    if digit is None:
        return TenDigitResult(
            hard_vote=float(np.mean(hard_vote(scores) == labels)),
            largest_score=float(np.mean(largest_score(scores) == labels)),
            claimed_by_none=int(np.sum(~claims(scores).any(axis=1))),
        )
    claimed, actual = claims(scores[:, 0]), labels == digit
    return OneDigitResult(
        accuracy=float(np.mean(claimed == actual)),
        missed=int(np.sum(actual & ~claimed)),
        wrongly_claimed=int(np.sum(claimed & ~actual)),
    )


def misreadings(scores: Floats, labels: NDArray[np.uint8], digit: int | None) -> dict[int, str]:
    """What each misread image was taken for, by index. Ten classifiers go by largest score."""
    if digit is None:
        read = largest_score(scores)
        return {int(i): str(read[i]) for i in np.flatnonzero(read != labels)}
    claimed = claims(scores[:, 0])
    wrong = np.flatnonzero(claimed != (labels == digit))
    return {int(i): str(digit) if claimed[i] else f"not-{digit}" for i in wrong}
