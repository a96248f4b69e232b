"""A filed page's type agrees with its folder."""

import tomllib
from importlib.resources import files

import pytest

from tests.support import write_store
from tests.support.server import html
from webdir.analysis.listing import ListedSite
from webdir.build import draft_folders, finish_directory, read_inputs, summarise_sites
from webdir.categories.dimensions import CATEGORIES
from webdir.directory import tagging
from webdir.directory.model import Entry, Folder, walk
from webdir.options import Options
from webdir.publish.html.views import DirectoryView


@pytest.mark.parametrize(
    ("own", "folder", "home", "expected"),
    [
        ("personal-info", "dates", "event", "event"),
        (None, "contact", None, "contact"),
        ("personal-info", "people", None, "people-list"),
        ("contact/directions", "venue", "event", "contact/directions"),
        ("article/news", "news", None, "article/news"),
        (None, "program", "course", "course"),
        ("course", "program", "event", "event"),
        ("article", "program", None, None),
        (None, "accepted-papers", "event", "event"),
        ("bibliography", "accepted-papers", None, "bibliography"),
        ("organisation-info/about", "about", "personal-info", "personal-info"),
    ],
)
def test_the_type_in_a_folder(own, folder, home, expected):
    assert tagging._type_in_folder(own, folder, home) == expected


@pytest.mark.parametrize(
    ("path", "confidence", "expected"),
    [("x", 0.9, "video"), ("x", None, "video"), ("x", 0.3, None), ("x.mp4", 0.3, "video"), ("faq", 0.3, None)],
)
def test_a_doubtful_entry_is_not_given_its_folders_type(rulebase, path, confidence, expected):
    site = ListedSite("a.test", "A", "https://a.test/")
    entry = Entry(site.url + path, site.id, "X", "document", confidence)
    categories = tagging._filed_categories([Folder("Videos", "videos", [entry])], {}, {site.id: site}, rulebase)
    assert categories[entry.url]["bibliographic"] == expected


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://www.youtube.com/@club", None),
        ("https://club.blogspot.com/", None),
        ("https://tools.example.org/club", None),
        ("https://library.example.edu/", "academic"),
        ("https://grants.example.gov/", "governmental"),
    ],
)
def test_a_link_to_another_host_has_a_sphere_only_if_its_address_is_reserved(rulebase, url, expected):
    site = ListedSite("a.test", "A", "https://a.test/", sphere="non-profit")
    folder = Folder("Links", "links", [Entry(url, site.id, "X", "external")])
    assert tagging._filed_categories([folder], {}, {site.id: site}, rulebase)[url]["sphere"] == expected


def test_a_part_of_a_page_is_not_called_a_form(rulebase):
    site = ListedSite("a.test", "A", "https://a.test/")
    url = "https://a.test/register#visas"
    assert rulebase.categorize(url).technological == "form"
    folder = Folder("Visa", "visa", [Entry(url, site.id, "Visas", "section")])
    assert tagging._filed_categories([folder], {}, {site.id: site}, rulebase)[url]["technological"] is None


def test_the_table_names_only_types_and_purposes():
    package = files("webdir.directory")
    purposes = set()
    for file in (package / "purpose" / "vocabularies").iterdir():
        if file.name.endswith(".toml"):
            purposes.update(tomllib.loads(file.read_text("utf-8"))["purpose"])
    for table in tomllib.loads((package / "folder_types.toml").read_text("utf-8")).values():
        assert set(table) <= set(CATEGORIES["bibliographic"])
        assert [name for names in table.values() for name in names if name not in purposes] == []


@pytest.mark.slow
def test_entries_and_site_trees_agree(tmp_path):
    menu = {"cv.html": "Important Dates", "b.html": "Call for Papers", "c.html": "Program Committee", "d.html": "Venue"}
    nav = "<nav>" + "".join(f'<a href="{path}">{label}</a>' for path, label in menu.items()) + "</nav>"
    pages = {path: html(label, body=nav) for path, label in {"": "Meeting", **menu}.items()}
    store = write_store(tmp_path / "crawl.sqlite", {f"https://{name}.github.io/": pages for name in "abc"})
    inputs = read_inputs(Options(output=tmp_path / "site"))
    sites = summarise_sites([store], inputs)
    directory = finish_directory(draft_folders(sites, inputs), sites, inputs).directory

    [dates] = [folder for folder, _ in walk(directory.folders) if folder.id == "dates"]
    expected = {"bibliographic": "event", "sphere": "academic", "technological": None}
    assert [entry.categories for entry in dates.entries] == [expected] * 3
    for site in DirectoryView(directory).sites:
        assert site.listed.sphere == "academic"
        assert site.pages[f"{site.listed.url}cv.html"].kinds == ("event", "academic", "")
