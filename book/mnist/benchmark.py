"""Time this package beside one plain `SVC` fit and prediction for each digit."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from .idx import Split
from .model import Floats, Model
from .training import Track, silently
from .voting import claims, largest_score


@dataclass(frozen=True)
class Run:
    """The test scores that one method gave, and how long it took to train and score."""

    scores: Floats
    wall_seconds: float
    cpu_seconds: float


@dataclass(frozen=True)
class Comparison:
    """The cost of plain `SVC`, and how far its answers are from this package's."""

    plain_wall_seconds: float
    plain_cpu_seconds: float
    wall_speedup: float
    cpu_speedup: float
    largest_score_gap: float
    images_read_differently: int


def timed(compute_scores: Callable[[], Floats]) -> Run:
    wall, cpu = time.perf_counter(), time.process_time()
    scores = compute_scores()
    return Run(scores, time.perf_counter() - wall, time.process_time() - cpu)


def plain_scores(
    model: Model, train: Split, test: Split, digits: Sequence[int], track: Track = silently
) -> Floats:
    """One fit and one pass over the test images for each digit, with nothing shared."""
    features, test_features = train.features(), test.features()
    columns = [
        model.plain_svc().fit(features, train.labels == digit).decision_function(test_features)
        for digit in track(digits, "Plain SVC")
    ]
    return np.column_stack(columns)


def compare(ours: Run, plain: Run) -> Comparison:
    other_claims = (claims(ours.scores) != claims(plain.scores)).any(axis=1)
    other_winner = largest_score(ours.scores) != largest_score(plain.scores)
    # A tiny run can finish within one tick of the CPU clock.
    tick = time.get_clock_info("process_time").resolution
    return Comparison(
        plain_wall_seconds=plain.wall_seconds,
        plain_cpu_seconds=plain.cpu_seconds,
        wall_speedup=plain.wall_seconds / ours.wall_seconds,
        cpu_speedup=plain.cpu_seconds / max(ours.cpu_seconds, tick),
        largest_score_gap=float(np.abs(ours.scores - plain.scores).max()),
        images_read_differently=int(np.sum(other_claims | other_winner)),
    )
