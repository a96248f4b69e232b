"""What each rule does to a draft."""

import pytest

from tests.support import html
from webdir import build
from webdir.directory.evidence import Evidence, Reason
from webdir.directory.model import Entry, Folder
from webdir.errors import WebdirError

NOINDEX = html("Secret", head='<meta name="robots" content="noindex">')
A = {"faq": "FAQ", "hotel": "Attend/Hotels", "news/1": "-One", "news/2": "-Two", "venue": "Attend/Venue"}
B = {"faq": "FAQ", "stay": "Lodging", "venue": "Attend/Venue", "venue-ja": "Attend/Venue+"}
DRAFT = {
    "FAQ": ["a/faq", "b/faq"],
    "Attend": [],
    "Attend/Hotels": ["a/hotel"],
    "Attend/Venue": ["a/venue", "b/venue"],
    "Lodging": ["b/stay"],
}


@pytest.fixture(autouse=True)
def crawled(desk):
    files = html("-Files", ("/cfp.pdf", "Call"), ("http://shop.test/tickets#buy", "Tickets"), "/venue#map")
    desk.crawl(a=A | {"old-faq": (301, "/faq"), "files": files, "secret": NOINDEX, "x*y": "-Star"}, b=B)


def rule(kind, *lines):
    return "\n".join([f"[[{kind}]]", *lines, ""])


def test_the_draft(desk):
    assert list(desk.build("").items()) == list(DRAFT.items())


@pytest.mark.parametrize(
    ("curation", "changes"),
    [
        (rule("folder", 'id = "faq"', "hide = true"), {"FAQ": None}),
        (rule("folder", 'id = "FAQ"', 'name = "Questions"'), {"FAQ": None, "Questions": ["a/faq", "b/faq"]}),
        (rule("folder", 'id = "attend"', "hide = true"), dict.fromkeys(["Attend", "Attend/Hotels", "Attend/Venue"])),
        (rule("folder", 'id = "faq"', "hide = true") + rule("folder", 'id = "faq"', "hide = false"), {}),
        (
            rule("folder", 'id = "hotels"', 'merge = "lodging"'),
            {"Attend/Hotels": ["a/hotel", "b/stay"], "Lodging": None},
        ),
        (rule("folder", 'id = "lodging"', 'parent = "attend"'), {"Lodging": None, "Attend/Lodging": ["b/stay"]}),
        (rule("folder", 'id = "hotels"', 'parent = ""'), {"Attend/Hotels": None, "Hotels": ["a/hotel"]}),
        (  # a parent merged into its own child
            rule("folder", 'id = "hotels"', 'merge = "attend"'),
            dict.fromkeys(["Attend", "Attend/Hotels", "Attend/Venue"])
            | {"Hotels": ["a/hotel"], "Hotels/Venue": ["a/venue", "b/venue"]},
        ),
        (  # a parent and its child change places
            rule("folder", 'id = "attend"', 'parent = "hotels"') + rule("folder", 'id = "hotels"', 'parent = ""'),
            dict.fromkeys(["Attend", "Attend/Hotels", "Attend/Venue"])
            | {"Hotels": ["a/hotel"], "Hotels/Attend": [], "Hotels/Attend/Venue": ["a/venue", "b/venue"]},
        ),
        (  # a new folder stands where the first that it takes in stood
            rule("folder", 'id = "sleep"', 'name = "Sleep"', 'merge = ["hotels", "lodging"]'),
            {"Attend/Hotels": None, "Lodging": None, "Attend/Sleep": ["a/hotel", "b/stay"]},
        ),
        (  # a rule may name a folder that is added further down
            rule("page", 'url = "a.test/news/*"', 'pin = "news"') + rule("folder", 'id = "news"', 'name = "お知らせ"'),
            {"お知らせ": ["a/news/1", "a/news/2"]},
        ),
        (
            rule("folder", 'id = "hotels"', 'merge = "lodging"')
            + rule("page", 'url = "b.test/faq"', 'pin = "lodging"'),
            {"Attend/Hotels": ["a/hotel", "b/faq", "b/stay"], "Lodging": None, "FAQ": ["a/faq"]},
        ),
        (
            rule("page", 'url = "a.test/venue"', 'pin = "faq"'),
            {"FAQ": ["a/venue", "a/faq", "b/faq"], "Attend/Venue": ["b/venue"]},
        ),
        (rule("page", 'url = "a.test/venue"', 'cross_list = "faq"'), {"FAQ": ["a/faq", "a/venue", "b/faq"]}),
        (rule("page", 'url = "a.test/faq"', 'cross_list = "faq"'), {}),
        (rule("page", 'url = "/news/*"', 'pin = "faq"'), {"FAQ": ["a/faq", "a/news/1", "a/news/2", "b/faq"]}),
        (rule("page", 'url = "a.test/faq"', 'remove_from = "faq"'), {"FAQ": ["b/faq"]}),
        (rule("page", 'url = "a.test/faq"', 'remove_from = "venue"'), {}),
        (rule("page", 'url = "b.test/stay"', "unfile = true"), {"Lodging": None}),
        (rule("page", 'url = "*/faq"', "exclude = true"), {"FAQ": None}),
        (
            rule("page", 'url = "*/faq"', "exclude = true") + rule("page", 'url = "a.test/faq"', "exclude = false"),
            {"FAQ": ["a/faq"]},
        ),
        (
            rule("page", 'url = "a.test/faq"', "exclude = true") + rule("page", 'url = "a.test/faq"', 'pin = "faq"'),
            {"FAQ": ["b/faq"]},
        ),
        (rule("page", 'url = "a.test/cfp.pdf"', 'pin = "lodging"'), {"Lodging": ["a/cfp.pdf", "b/stay"]}),
        (rule("page", 'url = "shop.test/tickets"', 'pin = "lodging"'), {"Lodging": ["shop/tickets", "b/stay"]}),
        (rule("page", 'url = "a.test/venue/#map"', 'pin = "lodging"'), {"Lodging": ["a/venue#map", "b/stay"]}),
        (rule("page", 'url = "a.test/x%2Ay"', 'pin = "lodging"'), {"Lodging": ["a/x*y", "b/stay"]}),
    ],
)
def test_rules(desk, curation, changes):
    assert desk.build(curation) == {path: pages for path, pages in (DRAFT | changes).items() if pages is not None}
    assert desk.directory.warnings == []


@pytest.mark.parametrize(
    "url",
    [
        "http://a.test/faq",
        "HTTPS://WWW.A.TEST/faq/",
        "a.test/faq/index.html",
        " <a.test/faq?utm_source=mail> ",
        "//a.test/old-faq",
        "https://www.a.test/f*q",
        "A.TEST/faq/*",
        "a.*/old-*",
    ],
)
def test_a_page_is_named_by_any_of_its_urls(desk, url):
    assert desk.build(rule("page", f'url = "{url}"', "exclude = true"))["FAQ"] == ["b/faq"]


@pytest.mark.parametrize(
    ("curation", "warning"),
    [
        (rule("folder", 'id = "nowhere"', "hide = true"), "folder 1: no folder is 'nowhere'"),
        (rule("folder", 'id = "lodgings"', 'name = "Beds"'), "no folder is 'lodgings' (did you mean 'lodging-"),
        (rule("folder", 'id = "faq"', 'merge = "nowhere"'), "no folder is 'nowhere'"),
        (rule("folder", 'id = "faq"', 'parent = "nowhere"'), "no folder is 'nowhere'"),
        (rule("folder", 'id = "attend"', 'parent = "venue"'), "which lies inside it"),
        (rule("order", 'folders = ["nowhere"]'), "order 1: no folder is 'nowhere'"),
        (rule("page", 'url = "a.test/faq"', 'pin = "nowhere"'), "page 1: no folder is 'nowhere'"),
        (rule("page", 'url = "a.test/nowhere"', "exclude = true"), "no crawled page or link matches http://a.test/no"),
        (rule("page", 'url = "c.test/*"', "exclude = true"), "matches c.test/*"),
        (rule("page", 'url = "a.test/secret"', 'pin = "faq"'), "marked noindex"),
        (rule("page", 'url = "a.test/faq"', 'remove_from = "nowhere"'), "no folder is 'nowhere'"),
        (rule("page", 'url = "a.test/faq#gone"', "exclude = true"), "matches http://a.test/faq#gone"),
        (rule("site", 'id = "c.test"', 'name = "C"'), "site 1: no listed site is 'c.test'"),
        (rule("site", 'id = "Site b"', 'name = "B"'), "(did you mean 'b.test'?)"),
        (rule("page", 'url = "a.test/hotels"', "exclude = true"), "(did you mean 'a.test/hotel'?)"),
        (rule("folder", 'id = "Attend › Venue"', "hide = true"), "(did you mean 'venue-"),
        (rule("folder", 'id = "folders/lodging.html"', "hide = true"), "(did you mean 'lodging-"),
    ],
)
def test_a_rule_that_does_not_match_is_reported_and_changes_nothing(desk, curation, warning):
    assert desk.build(curation) == DRAFT
    [(text, _)] = desk.findings("rules")
    assert warning in text and text.startswith("curation.toml, ")


def test_a_name_that_two_folders_have_is_not_guessed(desk):
    desk.crawl(a=A | {"more": "Lodging/FAQ"}, b=B)
    assert {"FAQ", "Lodging/FAQ"} <= desk.build(rule("folder", 'id = "FAQ"', "hide = true")).keys()
    assert "give one id" in desk.directory.warnings[0]


@pytest.mark.parametrize("typed", ["STAY", "stay.", "ｓｔａｙ"])
def test_an_id_may_be_typed_in_any_case_and_width(desk, typed):
    added = rule("folder", 'id = "stay"', 'name = "Beds"')
    assert desk.build(added + rule("page", 'url = "a.test/faq"', f'pin = "{typed}"'))["Beds"] == ["a/faq"]


def test_order(desk):
    tree = desk.build(rule("order", 'folders = ["lodging", "attend"]') + rule("order", 'folders = ["venue"]'))
    assert list(tree) == ["Lodging", "Attend", "Attend/Venue", "Attend/Hotels", "FAQ"]


def test_descriptions_titles_and_site_names(desk):
    desk.build(
        rule("folder", 'id = "faq"', 'description = "Ask here."')
        + rule("page", 'url = "a.test/faq"', 'title = "Answers"')
        + rule("site", 'id = "https://www.a.test/"', 'name = "Alpha"')
    )
    faq = desk.folders()["FAQ"]
    assert (faq["description"], faq["pages"][0]["title"]) == ("Ask here.", "Answers")
    assert [site["name"] for site in desk.published()["sites"]] == ["Alpha", "Site b"]
    assert "Answers" in [page.title for page in desk.directory.sites[0].tree[0].children]


def test_the_editors_placements_say_so(desk):
    desk.build(rule("page", 'url = "b.test/venue"', 'pin = "venue"', 'cross_list = "faq"'))
    pinned, listed = desk.folders()["Attend/Venue"]["pages"][-1], desk.folders()["FAQ"]["pages"][-1]
    assert (pinned["confidence"], pinned["evidence"]) == (
        1,
        ["the editor pinned it here", "the site has no likelier page"],
    )
    assert (listed["confidence"], listed["evidence"]) == (1, ["the editor listed it here"])
    assert [page["url"] for page in listed["folded"]] == ["http://b.test/venue-ja"]


def test_a_pinned_page_is_no_longer_folded(desk):
    assert desk.build(rule("page", 'url = "b.test/venue-ja"', 'pin = "venue"'))["Attend/Venue"][1] == "b/venue-ja"
    assert not any(page["folded"] for page in desk.folders()["Attend/Venue"]["pages"])


@pytest.mark.parametrize("path", ["a.test/hotel", "b.test/venue-ja", "a.test/news/1"])
def test_an_excluded_page_is_in_no_published_file(desk, path):
    def holders():
        return [name for name, content in desk.files().items() if path.encode() in content]

    desk.build()
    pages = sum(site.pages for site in desk.directory.sites)
    assert holders()
    desk.build(rule("page", f'url = "{path}"', "exclude = true"))
    assert holders() == []
    assert sum(site.pages for site in desk.directory.sites) == pages - 1


def test_evidence_does_not_quote_an_excluded_page(desk, monkeypatch):
    evidence = [Evidence(Reason.PARENT, ("FAQ",)), Evidence(Reason.SUBHEADING, ("Hotels",))]
    entry = Entry("http://a.test/hotel", "a.test", "Hotels", evidence=evidence)
    monkeypatch.setattr(build, "draft_folders", lambda sites, inputs: [Folder("Hotels", entries=[entry])])
    desk.build(rule("page", 'url = "a.test/faq"', "exclude = true"))
    assert desk.folders()["Hotels"]["pages"][0]["evidence"] == ["it has the sub-heading “Hotels”"]


def test_a_pages_sections_are_excluded_with_it(desk):
    curation = rule("page", 'url = "a.test/venue#map"', 'pin = "lodging"')
    assert desk.build(curation + rule("page", 'url = "a.test/venue"', "exclude = true"))["Lodging"] == ["b/stay"]


def test_a_correction_made_during_a_crawl_counts(desk):
    desk.build("")
    build.check_build(desk.options)
    desk.curation.write_text(rule("page", 'url = "a.test/faq"', "exclude = true"))
    build.build_directory([desk.store], desk.options)
    assert desk.tree()["FAQ"] == ["b/faq"]


def test_what_lay_beneath_an_excluded_page_can_still_be_reached(desk):
    desk.build(rule("page", 'url = "b.test"', "exclude = true"))
    assert sorted(page.url for page in desk.directory.sites[1].tree) == [f"http://b.test/{path}" for path in B]


def test_a_merge_and_a_rename_hold_for_sites_added_later(desk):
    desk.build()
    ids = desk.ids()
    desk.build(rule("folder", f'id = "{ids["Attend/Hotels"]}"', 'name = "Beds"', f'merge = "{ids["Lodging"]}"'))
    desk.crawl(a=A, b=B, c={"inn": "Lodging"}, d={"rooms": "Attend/Hotels"}, e={"inn": "Lodging"})
    assert desk.build()["Attend/Beds"] == ["a/hotel", "b/stay", "c/inn", "d/rooms", "e/inn"]
    assert desk.ids()["Attend/Beds"] == ids["Attend/Hotels"]
    assert desk.published()["redirects"] == {ids["Lodging"]: ids["Attend/Hotels"]}
    assert desk.folders()["Attend/Beds"]["synonyms"] == ["Lodging"]


def test_a_folder_that_the_editor_added_joins_one_of_its_name_that_the_method_finds(desk):
    desk.build(rule("folder", 'id = "news"', 'name = "News"') + rule("page", 'url = "a.test/news/1"', 'pin = "news"'))
    desk.crawl(a=A, b=B | {"news": "News"})
    assert desk.build()["News"] == ["a/news/1", "b/news"]
    assert desk.published()["redirects"] == {"news": desk.ids()["News"]}


def test_a_merge_holds_when_the_folder_merged_into_is_gone(desk):
    desk.build()
    ids = desk.ids()
    desk.build(rule("folder", f'id = "{ids["Attend/Hotels"]}"', 'name = "Beds"', f'merge = "{ids["Lodging"]}"'))
    desk.crawl(b=B)
    assert desk.build()["Attend/Beds"] == ["b/stay"]
    assert desk.ids()["Attend/Beds"] == ids["Attend/Hotels"]


def test_a_forgotten_curation_file_does_not_bring_back_what_it_hid(desk):
    corrected = desk.build('[[page]]\nurl = "b.test/stay"\nexclude = true')
    desk.curation.unlink()
    with pytest.raises(WebdirError, match="was published with a curation file"):
        desk.build()
    assert desk.tree() == corrected
    assert "Lodging" not in corrected

    assert desk.build("") == DRAFT
    desk.curation.unlink()
    assert desk.build() == DRAFT


def test_a_pinned_candidate_keeps_the_title_under_which_it_was_offered(desk, monkeypatch):
    offered = Entry("http://b.test/stay", "b.test", "Where to sleep")
    draft = Folder("Hotels", entries=[Entry("http://a.test/hotel", "a.test", "Hotels")], candidates=[offered])
    monkeypatch.setattr(build, "draft_folders", lambda sites, inputs: [draft])
    desk.build(rule("page", 'url = "b.test/stay"', 'pin = "hotels"'))
    assert [entry.title for entry in desk.directory.folders[0].entries] == ["Hotels", "Where to sleep"]
