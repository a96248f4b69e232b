import pytest

from tests.release.files import CORRECTIONS, RELEASED, Published, WorkingCopy


@pytest.fixture
def copy(tmp_path):
    return WorkingCopy(tmp_path)


@pytest.fixture(scope="session")
def released():
    """The output folder as the release left it."""
    return Published(RELEASED / "site")


@pytest.fixture(scope="session")
def rebuilt(tmp_path_factory):
    """That folder after today's code has built into it, from the same files."""
    return WorkingCopy(tmp_path_factory.mktemp("rebuilt")).build("site", *CORRECTIONS)
