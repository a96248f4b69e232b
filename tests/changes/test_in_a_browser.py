from lxml import etree

from tests.changes.conferences import NAMES, A, fee, site
from tests.support import need_module
from tests.support.commands import site_list
from tests.visitor.conftest import FLAGS


def routes(start, pages):
    return {start + path: page for path, page in pages.items()}


def test_a_changed_fee_goes_from_the_crawl_to_the_page_and_the_feed(project, serve, chromium):
    need_module("playwright")
    from playwright.sync_api import sync_playwright

    web = serve({url: page for start, name in NAMES.items() for url, page in routes(start, site(name)).items()})
    sites = project.write("sites.toml", site_list(*({"start": start, "name": name} for start, name in NAMES.items())))
    project.proxy(web).crawl(sites).check()
    web.routes.update(routes(A, site(registration=fee("S$1,900") + "<p>Visitors: 1,024</p>")))
    project.crawl(sites).check()

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=FLAGS).new_page()
        page.goto((project.output / "index.html").as_uri())
        page.get_by_role("link", name="What’s new").click()
        page.wait_for_url("**/changes/index.html")
        assert page.locator("#page h3").all_inner_texts() == ["Registration"]
        assert page.locator(".update .source").inner_text() == "ICPP"
        assert page.locator(".update .context").inner_text() == "Fees › Regular › Early"
        assert page.locator(".update .words").inner_text() == "S$1,200 → S$1,900"
        feed_url = page.get_by_role("link", name="Atom feed").evaluate("link => link.href")

    assert feed_url == (project.output / "changes.atom").as_uri()
    [entry] = etree.parse(project.output / "changes.atom").findall("{*}entry")
    assert entry.findtext("{*}title") == "Registration, ICPP: S$1,200 → S$1,900"
    assert entry.find("{*}link").get("href") == f"{A}registration"
