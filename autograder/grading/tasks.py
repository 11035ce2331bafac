"""What a checker process does. It imports no nbgrader, and so starts quickly."""

import functools
from pathlib import Path

from autograder.assignment import Assignment
from autograder.course import Course
from autograder.grading.marker import Marked, Marker, open_sandbox
from autograder.grading.pool import warm_process


@functools.cache
def _marker(root: Path, assignment: str, unconfined: bool) -> Marker:
    course = Course(root)
    sandbox = open_sandbox(warm_process(), course.settings.limits, unconfined)
    return Marker(Assignment(course, assignment), sandbox)


def mark_student(root: Path, assignment: str, unconfined: bool, student: str) -> Marked:
    return _marker(root, assignment, unconfined).mark(student)
