"""Crawling again into the same store."""

import sqlite3
from contextlib import closing
from zlib import crc32

import pytest

from tests.support import Reply, html, redirect, site_list


class Web:
    """Pages with an ETag, behind a proxy, and what each crawl made of them."""

    def __init__(self, serve, project, pages):
        self.pages, self.sent = pages, []
        self.server = serve({"*": self._answer})
        self.project = project.proxy(self.server)

    def _answer(self, request):
        page = self.pages.get(request.url.removeprefix("http://"), Reply(status=404))
        if isinstance(page, Reply):
            return page
        if request.headers["If-None-Match"] == (etag := f'"{crc32(page.encode())}"'):
            return Reply(status=304)
        self.sent.append(request.url.removeprefix("http://"))
        return Reply(page, headers={"ETag": etag})

    def crawl(self, *sites, arguments=()):
        self.sent.clear()
        self.server.requests.clear()
        return self.project.crawl(self.project.write("sites.toml", site_list(*sites)), *arguments)

    def titles(self, site):
        return sorted(page.title for page in self.project.crawled()[site].pages)

    def published(self):
        return [site["id"] for site in self.project.directory()["sites"]]


@pytest.fixture
def web(serve, project):
    pages = {
        "a.test/": html("A", "hub", "old", "short"),
        "a.test/hub": html("Hub", "leaf", "inner/"),
        "a.test/leaf": html("Leaf"),
        "a.test/inner/": html("Inner"),
        "a.test/old": html("Old"),
        "a.test/short": redirect("/long"),
        "a.test/long": html("Long"),
        "b.test/": html("B", body='<div class="ad"><a href="ad">ad</a></div>'),
        "b.test/ad": html("Ad"),
    }
    return Web(serve, project, pages)


def test_only_what_changed_is_sent_and_a_304_replays_the_stored_links(web):
    web.crawl("a.test", "b.test").check()
    web.pages |= {"a.test/": html("A", "hub", "short"), "a.test/leaf": html("New leaf")}
    web.crawl("a.test", {"start": "b.test", "ignore": ".ad"}).check()
    assert sorted(web.sent) == ["a.test/", "a.test/leaf", "b.test/"]
    assert web.titles("a.test") == ["A", "Hub", "Inner", "Long", "New leaf"]
    assert web.titles("b.test") == ["B"]

    before = web.project.directory()["folders"]
    web.crawl("a.test", {"start": "b.test", "ignore": ".ad"}).check()
    assert web.sent == []
    assert web.project.directory()["folders"] == before


def test_last_modified_is_a_validator_too_and_replayed_pages_reach_the_feed(serve, project):
    date = "Mon, 01 Jan 2024 00:00:00 GMT"

    def dated(page):
        return lambda request: (
            Reply(status=304) if request.headers["If-Modified-Since"] else Reply(page, headers={"Last-Modified": date})
        )

    server = serve({"/": dated(html("Home", "a")), "/a": dated(html("A"))})
    feeds = [project.folder / name for name in ("first.jsonl", "second.jsonl")]
    for feed in feeds:
        project.scrapy_crawl(server.url(), "-O", feed).check()
    assert [r.headers["If-Modified-Since"] for r in server.requests if r.path == "/a"] == [None, date]
    assert feeds[0].read_text() == feeds[1].read_text()
    assert len(feeds[1].read_text().splitlines()) == 2


def test_a_page_that_fails_in_passing_stays_with_all_beneath_it_but_not_for_ever(web):
    web.crawl("a.test").check()
    web.pages |= {"a.test/hub": Reply(status=500), "a.test/short": Reply(status=503), "a.test/old": Reply(status=410)}
    result = web.crawl("a.test").check()
    assert web.titles("a.test") == ["A", "Hub", "Inner", "Leaf", "Long"]
    assert "1 of its pages did not answer" in result.stdout

    with closing(sqlite3.connect(web.project.store)) as store, store:
        store.execute("UPDATE fetches SET time = '2001-01-01T00:00:00+00:00' WHERE url LIKE '%/hub'")
    assert "did not answer" not in web.crawl("a.test").check().stdout
    assert "/leaf" not in web.server.paths()


def test_a_site_that_is_down_keeps_its_last_good_run(web):
    web.crawl("a.test", "b.test").check()
    web.pages |= dict.fromkeys(("b.test/", "b.test/ad"), Reply(status=500))
    web.crawl("a.test", "b.test").check()
    site = web.project.crawled()["b.test"]
    assert (site.latest.outcome, site.latest.note) == ("down", "HTTP 500")
    assert site.run.id < site.latest.id
    assert web.titles("b.test") == ["Ad", "B"]


def test_only_refreshes_one_site_and_leaves_the_rest(web):
    sites = ("a.test", {"start": "b.test", "name": "The B"})
    web.crawl(*sites).check()
    web.pages |= {"a.test/": html("Changed A"), "b.test/": html("Changed B", "ad")}
    web.crawl(*sites, arguments=["--only", "the b"]).check()
    assert web.server.paths("http://a.test") == []
    assert "A" in web.titles("a.test")
    assert web.titles("b.test") == ["Ad", "Changed B"]
    assert web.published() == ["a.test", "b.test"]

    web.server.requests.clear()
    web.project.scrapy_crawl(web.project.folder / "sites.toml", "-a", "only=http://www.a.test/hub").check()
    assert web.server.paths() == web.server.paths("http://a.test") == ["/"]
    assert "did you mean 'b.test'" in web.crawl(*sites, arguments=["-s", "WEBDIR_ONLY=b.tset"]).error()


def test_a_site_taken_off_the_list_keeps_its_data_and_frees_its_folder(web):
    web.crawl("a.test", "a.test/inner/", "b.test").check()
    assert "Inner" not in web.titles("a.test")
    web.crawl("a.test").check()
    assert web.published() == ["a.test"]
    assert "Inner" in web.titles("a.test")

    web.crawl("a.test", "b.test", arguments=["--only", "a.test"]).check()
    assert web.titles("b.test") == ["Ad", "B"]
