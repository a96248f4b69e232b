"""Input past a stated limit is skipped and counted, under a cap on memory."""

import gzip
import resource
from functools import cache

import pytest

from tests.support import Reply, html, site_list
from webdir.crawl.frontier import Frontier
from webdir.crawl.responses import MAX_TAGS
from webdir.extract.document import MAX_NESTING, extract_page
from webdir.extract.links import MAX_ANCHOR_LENGTH, MAX_LINKS
from webdir.urls import MAX_URL_LENGTH

MB = 2**20


def endless(request):
    request.connection.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
    while True:
        request.connection.wfile.write(b"x" * MB)


@cache
def bomb():
    return Reply(gzip.compress(b"x" * 16 * MB) * 128, headers={"Content-Encoding": "gzip"})


PAGES = {
    "large": (lambda request: "x" * 11 * MB, "page size 1"),
    "endless": (endless, "page size 1"),
    "bomb": (lambda request: bomb(), "page size 1"),
    "tags": (lambda request: "<p>" * (MAX_TAGS + 1), "page size 1"),
    "deep": (lambda request: "<div>" * 100_000, "nesting 1"),
    "links": (lambda request: '<a href="/">x</a>' * (MAX_LINKS + 7), "links per page 7"),
    "url": (html("URL", ("x" * MB, "long")), "URL length 1"),
    "anchor": (html("Anchor", ("/", "word " * MB)), "anchor length 1"),
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (1024 * MB, 1024 * MB))


def test_each_limit_loses_only_what_is_past_it(serve, project):
    routes = {f"/{name}/big": page for name, (page, _) in PAGES.items()}
    server = serve(routes | {"/*": lambda request: html(request.path, ("big", "研究"), "small")})
    project.write("sites.toml", site_list(*(server.url(f"/{name}/") for name in PAGES)))
    result = project.crawl("sites.toml", preexec_fn=cap_memory).check()
    for name, (_, skipped) in PAGES.items():
        crawl = project.crawled()[f"{server.host}/{name}"]
        assert crawl.run.note == f"skipped past limits: {skipped}"
        assert f"/{name}/small" in [page.title for page in crawl.pages]
        assert server.paths().count(f"/{name}/big") == 1
        assert crawl.run.note in result.stdout


def test_what_was_skipped_does_not_pile_up_in_memory(serve, project):
    server = serve({"/": html("研究室", *(f"b{n}" for n in range(50))), "/b*": bomb()})
    assert "page size 50" in project.crawl(server.url(), preexec_fn=cap_memory).check().stdout


@pytest.mark.parametrize(
    ("limit", "page"),
    [
        ("nesting", lambda over: "<div>" * (MAX_NESTING - 3 + over) + '<a href="/">x</a>'),
        ("anchor length", lambda over: html("", ("/", "x" * (MAX_ANCHOR_LENGTH + over)))),
        ("URL length", lambda over: html("", ("http://a.test/".ljust(MAX_URL_LENGTH + over, "x"), "x"))),
    ],
)
def test_a_limit_lets_through_what_is_at_it(limit, page):
    at, past = (extract_page(page(over), "http://a.test/") for over in (0, 1))
    assert (at.skipped, [bool(link.text) for link in at.links]) == ({}, [True])
    assert past.skipped == {limit: 1}
    assert not any(link.text for link in past.links)


@pytest.mark.parametrize("lines", [MAX_NESTING, 10 * MAX_NESTING])
def test_style_tags_that_are_never_closed_are_no_nesting(lines):
    page = extract_page("".join(f'<FONT size=2><b><a href="/{n}">News</a><br>' for n in range(lines)), "http://a.test/")
    assert (page.skipped, len(page.links)) == ({}, lines)


def test_a_site_can_make_the_frontier_remember_only_so_many_urls():
    frontier = Frontier(["http://a.test/"], max_depth=None, max_pages=10, max_urls=3)
    taken = []
    while frontier.has_next():
        taken.append((visit := frontier.take()).url)
        frontier.fetched(visit, [visit.url + letter for letter in "abc"])
    assert taken == ["http://a.test/", "http://a.test/a", "http://a.test/b"]
    assert frontier.overflow == 7


def test_dead_links_without_end_are_given_up(serve, project):
    server = serve({"/": html("Home", *(f"dead{n}" for n in range(1100)))})
    assert "limit of 1,000 requests reached" in project.crawl(server.url(), WEBDIR_MAX_PAGES=5).check().stdout
    assert len(server.paths()) == 1000
