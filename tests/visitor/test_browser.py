"""The published pages in Chromium. test_search.py has what is tried in Firefox too."""

import mimetypes
import re

import pytest

from tests.support import Reply, need_module
from tests.visitor.directories import HOSTILE, generated, small
from tests.visitor.reading import publish
from webdir.options import Options
from webdir.publish.html import write_site
from webdir.publish.html.sample_views import SAMPLE_VIEWS
from webdir.publish.html.views import file_key

need_module("playwright")
need_module("axe_playwright_python")
from axe_playwright_python.sync_playwright import Axe  # noqa: E402
from playwright.sync_api import expect  # noqa: E402

expect.set_options(timeout=30_000)

PHONE, DESKTOP = {"width": 320, "height": 700}, {"width": 1280, "height": 800}
ALPHA = f"sites/{file_key('alpha.test')}.html"


@pytest.fixture(params=["file", "sub-path"])
def home(request, site, serve):
    if request.param == "file":
        return (site / "index.html").as_uri()
    routes = {
        f"/deep/down/{file.relative_to(site).as_posix()}": Reply(
            file.read_bytes(), headers={"Content-Type": mimetypes.guess_type(file)[0]}
        )
        for file in site.rglob("*.*")
    }
    return serve(routes).url("/deep/down/index.html")


def shown(page, selector):
    return page.locator(f"{selector} >> visible=true")


def choose(page, name, label):
    shown(page, f"select[name={name}]").select_option(label=label)


@pytest.mark.parametrize("scripts", [True, False])
def test_browsing(visit, home, scripts):
    page = visit(home, java_script_enabled=scripts)
    expect(page.get_by_role("searchbox")).to_have_count(int(scripts))
    page.get_by_role("link", name="Important Dates").click()
    expect(page.get_by_role("link", name="Key dates")).to_have_attribute("href", "https://alpha.test/dates")
    page.get_by_text("1 translation").click()
    expect(page.get_by_role("link", name="日程", exact=True)).to_be_visible()
    page.get_by_role("link", name="Alpha").click()
    page.get_by_text("30 pages").click()
    expect(page.get_by_role("link", name="Bulletin 29")).to_be_visible()
    for name in ("Categories", "Waterfall", "Event", "Compare", "Registration"):
        page.get_by_role("link", name=name).first.click()
    expect(shown(page, "h1")).to_have_text("1.2 Registration")
    assert not [url for url in page.asked if url.endswith("search/0.js")]


def test_an_old_address_leads_to_the_folder(visit, home):
    page = visit(home.replace("index.html", "folders/deadlines.html"))
    expect(page).to_have_url(re.compile("folders/dates.html$"))


def test_search_as_you_type(visit, home):
    page = visit(home.replace("index.html", "folders/news.html"))
    for query, first in [
        ("regis", "Registration"),
        ("deadlines", "Important Dates"),
        ("締め切り", "Important Dates"),
        ("your diary", "Key dates"),
        ("cafe zurich", "Café Zürich"),
        ("beta registration", "Tickets"),
        ("日程", "重要な日程"),
        ("bulletin 2", "Bulletin 2"),
        ("めんばー", "研究室のメンバー"),
        ("ＳＩＧＮ", "Sign up"),
        ("研究室　ﾒﾝﾊﾞｰ", "研究室のメンバー"),
        ("onerror", HOSTILE),
    ]:
        page.get_by_role("searchbox").fill(query)
        expect(shown(page, ".title").first).to_have_text(first)
    assert page.evaluate("window.ran") is None
    for query in ("doubtful", "(["):
        page.get_by_role("searchbox").fill(query)
        expect(shown(page, ".tally")).to_have_text("Nothing matches.")
    page.get_by_role("searchbox").fill("zürich")
    expect(shown(page, ".title")).to_have_attribute("href", "https://alpha.test/caf%C3%A9")


def test_search_in_the_japanese_interface(visit, tmp_path):
    page = visit(publish(small(), tmp_path, language="ja") / "index.html")
    page.get_by_role("searchbox", name="検索").fill("メンバー")
    expect(shown(page, ".tally")).to_have_text("1件")


def test_filters(visit, home):
    page = visit(home.replace("index.html", "folders/dates.html"))
    choose(page, "category", "Event")
    expect(shown(page, ".title")).to_have_text(["Key dates", "重要な日程"])
    choose(page, "site", "Alpha")
    expect(shown(page, ".title, .snippet")).to_have_text(["Key dates", "Papers: 3 May"])
    expect(page).to_have_url(re.compile("site=alpha.*category=event|category=event.*site=alpha"))
    page.reload()
    expect(shown(page, ".title")).to_have_text(["Key dates"])

    page.get_by_role("searchbox").fill("dates")
    choose(page, "site", "Beta")
    expect(shown(page, ".title")).to_have_text(["重要な日程"])

    page.goto(home.replace("index.html", ALPHA))
    choose(page, "category", "Form")
    expect(shown(page, ".title")).to_have_text(["Sign up"])
    choose(page, "category", "All categories")
    expect(page.get_by_role("link", name="Café Zürich")).to_be_visible()


def test_a_filter_covers_every_page_of_a_long_list(visit, large_site):
    page = visit(max(large_site.glob("folders/top-0.[0-9].html")))
    last = page.locator(".row h3").last.inner_text()
    page.goto((large_site / "folders/top-0.html").as_uri())
    expect(page.get_by_role("link", name=last, exact=True)).to_have_count(0)
    shown(page, "select[name=site]").focus()
    choose(page, "site", last)
    expect(shown(page, ".row h3")).to_have_text([last])
    expect(page).to_have_url(re.compile("site="))
    page.reload()
    expect(shown(page, "select[name=site]").locator(":checked")).to_have_text(last)

    page.goto((large_site / "browse/event_any_any.html").as_uri())
    total = page.locator(".bar h2").inner_text().split()[0]
    choose(page, "category", "Event")
    expect(shown(page, ".tally")).to_have_text(f"{total} results")
    page.get_by_role("button", name="Show more").click()
    expect(shown(page, ".title")).to_have_count(100)


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE])
def test_compare_keeps_the_sites_names_in_view_at_the_foot_of_the_page(visit, tmp_path, viewport):
    page = visit(publish(generated(25, 100, tops=4), tmp_path) / "compare/index.html", viewport=viewport)
    page.evaluate("document.querySelector('.sheet').scrollTop = 1e6; scrollTo(0, 1e6)")
    assert page.locator(".sheet").evaluate("sheet => sheet.scrollTop") > 0
    assert page.locator("thead th").nth(1).bounding_box()["y"] >= 0


@pytest.mark.parametrize("language", ["en", "ja"])
def test_the_search_box_stays_beside_a_full_navigation(visit, tmp_path, language):
    options = Options(language=language, title="Conferences on rivers and lakes")
    write_site(small(), tmp_path, options, extra_views=SAMPLE_VIEWS)
    page = visit(tmp_path / "index.html")
    expect(page.locator(".masthead nav a")).to_have_count(6)
    for width in (980, 1100, 1400):
        page.set_viewport_size({"width": width, "height": 800})
        navigation, box = (page.locator(part).bounding_box() for part in (".masthead nav", ".search"))
        assert box["x"] > navigation["x"] + navigation["width"], width


def test_links_in_a_phones_navigation_are_large_enough_to_tap(visit, large_site):
    page = visit(large_site / "index.html", viewport=PHONE)
    for path in ("folders/top-0.html", "browse/index.html", "compare/index.html"):
        page.goto((large_site / path).as_uri())
        sizes = page.locator("nav a, .brand").evaluate_all("all => all.map(a => [a.offsetWidth, a.offsetHeight])")
        assert min(map(min, sizes)) >= 44, path


@pytest.mark.parametrize(("scheme", "viewport", "language"), [("light", DESKTOP, "en"), ("dark", PHONE, "ja")])
def test_every_kind_of_page_fits_the_screen_and_passes_axe(visit, tmp_path, large_site, scheme, viewport, language):
    site = publish(small(), tmp_path, language=language)
    paths = [
        *("index.html", "index.html?q=da", "compare/index.html", "sites/index.html", ALPHA),
        *("folders/attending.html", "folders/dates.html", "folders/con_.html", f"folders/news.{ALPHA[6:]}"),
        *("browse/index.html", "browse/levels.html", "browse/event_any_any.html"),
    ]
    urls = [f"{site.as_uri()}/{path}" for path in paths]
    urls += [(large_site / path).as_uri() for path in ("compare/index-2.html", "folders/sub-1-1.html")]
    page = visit(urls[0], color_scheme=scheme, viewport=viewport)
    faults = []
    for url in urls:
        page.goto(url)
        if "?" in url:
            expect(shown(page, ".title").first).to_be_visible()
        violations = Axe().run(page).response["violations"]
        faults += [(url, rule["id"], rule["nodes"][0]["html"]) for rule in violations]
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append((url, "wider than the screen"))
    assert faults == []
