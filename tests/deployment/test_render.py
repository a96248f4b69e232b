"""`render = true`, in the system's Chromium."""

import json

import pytest

from tests.support import Project, Reply, SiteServer, html, need_module, redirect, site_list

LINK = "(href, text) => document.body.append(Object.assign(document.createElement('a'), {href, text}))"
MENU = f"""
const link = {LINK};
fetch("/menu.json").then(r => r.json()).then(menu => menu.forEach(name => link("/" + name, name)));
fetch("http://api.test/open").then(r => r.text()).then(name => link("/" + name, name));
fetch("http://api.test/closed").then(r => r.text()).then(name => link("/" + name, name));
fetch("http://stranger.test/track", {{method: "POST"}});
"""
APP = '<script src="http://cdn.test/menu.js" defer></script>'


def routes(direct):
    """`direct` is an address that the browser could reach by itself if it had a network."""
    strays = f"""
        <img src="http://stranger.test/pixel"><iframe src="http://stranger.test/frame"></iframe>
        <link rel="stylesheet" href="http://stranger.test/css"><link rel="prefetch" href="{direct}prefetch">
        <script>window.open("{direct}popup"); new WebSocket("{direct.replace("http", "ws")}socket")</script>
    """
    return {
        "http://app.test/": html("Home", "away", "leave", "hop", head=APP, body=strays),
        "http://app.test/menu.json": Reply('["program", "secret"]', headers={"Content-Type": "application/json"}),
        "http://app.test/robots.txt": "User-agent: *\nDisallow: /secret",
        "http://app.test/program": html("Program", head=APP),
        "http://app.test/venue": html("Venue"),
        "http://app.test/away": redirect("http://stranger.test/away"),
        "http://app.test/leave": html("Leave", body='<script>location = "http://stranger.test/left"</script>'),
        "http://app.test/hop": html("Hop", body='<script>location.replace("/landed")</script>'),
        "http://app.test/landed": html("Landed"),
        "http://cdn.test/menu.js": Reply(MENU, headers={"Content-Type": "text/javascript"}),
        "http://api.test/open": Reply("venue", headers={"Access-Control-Allow-Origin": "*"}),
        "http://api.test/closed": "private",
        "http://plain.test/": html("Plain", head='<script src="http://stranger.test/plain.js"></script>'),
        "http://sjis.test/": html("研究室", head='<meta charset="Shift_JIS"><script src="m.js" defer></script>').encode(
            "sjis"
        ),
        "http://sjis.test/m.js": f'({LINK})("?q=研究", "検索")'.encode("sjis"),
        "http://sjis.test/?q=%8C%A4%8B%86": html("Found"),
    }


@pytest.fixture(scope="module")
def rendered(tmp_path_factory, chromium):
    need_module("scrapy_playwright")
    with SiteServer() as server:
        server.routes = routes(server.url("/direct/"))
        project = Project(tmp_path_factory.mktemp("render")).proxy(server)
        sites = site_list("plain.test", *({"start": host, "render": True} for host in ("app.test", "sjis.test")))
        assert project.crawl(project.write("sites.toml", sites)).check().stderr == ""
    return project.crawled(), [request.url for request in server.requests]


def test_links_that_scripts_make_are_followed(rendered):
    sites, _ = rendered
    assert {page.title for page in sites["app.test"].pages} >= {"Home", "Program", "Venue", "Landed"}


def test_a_page_keeps_its_encoding(rendered):
    home, found = rendered[0]["sjis.test"].pages
    assert (home.title, home.links[0].text, found.title) == ("研究室", "検索", "Found")


def test_only_scripts_and_their_data_come_from_other_hosts(rendered):
    _, urls = rendered
    foreign = {url for url in urls if url.split("/")[2] not in ("app.test", "sjis.test", "plain.test")}
    assert {url for url in foreign if not url.endswith("/robots.txt")} == {
        "http://cdn.test/menu.js",
        "http://api.test/open",
        "http://api.test/closed",
    }
    assert "http://app.test/secret" not in urls
    assert "http://app.test/private" not in urls


def test_nothing_is_fetched_twice(rendered):
    _, urls = rendered
    assert len(urls) == len(set(urls))


def test_a_script_that_never_ends_loses_only_its_page(serve, project, chromium):
    need_module("scrapy_playwright")
    server = serve({"/": html("Home", "spin", "a"), "/spin": "<script>for (;;);</script>", "/a": html("A")})
    sites = project.write("sites.toml", site_list({"start": server.url(), "render": True}))
    project.crawl(sites, DOWNLOAD_TIMEOUT=5).check()
    fetches = project.crawled()[server.host].fetches
    assert [(bool(fetch.page), fetch.error) for fetch in fetches] == [(True, ""), (True, ""), (False, "timed out")]


def test_a_missing_browser_is_one_line(serve, project):
    need_module("scrapy_playwright")
    sites = project.write("sites.toml", site_list({"start": serve().url(), "render": True}))
    error = project.crawl(sites, PLAYWRIGHT_LAUNCH_OPTIONS=json.dumps({"executable_path": "/no/chromium"})).error()
    assert "needs Chromium, and /no/chromium was not found" in error
