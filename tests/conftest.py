from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support import Project, SiteServer, find_program  # noqa: E402


@pytest.fixture
def serve():
    """`serve(routes)` starts a SiteServer for the length of the test."""
    with ExitStack() as stack:
        yield lambda routes=None, **options: stack.enter_context(SiteServer(routes, **options))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="session")
def chromium():
    """The path of the system's Chromium."""
    return find_program("chromium", "chromium-browser", "google-chrome")
