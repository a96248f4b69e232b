"""The review report, and that its lines do what they say when they are pasted."""

from datetime import UTC, datetime, timedelta

import pytest
from parsel import Selector

from tests.support import html, write_store
from webdir import build
from webdir.directory.model import Entry, Folder
from webdir.errors import WebdirError
from webdir.publish.closing_table import summary

A = {"faq": "FAQ", "hotel": "Hotels", "venue": "Venue"}
B = {"faq": "FAQ", "venue": "Venue"}


def overview(desk):
    return Selector(desk.report.read_text(encoding="utf-8")).css(".overview").xpath("normalize-space()").get()


def paste(desk, section, label):
    """Add the one suggestion with that label to the curation file, and build."""
    [lines] = [fixes[label] for _, fixes in desk.findings(section) if label in fixes]
    tree = desk.build((desk.curation.read_text(encoding="utf-8") if desk.curation.exists() else "") + lines)
    assert desk.directory.warnings == []
    return tree


@pytest.mark.parametrize(
    ("page", "section", "label", "folder", "pages"),
    [
        ({"stay": "Hotels?"}, "doubtful", "Keep it", "Hotels", ["a/hotel", "b/stay"]),
        ({"stay": "Hotels?"}, "doubtful", "Take it out", "Hotels", ["a/hotel"]),
        ({"stay": "Hotels??"}, "candidates", "List it", "Hotels", ["a/hotel", "b/stay"]),
        ({"stay": "Hotels??"}, "candidates", "Dismiss it", "Hotels", ["a/hotel"]),
        ({"stay": "Hotels??"}, "unfiled", "File it under Hotels", "Hotels", ["a/hotel", "b/stay"]),
        ({"hotels": "-Stay"}, "unfiled", "File it under Hotels", "Hotels", ["a/hotel", "b/hotels"]),
        ({"jobs": "-Jobs"}, "unfiled", "File it in a new folder", "jobs", ["b/jobs"]),
        ({"求人": "-Jobs"}, "unfiled", "File it in a new folder", "求人", ["b/%E6%B1%82%E4%BA%BA"]),
        ({"*?q='*'": "-Odd"}, "unfiled", "File it in a new folder", "*?q='*'", ["b/*?q=%27*%27"]),
        ({"jobs": "-Jobs"}, "unfiled", "Leave it unfiled", "Hotels", ["a/hotel"]),
    ],
)
def test_a_suggestion_works_and_is_not_made_again(desk, page, section, label, folder, pages):
    desk.crawl(a=A, b=B | page)
    desk.build()
    assert paste(desk, section, label)[folder] == pages
    assert desk.findings(section) == []


def test_a_filled_cell_needs_no_candidate(desk):
    desk.crawl(a=A, b=B | {"place": "Venue??"})
    desk.build()
    assert desk.findings("candidates") == []


def test_a_hidden_folders_pages_are_not_asked_about_and_it_can_be_shown_again(desk):
    desk.crawl(a=A, b=B)
    desk.build('[[folder]]\nid = "venue"\nhide = true\n')
    assert desk.findings("unfiled") == []
    assert "Venue" in paste(desk, "folders", "Show it")


@pytest.mark.parametrize(
    ("now", "text", "label", "folder", "pages"),
    [
        (B | {"stay": "Hotels"}, "Hotels Site b (b.test). In Hotels.", "Take it out", "Hotels", ["a/hotel"]),
        (B | {"venue": "Hotels"}, "From Venue to Hotels.", "Put it back", "Venue", ["a/venue", "b/venue"]),
        (
            B | {"venue": "-Gone"},
            "Was in Venue. It is still on its site.",
            "Put it back",
            "Venue",
            ["a/venue", "b/venue"],
        ),
        (B | {"jobs": "Jobs"}, "Jobs", "Hide it", "Jobs", None),
    ],
)
def test_a_change_is_reported_and_can_be_undone(desk, now, text, label, folder, pages):
    desk.crawl(a=A, b=B)
    desk.build()
    desk.crawl(a=A, b=now)
    desk.build(dry_run=True)
    assert any(text in found for found, _ in desk.findings("changes"))
    assert paste(desk, "changes", label).get(folder) == pages


@pytest.mark.parametrize(
    ("page", "section", "label", "text"),
    [
        ({"stay": "Hotels??"}, "candidates", "List it", "In Hotels."),
        ({"stay": "Hotels?"}, "doubtful", "Take it out", "Was in Hotels. You took it out."),
    ],
)
def test_a_suggestion_that_was_taken_can_be_taken_back(desk, page, section, label, text):
    desk.crawl(a=A, b=B | page)
    before = desk.build()
    assert paste(desk, section, label) != before
    [(said, fixes)] = desk.findings("changes")
    assert text in said
    assert paste(desk, "changes", *fixes) == before


@pytest.mark.parametrize(
    "rule", ['cross_list = "hotels"', 'pin = "hotels"', 'remove_from = "venue"', "unfile = true", "exclude = true"]
)
def test_what_any_page_rule_did_can_be_put_back(desk, rule):
    desk.crawl(a=A, b=B)
    before = desk.build()
    assert desk.build(f'[[page]]\nurl = "b.test/venue"\n{rule}\n') != before
    assert "pages changed by your rules (1)" in overview(desk)
    assert paste(desk, "changes", "Put it back") == before


def test_the_lines_for_a_link_that_sites_share_name_the_site(desk, monkeypatch):
    link = "http://licences.test/apache"
    entries = [Entry(link, "a.test", "Licence", "external", 0.3), Entry(link, "b.test", "Licence", "external", 0.9)]
    monkeypatch.setattr(build, "draft_folders", lambda *_: [Folder("Licence", entries=entries)])
    desk.crawl(**{site: {"about": html(f"About {site}", link)} for site in "ab"})
    desk.build()
    paste(desk, "doubtful", "Take it out")
    assert [page["site"] for page in desk.folders()["Licence"]["pages"]] == ["b.test"]


@pytest.mark.parametrize("old_address", [{"venue": (301, "/hall")}, {}])
def test_a_page_with_a_new_address_is_one_move(desk, old_address):
    desk.crawl(a=A, b=B)
    desk.build()
    desk.crawl(a=A, b={"faq": "FAQ", "hall": "Venue"} | old_address)
    desk.build()
    assert desk.findings("changes") == [("Venue Site b (b.test). Its address was http://b.test/venue.", {})]


def test_the_report_begins_with_the_date_what_changed_and_what_is_down(desk):
    desk.crawl(a=A, b=B)
    desk.build()
    desk.crawl(a=A | {"faq": "Hotels"}, b={}, outcomes={"b": ("down", "HTTP 503")})
    desk.build()
    assert overview(desk) == (
        "5 links in 3 folders, from 2 sites. The crawl of 2025-01-02 found 1 change on the sites. "
        "Changed since the last build: moved pages (1). Down, or not crawled afresh: Site b."
    )
    written = Selector(desk.report.read_text(encoding="utf-8")).css("time").attrib["datetime"]
    assert datetime.now(UTC) - datetime.fromisoformat(written) < timedelta(hours=1)


def test_a_folder_that_the_method_renamed_and_moved_can_be_put_back(desk):
    desk.crawl(a=A)
    before = desk.build()
    desk.crawl(a=A | {"hotel": "Venue/Lodging"})
    desk.build()
    assert paste(desk, "changes", "Put it back") == before


def test_what_is_gone(desk):
    desk.crawl(a=A, b=B)
    desk.build()
    desk.crawl(a=A | {"hotel": 404})
    desk.build()
    assert [text for text, _ in desk.findings("changes")] == [
        "Site a Pages: 3, from 4.",
        "Site b Gone: it is no longer on the list.",
        "Hotels",
        "Hotels Site a (a.test). Was in Hotels. The crawl did not find it.",
    ]


def test_no_change_is_no_news(desk):
    desk.crawl(a=A, b=B)
    desk.build()
    desk.build()
    assert desk.findings("changes") == [] != desk.findings("folders")


def test_broken_links(desk):
    desk.crawl(a=A | {"dead": 404, "moved": (301, "/lost"), "more": html("-More", "dead")} | {"lost": 500})
    desk.build()
    assert [text for text, _ in desk.findings("broken")] == [
        "http://a.test/dead HTTP 404. Linked as “dead” from http://a.test/.",
        "http://a.test/moved HTTP 500. Linked as “moved” from http://a.test/.",
    ]


def test_sites_that_need_attention(desk):
    menu = {name: html(name.title()) for name in ("faq", "news", "venue", "team")}
    plain = {"": html("Plain", *menu, head="<script></script>"), **menu}
    shell = {"": '<html><title>App</title><div id="app"></div><script src="app.js"></script></html>'}
    sites = {"http://a.test/": plain, "http://b.test/": shell, "http://c.test/": {}, "http://d.test/": plain}
    outcomes = {"http://c.test/": ("blocked", "HTTP 403"), "http://d.test/": ("limit", "limit of 2 pages reached")}
    write_store(desk.store, sites, outcomes=outcomes)
    desk.build()
    app, blocked, cut = (text for text, _ in desk.findings("sites"))
    assert "b.test" in app and "JavaScript" in app
    assert "c.test" in blocked and "HTTP 403" in blocked
    assert cut.count("d.test") == 1 and "max_pages" in cut


def test_a_gallery_of_pages_without_text_does_not_need_javascript(desk):
    photos = {f"photo{n}": f'<html><script src="g.js"></script><img src="{n}.jpg"></html>' for n in range(5)}
    pages = {"": html("Home", "gallery", body="<p>Hello.</p>"), "gallery": html("Gallery", *photos)}
    write_store(desk.store, {"http://a.test/": pages | photos})
    desk.build()
    assert desk.directory.sites[0].pages == 7
    assert desk.findings("sites") == []


def test_crawled_text_stays_text(desk):
    desk.crawl(a=A | {"x": "&lt;img src=x onerror=alert(1)&gt;?"})
    desk.build()
    assert desk.findings("doubtful")[0][0].startswith("<img src=x")
    assert not Selector(desk.report.read_text(encoding="utf-8")).css("img")


@pytest.mark.parametrize(
    ("sites", "cause"),
    [
        ({"a": {"x": "-X"}}, "only one site is listed"),
        ({"a": {}, "b": {}}, "past the start page of fewer than two sites"),
        ({"a": {"x": "-X"}, "b": {"y": "-Y"}}, "no two of these sites"),
    ],
)
def test_a_build_without_folders_says_why(desk, sites, cause):
    desk.crawl(**sites)
    desk.build()
    said = summary(desk.directory, desk.options)
    assert cause in said and "`webdir sites " in said


def test_a_dry_run_writes_only_the_report_and_the_cache(desk, project):
    desk.crawl(a=A, b=B)
    before = set(project.folder.iterdir())
    result = project.webdir("build", desk.store, "-o", desk.output, "--dry-run").check()
    assert set(project.folder.iterdir()) == before | {desk.report, project.folder / ".webdir-cache"}
    assert f"nothing published. Open {desk.report}" in result.stdout


def test_a_dry_run_leaves_the_published_folder_alone(desk):
    desk.crawl(a=A, b=B)
    desk.build()
    files = desk.files()
    desk.build('[[folder]]\nid = "faq"\nhide = true', dry_run=True)
    assert desk.files() == files and desk.findings("changes")


@pytest.mark.parametrize(
    ("setting", "path", "message"),
    [
        ("report", "site/review.html", "would be published"),
        ("store", "site/data/crawl.sqlite", "would be published"),
        ("report", "crawl.sqlite", "is not a review report"),
        ("report", ".", "Is a directory"),
    ],
)
def test_a_file_in_the_wrong_place_is_refused(desk, tmp_path, setting, path, message):
    desk.crawl(a=A)
    with pytest.raises(WebdirError, match=message):
        desk.build(**{setting: tmp_path / path})
    assert not desk.output.exists()
