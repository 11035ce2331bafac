import pytest

from tests.grader.support import confined, make_course


@pytest.fixture(scope="session")
def sandbox():
    return confined()


@pytest.fixture
def course(tmp_path, sandbox):
    return make_course(tmp_path / "course")
