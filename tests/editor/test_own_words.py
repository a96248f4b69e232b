"""The rules by which an editor adds to a draft: notes, links, and what is said of a site and of the directory."""

import pickle

import pytest

from tests.support import html
from webdir.directory.curation.file_format import lines
from webdir.directory.curation.page_rules import Exclusions

A = {"faq": "FAQ", "venue": "Venue"}
B = {"faq": "FAQ", "stay": "Venue??", "secret": html("Secret", head='<meta name="robots" content="noindex">')}


@pytest.fixture(autouse=True)
def crawled(desk):
    desk.crawl(a=A, b=B)


def test_a_note_goes_with_its_page_until_it_is_cleared(desk):
    noted = lines("page", url="a.test/faq", note="Ask <b>first</b>.", cross_list="venue")
    desk.build(noted)
    notes = [page["note"] for folder in desk.folders().values() for page in folder["pages"]]
    assert notes == ["Ask <b>first</b>.", "", "", "Ask <b>first</b>."]
    desk.build(noted + lines("page", url="a.test/faq", note=""))
    assert not any(b"first" in content for name, content in desk.files().items() if name.startswith("directory"))


@pytest.mark.parametrize(
    ("link", "site", "kind"),
    [
        ({"url": "b.test/members/map"}, "b.test", "page"),
        ({"url": "b.test/map.pdf"}, "b.test", "document"),
        ({"url": "https://maps.test/?q=hall", "site": "http://b.test/"}, "b.test", "external"),
        ({"url": "a.test/venue/"}, "a.test", "page"),
    ],
)
def test_a_link_added_by_hand(desk, link, site, kind):
    desk.build(lines("link", title="Map", folder="venue", note="By the river.", **link))
    [added] = [page for page in desk.folders()["Venue"]["pages"] if page["site"] == site]
    assert (added["title"], added["kind"], added["note"]) == ("Map", kind, "By the river.")
    assert added["evidence"] == ["the editor added this link"]
    assert desk.directory.warnings == []


@pytest.mark.parametrize(
    ("link", "more", "warning"),
    [
        ({"url": "maps.test/"}, "", "lies in no listed site"),
        ({"url": "maps.test/", "site": "c.test"}, "", "no listed site is 'c.test'"),
        ({"url": "b.test/secret"}, "", "marked noindex"),
        ({"url": "b.test/map"}, lines("folder", id="venue", hide=True), "is hidden"),
    ],
)
def test_a_link_that_cannot_be_shown_is_reported(desk, link, more, warning):
    desk.build(lines("link", title="Map", folders="venue", **link) + more)
    [said] = desk.directory.warnings
    assert warning in said
    assert b"Map" not in desk.files()["directory.json"]


def test_a_site_that_has_none_is_not_asked_about_until_it_gets_one(desk):
    desk.build(lines("site", id="b.test", has_no="venue"))
    assert desk.directory.sites[1].lacks == [desk.ids()["Venue"]]
    assert desk.findings("candidates") == desk.directory.warnings == []

    desk.crawl(a=A, b=B | {"hall": "Venue"})
    assert desk.build()["Venue"] == ["a/venue", "b/hall"]
    assert desk.directory.sites[1].lacks == []
    assert "b.test now has a page in" in desk.directory.warnings[0]


@pytest.mark.parametrize(("typed", "sphere"), [("academic", "academic"), ("Non profit", "non-profit"), ("none", None)])
def test_a_sites_description_and_sphere(desk, typed, sphere):
    earlier = lines("site", id="a.test", sphere="private")
    desk.build(earlier + lines("site", id="a.test", description="A club.", sphere=typed))
    site = desk.directory.sites[0]
    assert (site.description, site.sphere) == ("A club.", sphere)
    assert {page.categories["sphere"] for page in site.tree[0].children} == {sphere}
    assert desk.folders()["Venue"]["pages"][0]["categories"]["sphere"] == sphere


def test_the_home_pages_text_keeps_its_paragraphs(desk):
    desk.build('[home]\ntext = """\nOne line\nruns on.\n \n\nAnother.\n"""')
    assert desk.published()["introduction"] == "One line runs on.\n\nAnother."


def test_the_exclusions_can_be_sent_to_another_process():
    sites = {"x.test/a": {"": True, "b": False}, "x.test/b#:~:text=Fees": {"": False, "b": True}}
    is_excluded = pickle.loads(pickle.dumps(Exclusions(sites)))
    asked = ["http://x.test/a/", "http://x.test/a#top", "http://x.test/b", "http://x.test/b#:~:text=Fees,-are"]
    assert [is_excluded(url, "a") for url in asked] == [True, True, False, False]
    assert [is_excluded(url, "b") for url in asked] == [False, False, False, True]
