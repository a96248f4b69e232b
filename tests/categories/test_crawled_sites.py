"""The categories that a build publishes: one sphere for a site, and types that agree with site and folder."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support import write_store
from tests.support.server import html
from webdir.analysis.graph import site_graph
from webdir.analysis.page_categories import categorize_site
from webdir.categories import RuleBase
from webdir.store.selection import read_sites

PLATFORM = "https://example.github.io/site/"
LAB = "<p>Our research group at the university has three PhD students."
CLUB = "<p>The club welcomes new members."


@pytest.fixture
def categorized(tmp_path, rulebase):
    """The sphere of a site, and the categories of its pages by their paths within it."""

    def categorized(pages, start=PLATFORM, rules=rulebase, extractor=None):
        [stored] = read_sites([write_store(tmp_path / "crawl.sqlite", {start: pages})])
        stored.run = replace(stored.run, extractor=extractor or stored.run.extractor)
        sphere, by_node = categorize_site(site_graph(stored), rules)
        return sphere, {node.url.removeprefix(start): categories for node, categories in by_node.items()}

    return categorized


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


@pytest.mark.parametrize(
    ("start", "body", "sphere"),
    [
        (PLATFORM, LAB, "academic"),
        (PLATFORM, "<p>○○大学 大学院 森研究室です。", "academic"),
        ("https://meeting.example.org/", "<p>Call for papers. Meet the program committee.", "academic"),
        ("https://example.com/", "<p>A community conference, run by volunteers.", "non-profit"),
        (PLATFORM, "<p>Hallo<footer><p>Beispiel e. V., ein gemeinnütziger Verein</footer>", "non-profit"),
        (
            PLATFORM,
            '<p>Please donate. <a href="https://www.justgiving.com/x">Give</a> or volunteer. Trustees',
            "non-profit",
        ),
        (PLATFORM, "<p>Our customers love us. Request a quote.", "commercial"),
        (PLATFORM, "<p>Pricing" + json_ld({"@graph": [{"@type": ["Corporation"]}]}), "commercial"),
        (PLATFORM, "<p>The mayor opens the town hall.", "governmental"),
        (PLATFORM, "<p>My name is Ann, and I'm a potter.", "private"),
        ("https://example.ac.jp/", "<p>Our customers love us. Request a quote.", "academic"),
        (PLATFORM, "<p>Welcome", None),
        ("https://example.com/", "<p>Welcome", None),
        (PLATFORM, "<p>My CV" + json_ld({"@type": "WebSite", "author": {"@type": "Person"}}), None),
        (PLATFORM, LAB + CLUB, None),
    ],
    ids=range(15),
)
def test_a_site_has_one_sphere_or_none(categorized, start, body, sphere):
    pages = {"": html("Start", "2024/05/post.html", body=body), "2024/05/post.html": html("Post")}
    found, categories = categorized(pages, start)
    assert found == sphere
    assert [each["sphere"] for each in categories.values()] == [sphere, sphere]


def test_firms_and_authorities_get_their_sphere_or_none(tmp_path, rulebase):
    """The sites are made up, on hosts that do not tell. Some use the words of other spheres, as real ones do."""
    with Path(__file__).with_name("publishers.tsv").open(encoding="utf-8") as file:
        rows = {row["start"]: row for row in csv.DictReader(file, delimiter="\t")}
    page = "<title>{title}</title><p>{text}</p><footer><p>{footer}</p></footer>"
    store = write_store(tmp_path / "crawl.sqlite", {start: {"": page.format(**row)} for start, row in rows.items()})
    found = {crawl.site.start[0]: categorize_site(site_graph(crawl), rulebase).sphere for crawl in read_sites([store])}
    given = {start: sphere for start, sphere in found.items() if sphere}
    assert given == {start: rows[start]["sphere"] for start in given}
    assert len(given) >= 20


def test_the_page_about_the_site_is_read_and_no_other(categorized):
    pages = {
        "": html("Start", "about.html", "x.html"),
        "about.html": html("A", body=CLUB),
        "x.html": html("X", body=LAB),
    }
    assert categorized(pages)[0] == "non-profit"


def test_the_users_rules_are_not_overruled(categorized, write):
    rules = RuleBase.load([write("mine.toml", '[rule.mine]\nif.name = "shop"\nthen.sphere = "commercial"')])
    _, categories = categorized({"": html("Start", "shop", body=LAB), "shop": html("Shop")}, rules=rules)
    assert [each["sphere"] for each in categories.values()] == ["academic", "commercial"]


@pytest.mark.parametrize(
    ("start", "path", "expected"),
    [
        ("https://example.org/2012/09/", "", "event"),
        ("https://example.org/2012/09/", "hotels.html", None),
        ("https://example.edu/~meeting/", "intro.html", None),
        ("https://meeting.wordpress.com/", "about/", None),
        ("https://example.com/", "hotels.html", None),
        ("https://example.org/", "talk/12", None),
        ("https://example.org/", "ninth-workshop-on-rivers-and-their-banks", None),
        ("https://example.org/", "en/", None),
        ("https://example.org/docs/", "hotels.html", "documentation"),
        ("https://example.org/2012/09/", "people/ann.html", "personal-info"),
        ("https://example.org/2012/09/", "people/former-faculty.html", None),
    ],
)
def test_a_type_agrees_with_its_site(categorized, start, path, expected):
    home = html("Call for papers", path, body="<p>The program committee awaits your paper submission.")
    _, categories = categorized({path: html("Page"), "": home}, start)
    assert categories[path]["bibliographic"] == expected


def test_a_word_in_a_title_gives_no_type(categorized):
    _, categories = categorized({"": html("Meeting", "x7.html"), "x7.html": html("Why documentation matters")})
    assert categories["x7.html"]["bibliographic"] is None


def test_a_page_is_a_form_only_if_it_has_one(categorized):
    pages = {
        "passwords.html": html("Passwords", body="<p>How they are hashed."),
        "contact.html": html("Contact", body="<form><textarea></textarea></form>"),
    }
    _, categories = categorized({"": html("Manual", *pages), **pages})
    assert [categories[path]["technological"] for path in pages] == [None, "form"]


@pytest.mark.parametrize(("body", "expected"), [(CLUB, "form"), ("<p>Free software under the MIT License.", None)])
def test_an_older_crawl_does_not_know_of_forms(categorized, body, expected):
    pages = {"": html("Start", "register.html", body=body), "register.html": html("Register")}
    assert categorized(pages, extractor=1)[1]["register.html"]["technological"] == expected
