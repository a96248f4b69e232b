"""Exit codes, messages, feeds and progress."""

import json
import os
import pty
from contextlib import suppress

import pytest

from tests.support import Reply, html, redirect


@pytest.mark.parametrize(
    ("sites", "arguments", "message"),
    [
        ("{url},ftp://a.test/", [], "'ftp://a.test/' is not an http or https URL"),
        ("{url}", ["-s", "WEBDIR_MAX_PAGE=3"], "did you mean 'WEBDIR_MAX_PAGES'"),
        ("{url}", ["-s", "WEBDIR_METHOD=magic", "--nolog"], "WEBDIR_METHOD must be"),
        ("", ["-s", "FORCE_CRAWLER_PROCESS=1"], "name the sites to crawl"),
    ],
)
def test_bad_input_is_refused_before_anything_is_fetched_or_overwritten(serve, project, sites, arguments, message):
    server, feed = serve(), project.write("pages.jsonl", "last month's")
    assert message in project.scrapy_crawl(sites.format(url=server.url()), "-O", feed, *arguments).error()
    assert not server.requests
    assert not project.store.exists()
    assert feed.read_text() == "last month's"


def test_when_no_site_answers_both_commands_fail_and_say_why(serve, project):
    server = serve({"/a/": Reply(status=404), "/b/": redirect("http://stranger.test/")})
    sites = f"{server.url('/a/')},{server.url('/b/')}"
    for command in (project.proxy(server).crawl, project.scrapy_crawl):
        assert command(sites).error() == (
            "Error: nothing was published: no site could be crawled "
            f"({server.host}/a: HTTP 404; {server.host}/b: moved to http://stranger.test/)"
        )
    assert not project.output.exists()


def test_a_crawl_that_scrapy_cuts_short_publishes_nothing(serve, project):
    server = serve({"/*": lambda request: html(request.path, request.path + "a")})
    assert "cut short (closespider_pagecount)" in project.crawl(server.url(), CLOSESPIDER_PAGECOUNT=3).error()
    assert not project.output.exists()


def test_a_feed_on_standard_output_holds_only_items(serve, project):
    server = serve({"/": html("研究室", "a"), "/a": html("A")})
    result = project.scrapy_crawl(server.url(), "-o", "-:jsonl").check()
    assert [json.loads(line)["title"] for line in result.stdout.splitlines()] == ["研究室", "A"]
    assert "Published" in result.stderr


def test_a_terminal_shows_progress_on_one_line(serve, project):
    server = serve({"/": html("Home", "a"), "/a": html("A")})
    screen, terminal = pty.openpty()
    with project.start("webdir", "crawl", server.url(), "-s", "AUTOTHROTTLE_ENABLED=0", stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # Linux ends a terminal's output with an error
            while chunk := os.read(screen, 4096):
                shown += chunk
        os.close(screen)
    assert process.returncode == 0
    assert shown.count(b"\n") == 1
    assert shown.count(b"Crawling") > 1
    assert shown.strip().endswith(b"Crawling: 2 pages; sites: 1 done, 0 under way")
