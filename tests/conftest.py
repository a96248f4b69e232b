import inspect
from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support import Project, SiteServer, find_program  # noqa: E402

SLOW_FIXTURES = {
    "chromium",
    "crawl_web",
    "desk",
    "host",
    "large_site",
    "months",
    "redis_url",
    "scrapyd",
    "serve",
    "system",
}
"""Each starts a process, a server or a browser, or goes with a large build or many small ones."""
SLOW_FILES = {
    "test_against_brute_force.py",
    "test_curation_file.py",
    "test_explain.py",
    "test_filing.py",
    "test_hidden_pages.py",
    "test_languages.py",
    "test_nothing_lost.py",
    "test_real_sites.py",
    "test_scorer.py",
    "test_snippets.py",
    "test_tree.py",
    "test_vocabulary.py",
}
SLOW_FOLDERS = {"advice", "changes", "release", "screen"}
"""Nearly all their tests build a directory."""
SLOW_TESTS = {
    "test_a_folder_page_weighs_under_100_kb_with_all_it_loads_at_100_000_pages",
    "test_any_rule_is_refused_by_name_or_runs",
    "test_learned_senses_hold",
    "test_precision_and_coverage_hold",
    "test_very_deep_and_very_wide_trees",
}


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses by the marks
def pytest_collection_modifyitems(items):
    for item in items:
        if is_slow(item):
            item.add_marker(pytest.mark.slow)


def is_slow(item):
    if item.path.parent.name in SLOW_FOLDERS or item.path.name in SLOW_FILES or item.originalname in SLOW_TESTS:
        return True
    # A test asks for `project` to run a command. A fixture may ask for it just to have its paths.
    runs_commands = "project" in inspect.signature(item.function).parameters
    return runs_commands or not SLOW_FIXTURES.isdisjoint(item.fixturenames)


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
