"""Servers as they are: broken HTTP that browsers accept, cookies, languages and rate limits. One crawl covers them."""

import gzip
import json
import time
from itertools import count

import pytest

from tests.support import Reply, SiteServer, html, site_list

pytestmark = pytest.mark.slow

PAGE = html("Home", body="<p>" + "Some text. " * 50).encode()
SESSION = "k3j4h5g6f7d8s9a0q1w2e3r4"
POLICY = "img-src " + "https://cdn.test " * 3000


def raw(head, body=PAGE):
    def answer(request):
        request.connection.wfile.write(head.replace("\n", "\r\n").encode() + b"\r\n\r\n" + body)

    return answer


def stalled(request):
    """Only the end of the connection would tell where this page ends."""
    raw(OK.strip(), PAGE[:100])(request)
    time.sleep(5)


OK = "HTTP/1.1 200 OK\nContent-Type: text/html\n"
ACCEPTED = {
    "long-header": raw(f"{OK}Content-Security-Policy: {POLICY}"),
    "spaced-name": raw(f"{OK}Powered By: us"),
    "no-number": raw(f"{OK}Content-Length: unknown"),
    "identity": raw(f"{OK}Transfer-Encoding: identity"),
    "too-long": raw(f"{OK}Content-Length: 9999"),
    "before-gzip": raw(f"{OK}Content-Encoding: gzip\nContent-Length: {len(PAGE)}", gzip.compress(PAGE)),
    "no-last-chunk": raw(f"{OK}Transfer-Encoding: chunked", b"%x\r\n%s\r\n" % (len(PAGE), PAGE)),
}
REFUSED = {
    "huge-header": (raw(f"{OK}Content-Security-Policy: {POLICY * 9}"), "a header of over 256 KB"),
    "cut": (raw(f"{OK}Content-Length: 9999", PAGE[:100]), "after 100 bytes of the 9,999 in its Content-Length"),
    "cut-gzip": (raw(f"{OK}Content-Encoding: gzip\nContent-Length: 999", gzip.compress(PAGE)[:-20]), "cut short"),
    "two-lengths": (raw(f"{OK}Content-Length: 5\nContent-Length: 6"), "two different Content-Length"),
    "not-gzip": (raw(f"{OK}Content-Encoding: gzip"), "COMPRESSION_ENABLED=0"),
    "kept-open": (Reply(PAGE, headers={"Content-Length": "9999"}), "the 9,999 bytes of its Content-Length"),
    "stalled": (stalled, "timed out"),
    "not-http": (raw("SSH-2.0-OpenSSH_9"), "not HTTP"),
}


def cookies(request):
    return request.headers.get("Cookie", "")


def handshake(request):
    if "seen=1" not in cookies(request):
        return Reply(status=302, headers={"Location": request.path, "Set-Cookie": "seen=1; Path=/"})
    return html(request.path, "/a")


def session(request):
    if SESSION in cookies(request):
        return html(request.path, "/a", "/b?x=1")
    page = html(request.path, f"/a?SHOP={SESSION}", f"/b?x=1&amp;SHOP={SESSION}", f"/b?SHOP={SESSION}&amp;x=1")
    return Reply(page, headers={"Set-Cookie": f"SHOP={SESSION}; Path=/"})


def entrance(request):
    if SESSION in cookies(request):
        return html(request.path)
    return Reply(status=302, headers={"Location": f"/home?SHOP={SESSION}", "Set-Cookie": f"SHOP={SESSION}; Path=/"})


def switch(request):
    if request.path == "/?view=print":
        return Reply(html("Print", "/later"), headers={"Set-Cookie": "mode=print"})
    if request.path == "/de":
        return Reply(status=302, headers={"Location": "/", "Set-Cookie": "site_lang=2"})
    return html(f"{request.path} {cookies(request)}", "/?view=print", "/de")


def hoard(request, numbers=count()):  # noqa: B008
    name = f"nonce{next(numbers)}"
    return Reply(html(name, *(f"/{n}" for n in "abcdefgh")), headers={"Set-Cookie": f"{name}={'x' * 1500}; Path=/"})


def limited(request, times=[]):  # noqa: B006
    """429 for two and a half seconds from its second page on, which outlasts Scrapy's retries."""
    if request.is_routine:
        return Reply(status=404)
    times.append(time.monotonic())
    return Reply("Slow down", 429) if len(times) > 1 and times[-1] < times[1] + 2.5 else html(request.path, "/a", "/b")


def language(request):
    return html(request.headers.get("Accept-Language", "none"))


@pytest.fixture(scope="module")
def crawl(new_project):
    homes = ACCEPTED | {name: answer for name, (answer, _) in REFUSED.items()}
    routes = {f"http://{name}.test/": answer for name, answer in homes.items()}
    for handler in handshake, session, entrance, switch, hoard, limited:
        routes[f"http://{handler.__name__}.test/*"] = handler
        routes[f"http://{handler.__name__}.test/robots.txt"] = Reply(status=404)
    routes |= {f"http://{host}/": language for host in ("any.test", "lab.example.jp", "set.example.jp")}
    routes |= {
        "http://shared.test/one/": Reply(html("One", "more"), headers={"Set-Cookie": "who=1; Path=/"}),
        "http://shared.test/two/": html("Two", "more"),
        "http://shared.test/*": lambda request: html(cookies(request) or "none") if "more" in request.path else "",
        "http://files.test/": html("Files", "/get"),
        "http://files.test/get": Reply(b"%PDF-1.4 <title>no page</title>", headers={"Content-Type": None}),
    }
    hosts = [*homes, "handshake", "session", "entrance", "switch", "hoard", "limited", "any", "files"]
    sites = [f"http://{host}.test/" for host in hosts]
    sites += ["http://shared.test/one/", "http://shared.test/two/", "http://lab.example.jp/"]
    sites += [{"start": "http://set.example.jp/", "language": "pt-BR"}, "https://no-tunnel.test/"]
    project = new_project()
    with SiteServer(routes) as server:
        listed = project.proxy(server).write("sites.toml", site_list(*sites))
        project.crawl(listed, DOWNLOAD_TIMEOUT=4, FEEDS=json.dumps({"pages.jsonl": {"format": "jsonl"}})).check()
    project.sites, project.server = project.crawled(), server
    return project


def titles(crawl, site):
    return sorted(page.title for page in crawl.sites[site].pages)


@pytest.mark.parametrize("name", ACCEPTED)
def test_what_browsers_accept_is_crawled(crawl, name):
    assert titles(crawl, f"{name}.test") == ["Home"]


@pytest.mark.parametrize("name", REFUSED)
def test_what_they_do_not_is_named(crawl, name):
    run = crawl.sites[f"{name}.test"].latest
    assert not run.is_good
    assert REFUSED[name][1] in run.note


def test_a_proxy_that_makes_no_tunnel_is_named(crawl):
    assert "the proxy did not connect to it (HTTP 502)" in crawl.sites["no-tunnel.test"].latest.note


def test_a_cookie_handshake_ends(crawl):
    assert titles(crawl, "handshake.test") == ["/", "/a"]


def test_each_site_has_its_own_jar(crawl):
    assert titles(crawl, "shared.test/one") == ["One", "who=1"]
    assert titles(crawl, "shared.test/two") == ["Two", "none"]


def test_no_session_id_is_requested_or_published(crawl):
    assert sorted(crawl.server.paths("http://session.test")) == ["/", "/a", "/b?x=1"]
    assert titles(crawl, "entrance.test") == ["/home"]
    for file in "pages.jsonl", "out/site/directory.json":
        assert SESSION not in (crawl.folder / file).read_text()


def test_a_link_that_switches_language_or_view_changes_no_later_page(crawl):
    assert "/later" in titles(crawl, "switch.test")


def test_a_jar_does_not_outgrow_what_servers_take(crawl):
    sizes = [len(cookies(request)) for request in crawl.server.requests if "hoard.test" in request.url]
    assert 4000 < max(sizes) <= 6000


def test_a_site_is_asked_for_its_own_language(crawl):
    assert titles(crawl, "any.test") == ["none"]
    assert titles(crawl, "lab.example.jp") == ["ja,*;q=0.1"]
    assert titles(crawl, "set.example.jp") == ["pt-BR,pt;q=0.9,*;q=0.1"]


def test_a_429_without_retry_after_is_waited_out(crawl):
    assert titles(crawl, "limited.test") == ["/", "/a", "/b"]
    assert len(crawl.server.paths("http://limited.test")) <= 7


def test_a_pdf_without_a_type_is_no_page(crawl):
    assert titles(crawl, "files.test") == ["Files"]
    assert "not HTML but application/pdf" in [fetch.error for fetch in crawl.sites["files.test"].fetches]
