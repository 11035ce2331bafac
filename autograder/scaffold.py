"""Makes a new course folder from the template that ships with the package."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError

GRADING = ("solutions", "exercises", "course.toml", "nbgrader_config.py")
EVERYTHING = (
    *GRADING,
    *("book", "_config.yml", "_toc.yml", "jupytext.toml"),
    *("docs", "LICENSE", "LICENSE-TEXT", ".gitignore"),
)


def template_folder() -> Path:
    """The checkout, or what a wheel installed: outside site-packages, which workers can read."""
    package = Path(__file__).resolve().parent
    shared = (prefix / "share" / "mlcourse" for prefix in (Path(sys.prefix), *package.parents))
    for folder in (package.parent, *shared):
        if (folder / "nbgrader_config.py").is_file() and (folder / "solutions").is_dir():
            return folder
    raise CourseError("the course template is missing: install mlcourse again")


def copy_course(source: Path, folder: Path, parts: Sequence[str] = EVERYTHING) -> Course:
    if folder.exists() and (not folder.is_dir() or any(p.name != ".git" for p in folder.iterdir())):
        raise CourseError(f"{folder} exists and is not an empty folder")
    folder.mkdir(parents=True, exist_ok=True)
    clutter = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints")
    for part in parts:
        if (source / part).is_dir():
            shutil.copytree(source / part, folder / part, ignore=clutter)
        elif (source / part).exists():
            shutil.copyfile(source / part, folder / part)
    course = Course.open(folder)
    course.secret()
    return course
