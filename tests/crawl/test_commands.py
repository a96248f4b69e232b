"""Exit codes, messages, feeds and progress."""

import json
import os
import pty
import re
import signal
from contextlib import suppress

import pytest

from tests.support import Reply, html, redirect
from tests.support.commands import HURRY
from tests.support.system import wait_for


@pytest.mark.parametrize(
    ("sites", "arguments", "message"),
    [
        ("{url},ftp://a.test/", [], "'ftp://a.test/' is not an http or https URL"),
        ("{url}", ["-s", "WEBDIR_MAX_PAGE=3"], "did you mean 'WEBDIR_MAX_PAGES'"),
        ("{url}", ["-s", "WEBDIR_METHOD=magic", "--nolog"], "WEBDIR_METHOD must be"),
        ("{url}", ["-s", "DOWNLOAD_DELAY=1s"], "DOWNLOAD_DELAY must be a number, not '1s'"),
        ("{url}", ["-s", "ROBOTSTXT_OBEY=no"], "ROBOTSTXT_OBEY must be 1 or 0, not 'no'"),
        ("{url}", ["-a", "onyl=a.test"], "unknown argument 'onyl' (did you mean 'only'?)"),
        ("{url}", ["-a", "max-pages=3"], "give -s WEBDIR_MAX_PAGES=..."),
        ("{url}", ["-a", "WEBDIR_METHOD=anchor"], "give -s WEBDIR_METHOD=..."),
        ("{url}", ["-L", "info"], "LOG_LEVEL must be DEBUG, INFO,"),
        ("", ["-s", "TWISTED_REACTOR=twisted.internet.selectreactor.SelectReactor"], "name the sites to crawl"),
    ],
)
def test_bad_input_is_refused_before_anything_is_fetched_or_overwritten(serve, project, sites, arguments, message):
    server, feed = serve(), project.write("pages.jsonl", "last month's")
    assert message in project.scrapy_crawl(sites.format(url=server.url()), "-O", feed, *arguments).error()
    assert not server.requests
    assert not project.store.exists()
    assert feed.read_text() == "last month's"


@pytest.mark.parametrize(
    ("name", "cause"), [("folder.jsonl", "it is a folder"), ("file/new/pages.jsonl", "Not a directory")]
)
def test_a_feed_that_cannot_be_written_is_refused_before_anything_is_fetched(serve, project, name, cause):
    server, place = serve(), project.write("file", "").parent
    (place / "folder.jsonl").mkdir()
    error = project.scrapy_crawl(server.url(), "-O", place / name).error()
    assert error == f"Error: cannot write the feed {place / name}: {cause}"
    assert not server.requests


def test_arguments_that_others_may_read_are_let_through(serve, project, tmp_path):
    server = serve({"/": html("Home")})
    arguments = ("-a", "site=physics", "-a", "customer=7", "-O", tmp_path / "new" / "%(site)s.jsonl")
    project.scrapy_crawl(server.url(), *arguments).check()
    assert json.loads((tmp_path / "new" / "physics.jsonl").read_text())["title"] == "Home"


def test_when_no_site_answers_both_commands_fail_and_say_why(serve, project):
    server = serve({"/a/": Reply(status=404), "/b/": redirect("http://stranger.test/")})
    sites = f"{server.url('/a/')},{server.url('/b/')}"
    for command in (project.proxy(server).crawl, project.scrapy_crawl):
        assert command(sites).error() == (
            "Error: nothing was published: no site could be crawled "
            f"({server.host}/a: HTTP 404; correct its start URL in the site list; "
            f"{server.host}/b: moved to http://stranger.test/)"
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


def test_the_table_survives_an_output_that_cannot_encode_it(serve, project):
    server = serve({"/%E6%A3%AE/": html("Home")})
    project.env["PYTHONIOENCODING"] = "cp1252"
    assert f"{server.host}/? " in project.crawl(server.url("/森/")).check().stdout
    assert f"{server.host}/? " in project.webdir("build", project.store).check().stdout


def read_until(screen, text=None):
    """What a terminal shows up to that text, or else up to its end."""
    shown = b""
    with suppress(OSError):  # Linux ends a terminal's output with an error
        while not (text and text in shown) and (chunk := os.read(screen, 4096)):
            shown += chunk
    return shown


def test_ctrl_c_says_what_it_waits_for_and_a_second_one_does_not_wait(serve, project):
    server = serve({"/": html("Home", "a"), "/a": lambda request: server.closing.wait() and None})
    screen, terminal = pty.openpty()
    with project.start("webdir", "crawl", server.url(), *HURRY, stderr=terminal) as process:
        os.close(terminal)
        wait_for(lambda: "/a" in server.paths())
        process.send_signal(signal.SIGINT)
        assert b"Ctrl-C again" in read_until(screen, b"Ctrl-C again")
        process.send_signal(signal.SIGINT)
        lines = read_until(screen).splitlines()
        os.close(screen)
    assert process.returncode == 1
    assert lines[-1] == b"Error: nothing was published: the crawl was cut short (shutdown); the same command resumes it"


def test_a_terminal_shows_progress_on_one_line(serve, project):
    server = serve({"/": html("Home", "a"), "/a": html("A")})
    screen, terminal = pty.openpty()
    with project.start("webdir", "crawl", server.url(), "-s", "AUTOTHROTTLE_ENABLED=0", stderr=terminal) as process:
        os.close(terminal)
        shown = read_until(screen)
        os.close(screen)
    assert process.returncode == 0
    assert shown.count(b"\n") == 1
    assert shown.count(b"Crawling") > 1
    assert shown.strip().endswith(b"Crawling: 2 pages; sites: 1 done, 0 under way")


@pytest.mark.slow
@pytest.mark.slow
def test_links_are_tagged_only_where_something_can_see_the_tags(serve, project):
    server = serve({"/": html("Home")})
    for feeds in "{}", '{"pages.jsonl": {"format": "jsonlines"}}':
        log = project.crawl(server.url(), "--dry-run", LOG_LEVEL="INFO", FEEDS=feeds).check().stderr
        assert "StorePipeline" in log
        assert ("CategoryPipeline" in log) == (feeds != "{}")


def test_the_counts_are_in_scrapys_stats(serve, project):
    server = serve({"/": html("Home", "a", "gone", "old"), "/a": html("A"), "/old": redirect("/a")})
    log = project.crawl(server.url(), LOG_LEVEL="INFO").check().stderr
    assert dict(re.findall(r"'webdir/([\w/]+)': (\w+)", log)) == {
        "sites/begun": "1",
        "sites/complete": "1",
        "pages": "2",
        "probes": "2",
        "fetches/read": "2",
        "fetches/redirected": "1",
        "fetches/failed/status": "1",
        "succeeded": "True",
    }


def test_a_feed_that_fails_during_the_crawl_is_an_error(serve, project):
    server = serve({"/": html("研究室")})
    feeds = json.dumps({"pages.csv": {"format": "csv", "encoding": "ascii"}})
    result = project.crawl(server.url(), FEEDS=feeds, LOG_LEVEL="INFO")
    assert result.code == 1
    assert "'webdir/feed_errors': 1" in result.stderr
