"""robots.txt as RFC 9309 has it, and the pace and manners of a crawl."""

import threading
from itertools import pairwise

import pytest

from tests.support import Reply, html, redirect, site_list

NO_B = "User-agent: *\nDisallow: /b\n"
ALL, NOT_B, NONE = ["/", "/a", "/b", "/b/open"], ["/", "/a"], []


def text(body, status=200):
    return Reply(body, status, {"Content-Type": "text/plain"})


def hops(request):
    """As many redirects as the host's name says."""
    taken = int(request.path.partition("=")[2] or 0)
    return text(NO_B) if f"hops{taken}." in request.url else redirect(f"/robots.txt?hop={taken + 1}")


ROBOTS = {
    "plain": (text(NO_B), NOT_B),
    "missing": (text(NO_B, 404), ALL),
    "forbidden": (text("", 403), ALL),
    "failing": (text("", 503), NONE),
    "dropped": (lambda request: None, NONE),
    "closed": (text("User-agent: *\nDisallow: /"), NONE),
    "named": (text("User-agent: *\nDisallow: /\n\nUser-agent: WebDir\nDisallow: /b"), NOT_B),
    "others": (text("User-agent: Scrapy\nUser-agent: crawler\nUser-agent: webdirectory\nDisallow: /"), ALL),
    "merged": (text("User-agent: webdir\nDisallow: /a\n\nUser-agent: webdir\nDisallow: /b/"), ["/", "/b"]),
    "longest": (text(NO_B + "Allow: /b/open"), ["/", "/a", "/b/open"]),
    "tie": (text(NO_B + "Allow: /b"), ALL),
    "wildcards": (text("User-agent: *\nDisallow: /*n$\nDisallow: /%61"), ["/", "/b"]),
    "saved-on-windows": (text("\ufeff" + NO_B.replace("\n", "\r\n")), NOT_B),
    "long": (text("# padding\n" * 51_000 + NO_B + "# padding\n" * 9000), NOT_B),
    "hops5": (hops, NOT_B),
    "hops9": (hops, ALL),
    "lent": (redirect("http://lender.test/robots.txt"), NOT_B),
    "lent-by-path": (redirect("http://lender.test/rules?site=1"), NOT_B),
    "parked": (redirect("http://stranger.test/buy-this-domain"), ALL),
    "versioned": (text("User-agent: *\nDisallow: /\n\nUser-agent: webdir/0.1.0\nDisallow: /b"), NOT_B),
    "copied": (text("User-agent: webdir/0.1 (a crawler; Scrapy)\r\nDisallow: /b"), NOT_B),
    "glacial": (text("User-agent: *\nCrawl-delay: 86400"), NONE),
}


@pytest.fixture(scope="module")
def crawl(crawl_web):
    both = threading.Barrier(2, timeout=20)
    routes = {f"http://{name}.test/robots.txt": reply for name, (reply, _) in ROBOTS.items()} | {
        "http://lender.test/robots.txt": text(NO_B),
        "http://lender.test/rules": text(NO_B),
        "http://slow.test/robots.txt": text("User-agent: *\nCrawl-delay: 0.5"),
        "http://one.test/": lambda request: html(f"Met {both.wait()}"),
        "http://two.test/": lambda request: html(f"Met {both.wait()}"),
        "/*": lambda request: html(request.path, "/a", "/b", "/b/open"),
    }
    sites = site_list(*(f"http://{name}.test/" for name in (*ROBOTS, "slow", "one", "two")))
    return crawl_web(
        routes, sites, AUTOTHROTTLE_ENABLED=1, AUTOTHROTTLE_START_DELAY=0, CONCURRENT_REQUESTS_PER_DOMAIN=8
    )


@pytest.mark.parametrize("name", ROBOTS)
def test_what_robots_txt_lets_through(crawl, name):
    assert sorted(path for path in crawl.asked(f"{name}.test") if "robots" not in path) == ROBOTS[name][1]


def test_why_a_site_was_not_crawled(crawl):
    assert crawl.cause("closed.test") == ("blocked", "forbidden by robots.txt")
    assert crawl.verdict("failing.test") == ("down", "robots.txt answers HTTP 503")
    assert "Crawl-delay of 86400 s" in crawl.verdict("glacial.test")[1]
    assert not any(fetch.is_broken for fetch in crawl.sites["plain.test"].fetches)


def test_robots_txt_is_read_once(crawl):
    urls = [request.url for request in crawl.server.requests]
    assert urls.count("http://plain.test/robots.txt") == 1


def test_crawl_delay_holds_although_autothrottle_would_lower_it(crawl):
    times = [request.time for request in crawl.server.requests if "slow.test" in request.url]
    assert len(times) >= 5
    assert sum(later - earlier for earlier, later in pairwise(times[1:])) > 1


def test_sites_are_crawled_side_by_side(crawl):
    assert sorted(crawl.titles("one.test") + crawl.titles("two.test")) == ["Met 0", "Met 1"]


def test_the_user_agent_says_what_it_is(crawl):
    [agent] = {request.headers["User-Agent"] for request in crawl.server.requests}
    assert agent.startswith("webdir/")


def test_by_default_it_throttles_and_listens_on_no_port(serve, project):
    server = serve({"/": html("Home")})
    project.webdir("crawl", server.url(), "-s", "LOG_FILE=log").check()
    log = (project.folder / "log").read_text()
    assert "throttle.AutoThrottle" in log
    assert "TelnetConsole" not in log
    assert "RemoteControl" not in log
    assert "Published" in log
