"""The published table in a browser."""

from functools import partial

import pytest

from tests.support import need_module
from tests.visitor.conftest import browser, visit  # noqa: F401
from webdir.analysis.listing import ListedSite
from webdir.answers.cell import Answer, AnswerTable, Gap
from webdir.answers.questions import Question, ValueType
from webdir.directory.model import Directory
from webdir.options import Options
from webdir.page.content import Text
from webdir.publish.html import write_site
from webdir.publish.html.answer_pages import write_answers

need_module("axe_playwright_python")
from axe_playwright_python.sync_playwright import Axe  # noqa: E402
from playwright.sync_api import expect  # noqa: E402

expect.set_options(timeout=30_000)


def publish(folder, count, language):
    """The later a site's name, the lower its fee. The first site could not be read."""
    sites = [ListedSite(f"s{n}.test", f"Site {n:03}", f"http://s{n}.test/") for n in range(count)]
    table = AnswerTable([Question("fee", "Fee", ValueType.MONEY), Question("who", "Who", ValueType.TEXT)])
    for number, site in enumerate(sites):
        fee = Answer("fee", site.id, str(count - number), "EUR", Text("Fee <b>"), link=site.url, confidence=0.6)
        table.cells["fee", site.id] = fee if number else Gap.NOT_READ
        table.cells["who", site.id] = Gap.NOT_FOUND
    views = {"answers": partial(write_answers, table)}
    write_site(Directory("purpose", sites, []), folder, Options(language=language), extra_views=views)
    return folder / "answers/index.html"


@pytest.mark.slow
def test_sorting_covers_every_page_and_leaves_empty_cells_last(visit, tmp_path):  # noqa: F811
    page = visit(publish(tmp_path, 120, "en"))
    names = page.locator("#answers tbody th")
    page.get_by_role("button", name="Fee").click()
    expect(names.first).to_have_text("Site 119")
    expect(page.locator("#sorted")).to_have_text("Sorted by Fee")
    page.locator("a[rel=next]").click()
    expect(names).to_have_text([f"Site {number:03}" for number in range(19, -1, -1)])
    page.get_by_role("button", name="Fee").click()
    expect(names.first).to_have_text("Site 001")
    expect(page.locator("[aria-sort=descending]")).to_have_text("Fee")


@pytest.mark.slow
def test_it_fits_a_phone_and_passes_axe_with_its_quotations_shown(visit, tmp_path):  # noqa: F811
    page = visit(publish(tmp_path, 3, "ja"), viewport={"width": 360, "height": 700})
    page.get_by_label("引用文を表示").check()
    expect(page.get_by_text("Fee <b>").first).to_be_visible()
    assert [rule["id"] for rule in Axe().run(page).response["violations"]] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
