"""Pages that links do not reach, or that a trap would crowd out."""

import gzip
import itertools
from hashlib import sha256
from urllib.parse import urlsplit

import pytest

from tests.crawl.offline import NOT_FOUND, SECTIONS, START, page
from tests.support import Reply, redirect
from webdir.analysis.graph import UNREACHED, site_graph
from webdir.crawl import tally

SCRIPT = '<script src="/menu.js"></script>'
TOPICS = ["dunes", "tides", "ports", "waves", "silt", "reefs", "dykes", "storms", "salt", "kelp", "ice", "sand"]


def sitemap(*paths, kind="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc> {path if '//' in path else START + path} </loc></{entry}>" for path in paths)
    return f'\n<?xml version="1.0"?><{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{kind}>'


SITEMAPS = {
    "at the usual place": ((), {"/sitemap.xml": sitemap("hidden", "venue", "http://b.test/x", "paper.pdf")}),
    "named in robots.txt": (("/maps/a",), {"/maps/a": sitemap("hidden")}),
    "as text": ((f"{START}a.txt",), {"/a.txt": f"\ufeff{START}hidden\r\n"}),
    "moved": ((), {"/sitemap.xml": redirect("/new.xml"), "/new.xml": sitemap("hidden")}),
    "packed, in an index that lists itself": (
        (f"{START}index.xml", "http://b.test/sitemap.xml"),
        {
            "/index.xml": sitemap("index.xml", "one.xml.gz", "gone.xml", kind="sitemapindex", entry="sitemap"),
            "/one.xml.gz": Reply(gzip.compress(sitemap("hidden").encode())),
        },
    ),
}


@pytest.mark.parametrize("kind", SITEMAPS)
def test_a_sitemap_gives_the_pages_that_links_do_not_reach(offline, kind):
    offline.sitemaps, routes = SITEMAPS[kind]
    offline.routes |= routes | {"/hidden": page("Hidden")}
    offline.crawl()
    assert (offline.titles, offline.note) == (["Hidden", "Home", "Program", "Sponsors", "Venue"], "")
    assert len(offline.asked) == len(set(offline.asked))
    assert not [url for url in offline.asked if "b.test" in url or url.endswith(".pdf")]


def test_linked_pages_come_before_those_of_a_sitemap(offline):
    offline.routes |= {"/sitemap.xml": sitemap("x", "y"), "/x": page("X"), "/y": page("Y")}
    offline.routes |= {"/venue": page("Venue", "/deep"), "/deep": page("Deep")}
    assert offline.crawl(max_pages=6).titles == ["Deep", "Home", "Program", "Sponsors", "Venue", "X"]
    assert offline.note == "limit of 6 pages reached"


@pytest.mark.parametrize("trouble", [Reply(status=503), Reply(b"\x1f\x8b damaged")])
def test_a_sitemap_that_cannot_be_read_is_a_gap_and_its_pages_stay(offline, trouble):
    offline.sitemaps = ["/sitemap.xml"]
    offline.routes |= {"/sitemap.xml": sitemap("hidden"), "/hidden": page("Hidden")}
    offline.crawl()
    offline.routes["/sitemap.xml"] = trouble
    assert "Hidden" in offline.crawl().titles
    assert (offline.outcome, offline.note.partition(";")[0]) == ("partial", "1 sitemap could not be read")


@pytest.mark.parametrize(
    ("rest", "has_hint"),
    [
        ("", True),
        ('<footer><a href="/venue">a</a><a href="/program">b</a><a href="/sponsors">c</a></footer>', True),
        ('<a href="#main">Skip</a><div><a href="/venue">Privacy</a></div>', True),
        ("".join(f'<a href="/{name}">{name}</a>' for name in SECTIONS), True),
        ("".join(f'<nav><a href="/{name}">{name}</a></nav>' for name in SECTIONS), False),
        ("".join(f'<nav><a href="#{name}">{name}</a></nav>' for name in SECTIONS), False),
    ],
)
def test_a_few_plain_links_do_not_hide_that_a_script_makes_the_menu(offline, rest, has_hint):
    offline.routes = {f"/{name}": page(name, menu=()) for name in SECTIONS}
    offline.routes["/"] = page("Home", menu=(), head=SCRIPT, body=rest)
    assert ("render = true" in offline.crawl().note) == has_hint
    assert "render" not in offline.crawl(render=True).note


def test_the_pages_of_a_sitemap_count_as_near_only_where_there_is_no_menu(offline):
    hidden = ["a", "b", "c", "d", "e", "e/deep"]
    offline.routes |= {f"/{path}": page(path, menu=()) for path in hidden} | {"/sitemap.xml": sitemap(*hidden)}
    assert site_graph(offline.crawl().site).node_of(f"{START}a").depth == UNREACHED

    offline.routes["/"] = page("Home", menu=(), head=SCRIPT)
    assert [node.depth for node in site_graph(offline.crawl().site).nodes] == [0, 1, 1, 1, 1, 1, 2]
    assert "render = true" in offline.note


def test_an_empty_shell_is_not_complete(offline):
    offline.routes, offline.fallback = {}, f"<title>App</title>{SCRIPT}<div id=app></div>"
    assert offline.crawl().status == "limit"
    assert "render = true" in offline.note


def made_up_names(url, count):
    digests = (sha256(f"{url}{n}".encode()).digest() for n in range(count))
    return ["".join(chr(ord("a") + byte % 26) for byte in digest[:8]) for digest in digests]


def filters(url, mark=""):
    joint = "&" if "?" in url else "?"
    return page(url, *(f'<a {mark} href="{url}{joint}{topic}=on">x</a>' for topic in TOPICS if topic not in url))


def choices(url, start, joint, equals):
    """Six filters of five values each."""
    chosen = dict(part.split(equals) for part in url.partition(start)[2].split(joint) if part)
    for name, value in itertools.product(TOPICS[:6], TOPICS[6:11]):
        yield start + joint.join(map(equals.join, sorted((chosen | {name: value}).items())))


TRAPS = {
    "nofollow filters": lambda url: filters(url, 'rel="nofollow"'),
    "filters in the query": filters,
    "filters in the path": lambda url: page(url, *(f"{url}/{topic}" for topic in TOPICS if topic not in url)),
    "a maze": lambda url: page(url, *(f"/trap/{name}" for name in made_up_names(url, 4))),
    "a chain of names": lambda url: page(url, *(f"/trap/{name}" for name in made_up_names(url, 1))),
    "a chain beside the start page": lambda url: page(url, *(f"/trap-{name}" for name in made_up_names(url, 1))),
    "a wide maze": lambda url: page(url, *(f"/trap/{name}" for name in made_up_names(url, 30))),
    "a very wide maze": lambda url: page(url, *(f"/trap/{name}" for name in made_up_names(url, 150))),
    "a narrow maze": lambda url: page(url, *(f"/trap/{name}" for name in made_up_names(url, 2))),
    "a maze with dead ends": lambda url: page(url, *(f"/trap/{n}" for n in made_up_names(url, ord(url[-1]) % 5 * 9))),
    "a maze beside the start page": lambda url: page(url, *(f"/trap-{name}" for name in made_up_names(url, 30))),
    "a maze of folders": lambda url: page(url, *(f"/trap{name}/x" for name in made_up_names(url, 30))),
    "ever deeper paths": lambda url: page(url, *(f"{url}/{name}" for name in made_up_names(url, 30))),
    "random ids": lambda url: page(url, *(f"/trap?id={int(name, 36)}" for name in made_up_names(url, 30))),
    "filters that replace one another": lambda url: page(url, *choices(url, "/trap?", "&", "=")),
    "the same in the path": lambda url: page(url, *choices(url, "/trap/", "/", "-")),
    "tokens": lambda url: page("Same", *(f"/trap{name}/x" for name in made_up_names(url, 5))),
}


def with_trap(offline, trap):
    """The page "Far" lies seven clicks in, past many levels of the trap."""
    way = ["/venue", *(f"/{name}/" for name in ("one", "two", "three", "four", "five")), "/far"]
    offline.routes |= {here: page(here, there) for here, there in itertools.pairwise(way)}
    offline.routes |= {"/far": page("Far"), "/": page("Home", "/trap")}
    offline.fallback = lambda url: trap(url) if urlsplit(url).path.startswith("/trap") else NOT_FOUND
    return offline.crawl()


@pytest.mark.parametrize("kind", TRAPS)
def test_no_trap_fills_the_limit(offline, kind):
    assert "Far" in with_trap(offline, TRAPS[kind]).titles
    assert len(offline.site.pages) < 150
    assert offline.note.startswith("a series was cut off")


def tree(width, depth):
    def answer(url):
        is_leaf = url.count("/") - 3 >= depth
        return page(url, *(f"{url}/{name}" for name in made_up_names(url, 0 if is_leaf else width)))

    return answer


def wiki(size):
    names = made_up_names("", size)
    return lambda url: page(url, *(f"/trap/{names[int(name, 36) % size]}" for name in made_up_names(url, 10)))


@pytest.mark.parametrize(("section", "pages"), [(tree(13, 2), 183), (tree(2, 6), 127), (wiki(170), 171)])
def test_a_section_that_ends_is_no_maze(offline, section, pages):
    with_trap(offline, section)
    assert (sum("/trap" in title for title in offline.titles), offline.note) == (pages, "")


@pytest.mark.parametrize("section", [tree(30, 3), tree(3, 7), wiki(1000)])
def test_nor_is_one_that_is_larger_than_the_limit(offline, section):
    assert "Far" in with_trap(offline, section).titles
    assert offline.note == "limit of 200 pages reached"


@pytest.mark.parametrize(
    ("body", "script", "status"),
    [
        ("<nav></nav>", "", "limit"),
        ('<div id="menu"></div>', "", "limit"),
        ("", r'document.write("<a href=\"venue\">Venue</a>")', "limit"),
        ("", "const pages = [['Program', '/program']]", "limit"),
        ("<script>load('/venue')</script>", "", "limit"),
        ("".join(f"<a href=\"javascript:go('{name}')\">x</a>" for name in SECTIONS), "", "limit"),
        ("<nav></nav>" + "".join(f'<a href="/{name}">x</a>' for name in SECTIONS), "", "limit"),
        ("", "count('/collect')", "complete"),
    ],
)
def test_a_site_whose_menu_a_script_makes_is_not_complete(offline, body, script, status):
    offline.routes |= {"/": f"<title>Home</title>{SCRIPT}<p>Welcome.</p>{body}", "/menu.js": Reply(script)}
    offline.fallback = page("Virhe", text="Sivua ei löytynyt.")
    assert offline.crawl().status == status
    assert "render = true" in offline.note


@pytest.mark.parametrize(
    ("markup", "pages"),
    [
        ('<form action="/venue"><input type="submit" value="Venue"></form>', 4),
        ('<object data="/venue" type="text/html"></object>', 4),
        ('<form action="/venue" method="post"><button>Delete</button></form>', 1),
        ('<form action="/venue"><input name="q"></form>', 1),
    ],
)
def test_a_button_or_an_object_may_be_a_link(offline, markup, pages):
    offline.routes["/"] = page("Home", menu=(), body=markup)
    assert len(offline.crawl().titles) == pages


@pytest.mark.parametrize(
    ("routes", "status", "words"),
    [
        ({"/": '<frameset><frame src="http://b.test/x"></frameset>'}, "limit", "only leads to http://b.test/x"),
        ({f"/{name}": redirect("/", 302) for name in SECTIONS}, "limit", "links of its menu give one page"),
        ({f"/{name}": page("Evästeet", menu=()) for name in SECTIONS}, "limit", "links of its menu give one page"),
        ({"/": page("Home", head='<meta name="robots" content="nofollow">')}, "complete", "not to follow"),
    ],
)
def test_a_start_page_that_leads_to_no_other_says_why(offline, routes, status, words):
    offline.routes |= routes
    assert offline.crawl().status == status
    assert words in offline.note


def test_nofollow_links_wait_unless_a_plain_link_has_the_same_target(offline):
    offline.routes |= {
        "/": page("Home", '<a rel="nofollow" href="/last">x</a>', '<a rel="nofollow" href="/both">x</a>'),
        "/venue": page("Venue", "/both"),
        "/both": page("Both", "/deep"),
        "/deep": page("Deep"),
        "/last": page("Last"),
    }
    pages = [url.removeprefix(START) for url in offline.crawl().asked if "sitemap" not in url]
    assert pages[-3:] == ["both", "deep", "last"]


def test_a_large_section_is_crawled_whole(offline):
    talks = [f"/talks/{name}" for name in made_up_names("", 180)]
    offline.routes |= {path: page(path) for path in talks} | {"/program": page("Program", *talks)}
    assert (len(offline.crawl().titles), offline.note) == (184, "")


def test_a_site_has_a_limit_on_links_that_a_repeated_menu_does_not_use_up(offline, monkeypatch):
    monkeypatch.setattr(tally, "MAX_LINKS_PER_SITE", 1000)
    menu = [f"http://b.test/{n}" for n in range(600)]
    offline.routes = {path: page(path, *menu) for path in offline.routes}
    assert offline.crawl().note == ""

    offline.routes = {path: page(path, *(url + path for url in menu)) for path in offline.routes}
    offline.crawl()
    assert sorted(len(found.links) for found in offline.site.pages) == [200, 200, 200, 603]
    assert (offline.status, offline.note) == ("limit", "skipped past limits: links per site 1,209")
