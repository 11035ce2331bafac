"""What judging produces."""

from dataclasses import dataclass
from typing import Literal

# "error" is a bug in the check: it is ours, and holds the submission's score back.
Outcome = Literal["passed", "failed", "skipped", "error"]


@dataclass(frozen=True)
class CheckResult:
    id: str
    question: str
    label: str
    outcome: Outcome
    score: float
    max_score: float
    message: str
    mistake: str = ""
    section: str = ""
    # A check's traceback, for the instructor alone.
    bug: str = ""


@dataclass(frozen=True)
class Output:
    """`kind` is stdout, stderr, error, text/plain, text/markdown, text/latex or image/png."""

    kind: str
    text: str
