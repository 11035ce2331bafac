import pytest

from tests.grader.support import confined


@pytest.fixture(scope="session")
def sandbox():
    return confined()
