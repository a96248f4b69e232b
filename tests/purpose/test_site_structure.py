"""A site's own tree and its titles."""

import random

import networkx as nx
import pytest

from tests.purpose.sites import page, structures
from webdir.analysis.outline import _arborescence


def links(*urls):
    return "".join(f'<a href="{url}">{url}</a>' for url in urls)


def test_a_page_goes_beneath_its_menu_parent_breadcrumb_folder_or_index(tmp_path):
    posts = [f"/posts/{name}.html" for name in "abcd"]
    nav = '<nav><ul><li><a href="/about.html">About</a><ul><li><a href="/team.html">Team</a></ul></ul></nav>'
    [site] = structures(
        tmp_path,
        {
            "/": page("Home", nav + links("/docs/", "/docs/a.html", "/blog.html", posts[0], "/x.html")),
            "/x.html": page("X", f'<div class="breadcrumb">{links("/", "/team.html")}</div>'),
            "/blog.html": page("Blog", links(*posts)),
            **{url: page(url, url) for url in ("/about.html", "/team.html", "/docs/", "/docs/a.html", *posts)},
        },
    )
    parents = {node.url[13:]: parent and parent.url[13:] for node, parent in site.parents.items()}
    assert parents == {
        "/": None,
        **dict.fromkeys(["/about.html", "/docs/", "/blog.html"], "/"),
        "/team.html": "/about.html",
        "/x.html": "/team.html",
        "/docs/a.html": "/docs/",
        **dict.fromkeys(posts, "/blog.html"),
    }


@pytest.mark.parametrize("seed", range(30))
def test_the_tree_weighs_as_much_as_edmonds_finds_on_the_whole_graph(seed):
    chance = random.Random(seed)
    nodes = range(1, 13)
    candidates = {}
    for node in nodes:
        weights = sorted((chance.randint(1, 9) for _ in range(3)), reverse=True)
        candidates[node] = dict(zip(chance.sample([n for n in nodes if n != node], 3), weights, strict=True)) | {
            None: 0
        }
    parents = _arborescence(candidates)
    whole = nx.DiGraph(
        (parent or 0, node, {"weight": weight + 1}) for node in nodes for parent, weight in candidates[node].items()
    )
    assert nx.is_arborescence(nx.DiGraph((parent or 0, node) for node, parent in parents.items()))
    best = nx.maximum_spanning_arborescence(whole).size("weight") - len(nodes)
    assert sum(candidates[node][parent] for node, parent in parents.items()) == best


@pytest.mark.parametrize(
    ("home", "pattern"),
    [
        ("River Lab", "{} | River Lab"),
        ("Home - River Lab", "River Lab - {}"),
        ("River Lab", "River Lab: {}"),
        ("River Lab｜ホーム", "{}｜River Lab"),
        ("Welcome to the River Lab", "{}"),
        ("River Lab", "River Lab {}"),
        ("River Lab", "River Lab"),
    ],
)
def test_titles_lose_the_sites_name(tmp_path, home, pattern):
    menu = {"People": "/1", "Current Work": "/2", "Papers": "/3", "Find Us": "/4"}
    pages = {url: page(pattern.format(label), url, menu) for label, url in menu.items()}
    [site] = structures(tmp_path, {"/": page(home, "", menu), **pages})
    assert [site.titles.shown(node) for node in site.parents] == ["River Lab", *menu]
