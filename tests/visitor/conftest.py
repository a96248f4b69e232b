import pytest

from tests.support import need_module
from tests.visitor.directories import generated, small
from tests.visitor.reading import publish

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    return publish(small(), tmp_path_factory.mktemp("small"))


@pytest.fixture(scope="session")
def large_site(tmp_path_factory):
    """Large enough for every list to be paged, and for the index to come in two parts."""
    return publish(generated(100, 60, tops=3, subfolders=4), tmp_path_factory.mktemp("large"))


@pytest.fixture(scope="module")
def browser(chromium):
    """For one module only: Playwright keeps an event loop running, which other tests' own would meet."""
    need_module("playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def visit(browser):
    """`visit(url)` opens a page. The test fails if a script does, or if anything is asked of another host."""
    contexts, faults = [], []

    def open_page(url, **options):
        url = url if isinstance(url, str) else url.as_uri()
        home = "file://" if url.startswith("file:") else "/".join(url.split("/")[:3]) + "/"
        contexts.append(browser.new_context(**options))
        contexts[-1].route(
            lambda asked: not asked.startswith(home), lambda route: (faults.append(route.request.url), route.abort())
        )
        page = contexts[-1].new_page()
        page.asked = []
        page.on("request", lambda request: page.asked.append(request.url))
        page.on("pageerror", faults.append)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
