"""Folder ids last, and an id that is gone still leads somewhere."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webdir.directory.folder_ids import chosen_id, discovered_id, is_id
from webdir.directory.ledger import Ledger
from webdir.directory.model import Entry, Folder, walk
from webdir.errors import WebdirError

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)


def folder(name, pages, *children, key=""):
    return Folder(name, key, [Entry(f"http://{page}.test/", f"{page}.test", "") for page in pages], list(children))


class Builds:
    """Hands the ledger from one build to the next as a file does."""

    state = "{}"

    def __call__(self, *tops):
        tops, ledger = Ledger.from_state(json.loads(self.state)).identified(list(tops))
        self.redirects, ledger = ledger.redirected(tops, {})
        self.aliases = ledger.aliases
        self.state = json.dumps(ledger.state())
        return [each.id for each, _ in walk(tops)]


@pytest.fixture
def build():
    return Builds()


@pytest.mark.parametrize(
    ("name", "pages", "is_kept"),
    [
        ("Lodging", "abcdefghijkl", True),
        ("Lodging", "a", True),
        ("Lodging", "abcx", True),
        ("Hotels", "xyz", True),
        ("Lodging", "axyz", False),
        ("Lodging", "xyz", False),
    ],
)
def test_a_folder_is_known_by_its_pages_or_else_its_name(build, name, pages, is_kept):
    assert (build(folder("Hotels", "abcd")) == build(folder(name, pages))) == is_kept


def test_the_larger_part_of_a_split_keeps_the_id(build):
    [old] = build(folder("Venue", "abcde"))
    smaller, larger = build(folder("Venue", "ab"), folder("Hotels", "cde"))
    assert larger == old != smaller


def test_a_folder_that_only_groups_others_keeps_its_id(build):
    ids = build(folder("Attend", "", folder("Venue", "ab"), folder("Hotels", "cd")))
    assert build(folder("Travel", "", folder("Venue", "abx"), folder("Hotels", "cdy"))) == ids


def test_a_folder_that_is_absorbed_redirects_until_it_comes_back(build):
    hotels, venue = build(folder("Hotels", "ab"), folder("Venue", "cdef"))
    assert build(folder("Venue", "abcdef")) == [venue]
    assert (build.redirects, build.aliases) == ({hotels: venue}, {})
    assert build(folder("Lodging", "ab"), folder("Venue", "cdef")) == [hotels, venue]
    assert build.redirects == {}


def test_a_folder_that_is_gone_leads_to_its_parent_and_on_from_there(build):
    attend, hotels, venue = build(folder("Attend", "xy", folder("Hotels", "ab")), folder("Venue", "cde"))
    build(folder("Attend", "xy"), folder("Venue", "cde"))
    assert build.redirects == {hotels: attend}
    build(folder("Venue", "cdexy"))
    assert build.redirects == {hotels: venue, attend: venue}


def test_a_vocabularys_key_is_never_inherited_and_rules_follow_the_folder(build):
    [found] = build(folder("Hotels", "abc"))
    assert found != "hotels"
    assert build(folder("Hotels", "abc", key="hotels")) == ["hotels"]
    assert build.redirects == build.aliases == {found: "hotels"}
    assert build(folder("Hotels", "abc")) == [found]
    assert build.redirects == build.aliases == {"hotels": found}


@seeded
@given(st.text())
def test_any_name_makes_a_safe_id(name):
    assert is_id(discovered_id(name)) and is_id(chosen_id(name))


DRAFTS = st.lists(st.tuples(st.sampled_from("ABC"), st.sets(st.sampled_from("abcdef")), st.booleans()), max_size=4)


@seeded
@given(st.lists(DRAFTS, min_size=1, max_size=4))
def test_ids_are_distinct_redirects_land_and_a_rebuild_changes_nothing(history):
    build = Builds()
    for draft in history:
        results = []
        for _ in range(2):
            tops = [folder(name, pages, key=f"key-{n}" * keyed) for n, (name, pages, keyed) in enumerate(draft)]
            results.append((ids := build(*tops), build.redirects, build.state))
        assert results[0] == results[1]
        assert len(set(ids)) == len(ids)
        assert set(build.redirects.values()) <= set(ids) - build.redirects.keys()


@pytest.mark.parametrize(
    ("content", "message"),
    [("{", "is damaged"), ('{"format": 1, "records": [1]}', "is damaged"), ('{"format": 2}', "has format 2")],
)
def test_a_ledger_that_cannot_be_read_is_not_replaced(desk, content, message):
    desk.crawl(a={"faq": "FAQ"})
    desk.build()
    (desk.output / ".webdir/ledger.json").write_text(content)
    with pytest.raises(WebdirError, match=f"ledger.json {message}"):
        desk.build()
    assert desk.files()[".webdir/ledger.json"] == content.encode()


def test_a_rebuild_gives_the_same_bytes(desk):
    desk.crawl(a={"faq": "FAQ", "v": "Attend/Venue"}, b={"faq": "FAQ", "h": "Hotels"})
    desk.build('[[folder]]\nid = "venue"\nmerge = "hotels"')
    first = desk.files()
    desk.build()
    assert desk.files() == first
