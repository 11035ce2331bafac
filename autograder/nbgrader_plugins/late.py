"""The late policy of `course.toml`, as an nbgrader plugin."""

from pathlib import Path

from nbgrader.plugins import BasePlugin

from autograder.course import Course


class DailyPenalty(BasePlugin):
    def late_submission_penalty(
        self, student_id: str, score: float, total_seconds_late: float
    ) -> float:
        policy = Course(Path(self.config.CourseDirectory.root)).settings.late
        return score * policy.share_lost(total_seconds_late)
