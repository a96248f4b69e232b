"""The advice file, and what a build makes of it."""

import pytest

from tests.advice.model import MENUS, placements, site, sites, urls_in
from webdir.build import build_directory
from webdir.directory.advised.advice_file import advice_text, read_advice
from webdir.directory.evidence import Reason
from webdir.errors import WebdirError
from webdir.options import Options
from webdir.publish.explanation import explanation


def test_the_advised_tree_takes_the_place_of_the_draft(place):
    place.advise()
    folders = place.build()
    assert [folder.name for folder in place.directory.folders] == ["Craft", "Get in touch"]
    assert folders["Get in touch"].folders == [folders["Backers"]]
    assert folders["Craft"].description == "All about craft."
    assert urls_in(folders["Craft"]) == ["a.test/kestrel.html", "b.test/osprey.html", "c.test/our-fleet.html"]
    assert folders["Craft"].entries[0].snippet == "Words of a on Kestrel."


def test_a_folder_of_the_same_purpose_keeps_the_drafts_id_and_can_be_found_by_its_name(place):
    drafted = place.build(advised=False)
    place.advise()
    advised = place.build()
    assert advised["Backers"].id == drafted["Sponsors"].id
    assert "Sponsors" in advised["Backers"].synonyms


def test_ids_last_from_a_published_draft_and_as_sites_come_and_go(place):
    def published(**settings):
        directory = build_directory([place.store], Options(**place.settings, **settings))
        return {folder.name: folder.id for folder in directory.folders}

    place.crawl(sites(a=("Our fleet", "Contact"), b=("Our fleet", "Contact")))
    place.settings["vocabulary"] = False  # so that the ids are the ledger's
    drafted = published()
    place.advise()
    first = published(advice=place.file)
    assert first["Craft"] == drafted["Our fleet"]
    place.crawl({name: site(name, ("Petrel", "Contact")) for name in "xyz"})
    place.advise()
    assert published(advice=place.file) == first


def test_the_editors_rules_win(place):
    news = place.build(advised=False)["News"].id
    build_directory([place.store], Options(**place.settings))
    place.advise()
    place.write(
        "curation",
        f"""
        [[folder]]
        id = "Craft"
        name = "Vessels"
        [[page]]
        url = "a.test/kestrel.html"
        pin = "{news}"
        [[page]]
        url = "b.test/osprey.html"
        exclude = true
        """,
    )
    folders = place.build()
    assert urls_in(folders["Vessels"]) == ["c.test/our-fleet.html"]
    assert [urls_in(folder) for folder in folders.values() if folder.id == news] == [["a.test/kestrel.html"]]
    assert place.directory.warnings == []


def test_explain_says_which_placements_are_the_models(place):
    place.advise()
    place.crawl(sites(d=("Our fleet",)))
    build_directory([place.store], Options(**place.settings, advice=place.file))
    output = place.settings["output"]
    assert explanation("a.test/kestrel.html", output)[-1] == "  - a language model filed it here"
    assert "no model saw it" in explanation("d.test/our-fleet.html", output)[-1]


def test_a_site_added_without_asking_is_filed_by_labels_and_through_the_draft(place):
    place.advise()
    place.crawl(sites(d=("Our fleet", "Contact us", "News")))
    folders = place.build()
    assert list(folders) == ["Craft", "Get in touch", "Backers"]
    filed = {name: folder.entries[-1] for name, folder in folders.items() if folder.entries[-1].site == "d.test"}
    assert {name: (entry.title, entry.evidence[0].reason) for name, entry in filed.items()} == {
        "Craft": ("Our fleet", Reason.LABEL_OF_ADVISED),
        "Get in touch": ("Contact us", Reason.BESIDE_ADVISED),
    }


def test_a_new_page_of_an_advised_site_fills_only_an_empty_place(place):
    place.crawl(sites(a=("Kestrel", "Contact")))
    place.advise()
    place.crawl(sites(a=("Kestrel", "Contact", "Sponsors", "Our fleet")))
    folders = place.build()
    assert "a.test/sponsors.html" in urls_in(folders["Backers"])
    assert "a.test/our-fleet.html" not in urls_in(folders["Craft"])


def test_what_the_model_passed_over_is_not_filed_but_shown_to_the_editor(place):
    place.crawl(sites(d=("Kestrel", "Contact us")))
    place.advise()
    folder = place.build()["Get in touch"]
    assert "d.test/contact-us.html" not in urls_in(folder)
    assert [entry.url for entry in folder.candidates] == ["http://d.test/contact-us.html"]


def test_advice_follows_a_page_that_has_moved_and_drops_one_that_is_now_noindex(place):
    place.advise()
    moved = sites()["a"]
    moved |= {"/boat.html": moved["/kestrel.html"], "/kestrel.html": (301, "/boat.html")}
    hidden = site("b", MENUS["b"], {"Osprey": '<meta name="robots" content="noindex">'})
    place.crawl(sites() | {"a": moved, "b": hidden})
    assert urls_in(place.build()["Craft"]) == ["a.test/boat.html", "c.test/our-fleet.html"]


def test_the_file_can_add_no_url_and_file_no_page_under_another_site(place):
    place.advise()
    before = placements(place.build())
    others = '"http://a.test/kestrel.html", "http://shop.test/", "javascript:x", "http://[", "http://b.test/news.html"'
    place.file.write_text(place.file.read_text().replace('"http://a.test/kestrel.html"', others))
    assert placements(place.build()) == before


def test_the_file_reads_back_as_it_was_written(place):
    place.advise()
    text = place.file.read_text()
    assert 'name = "Craft"\ndescription = "All about craft."\n' in text
    place.file.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert advice_text(read_advice(place.file)) == text


FOLDER = 'format = 1\n[[folder]]\nid = "news"\nname = "News"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not an advice file"),
        ("format = 2", "has format 2"),
        ('format = 1\n[[page]]\nurl = "a.test"', "unknown key 'page'"),
        ('format = 1\n[folder]\nid = "news"', r"under \[\[folder\]\]"),
        (FOLDER.replace('"news"', '"../x"'), "folder 1: id must be"),
        (FOLDER.replace('"News"', "3"), "name must be text"),
        (FOLDER + 'parent = "new"', "did you mean 'news'"),
        (FOLDER + 'parent = "news"', "inside itself"),
        (FOLDER + '[[site]]\nid = "a.test"\npages.new = "http://a.test/"', "site 1: no folder has the id 'new'"),
        (FOLDER + '[[site]]\nid = "a.test"\n' * 2, "an id of its own"),
    ],
)
def test_a_faulty_file_is_refused_and_left_alone(place, text, message):
    place.file.write_text(text)
    with pytest.raises(WebdirError, match=message):
        place.advise()
    assert place.file.read_text() == text
