"""Follows docs/writing-an-assignment.md, and shows that `verify` can fail."""

import re
import shlex

import pytest

from tests.grader.support import ROOT, mlcourse

PAGE = (ROOT / "docs" / "writing-an-assignment.md").read_text()


@pytest.fixture
def folder(course):
    files = re.findall(
        r"^`(solutions/\S+)`:\n\n(`{3,})\w+\n(.*?)^\2$", PAGE, re.DOTALL | re.MULTILINE
    )
    assert len(files) == 4
    for name, _, text in files:
        (course.root / name).parent.mkdir(exist_ok=True)
        (course.root / name).write_text(text)
    return course.solutions / "11-median"


def test_the_page_works_as_written(course, folder, monkeypatch):
    monkeypatch.chdir(course.root)
    commands = re.findall(r"^\$ mlcourse (.*)$", PAGE, re.MULTILINE)
    verified, released, checked = (mlcourse(course, *shlex.split(c)).out for c in commands)
    assert "0 problems" in verified and "exercises/11-median" in released and "0/3" in checked
    assert "median(" not in course.student_copy("11-median").read_text().split("def middle")[1]


def test_the_sweep_resumes(course, folder):
    mlcourse(course, "release", "11-median")
    sweep = ("verify", "11-median", "--jobs", 1, "--seeds")
    assert (
        "3 seeds, 6 right and 3 wrong answers scored, 0 problems" in mlcourse(course, *sweep, 3).out
    )
    assert "5 seeds, 10 right and 5 wrong" in mlcourse(course, *sweep, 5).out


@pytest.mark.parametrize(
    ("file", "old", "new", "problem"),
    [
        ("checks.py", "close(np.abs(x - m).sum(), best)", "True", "'The mean' gets full marks"),
        ("checks.py", "np.abs(x - m).sum(), best", "m, np.median(x)", "the master is marked down"),
        ("checks.py", "likely)", "None)", "is not told 'mean for median'"),
        (
            "checks.py",
            'as_number(student.call("middle", x), "middle")',
            'student.call("middle", x)',
            "breaks check",
        ),
        (
            "11-median.md",
            "assert middle(np.array([3.0, 1.0, 2.0])) == 2",
            "",
            "passes on the blank",
        ),
    ],
)
def test_verify_finds_a_faulty_assignment(course, folder, file, old, new, problem):
    (folder / file).write_text((folder / file).read_text().replace(old, new))
    assert problem in mlcourse(course, "verify", "11-median", code=1).out
