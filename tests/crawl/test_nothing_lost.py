"""A published site is crawled again, and something goes wrong on the way."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import count, product
from urllib.parse import quote
from zlib import crc32

import pytest

from tests.crawl.offline import START, Failure, page
from tests.support import Reply, redirect
from webdir.store.records import Fault

LAST_MONTH = (datetime.now(UTC) - timedelta(days=30)).isoformat(timespec="milliseconds")
SERIAL = count(10_000_000)
HUBS = [f"/{name}/" for name in "abcdefghij"]
TIMEOUT = Failure(Fault.TIMED_OUT.worded())


@pytest.fixture
def published(offline):
    """150 pages, a month old: the start page, ten hubs, and their leaves."""
    leaves = [hub + name for name, hub in product("klmnopqrstuvwx", HUBS)][:139]
    offline.routes = {path: page(path, menu=HUBS, base="") for path in ["/", *leaves]}
    for hub in HUBS:
        offline.routes[hub] = page(hub, *(leaf for leaf in leaves if leaf.startswith(hub)), menu=HUBS, base="")
    offline.crawl()
    with closing(sqlite3.connect(offline.store)) as store, store:
        store.execute("UPDATE fetches SET time = ?", (LAST_MONTH,))
        store.execute("UPDATE runs SET started = ?1, finished = ?1", (LAST_MONTH,))
    return offline


def login(url):
    return page("Sign in", menu=()) if url.startswith("http://id.") else redirect(f"http://id.test/login?to={url}", 302)


def wall(url):
    return page("Hetki", menu=(), text=f"Tunnus f{next(SERIAL)}")


def passing_redirect(url):
    return wall(url) if "/odota" in url else redirect(f"/odota?r={quote(url)}", 302)


TROUBLES = {
    "403": (Reply(status=403), "HTTP 403"),
    "404": (Reply(status=404), "HTTP 404"),
    "a login host": (login, "asks visitors to sign in at http://id.test/login"),
    "another host": (redirect("http://id.test/", 302), "a redirect to http://id.test/"),
    "a challenge": (page("Just a moment...", menu=()), "blocked by a check for bots"),
    "a challenge in unknown words": (wall, "one answer for many pages (“Hetki”)"),
    "a challenge without words": ("<script>solve()</script>", "one answer for many pages"),
    "a redirect to a challenge": (passing_redirect, "a redirect to http://a.test/odota"),
    "a notice with the site's menu": (page("Huolto", menu=HUBS, base=""), "“Huolto”"),
    "the front page": (page("/", menu=HUBS, base=""), "one answer for many pages"),
    "our own machine": (Failure(Fault.OUR_MACHINE.worded("has no network")), "this machine has no network"),
}


@pytest.mark.parametrize("first", [5, 90])
@pytest.mark.parametrize("kind", TROUBLES)
def test_trouble_from_some_request_on_loses_no_page(published, kind, first):
    titles, (reply, cause) = published.titles, TROUBLES[kind]
    published.front = lambda url: len(published.asked) >= first and reply
    published.crawl()
    assert (published.titles, published.status, published.crawled) == (titles, "stale", LAST_MONTH[:10])
    assert cause in published.note
    assert (published.outcome == "unchecked") == (kind == "our own machine")

    published.front = None
    assert (published.crawl().titles, published.status, published.note) == (titles, "complete", "")


@pytest.mark.parametrize("kind", ["403", "a login host", "a challenge", "a challenge in unknown words"])
def test_nor_does_trouble_with_the_very_last_page(published, kind):
    titles, last = published.titles, len(published.asked) - 1
    published.front = lambda url: len(published.asked) >= last and TROUBLES[kind][0]
    assert (published.crawl().titles, published.status) == (titles, "limit")
    assert "1 of its pages did not answer" in published.note
    assert f"stay as crawled on {LAST_MONTH[:10]}" in published.note


@pytest.mark.parametrize(("reply", "remedy"), [(TIMEOUT, "DOWNLOAD_TIMEOUT"), (wall, "DOWNLOAD_DELAY")])
def test_nor_does_trouble_with_most_pages(published, reply, remedy):
    titles = published.titles
    published.front = lambda url: url != START and "webdir" not in url and crc32(url.encode()) % 100 < 55 and reply
    assert (published.crawl().titles, published.outcome, published.status) == (titles, "partial", "stale")
    assert remedy in published.note


@pytest.mark.parametrize("is_catch_all", [True, False])
@pytest.mark.parametrize("change", [{}, {"max_pages": 2000}, {"exclude": ("/print/",)}])
def test_a_holding_page_does_not_replace_the_site(published, change, is_catch_all):
    titles, published.routes = published.titles, {"/": page("Tulossa", menu=())}
    if is_catch_all:
        published.fallback = published.routes["/"]
    assert (published.crawl(**change).titles, published.status) == (titles, "stale")


def test_pages_that_are_gone_or_merged_do_leave(published):
    for name in "klmnopqr":
        del published.routes[f"/a/{name}"]
        published.routes[f"/b/{name}"] = redirect("/b/")
    assert (len(published.crawl().titles), published.status, published.note) == (150 - 16, "complete", "")


@pytest.mark.parametrize(("reply", "outcome"), [(TIMEOUT, "partial"), (Reply(status=403), "complete")])
def test_a_first_crawl_has_a_gap_where_a_browser_would_show_the_page(offline, reply, outcome):
    offline.routes["/venue"] = reply
    assert offline.crawl().outcome == outcome


def test_a_fault_of_our_machine_does_not_make_a_site_down(offline):
    offline.front = lambda url: TROUBLES["our own machine"][0]
    assert (offline.crawl().outcome, offline.note) == ("unchecked", "this machine has no network")


def test_a_start_url_that_fails_in_one_spelling_is_no_gap(offline):
    offline.routes["https://a.test/"] = Failure("connection refused")
    offline.crawl("https://a.test/", start=("https://a.test/", START))
    assert (len(offline.titles), offline.status, offline.note) == (4, "complete", "")


def test_gaps_are_not_filled_from_a_crawl_that_was_held_back(published):
    titles, routes = published.titles, published.routes
    published.routes = {"/": page("Tulossa", menu=())}
    published.crawl()
    published.routes, published.front = routes, lambda url: len(published.asked) >= 90 and Reply(status=403)
    assert (published.crawl().titles, published.status) == (titles, "stale")


def test_a_page_that_has_moved_is_found_at_its_old_address(offline):
    offline.routes |= {"/venue": page("Venue", "/old", "/merged", "/orphan")}
    offline.routes |= {path: page(path) for path in ("/old", "/merged", "/orphan")}
    offline.crawl()
    offline.routes |= {"/venue": page("Venue", "/new"), "/new": page("New")}
    offline.routes |= {"/old": redirect("/older"), "/older": redirect("/new"), "/merged": redirect("/")}
    redirects = {fetch.url: fetch.location for fetch in offline.crawl().site.fetches if fetch.location}
    assert redirects == {f"{START}old": f"{START}older", f"{START}older": f"{START}new"}
    assert "/orphan" not in offline.titles


def test_a_page_that_the_editor_filed_is_fetched_without_a_link_and_past_the_limit(offline):
    offline.routes |= {"/pinned": redirect("/pinned/"), "/pinned/": page("Pinned")}
    offline.crawl(max_pages=1, filed=[START, f"{START}pinned", "http://b.test/x"])
    assert (offline.titles, offline.status) == (["Home", "Pinned"], "limit")
    assert offline.asked.count(START) == 1


@pytest.mark.parametrize(
    ("answer", "setting"),
    [
        (Failure("timed out"), "DOWNLOAD_TIMEOUT"),
        (Failure("connection lost"), "RETRY_TIMES"),
        (Failure("connection refused"), "start URL"),
        (Failure("host not found"), "start URL"),
        (Failure("forbidden by robots.txt"), "ROBOTSTXT_OBEY"),
        (Failure("past the limit on page size"), "DOWNLOAD_MAXSIZE"),
        (Reply(status=403), "USER_AGENT"),
        (Reply(status=404), "start URL"),
        (Reply(status=503), "RETRY_TIMES"),
        (Reply(b"%PDF-"), "start URL"),
        (redirect("/"), "start URL"),
    ],
)
def test_the_note_of_a_site_without_a_page_names_what_may_mend_it(offline, answer, setting):
    offline.routes, offline.fallback = {}, answer
    assert offline.crawl().status == "failed"
    assert setting in offline.note.partition("; ")[2]
