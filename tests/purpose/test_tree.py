"""Discovery, the shape of the tree, and names."""

import random

import pytest

from tests.purpose.sites import directory, flat, site, titles

FINNISH = [
    {"Seura": {"Hallitus": "/1", "Säännöt": "/2"}, "Kilpailut": "/3", "Liity jäseneksi": "/4", "Sauna": "/5"},
    {"Seura": {"Seuran hallitus": "/a", "Säännöt": "/b"}, "Kilpailutoiminta": "/c", "Jäseneksi": "/d"},
    {"Hallitus": "/x", "Kilpailut": "/y", "Liity jäseneksi": "/z", "Kahvila": "/k"},
]


def test_a_language_that_nothing_here_knows_is_filed_in_its_own_words(tmp_path):
    folders = directory(tmp_path, *(site(menu, lang="fi") for menu in FINNISH))
    assert {folder.name: [entry.title for entry in folder.entries] for folder in folders.values()} == {
        "Hallitus": ["Hallitus", "Seuran hallitus", "Hallitus"],
        "Säännöt": ["Säännöt", "Säännöt"],
        "Kilpailut": ["Kilpailut", "Kilpailutoiminta", "Kilpailut"],
        "Liity jäseneksi": ["Liity jäseneksi", "Jäseneksi", "Liity jäseneksi"],
    }


def test_a_drop_down_heading_is_a_parent_and_what_is_discovered_joins_the_known(tmp_path):
    usual = {"Keynotes": "/k", "Contact": "/c", "News": "/n", "Sponsors": "/s", "Dates": "/d"}
    nested = site(usual | {"Attend": {"Venue": "/v", "Fun run": "/f"}})
    folders = directory(tmp_path, nested, nested, site(usual | {"Fun run": "/r"}))
    assert folders["Attending"].entries == []
    assert [folder.name for folder in folders["Attending"].folders] == ["Fun run", "Venue"]
    assert titles(folders, "Fun run") == ["Fun run"] * 3


def test_japanese_sites_get_japanese_names(tmp_path):
    folders = directory(
        tmp_path, flat("研究紹介", "発表論文", lang="ja"), flat("研究テーマ", "Publications", lang="ja")
    )
    assert set(folders) == {"研究内容", "研究業績"}


def test_without_the_vocabulary_synonyms_do_not_meet(tmp_path):
    folders = directory(tmp_path, flat("Hotels", "VENUE"), flat("Lodging", "Venue"), vocabulary=False)
    assert [(folder.name.lower(), folder.id) for folder in folders.values()] == [("venue", "")]


def test_a_single_site_gets_its_own_tree(tmp_path):
    menu = {"Club": {"Board": "/1", "Rules": "/2"}, "Races": "/3", "Huts": "/4", "Maps": "/5", "Shop": "/6"}
    assert list(directory(tmp_path, site(menu))) == [
        "Club",
        "Club > Board",
        "Club > Rules",
        "Races",
        "Huts",
        "Maps",
        "Shop",
    ]


def random_sites(seed):
    chance = random.Random(seed)
    known = ["Venue", "Hotels", "Travel", "Keynotes", "News", "Contact", "People", "Faculty", "PhD", "Download", "FAQ"]
    words = known + ["".join(chance.choices("bcdfghklmnprstvz", k=7)).title() for _ in range(chance.choice([3, 30]))]

    def menu(labels, depth):
        entries = {}
        while labels and (not depth or chance.random() < 0.7):
            label = labels.pop()
            below = menu(labels, depth + 1) if depth < 4 and chance.random() < 0.25 else None
            entries[label] = below or f"/{label.lower()}.html"
        return entries

    return [site(menu(chance.sample(words, len(words) * 3 // 4), 0)) for _ in range(chance.randint(2, 6))]


@pytest.mark.parametrize("vocabulary", [True, False])
@pytest.mark.parametrize("seed", range(8))
def test_the_tree_keeps_its_shape(tmp_path, seed, vocabulary):
    folders = directory(tmp_path, *random_sites(seed), vocabulary=vocabulary)
    top = [folder for path, folder in folders.items() if " > " not in path]
    assert min(5, len(folders)) <= len(top) <= 13
    assert max(path.count(" > ") for path in folders) <= 2
    assert len({folder.name.casefold() for folder in top}) == len(top)
    for folder in folders.values():
        assert len({entry.site for entry in folder.entries}) >= 2 if folder.entries else len(folder.folders) >= 2
        assert len({child.name.casefold() for child in folder.folders}) == len(folder.folders)
        assert not (len(folder.folders) == 1 and len(folder.folders[0].folders) == 1)
    entries = [entry.url for folder in folders.values() for entry in folder.entries]
    assert len(entries) <= 1.15 * len(set(entries))
