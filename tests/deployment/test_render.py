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
ROUTER = """<nav><a href="#/">Home</a><a href="#/venue">Venue</a><a href="#!/fees">Fees</a><a href="#top">Top</a></nav>
<main></main><script>
const name = {"#/venue": "Venue", "#!/fees": "Fees"}[location.hash] || "Home";
document.title = name;
document.querySelector("main").innerHTML = `<h1>${name}</h1><p>All about ${name} at ${location.host}.</p>`;
</script>"""
SHADOW = """<site-menu><a slot="more" href="/slotted">Slotted</a><a slot="none" href="/unshown">Unshown</a></site-menu>
<script>
const attach = (host, html) => Object.assign(host.attachShadow({mode: "open"}), {innerHTML: html});
const menu = attach(document.querySelector("site-menu"), '<nav><div></div><slot name="more"></slot></nav>');
attach(menu.querySelector("div"), '<a href="/nested">Nested</a>');
</script>"""
KEYED = f"""<body><script>
for (const key of ["one", "two"])
  fetch("http://api.test/keyed", {{headers: {{"X-Key": key}}}}).then(r => r.text()).then(n => ({LINK})("/" + n, n));
({LINK})("/" + navigator.language, "Language");
</script>"""
RENDERED = ("app.test", "sjis.test", "hash.test", "hash2.test", "shadow.test", "charset.test", "keyed.test")


def keyed(request):
    return Reply(request.headers.get("X-Key", "none"), 200, {"Access-Control-Allow-Origin": request.headers["Origin"]})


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
        "http://hash.test/": ROUTER,
        "http://hash2.test/": ROUTER,
        "http://shadow.test/": html("Shadow", body=SHADOW),
        "http://charset.test/": html("Charset", head='<script src="m.js" charset="euc-jp" defer></script>'),
        "http://charset.test/m.js": f'({LINK})("/found", "検索")'.encode("euc_jp"),
        "http://keyed.test/": KEYED,
        "http://api.test/keyed": keyed,
    }


@pytest.fixture(scope="module", params=[0, 1], ids=["one loop", "threaded loop, as on Windows"])
def rendered(request, tmp_path_factory, chromium):
    need_module("scrapy_playwright")
    with SiteServer() as server:
        server.routes = routes(server.url("/direct/"))
        project = Project(tmp_path_factory.mktemp("render")).proxy(server)
        entries = [{"start": host, "render": True} for host in RENDERED]
        entries[-1]["language"] = "ja"
        sites = project.write("sites.toml", site_list("plain.test", *entries))
        assert project.crawl(sites, _PLAYWRIGHT_THREADED_LOOP=request.param).check().stderr == ""
    return project.crawled(), [asked.url for asked in server.requests], project.directory()


def links(rendered, site):
    return {link.url.removeprefix(f"http://{site}"): link.text for link in rendered[0][site].pages[0].links}


def test_hash_routes_are_pages_and_are_published_as_such(rendered):
    sites, _, directory = rendered
    assert {page.url: page.title for page in sites["hash.test"].pages} == {
        "http://hash.test/": "Home",
        "http://hash.test/#/venue": "Venue",
        "http://hash.test/#!/fees": "Fees",
    }
    folders = list(directory["folders"])
    for folder in folders:
        folders += folder["folders"]
    entries = {entry["url"]: entry for folder in folders for entry in folder["pages"]}
    assert entries["http://hash.test/#/venue"]["kind"] == "page"
    assert "All about Venue" in entries["http://hash.test/#/venue"]["snippet"]


def test_open_shadow_roots_are_read_as_they_are_shown(rendered):
    assert links(rendered, "shadow.test") == {"/nested": "Nested", "/slotted": "Slotted"}


def test_a_script_is_read_in_the_charset_that_its_tag_names(rendered):
    assert links(rendered, "charset.test") == {"/found": "検索"}


def test_a_page_s_own_request_headers_are_passed_on_and_its_scripts_see_the_site_s_language(rendered):
    assert set(links(rendered, "keyed.test")) == {"/one", "/two", "/ja"}


def test_links_that_scripts_make_are_followed(rendered):
    sites = rendered[0]
    assert {page.title for page in sites["app.test"].pages} >= {"Home", "Program", "Venue", "Landed"}


def test_a_page_keeps_its_encoding(rendered):
    home, found = rendered[0]["sjis.test"].pages
    assert (home.title, home.links[0].text, found.title) == ("研究室", "検索", "Found")


def test_only_scripts_and_their_data_come_from_other_hosts(rendered):
    urls = rendered[1]
    foreign = {url for url in urls if url.split("/")[2] not in (*RENDERED, "plain.test")}
    assert {url for url in foreign if not url.endswith("/robots.txt")} == {
        "http://cdn.test/menu.js",
        "http://api.test/open",
        "http://api.test/closed",
        "http://api.test/keyed",
    }
    assert "http://app.test/secret" not in urls
    assert "http://app.test/private" not in urls


def test_rendering_fetches_nothing_twice(rendered):
    urls = [url for url in rendered[1] if "//hash" not in url and not url.endswith("/keyed")]
    checks = {"http://plain.test/", "http://app.test/webdir-no-such-page"}  # for a scripted menu, and for a late wall
    assert {url for url in urls if urls.count(url) > 1} <= checks


@pytest.mark.parametrize("threaded", [0, 1])
def test_a_script_that_never_ends_loses_only_its_page(serve, project, chromium, threaded):
    need_module("scrapy_playwright")
    server = serve({"/": html("Home", "spin", "a"), "/spin": "<script>for (;;);</script>", "/a": html("A")})
    sites = project.write("sites.toml", site_list({"start": server.url(), "render": True}))
    assert project.crawl(sites, DOWNLOAD_TIMEOUT=5, _PLAYWRIGHT_THREADED_LOOP=threaded).check().stderr == ""
    fetches = project.crawled()[server.host].fetches
    assert [(bool(fetch.page), fetch.error) for fetch in fetches] == [(True, ""), (True, ""), (False, "timed out")]


def test_a_missing_browser_is_one_line(serve, project):
    need_module("scrapy_playwright")
    sites = project.write("sites.toml", site_list({"start": serve().url(), "render": True}))
    error = project.crawl(sites, PLAYWRIGHT_LAUNCH_OPTIONS=json.dumps({"executable_path": "/no/chromium"})).error()
    assert "needs Chromium, and /no/chromium was not found" in error
