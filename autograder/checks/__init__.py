"""Everything that an assignment's `checks.py` imports. See docs/writing-an-assignment.md."""

from autograder.checks.compare import (
    as_array,
    as_integers,
    as_number,
    close,
    require,
    require_close,
    same_partition,
    unpack,
)
from autograder.checks.derivation import Derivation
from autograder.checks.problems import numerical_gradient, well_posed
from autograder.checks.question import Mistake, Question, Rng, Student, Wrong

__all__ = [
    "Derivation",
    "Mistake",
    "Question",
    "Rng",
    "Student",
    "Wrong",
    "as_array",
    "as_integers",
    "as_number",
    "close",
    "numerical_gradient",
    "require",
    "require_close",
    "same_partition",
    "unpack",
    "well_posed",
]
