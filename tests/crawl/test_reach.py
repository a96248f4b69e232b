"""What a crawl fetches and what it leaves alone: scope, redirects, identity, limits and series."""

import re
from urllib.parse import urlsplit

import pytest

from tests.support import Reply, html, redirect, site_list

NOINDEX, NOFOLLOW = (f'<meta name="robots" content="{word}">' for word in ("noindex", "nofollow"))


def refresh(url):
    return f'<meta http-equiv="refresh" content="0; url={url}">'


def month(request):
    number = int(re.search(r"-?\d+$", request.path)[0])
    return html(f"Month {number}", f"?m={number - 1}", f"?m={number + 1}")


def numbered(request):
    number = int(re.search(r"\d+", request.path)[0])
    return html(f"Page {number}", *[f"/p{number + 1}"] * (number < 30))


def rooms():
    names = "abcdefgh"
    return {f"http://calendar.test/{a}": html(f"Room {a}", b) for a, b in zip(names, [*names[1:], ""], strict=True)}


ROUTES = {
    "http://scope.test/conf": redirect("/conf/"),
    "http://scope.test/conf/": html(
        "Conf",
        *("cfp", "inner/", "inner/deep", "away", "up", "paper.pdf", "download", "#dates", "private/x", "http://[bad"),
        *("/", "/conference/", "../other/", "%2e%2e/secret", "..%2fsecret", "http://stranger.test/"),
        *(
            "http://scope.test:81/conf/",
            "http://sub.scope.test/conf/",
            "file:///etc/hostname",
            "ftp://scope.test/conf/",
        ),
    ),
    "http://scope.test/conf/cfp": html("CFP"),
    "http://scope.test/conf/away": redirect("http://stranger.test/"),
    "http://scope.test/conf/up": redirect("/"),
    "http://scope.test/conf/download": Reply(b"%PDF" * 9999, headers={"Content-Type": "application/pdf"}),
    "http://scope.test/conf/inner/": html("Inner", "deep", "../cfp"),
    "http://scope.test/conf/inner/deep": html("Deep"),
    "http://file.test/index-j.html": html("Top", "/a/b"),
    "http://file.test/a/b": html("Below"),
    "http://slash.test/lab/": html("Lab"),
    "http://include.test/": html("Home", "docs/a", "blog/b"),
    "http://include.test/docs/a": html("Docs"),
    # Start URLs that redirect.
    "http://upgrade.test/": redirect("https://www.upgrade.test/"),
    "https://www.upgrade.test/": html("Secure", "a"),
    "https://www.upgrade.test/a": html("Secure A"),
    "http://www.bare.test/": redirect("http://bare.test/"),
    "http://bare.test/": html("Bare"),
    "http://within.test/old/": redirect("/new/", 302),
    "http://within.test/new/": html("New", "a", "/elsewhere"),
    "http://within.test/new/a": html("New A"),
    "http://stub.test/": html("", head=refresh("en/")),
    "http://stub.test/en/": html("English"),
    "http://splash.test/": html("Choose", "en/", "ja/", head=refresh("en/")),
    "http://splash.test/en/": html("English"),
    "http://splash.test/ja/": html("Japanese"),
    "http://moved.test/": redirect("http://stranger.test/new"),
    "http://forwarded.test/": html("Moved", head=refresh("http://stranger.test/home")),
    "http://login.test/": redirect("http://stranger.test/login", 302),
    "http://away.test/": redirect("http://stranger.test/", 302),
    "http://half.test/a.html": html("Half"),
    "http://half.test/b.html": redirect("http://stranger.test/b"),
    "http://hidden.test/": html("Hidden", "out", head=NOINDEX),
    "http://hidden.test/out": redirect("http://stranger.test/"),
    "https://forged.test/*": html("Forged"),
    "http://members.test/": Reply("No", 403),
    # What a browser shows.
    "http://browser.test/": '<frameset><frame src="menu"></frameset>',
    "http://browser.test/menu": '<title>Menu</title><map><area href="map"></map></html><a href="late/">late</a>',
    "http://browser.test/map": html("Map", "?q=研究", head='<meta charset="Shift_JIS">').encode("sjis"),
    "http://browser.test/map?q=%8C%A4%8B%86": html("Query"),
    "http://browser.test/late/": html("Late", "x", body=f'<p>{"text " * 2000}</p><base href="../based/">'),
    "http://browser.test/based/x": html("Based"),
    "http://euc.test/": Reply(
        "<title>研究室</title>x".encode("euc_jp"), headers={"Content-Type": "text/html; charset=latin1"}
    ),
    # Robots tags.
    "http://tags.test/": html("Home", "noindex", "nofollow", "header", "others", "mixed"),
    "http://tags.test/noindex": html("Noindex", "behind", head=NOINDEX),
    "http://tags.test/behind": html("Behind"),
    "http://tags.test/nofollow": html("Nofollow", "never", head=NOFOLLOW),
    "http://tags.test/header": Reply(html("Header", "never"), headers={"X-Robots-Tag": "webdir: none"}),
    "http://tags.test/others": Reply(html("Others"), headers={"X-Robots-Tag": "otherbot: noindex"}),
    "http://tags.test/mixed": Reply(html("Mixed"), headers={"X-Robots-Tag": "max-snippet: 20, noindex"}),
    # One page, one entry.
    "http://same.test/": html(
        "Home",
        *("a", "a/", "a/index.html", "https://same.test/a", "http://www.same.test/a", "a?utm_source=x", "a#top"),
        *("a;jsessionid=0123456789ABCDEF0123456789ABCDEF", "old-a", "copy", "?page_id=7", "?page_id=8"),
        *("blank-1", "blank-2", "only-slash", "only-slash/"),
    ),
    "http://same.test/a": html("A"),
    "http://same.test/old-a": redirect("/a/"),
    "http://same.test/copy": html("A"),
    "http://same.test/?page_id=7": html("Seven"),
    "http://same.test/?page_id=8": html("Eight"),
    "http://same.test/blank-*": "<title>Blank</title>",
    "http://same.test/only-slash/": html("Slash"),
    "http://canonical.test/*": lambda r: html(r.path, "/a", "/b", head='<link rel="canonical" href="/">'),
    # Order and limits.
    "http://tree.test/*": lambda r: html(r.path, *[r.path + letter for letter in "abc"] * (len(r.path) < 4)),
    "http://shallow.test/*": lambda r: html(r.path, r.path + "a"),
    "http://dead.test/": html("Home", *[f"dead{n}" for n in range(60)], "a", "b", "c"),
    **{f"http://dead.test/{name}": html(name) for name in "abc"},
    "http://exact.test/": html("Home", "a"),
    "http://exact.test/a": html("A"),
    # Series.
    "http://calendar.test/": html("Home", "cal?m=0", "a"),
    "http://calendar.test/cal": month,
    **rooms(),
    "http://archive.test/": html("Home", "p1"),
    "http://archive.test/p*": numbered,
    "http://mirrors.test/*": lambda r: html(r.path, "more/"),
}

SITES = site_list(
    {"start": "http://scope.test/conf", "exclude": "private"},
    "http://scope.test/conf/inner/",
    {"start": "http://include.test/", "include": "/docs/"},
    {"start": ["http://half.test/a.html", "http://half.test/b.html"]},
    {"start": "http://euc.test/", "encoding": "euc-jp"},
    {"start": "http://tree.test/", "max_pages": 9},
    {"start": "http://shallow.test/", "max_depth": 2},
    {"start": "http://dead.test/", "max_pages": 3},
    {"start": "http://exact.test/", "max_pages": 2},
    {"start": "http://calendar.test/", "max_pages": 25},
    *("http://file.test/index-j.html", "http://slash.test/lab", "http://www.bare.test/", "http://within.test/old/"),
    "https://forged.test/",
    "http://away.test/",
    *(f"http://{name}.test/" for name in ("upgrade", "stub", "moved", "forwarded", "login", "hidden", "members")),
    *(f"http://{name}.test/" for name in ("browser", "tags", "same", "canonical", "archive", "mirrors", "splash")),
)


@pytest.fixture(scope="module")
def crawl(crawl_web):
    return crawl_web(ROUTES, SITES, secure=["www.upgrade.test", "same.test"])


@pytest.mark.parametrize(
    ("site", "titles"),
    {
        "scope.test/conf": ["CFP", "Conf"],
        "scope.test/conf/inner": ["Deep", "Inner"],
        "file.test": ["Below", "Top"],
        "slash.test/lab": ["Lab"],
        "include.test": ["Docs", "Home"],
        "upgrade.test": ["Secure", "Secure A"],
        "bare.test": ["Bare"],
        "within.test/old": ["New", "New A"],
        "stub.test": ["English"],
        "splash.test": ["English", "Japanese"],
        "browser.test": ["", "Based", "Late", "Map", "Menu", "Query"],
        "euc.test": ["研究室"],
        "tags.test": ["Behind", "Home", "Nofollow", "Others"],
        "same.test": ["A", "Blank", "Blank", "Eight", "Home", "Seven", "Slash"],
        "canonical.test": ["/", "/a", "/b"],
        "shallow.test": ["/", "/a", "/aa"],
        "dead.test": ["Home", "a", "b"],
    }.items(),
)
def test_pages_of_each_site(crawl, site, titles):
    assert crawl.titles(site) == titles
    assert f"{len(titles)}" == re.search(rf"^{site} +(\d+)", crawl.result.stdout, re.MULTILINE)[1]


@pytest.mark.parametrize(
    ("site", "outcome", "note"),
    [
        ("scope.test/conf", "complete", ""),
        ("upgrade.test", "complete", ""),
        ("moved.test", "moved", "moved to http://stranger.test/new"),
        ("forwarded.test", "moved", "moved to http://stranger.test/home"),
        ("login.test", "blocked", "asks visitors to sign in at http://stranger.test/login"),
        ("away.test", "moved", "moved to http://stranger.test/ (a temporary redirect)"),
        ("half.test", "complete", "a start URL moved to http://stranger.test/b"),
        ("hidden.test", "blocked", "its pages are marked noindex"),
        ("members.test", "blocked", "HTTP 403"),
        ("tree.test", "limit", "limit of 9 pages reached"),
        ("dead.test", "limit", "limit of 3 pages reached"),
        ("exact.test", "complete", ""),
        ("archive.test", "complete", ""),
        ("mirrors.test", "complete", "a series was cut off: /more/more/more/more"),
    ],
)
def test_what_is_reported(crawl, site, outcome, note):
    assert crawl.cause(site) == (outcome, note)
    assert note in next(line for line in crawl.result.stdout.splitlines() if line.startswith(f"{site} "))


def test_a_certificate_for_another_name_is_reported(crawl):
    outcome, note = crawl.verdict("forged.test")
    assert (outcome, note.partition(" than ")[0]) == ("down", "its certificate is for another name")


def test_nothing_outside_the_sites_is_requested(crawl):
    hosts = {urlsplit(request.url).netloc for request in crawl.server.requests}
    assert not hosts & {"stranger.test", "scope.test:81", "sub.scope.test", "forged.test"}
    inside = ["", "/", "/cfp", "/away", "/up", "/download", "/inner/", "/inner/deep"]
    assert sorted(crawl.asked("scope.test")) == sorted(f"/conf{path}" for path in inside)
    assert crawl.asked("within.test") == ["/old/", "/new/", "/new/a"]
    assert crawl.asked("include.test") == ["/", "/docs/a"]
    assert "/never" not in crawl.asked("tags.test")


def test_what_is_not_fetched_is_recorded(crawl):
    [home] = [item for item in crawl.items if item["title"] == "Conf"]
    kinds = {link["text"]: link["kind"] for link in home["links"]}
    assert (kinds["paper.pdf"], kinds["#dates"]) == ("document", "section")
    assert kinds["http://stranger.test/"] == kinds["inner/"] == "external"
    assert crawl.errors("scope.test/conf") == {"conf/download": "not HTML but application/pdf"}


def test_one_spelling_of_a_page_is_fetched_as_linked(crawl):
    asked = [request.url for request in crawl.server.requests if re.search(r"same.test/a\b", request.url)]
    assert asked == ["http://same.test/a"]


def test_breadth_first(crawl):
    assert crawl.titles("tree.test") == sorted(["/", "/a", "/b", "/c", "/aa", "/ab", "/ac", "/ba", "/bb"])
    depths = [len(path) for path in crawl.asked("tree.test")]
    assert depths == sorted(depths)


def test_a_calendar_does_not_starve_its_site(crawl):
    assert [title for title in crawl.titles("calendar.test") if "Room" in title] == [f"Room {a}" for a in "abcdefgh"]


def test_a_series_with_an_end_is_followed_to_it(crawl):
    assert len(crawl.titles("archive.test")) == 31


def test_an_endless_calendar_is_cut_off_at_a_share_of_the_page_limit(crawl_web):
    routes = ROUTES | {"http://large.test/": html("Home", "cal?m=0"), "http://large.test/cal": month}
    crawl = crawl_web(routes, site_list("http://calendar.test/", {"start": "http://large.test/", "max_pages": 1500}))
    assert crawl.verdict("calendar.test") == ("complete", "a series was cut off: /cal?m=*")
    months = [sum("Month" in title for title in crawl.titles(site)) for site in ("calendar.test", "large.test")]
    assert months == [5 + 100, 5 + 150]


def test_a_page_item_has_been_through_the_pipelines(crawl):
    [page] = [item for item in crawl.items if item["title"] == "Inner"]
    assert set(page["categories"]) == {"bibliographic", "sphere", "technological"}
    links = [(link["url"], link["text"], link["relation"], link["super_sub"]) for link in page["links"]]
    assert links == [
        ("http://scope.test/conf/inner/deep", "deep", "same", True),
        ("http://scope.test/conf/cfp", "../cfp", "ancestor", False),
    ]


def test_the_terminal_gets_a_table_and_no_log(crawl):
    lines = crawl.result.stdout.splitlines()
    assert lines[0].split() == ["site", "pages", "links", "pairs", "failures"]
    assert next(line for line in lines if line.startswith("dead.test")).split()[1:5] == ["3", "2", "2", "60"]
    assert str(crawl.project.output / "index.html") in lines[-1]
    assert crawl.result.stderr == ""
