"""Error pages, holding pages and bot walls that come with status 200."""

from itertools import count
from urllib.parse import urlsplit

import pytest

from tests.crawl.offline import NOT_FOUND, START, page
from tests.support import redirect, site_list

WHOLE = ["Home", "Program", "Sponsors", "Venue"]
SERIAL = count(10_000_000)

# In a language of which the crawl knows no word, so that only behaviour can tell.
ERROR_PAGES = {
    "the same": page("Virhe", text="Sivua ei löytynyt."),
    "quoting the path": lambda url: page("Virhe", text=f"Sivua {urlsplit(url).path} ei löytynyt."),
    "quoting the name": lambda url: page("Virhe", text=f"Haku: {url.rpartition('/')[2]}. Ei tuloksia."),
    "with an id": lambda url: page("Virhe", text=f"Sivua ei löytynyt. Tunnus f{next(SERIAL)}."),
    "by a redirect": lambda url: page("Virhe") if url.endswith("/virhe") else redirect("/virhe", 302),
}


@pytest.mark.parametrize("kind", ERROR_PAGES)
def test_what_a_made_up_url_gets_is_no_page(offline, kind):
    del offline.routes["/venue"]
    offline.fallback = ERROR_PAGES[kind]
    offline.crawl()
    assert (offline.titles, offline.status) == (["Home", "Program", "Sponsors"], "complete")
    assert [fetch.url for fetch in offline.site.fetches if fetch.is_broken] == [f"{START}venue"]


def test_error_pages_do_not_use_up_the_limit(offline):
    offline.routes["/"] = page("Home", *(f"/gone-{name}" for name in "abcdefghij"), "/last")
    offline.routes["/last"] = page("Last")
    offline.fallback = ERROR_PAGES["quoting the path"]
    assert offline.crawl(max_pages=5).titles == sorted([*WHOLE, "Last"])


@pytest.mark.parametrize("prefix", ["/blog/", "/view.php?id="])
def test_a_folder_or_script_may_have_its_own_error_page(offline, prefix):
    offline.routes["/"] = page("Home", f"{prefix}a", f"{prefix}b", f"{prefix}c")
    offline.routes |= {prefix.partition("?")[0]: page("List"), f"{prefix}c": page("C")}
    offline.fallback = lambda url: ERROR_PAGES["the same"] if prefix in url else NOT_FOUND
    assert offline.crawl().titles == sorted([*WHOLE, "C"])


@pytest.mark.parametrize("title", ["Page not found | Meet", "404", "ページが見つかりません", "Service Unavailable"])
def test_a_lone_error_page_is_known_by_its_words(offline, title):
    offline.routes["/venue"] = page(title, menu=())
    assert offline.crawl().titles == ["Home", "Program", "Sponsors"]


@pytest.mark.parametrize(
    "venue",
    [
        page("Room 404"),
        page("Coming soon"),
        page("Page not found: a history", text="Long. " * 200),
        page("Venue", text="The lift is under maintenance. Please verify you are human at the desk."),
    ],
)
def test_a_true_page_may_have_such_words(offline, venue):
    offline.routes["/venue"] = venue
    assert len(offline.crawl().titles) == 4


def test_a_site_that_gives_its_front_page_for_anything_is_sound(offline):
    offline.fallback = offline.routes["/"]
    assert (offline.crawl().titles, offline.status, offline.note) == (WHOLE, "complete", "")


def test_so_is_a_folder_that_gives_its_own_page_for_anything(offline):
    offline.routes["/"] = page("Home", "/docs/a", "/docs/b", "/docs/c", "/docs/")
    offline.fallback = lambda url: page("Docs") if "/docs/" in url else NOT_FOUND
    assert (offline.crawl().titles, offline.note) == (["Docs", *WHOLE], "")


def test_so_is_a_long_site_of_one_page(offline):
    offline.routes, offline.fallback = {}, page("Home", menu=(), text="Much to say. " * 100)
    assert (offline.crawl().status, offline.note) == ("complete", "")


@pytest.mark.parametrize(
    ("start", "is_catch_all", "cause"),
    [
        (page("Myytävänä"), True, "a holding page (“Myytävänä”) for every address"),
        (page("a.test", menu=(), text="This domain is for sale."), True, "a holding page"),
        (page("a.test on myytävänä", "http://b.test/osta", menu=()), True, "a holding page"),
        (page("Welcome to nginx!", menu=()), False, "a holding page"),
        (page("Just a moment...", menu=()), False, "blocked by a check for bots"),
        ('<meta name="robots" content="noindex"><iframe src="/_Incapsula_Resource?x"></iframe>', True, "for bots"),
        (page("App", head='<script src="app.js"></script>', text=""), True, "render = true"),
    ],
)
def test_a_start_page_that_is_not_the_site_fails_it(offline, start, is_catch_all, cause):
    offline.routes, offline.fallback = {"/": start}, start if is_catch_all else NOT_FOUND
    assert (offline.crawl().status, offline.titles) == ("failed", [])
    assert cause in offline.note


def test_one_short_page_for_every_address_is_not_complete_until_the_list_says_so(offline):
    offline.routes, offline.fallback = {}, page("Tulossa", menu=())
    assert offline.crawl().status == "limit"
    assert "may be parked" in offline.note
    assert "max_depth = 0" in offline.note
    assert (offline.crawl(max_depth=0).status, offline.note) == ("complete", "")


def test_a_wall_that_goes_up_for_the_last_page_is_not_kept(offline):
    offline.front = lambda url: len(offline.asked) > 4 and page("Hetki", menu=())
    assert (offline.crawl().titles, offline.status) == (["Home", "Program", "Venue"], "limit")


@pytest.mark.slow
def test_no_copy_of_a_wall_reaches_the_feed(crawl_web):
    paths, asked = [f"/talk-{name}" for name in "abcdefghij"], count(-1)
    wall = page("Hetki", menu=())
    routes = {"http://wall.test/": page("Home", *paths, menu=())}
    routes["http://wall.test/talk*"] = lambda request: wall if next(asked) > 3 else page(request.path, menu=())
    routes["http://wall.test/webdir*"] = lambda request: wall if next(asked) > 3 else NOT_FOUND
    titles = [item["title"] for item in crawl_web(routes, site_list("http://wall.test/")).items]
    assert len(titles) == 5
    assert "Hetki" not in titles


def test_a_wall_that_goes_up_in_a_first_crawl_is_named_and_not_kept(offline):
    paths = [f"/talk-{name}" for name in "abcdefghijklmnop"]
    offline.routes |= {path: page(path) for path in paths} | {"/": page("Home", *paths)}
    offline.front = lambda url: len(offline.asked) > 10 and page("Hetki", menu=(), text=f"Tunnus a{next(SERIAL)}")
    offline.crawl()
    assert (offline.status, len(offline.titles)) == ("limit", 9)
    assert "stopped giving pages" in offline.note
    assert "Hetki" not in offline.titles
