"""From stored HTML to folders."""

import random

import pytest

from tests.support import html, write_store
from tests.support.summaries import summaries
from webdir.build import build_directory
from webdir.directory.anchor import anchor_folders, clusters
from webdir.directory.model import walk
from webdir.options import Options


def site(name, menu, head=""):
    """Every page has the whole menu, which maps a path to its label."""
    links = [(f"/{path}", text) for path, text in menu.items()]
    return {path: html(f"{name} {path}", *links, head=head if path else "") for path in menu}


SITES = {
    "http://a.example/": site("A", {"": "Home", "cfp.html": "Call for Papers", "go.html": "Venue", "x.html": "Tours"}),
    "http://b.example/": site(
        "B", {"": "HOME", "call/": "Second call for papers", "at/": "The venues", "y/": "Prizes"}
    ),
}


@pytest.fixture
def tree(tmp_path):
    def build(sites, **options):
        found = summaries(write_store(tmp_path / "crawl.sqlite", sites), method="anchor", **options)
        return {
            " > ".join(each.name for each in (*above, folder)): [entry.url[7:] for entry in folder.entries]
            for folder, above in walk(anchor_folders(found, Options(**options)))
        }

    return build


def test_pages_of_several_sites_stand_side_by_side(tree):
    assert tree(SITES) == {
        "Home": ["a.example/", "b.example/"],
        "Home > Call for Papers": ["a.example/cfp.html", "b.example/call/"],
        "Home > Venue": ["a.example/go.html", "b.example/at/"],
    }


@pytest.mark.parametrize(
    ("options", "folders"),
    [
        ({"anchor_min_pairs": 1}, ["Home", *(f"Home > {n}" for n in ("Call for Papers", "Venue", "Tours", "Prizes"))]),
        ({"anchor_min_pairs": 3}, []),
        ({"anchor_alpha": 1}, []),
        ({"stop_words": ("venue",)}, ["Home", "Home > Call for Papers"]),
    ],
)
def test_settings(tree, options, folders):
    assert list(tree(SITES, **options)) == folders


def test_japanese_and_mixed_anchors(tree):
    sites = {
        "http://a.example/": site("A", {"": "トップ", "1": "博士課程の案内", "2": "Ｗｅｂシステム"}),
        "http://b.example/": site("B", {"": "トップ", "1": "博士課程", "2": "webのシステム"}),
    }
    assert list(tree(sites)) == ["トップ", "トップ > 博士課程", "トップ > Ｗｅｂシステム"]


@pytest.mark.parametrize("text", ["Read more »", "back", "Top", "こちら", "2027"])
def test_anchors_that_say_nothing_make_no_folder(tree, text):
    assert tree({f"http://{name}.example/": site(name, {"": "Home", "x": text}) for name in "ab"}) == {}


def test_noindex_pages_are_not_filed(tree):
    head = '<meta name="robots" content="noindex">'
    assert tree({f"http://{name}.example/": site(name, {"": "Home", "x": "Venue"}, head) for name in "ab"}) == {}


def test_one_menu_on_every_page_is_not_compared_page_by_page(tree, monkeypatch):
    searches = []
    nearest = clusters._nearest
    monkeypatch.setattr(clusters, "_nearest", lambda *arguments: searches.append(1) or nearest(*arguments))
    menu = [("/", "Home"), ("/a/", "Venue"), ("/b/", "Program"), ("/c/", "Sponsors")]
    pages = {path: html(path, *menu) for path, _ in menu}
    pages |= {f"{n}.html": html(f"Post {n}", *menu, (f"{n + 1}.html", f"Post {n + 1}")) for n in range(300)}
    assert len(tree({"http://a.example/": pages})["Post"]) == 299
    assert len(searches) < 20


@pytest.mark.slow
def test_the_same_bytes_whatever_order_the_pages_arrived_in(tmp_path):
    rng = random.Random(1)
    words = ["paper", "venue", "program", "workshop", "hotel"]
    paths = ["", *(f"{folder}/{name}" for folder in "abc" for name in ("", "1", "2", "3"))]
    sites = {
        f"http://{name}.example/": site(name, {path: " ".join(rng.sample(words, rng.randint(1, 3))) for path in paths})
        for name in "abcd"
    }

    def shuffled(mapping):
        return dict(rng.sample(list(mapping.items()), len(mapping)))

    published = []
    for attempt in "xy":
        arrived = shuffled({start: shuffled(pages) for start, pages in sites.items()})
        store = write_store(tmp_path / f"{attempt}.sqlite", arrived, started="2027-01-01T00:00:00+00:00")
        directory = build_directory([store], Options(method="anchor", output=tmp_path / attempt, store=store))
        files = (path for path in (tmp_path / attempt).rglob("*") if path.is_file())
        published.append({path.relative_to(tmp_path / attempt): path.read_bytes() for path in files})
    assert len(list(walk(directory.folders))) > 5
    assert published[0] == published[1]
