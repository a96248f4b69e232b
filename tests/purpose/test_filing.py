"""Which pages stand side by side."""

from zlib import crc32

import pytest

from tests.purpose.sites import directory, filed, flat, page, site, structures, titles
from webdir.analysis.sections.finder import find_sections
from webdir.directory.purpose import comparison
from webdir.directory.purpose.kinds import site_kinds
from webdir.directory.purpose.phrasebook import Phrasebook
from webdir.directory.purpose.vocabulary import Vocabulary
from webdir.publish.wording import in_words
from webdir.text.phrases import StopPhrases

CONFERENCE = ("Call for Papers", "Keynotes", "Registration")
LAB = ("Members", "Research Topics", "Teaching")


@pytest.mark.parametrize(
    ("kind", "labels", "name"),
    [
        (CONFERENCE, ("Hotels", "Lodging", "Where to stay"), "Accommodation"),
        (CONFERENCE, ("Programme", "Schedule", "PROGRAM"), "Program"),
        (CONFERENCE, ("Organising Committee", "Organizers", "Committees"), "Organizing Committee"),
        (CONFERENCE, ("Getting to Lyon", "Travel information", "Arrival"), "Travel"),
        (LAB, ("業績", "Publications", "Journal Papers"), "Publications"),
        (("Mayor", "City Council"), ("Bins", "Trash & Recycling", "Garbage"), "Waste and Recycling"),
        (("Exhibitions", "Collections"), ("Hours", "Opening times", "Museum Hours"), "Opening Hours"),
    ],
)
def test_synonyms_meet(tmp_path, kind, labels, name):
    assert titles(directory(tmp_path, *(flat(*kind, label) for label in labels)), name) == list(labels)


def test_near_twins_stay_apart(tmp_path):
    twins = ("Call for Workshops", "Workshops", "Sponsors", "Become a Sponsor", "Program Committee", "Program")
    folders = directory(tmp_path, *[flat(*twins)] * 3)
    assert {name: titles(folders, name) for name in twins} == {name: [name] * 3 for name in twins}


def test_a_menu_heading_completes_a_label(tmp_path):
    nested = site(
        {"Calls": {"Workshops": "/a.html", "Papers": "/b.html"}, "Workshops": "/c.html"}, {"/a.html": "Propose one"}
    )
    folders = directory(tmp_path, nested, *[flat("Call for Workshops", "Workshops", "Call for Papers")] * 2)
    first = {folder.id: folder.entries[0].url for folder in folders.values() if folder.entries}
    assert (first["call-for-workshops"], first["workshops"]) == ("http://a.test/a.html", "http://a.test/c.html")


def test_a_word_means_what_it_does_on_that_kind_of_site(tmp_path):
    def id_of_tutorials(*labels):
        folders = directory(tmp_path, *[flat(*labels, "Tutorials")] * 2)
        return next(folder.id for folder in folders.values() if folder.name == "Tutorials")

    assert id_of_tutorials(*CONFERENCE) == "tutorials"
    assert id_of_tutorials("Mailing Lists", "Issue Tracker", "Changelog") == "software-tutorials"


def test_on_an_unknown_kind_of_site_the_other_kinds_phrases_are_not_heard(tmp_path):
    """A "Collection" is a museum's holdings only on a museum's site."""
    labels = (
        "Hives",
        "Swarm Removal",
        "Queens",
        "Honey Shows",
        "Apiaries",
        "Varroa",
        "Wax",
        "Pollen",
        "Mead",
        "Frames",
    )
    labels += ("Smokers", "Nucs", "Foraging", "Drones", "Stings", "Collection")
    folders = directory(tmp_path, *[flat(*labels, "Contact Us")] * 3).values()
    assert {folder.name for folder in folders if folder.entries} == {*labels, "Contact"}
    assert {folder.id for folder in folders} == {"", "contact"}


def test_a_label_that_many_kinds_know_goes_to_the_kind_that_the_rest_speak_for(tmp_path):
    sites = [flat("Services", "Pricing", "Doctors")] + [flat("Services", "Pricing", "Case Studies")] * 4
    found = [find_sections(structure, StopPhrases.load()) for structure in structures(tmp_path, *sites)]
    assert site_kinds(found, {"en": Phrasebook(Vocabulary(), "en")}, {}).usual == {"company": 1}


def test_only_the_best_kind_switches_a_purpose_off():
    assert "events" not in Vocabulary().purposes({"conference": 1, "society": 0.7})
    assert "events" in Vocabulary().purposes({"conference": 0.7, "society": 1})


def test_a_plural_is_not_the_site_itself():
    phrasebook = Phrasebook(Vocabulary().for_languages({"es"}), "es").for_kinds(["conference"])
    found = {label: {one.phrase.purpose for one in phrasebook.matches(label)} for label in ("Congreso", "Congresos")}
    assert ["about" in purposes for purposes in found.values()] == [True, False]


def test_two_menus_that_agree_make_a_folder_that_the_vocabulary_lacks(tmp_path):
    folders = directory(tmp_path, *[flat(*CONFERENCE, "Kite Flying")] * 2, *[flat(*CONFERENCE)] * 8)
    assert titles(folders, "Kite Flying") == ["Kite Flying"] * 2


def test_a_folder_does_not_repeat_its_only_sub_folder(tmp_path):
    folders = directory(tmp_path, flat("News"), *[flat("Blog")] * 4)
    assert [[entry.title for entry in folder.entries] for folder in folders.values()] == [["News", *["Blog"] * 4]]


def test_a_title_that_names_another_purpose_gives_way_to_the_label_that_was_read(tmp_path):
    copied = site(
        {"Keynotes": "/k.html", "Venue": "/venue.html"}, extra={"/venue.html": page("Keynotes", "<h1>Venue</h1>")}
    )
    assert titles(directory(tmp_path, copied, *[flat(*CONFERENCE, "Venue")] * 2), "Venue") == ["Venue"] * 3


def test_german_sites_whose_theme_says_english(tmp_path):
    prose = {"/": "Wir freuen uns auf die neuen Mitglieder und sind für sie da"}
    menus = [
        ("Vereinsgeschichte", "Unser Vorstand", "Satzung"),
        ("Geschichte des Vereins", "Der Vorstand", "Vereinssatzung"),
        ("Chronik", "Vorstand", "Satzungen"),
        ("Historie", "Vorstand", "Statuten"),
        ("Geschichte", "Vorstandschaft", "Satzung"),
    ]
    folders = directory(tmp_path, *(flat(*menu, bodies=prose) for menu in menus))
    assert [titles(folders, name) for name in ("Geschichte", "Vorstand", "Satzung")] == [
        *map(list, zip(*menus, strict=True))
    ]


def test_a_post_is_folded_beneath_the_news_and_not_filed_by_its_words(tmp_path):
    posts = {f"/2025/0{n}/post{n}.html": title for n, title in enumerate(["Registration now open!", "Hello"], 1)}
    links = "".join(f'<a href="{url}">{title}</a>' for url, title in posts.items())
    newsy = site(
        {"News": "/2025/", "Keynotes": "/k.html", "Venue": "/v.html", "Visa": "/i.html"},
        {"/2025/": links},
        {url: page(title, title) for url, title in posts.items()},
    )
    folders = directory(tmp_path, newsy, *[flat(*CONFERENCE, "News")] * 2)
    assert titles(folders, "Registration") == ["Registration"] * 2
    assert [(one.title, one.reason) for one in folders["News"].entries[0].folded] == [
        ("Registration now open!", "item"),
        ("Hello", "item"),
    ]


@pytest.mark.parametrize(
    "odd",
    [
        pytest.param(
            {
                "/": page("X", menu={"Venue": "/Page930.htm"}),
                "/Page930.htm": page("X", "Hall", {"Venue": "/Page930.htm"}),
            },
            id="one title on every page",
        ),
        pytest.param(
            {"/": page("X", '<a href="/9.htm"><img src="b.gif"></a>'), "/9.htm": page("Venue")}, id="empty anchors"
        ),
        pytest.param(
            {"/": page("X", '<a href="/venue/"><img src="b.gif"></a>'), "/venue/": page("X", "Hall")}, id="only a slug"
        ),
        pytest.param(site({"Venue": "/registration.html"}), id="a slug that lies"),
    ],
)
def test_any_one_label_may_fail(tmp_path, odd):
    folders = directory(tmp_path, odd, *[flat(*CONFERENCE, "Venue")] * 2)
    assert [folder.name for folder in folders.values() for entry in folder.entries if entry.site == "a.test"] == [
        "Venue"
    ]


def test_a_page_of_two_purposes_stands_in_both(tmp_path):
    folders = directory(tmp_path, flat(*CONFERENCE, "Venue and Hotels"), *[flat(*CONFERENCE, "Venue", "Hotels")] * 2)
    assert titles(folders, "Venue")[0] == titles(folders, "Accommodation")[0] == "Venue and Hotels"


def test_a_narrower_page_answers_where_there_is_no_broader(tmp_path):
    folders = directory(tmp_path, flat("Research", "Students", "Faculty"), *[flat("Research", "People")] * 2)
    assert titles(folders, "People") == ["Students", "Faculty", "People", "People"]


def test_the_text_brings_up_a_page_whose_label_says_nothing(tmp_path):
    about_town = "The city is the capital of its region, with a museum, parks, restaurants and other attractions."
    folders = directory(
        tmp_path, flat("Lyon", *CONFERENCE, bodies={"/p0.html": about_town}), *[flat(*CONFERENCE, "Sightseeing")] * 2
    )
    [folder] = [folder for folder in folders.values() if folder.name == "Local Information"]
    assert [entry.title for entry in folder.entries + folder.candidates if entry.site == "a.test"] == ["Lyon"]


def test_a_page_that_only_shares_a_word_is_only_offered_to_the_editor(tmp_path):
    folders = directory(tmp_path, flat(*CONFERENCE, "Visa card payment problems"), *[flat(*CONFERENCE, "Visa")] * 2)
    [visa] = [folder for folder in folders.values() if folder.id == "visa"]
    assert [entry.site for entry in visa.entries] == ["b.test", "c.test"]
    assert [entry.site for entry in visa.candidates] == ["a.test"]


def test_sites_outside_the_sample_are_filed_under_its_topics_and_the_purposes_that_it_lacks(tmp_path, monkeypatch):
    monkeypatch.setattr(comparison, "SAMPLE", 3)
    sampled = sorted("abcdef", key=lambda letter: crc32(f"{letter}.test".encode()))[:3]
    sites = [flat(*CONFERENCE, "Kite Flying", *([] if letter in sampled else ["Visa"])) for letter in "abcdef"]
    folders = directory(tmp_path, *sites)
    assert titles(folders, "Kite Flying") == ["Kite Flying"] * 6
    assert titles(folders, "Visa") == ["Visa"] * 3


def test_english_urls_tell_the_kind_of_sites_in_a_language_that_the_vocabulary_lacks(tmp_path):
    menu = {"Esitelmäkutsu": "/call-for-papers", "Pääpuhujat": "/keynotes", "Ilmoittautuminen": "/registration"}
    found = [find_sections(one, StopPhrases.load()) for one in structures(tmp_path, *[site(menu, lang="fi")] * 2)]
    assert site_kinds(found, {"fi": Phrasebook(Vocabulary(), "fi")}, {}).usual["conference"] == 1


@pytest.mark.parametrize("vocabulary", [True, False])
def test_login_error_and_tag_pages_are_never_filed(tmp_path, vocabulary):
    menu = {
        "Log in": "/l.html",
        "Members": "/m.html",
        "Research": "/tag/research/",
        "Teaching": "/t.html",
        "News": "/n",
    }
    pages = site(menu, {"/m.html": '<form><input type="password"></form>'}, {"/t.html": page("404 Not Found")})
    assert filed(directory(tmp_path, pages, pages, vocabulary=vocabulary)) == {"http://a.test/n", "http://b.test/n"}


def test_a_page_marked_noindex_is_not_filed(tmp_path):
    hidden = flat("Venue", "Visa", extra={"/p0.html": page("Venue", head='<meta name="robots" content="noindex">')})
    assert filed(directory(tmp_path, hidden, hidden)) == {"http://a.test/p1.html", "http://b.test/p1.html"}


def test_documents_other_hosts_and_sections_are_entries(tmp_path):
    one_page = site({"Call for Papers": "/cfp.pdf", "Tickets": "https://shop.example/e/1", "Venue": "/#venue"})
    folders = directory(tmp_path, one_page, flat("Call for Papers", "Registration", "Venue"))
    assert {folder.id: (folder.entries[0].kind, folder.entries[0].url) for folder in folders.values()} == {
        "call-for-papers": ("document", "http://a.test/cfp.pdf"),
        "registration": ("external", "https://shop.example/e/1"),
        "venue": ("section", "http://a.test/#venue"),
    }


@pytest.mark.parametrize(
    ("url", "own_head", "other_head", "switch"),
    [
        ("/en/member.html", "", "", "More"),
        ("/member-e.html", "", "", "More"),
        ("/member.html?lang=en", "", "", "More"),
        ("/people.html", "", "", "English"),
        (
            "/people.html",
            '<link rel="alternate" hreflang="en" href="/people.html">',
            '<link rel="alternate" hreflang="ja" href="/member.html">',
            "More",
        ),
    ],
)
def test_a_translation_folds_into_its_original(tmp_path, url, own_head, other_head, switch):
    original = page("メンバー", f'わたしたちのなかまです <a href="{url}">{switch}</a>', head=own_head, lang="ja")
    both = site(
        {"メンバー": "/member.html", "研究内容": "/r.html", "業績": "/g.html", "講義": "/k.html"},
        extra={"/member.html": original, url: page("Members", "These are the people of the lab", head=other_head)},
        lang="ja",
    )
    entries = directory(tmp_path, both, flat("構成員", lang="ja"))["メンバー"].entries
    assert [entry.url for entry in entries] == ["http://a.test/member.html", "http://b.test/p0.html"]
    assert [(one.url, one.reason, one.language) for one in entries[0].folded] == [
        (f"http://a.test{url}", "translation", "en")
    ]


def test_a_duplicate_folds_but_a_canonical_link_that_is_wrong_everywhere_does_not(tmp_path):
    text, wrong = "The hall stands by the river. " * 5, '<link rel="canonical" href="/">'
    pages = flat(
        "Venue",
        "Visa",
        extra={
            "/p0.html": page("Venue", f'{text}<a href="/print/0.html">Print</a>', head=wrong),
            "/print/0.html": page("Venue", f'{text}<a href="/p0.html">Print</a>', head=wrong),
            "/p1.html": page("Visa", "Letters", head=wrong),
        },
    )
    folders = directory(tmp_path, pages, flat("Venue", "Visa"))
    assert [(one.url, one.reason) for one in folders["Venue"].entries[0].folded] == [
        ("http://a.test/print/0.html", "duplicate")
    ]
    assert titles(folders, "Visa") == ["Visa", "Visa"]


def test_each_placement_has_its_confidence_and_evidence(tmp_path):
    entry = directory(tmp_path, flat("Hotels", *CONFERENCE), flat("Lodging", *CONFERENCE))["Accommodation"].entries[0]
    assert 0.8 < entry.confidence <= 1
    assert list(map(in_words, entry.evidence)) == [
        "its menu label “Hotels” matches “hotels”",
        "its title “Hotels” matches “hotels”",
        "it is in the site's menu",
    ]
