"""Which URLs are one page, what links to each, and which links join a super-page to a sub-page."""

import pytest
from webdir.pipelines.pairs import SuperSubPipeline

from tests.support import html, write_store
from webdir.analysis.graph import UNREACHED, site_graph
from webdir.analysis.super_sub import super_sub_pairs
from webdir.extract.document import extract_page
from webdir.store.selection import read_sites

START = "http://a.example/"


@pytest.fixture
def graph(tmp_path):
    return lambda pages: site_graph(next(read_sites([write_store(tmp_path / "crawl.sqlite", {START: pages})])))


def path(node):
    return node.url.removeprefix(START)


def canonical(href):
    return f'<link rel="canonical" href="{href}">'


def refresh(href, seconds=0):
    return f'<meta http-equiv="refresh" content="{seconds}; url={href}">'


LONG = f"<p>{' '.join(f'word{n}' for n in range(100))}</p>"
PICTURE = '<img src="poster.png">'


@pytest.mark.parametrize(
    ("pages", "distinct"),
    [
        ({"a/": html("A"), "a/index.html": html("A", body="12:01"), "a": html("A", body="12:02")}, 1),
        ({"a": html("A"), "https://www.a.example/a": html("A", body="12:01")}, 1),
        ({"a": html("A"), "a?utm_source=x&PHPSESSID=1": html("A", body="12:01")}, 1),
        ({"a/": html("A"), "a/index.php": html("A", body="12:01")}, 1),
        ({"a": html("A"), "copy": html("A")}, 1),
        ({"a": html("A"), "copy": html("A", head="<script>nonce = 1</script>")}, 1),
        ({"a": html("A"), "old": html("Moved", head=refresh("a"))}, 1),
        ({"a": html("A", body=LONG), "a?print=1": html("A", body=LONG + "Print", head=canonical("a"))}, 1),
        ({"a/": html("A"), "a/index.php": html("Forum")}, 2),
        ({"?page_id=7": html("Seven"), "?page_id=8": html("Eight")}, 2),
        ({"a/": PICTURE, "b/": PICTURE}, 2),
        ({"a/": "<title>Poster</title>" + PICTURE, "b/": "<title>Poster</title>" + PICTURE}, 2),
        ({"a": html("A"), "b": html("B", body=LONG, head=refresh("a", 30))}, 2),
        ({name: html(name, head=canonical("/")) for name in ("", "a", "b", "?page_id=7")}, 4),
        ({f"?p={n}": html("Site", body=f"Story {n}", head=canonical("?p=0")) for n in range(3)}, 3),
    ],
)
def test_one_page_is_one_node(graph, pages, distinct):
    assert len(graph(pages).nodes) == distinct


def test_anchors_to_every_url_of_a_page_count_for_it(graph):
    links = [("a/", "One"), ("old", "Two"), ("copy.html", "Three"), ("a/index.html?utm_id=1#part", "Four")]
    pages = {
        "": html("Home", *links),
        "old": (301, "older"),
        "older": (302, "a/"),
        "a/": html("A"),
        "copy.html": html("A"),
    }
    _, page = graph(pages).nodes
    assert (path(page), page.anchors) == ("a/", {"One": 1, "Two": 1, "Three": 1, "Four": 1})


def test_an_anchor_counts_once_for_each_other_page(graph):
    menu = '<nav><a href="/a">Venue</a></nav><footer><a href="/a/">Venue</a></footer>'
    pages = {
        "": html("Home", ("a", "Where"), ("a", ""), body=menu),
        "a": html("A", body=menu),
        "b": html("B", body=menu),
    }
    assert graph(pages).node_of(f"{START}a").anchors == {"Venue": 2, "Where": 1}


def test_a_page_is_shown_without_its_session(graph):
    assert [path(node) for node in graph({"a?id=3&PHPSESSID=abc": html("A")}).nodes] == ["a?id=3"]


def test_depth_counts_clicks(graph):
    pages = {"": '<frameset><frame src="menu"></frameset>', "menu": html("M", "a"), "a": html("A", "b", "/")}
    depths = {path(node): node.depth for node in graph(pages | {"b": html("B"), "lost": html("L")}).nodes}
    assert depths == {"": 0, "menu": 0, "a": 1, "b": 2, "lost": UNREACHED}


@pytest.mark.parametrize(
    ("links", "pairs"),
    [
        # To a descendant folder from any page; never to an ancestor's or another.
        ({"x": "a/b/y", "a/b/y": "/x /c/z", "c/z": "/a/b/y"}, ["x > a/b/y"]),
        ({"a/x": "/ab/y", "ab/y": ""}, []),
        # Within a folder only from its index page, however that is spelled.
        ({"": "x", "x": "y z /", "y": "", "z": ""}, [" > x"]),
        ({"a/default.aspx": "x", "a/x": "y z", "a/y": "", "a/z": ""}, ["a/default.aspx > a/x"]),
        # Where it has none, from the page that links to the most others there, and then the first.
        ({"a/x": "y y y x", "a/y": "x z", "a/z": ""}, ["a/y > a/x", "a/y > a/z"]),
        ({"a/y": "x", "a/x": "y"}, ["a/x > a/y"]),
        ({"": "/ #top absent cfp.pdf http://b.example/a/"}, []),
    ],
)
def test_pairs(graph, links, pairs):
    found = super_sub_pairs(graph({name: html(f"Page {name}", *hrefs.split()) for name, hrefs in links.items()}))
    assert [f"{path(sup)} > {path(sub)}" for sup, sub in found] == pairs


def test_a_redirect_moves_a_link_into_a_descendant_folder(graph):
    pages = {"": html("Home"), "x": html("X", "a"), "a": (301, "a/"), "a/": html("A")}
    assert [(path(sup), path(sub)) for sup, sub in super_sub_pairs(graph(pages))] == [("x", "a/")]


@pytest.mark.parametrize(
    ("source", "href", "relation", "super_sub"),
    [
        ("a/x.html", "b/y.html", "descendant", True),
        ("a/", "y.html", "same", True),
        ("a/x.html", "y.html", "same", None),
        ("a/", "index.html", "same", False),
        ("a/", "#part", "same", False),
        ("a/", "b/cfp.pdf", "descendant", False),
        ("a/", "../y.html", "ancestor", False),
        ("a/", "../ab/", "other", False),
        ("a/", "http://b.example/a/b/", "other", False),
    ],
)
def test_the_pipeline_tags_each_link(source, href, relation, super_sub):
    [link] = SuperSubPipeline().process_item(extract_page(html("A", href), START + source)).links
    assert (link.relation, link.super_sub) == (relation, super_sub)


def test_the_pipeline_passes_other_items_on():
    assert SuperSubPipeline().process_item({"url": START}) == {"url": START}
