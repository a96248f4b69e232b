"""Sites that hang, drip, reset, loop, or ask the crawler to wait."""

import socket
import struct
import time
from email.utils import formatdate

import pytest

from tests.support import Reply, html, redirect, site_list


def hang(request):
    request.connection.server.closing.wait()


def drip(request):
    request.connection.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n")
    while not request.connection.server.closing.wait(0.1):
        request.connection.wfile.write(b"x")


def reset(request):
    request.connection.request.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    request.connection.request.close()


def sending(data):
    return lambda request: request.connection.wfile.write(data) and None


def busy_once(status, retry_after):
    asked = []

    def answer(request):
        asked.append(request)
        return html("At last") if len(asked) > 1 else Reply("Later", status, {"Retry-After": retry_after()})

    return answer


def dying():
    asked = []

    def answer(request):
        asked.append(request)
        return html(request.path, *(f"/p{n}" for n in range(200))) if len(asked) < 5 else Reply("Gone", 502)

    return answer


FAULTS = {
    "hang": (hang, "timed out"),
    "drip": (drip, "timed out"),
    "reset": (reset, "connection lost"),
    "short": (
        sending(b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n<p>half"),
        "its answer was cut short after 7 bytes of the 999 in its Content-Length; "
        "DOWNLOAD_FAIL_ON_DATALOSS=0 takes what came",
    ),
    "babble": (sending(b"\x1b[2J hello\r\n\r\n"), "its answer is not HTTP"),
    "self": (lambda request: redirect(request.path), "redirects without end"),
    "onward": (lambda request: redirect(request.path + "x"), "redirects without end"),
}


@pytest.fixture(scope="module")
def crawl(crawl_web):
    routes = {
        "/robots.txt": Reply(status=404),
        "http://good.test/*": lambda request: html(request.path, "/a", "/b"),
        "http://circle.test/": redirect("/a"),
        "http://circle.test/a": redirect("/"),
        "http://seconds.test/": busy_once(429, lambda: "3"),
        "http://date.test/": busy_once(503, lambda: formatdate(time.time() + 4, usegmt=True)),
        "http://nonsense.test/": busy_once(503, lambda: "soon, 99 or so"),
        "http://tomorrow.test/": html("Home", *"abcdefghijklmnop"),
        "http://tomorrow.test/*": Reply("Later", 429, {"Retry-After": "86400"}),
        "http://works.test/": html("Home", "closed", "a", "b", "c"),
        "http://works.test/closed": Reply("Later", 503, {"Retry-After": "86400"}),
        "http://works.test/*": lambda request: html(request.path),
        "http://dying.test/*": dying(),
        "http://scripts.test/": html("Home", *(f"cgi/{n}" for n in range(30)), "last"),
        "http://scripts.test/cgi/*": Reply("Oops", 500),
        "http://scripts.test/last": html("Last"),
    }
    for name, (fault, _) in FAULTS.items():
        routes |= {f"http://{name}.test/*": fault, f"http://{name}-page.test/bad*": fault}
        routes |= {
            f"http://{name}-page.test/": html("Home", "bad", "good"),
            f"http://{name}-page.test/good": html("Good"),
        }
    routes |= {f"http://{name}.test/robots.txt": Reply(status=404) for name in FAULTS}
    hosts = dict.fromkeys(url.split("/")[2] for url in routes if url.startswith("http"))
    sites = site_list(*(f"http://{host}/" for host in sorted(hosts, key="good.test".__eq__)))
    return crawl_web(routes, sites, DOWNLOAD_TIMEOUT=3, RETRY_TIMES=1)


@pytest.mark.parametrize("name", FAULTS)
def test_a_site_with_the_fault_is_reported(crawl, name):
    outcome, note = crawl.verdict(f"{name}.test")
    assert (outcome, note[: len(FAULTS[name][1])]) == ("down", FAULTS[name][1])


@pytest.mark.parametrize("name", FAULTS)
def test_a_page_with_the_fault_loses_only_itself(crawl, name):
    site = f"{name}-page.test"
    assert crawl.titles(site) == ["Good", "Home"]
    assert [fetch.error for fetch in crawl.sites[site].fetches if fetch.is_broken] == [FAULTS[name][1]]


def test_the_others_are_not_held_up(crawl):
    urls = [request.url for request in crawl.server.requests]
    last_good = max(n for n, url in enumerate(urls) if url in ("http://good.test/a", "http://good.test/b"))
    assert crawl.titles("good.test") == ["/", "/a", "/b"]
    assert {"http://hang.test/", "http://seconds.test/"} <= set(urls[last_good:])


def test_a_circle_of_redirects_is_gone_round_twice_in_case_a_cookie_ends_it(crawl):
    assert crawl.cause("circle.test") == ("down", "redirects without end")
    assert crawl.asked("circle.test") == ["/", "/a"] * 2


@pytest.mark.parametrize(("name", "wait"), [("seconds", 3), ("date", 3), ("nonsense", 0)])
def test_retry_after_is_waited_for(crawl, name, wait):
    first, second = (request.time for request in crawl.server.requests if request.url == f"http://{name}.test/")
    assert second - first >= wait
    assert crawl.titles(f"{name}.test") == ["At last"]


def test_a_host_that_wants_no_requests_for_long_is_left(crawl):
    assert len(crawl.asked("tomorrow.test")) <= 3
    assert crawl.verdict("tomorrow.test")[1] == "stopped answering: HTTP 429, with a Retry-After too long to wait for"


def test_one_page_that_is_closed_for_long_does_not_close_its_site(crawl):
    assert crawl.asked("works.test").count("/closed") == 1
    assert crawl.titles("works.test") == ["/a", "/b", "/c", "Home"]


def test_a_site_that_goes_down_is_given_up(crawl):
    assert crawl.cause("dying.test") == ("down", "stopped answering: HTTP 502")
    assert len(crawl.asked("dying.test")) < 25


def test_a_run_of_broken_pages_is_no_site_going_down(crawl):
    assert crawl.verdict("scripts.test") == ("complete", "")
    assert crawl.titles("scripts.test") == ["Home", "Last"]


def test_faults_are_counted_and_not_logged(crawl):
    assert crawl.result.stderr == ""
