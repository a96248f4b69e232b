"""A correction holds whatever the sites do next month, and a published address keeps leading somewhere."""

import posixpath
import random

import pytest
from parsel import Selector

from tests.editor.conftest import by_title
from tests.support import html
from webdir import build
from webdir.directory.curation.file_format import lines
from webdir.directory.model import Entry, Folder, walk

A = {"faq": "FAQ", "hotel": "Attend/Hotels", "misc": "-Misc", "venue": "Attend/Venue"}
B = {"faq": "FAQ", "stay": "Lodging", "venue": "Attend/Venue"}
LICENCE = "http://licences.test/apache"


def without(pages, path):
    return {other: title for other, title in pages.items() if other != path}


def leads_to(desk, path):
    """The published file at which a visitor to `path` ends up."""
    for _ in range(3):
        refresh = Selector(desk.files()[path].decode()).css("meta[http-equiv=refresh]::attr(content)").get()
        if not refresh:
            return path
        path = posixpath.normpath(posixpath.join(posixpath.dirname(path), refresh.partition("url=")[2]))
    raise AssertionError(f"{path} leads round in a circle")


def address(desk, folder):
    return f"folders/{desk.ids()[folder]}.html"


@pytest.mark.parametrize("was_built_with_the_pin", [True, False])
@pytest.mark.parametrize("by", ["id", "name"])
def test_a_folder_that_the_method_gives_up_stays_for_its_pins(desk, by, was_built_with_the_pin):
    desk.crawl(a=A, b=B)
    desk.build()
    ids = desk.ids()
    pin = lines("page", url="a.test/misc", pin=ids["Attend/Hotels"] if by == "id" else "Hotels")
    if was_built_with_the_pin:
        desk.build(pin)
    bare = {"faq": "FAQ", "misc": "-Misc", "other": "-Other"}
    for pages, pinned in [(bare, ["a/misc"]), (without(bare, "misc"), None), (bare, ["a/misc"])]:
        desk.crawl(a=pages, b={"faq": "FAQ", "stay": "Lodging"})
        assert desk.build(pin).get("Attend/Hotels") == pinned
    assert desk.ids()["Attend/Hotels"] == ids["Attend/Hotels"]
    assert desk.directory.warnings == []


@pytest.mark.parametrize("was_built_with_the_rule", [True, False])
def test_a_rule_that_names_a_folder_holds_when_the_method_renames_it(desk, was_built_with_the_rule):
    rules = lines("folder", id="FAQ", name="Help") + lines("page", url="a.test/misc", pin="FAQ")
    desk.crawl(a=A, b=B)
    desk.build(rules if was_built_with_the_rule else None)
    for name in ("Questions", "Questions", "Answers"):
        desk.crawl(a=A | {"faq": name}, b=B | {"faq": name})
        assert sorted(desk.build(rules)["Help"]) == ["a/faq", "a/misc", "b/faq"]
        assert desk.directory.warnings == []


def test_a_former_name_that_no_rule_uses_is_free_for_a_new_folder(desk):
    for name in ("FAQ", "Questions"):
        desk.crawl(a=A | {"faq": name}, b=B | {"faq": name})
        desk.build()
    tree = desk.build(lines("folder", id="faq", name="FAQ") + lines("page", url="a.test/misc", pin="faq"))
    assert (tree["FAQ"], tree["Questions"]) == (["a/misc"], ["a/faq", "b/faq"])


def test_the_ledger_does_not_name_a_hidden_folder(desk):
    desk.crawl(a=A, b=B)
    desk.build(lines("page", url="a.test/misc", pin="hotels"))
    assert b"Hotels" in desk.files()[".webdir/ledger.json"]
    desk.build(lines("page", url="a.test/misc", pin="hotels") + lines("folder", id="attend", hide=True))
    assert b"Hotels" not in desk.files()[".webdir/ledger.json"]


@pytest.mark.parametrize("url", ["a.test/hotel", "a.test/hot*"])
@pytest.mark.parametrize(("rule", "folders"), [({"exclude": True}, []), ({"pin": "faq"}, ["FAQ"])])
def test_a_rule_follows_a_page_that_moves_and_outlasts_the_redirect(desk, url, rule, folders):
    others = without(A, "hotel")
    months = [
        (A, "a/hotel"),
        (others | {"hotel": (301, "/beds"), "beds": "Attend/Hotels"}, "a/beds"),
        (others | {"beds": "Attend/Hotels"}, "a/beds"),
        (others, None),
        (others | {"beds": (301, "/rooms"), "rooms": "Attend/Hotels"}, "a/rooms"),
        (others | {"rooms": "Attend/Hotels"}, "a/rooms"),
    ]
    for pages, page in months:
        desk.crawl(a=pages)
        tree = desk.build(lines("page", url=url, **rule))
        if page:
            assert [path for path, listed in tree.items() if page in listed] == folders
            assert desk.directory.warnings == []


def test_a_redirect_to_the_start_page_is_not_remembered(desk):
    desk.crawl(a=A | {"hotel": (302, "/")})
    desk.build(lines("page", url="a.test/hotel", pin="faq"))
    desk.crawl(a=without(A, "hotel"))
    assert desk.build()["FAQ"] == ["a/faq"]


MANY = {f"room{number}": "Attend/Hotels" for number in range(8)}


@pytest.mark.parametrize(
    ("curations", "heir"),
    [
        ([lines("folder", id="lodging", merge="hotels")], "Lodging"),
        ([lines("folder", id="beds", merge="hotels")], "Attend/Hotels"),
        ([lines("folder", id="beds", merge="hotels"), lines("folder", id="rooms", merge="hotels")], "Attend/Hotels"),
        ([lines("folder", id="beds", merge="hotels"), ""], "Attend/Hotels"),
        ([lines("page", url=["a.test/hotel", "a.test/room*"], pin="faq")], "FAQ"),
        ([lines("page", url=["a.test/hotel", "a.test/room*"], unfile=True)], "Attend"),
    ],
)
def test_a_folders_addresses_lead_to_where_its_pages_went(desk, curations, heir):
    desk.crawl(a=A | MANY, b=B)
    addresses = set()
    for curation in ["", *curations]:
        if desk.output.exists() and "Attend/Hotels" in desk.ids():
            addresses |= {path for path in desk.files() if path.startswith(f"folders/{desk.ids()['Attend/Hotels']}.")}
        desk.build(curation)
    assert len(addresses) >= 2
    for _ in range(2):
        assert {leads_to(desk, path).partition(".")[0] + ".html" for path in addresses} == {address(desk, heir)}
        desk.build()


def test_a_site_taken_off_the_list_leads_to_the_list_of_sites(desk):
    desk.crawl(a=A, b=B)
    desk.build()
    [site], lodging = [path for path in desk.files() if path.startswith("sites/b-")], address(desk, "Lodging")
    desk.crawl(a=A)
    desk.build()
    assert (leads_to(desk, site), leads_to(desk, lodging)) == ("sites/index.html", "index.html")


@pytest.mark.parametrize(
    ("curation", "expected"),
    [
        (lines("page", url=LICENCE, site="a.test", remove_from="licence"), {"Licence": ["b.test"]}),
        (lines("page", url=LICENCE, site="a.test", exclude=True), {"Licence": ["b.test"]}),
        (lines("page", url=LICENCE, site="b.test", pin="legal"), {"Licence": ["a.test"], "Legal": ["b.test"]}),
        (
            lines("page", url=LICENCE, site="c.test", pin="legal"),
            {"Licence": ["a.test", "b.test"], "Legal": ["c.test"]},
        ),
        (lines("page", url=LICENCE, pin="legal"), {"Legal": ["a.test", "b.test"]}),
        (
            lines("page", url=LICENCE, exclude=True) + lines("page", url=LICENCE, site="b.test", exclude=False),
            {"Licence": ["b.test"]},
        ),
        (lines("page", url=LICENCE, site="b.test", pin="legal") + lines("page", url=LICENCE, unfile=True), {}),
    ],
)
def test_a_rule_may_name_one_of_the_sites_that_share_a_link(desk, monkeypatch, curation, expected):
    entries = [Entry(LICENCE, site, "Licence", "external") for site in ("a.test", "b.test")]
    monkeypatch.setattr(build, "draft_folders", lambda *_: [Folder("Licence", entries=entries), Folder("Legal")])
    desk.crawl(**{site: {"about": html(f"About {site}", (LICENCE, "Licence"))} for site in "abc"})
    desk.build(curation)
    assert {path: [page["site"] for page in folder["pages"]] for path, folder in desk.folders().items()} == expected
    assert desk.directory.warnings == []


def test_a_rule_may_name_a_passage_whatever_words_follow_its_heading(desk, monkeypatch):
    passage = Entry("http://a.test/faq#:~:text=Fees,-Adults", "a.test", "Fees", "section")
    monkeypatch.setattr(build, "draft_folders", lambda *_: [Folder("Fees", entries=[passage]), Folder("Join")])
    desk.crawl(a=A)
    tree = desk.build(lines("page", url="a.test/faq#:~:text=Fees,-Children", pin="join"))
    assert tree == {"Join": ["a/faq#:~:text=Fees,-Adults"]}


def test_a_rule_for_a_site_that_lacks_the_page_is_reported(desk):
    desk.crawl(a=A, b=B)
    assert desk.build(lines("page", url="a.test/faq", site="b.test", exclude=True))["FAQ"] == ["a/faq", "b/faq"]
    assert "b.test neither has nor links to http://a.test/faq" in desk.directory.warnings[0]


def test_a_sites_name_is_not_known_to_the_method(desk, monkeypatch):
    names = []

    def method(sites, inputs):
        names.extend((site.site.name, site.listing.name) for site in sites)
        return by_title(sites, inputs)

    monkeypatch.setattr(build, "draft_folders", method)
    desk.crawl(a=A)
    desk.build(lines("site", id="a.test", name="Alpha") + lines("page", url="a.test", pin="faq"))
    assert names == [("", "Site a")]
    assert desk.directory.sites[0].tree[0].title == desk.folders()["FAQ"]["pages"][0]["title"] == "Alpha"


def test_a_pin_into_a_hidden_folder_is_reported_and_loses_no_page(desk):
    desk.crawl(a=A, b=B)
    tree = desk.build(lines("folder", id="attend", hide=True) + lines("page", url="a.test/faq", pin="hotels"))
    assert tree["FAQ"] == ["a/faq", "b/faq"]
    [warning] = desk.directory.warnings
    assert "page 1" in warning and "is hidden" in warning


@pytest.mark.parametrize(
    ("merges", "expected"),
    [
        (
            [("faq", "lodging"), ("hotels", "lodging")],
            {"FAQ": ["a/faq", "b/faq"], "Attend/Hotels": ["a/hotel", "b/stay"]},
        ),
        ([("hotels", "lodging"), ("lodging", "hotels")], {"Lodging": ["a/hotel", "b/stay"], "Attend/Hotels": None}),
    ],
)
def test_of_two_merges_that_clash_the_later_wins(desk, merges, expected):
    desk.crawl(a=A, b=B)
    tree = desk.build("".join(lines("folder", id=target, merge=source) for target, source in merges))
    assert {path: tree.get(path) for path in expected} == expected
    assert desk.directory.warnings == []


def test_a_build_that_drops_the_last_ones_title_theme_or_base_url_warns(desk, tmp_path):
    (tmp_path / "theme").mkdir()
    given = {"title": "Our Clubs", "templates": tmp_path / "theme", "base_url": "https://portal.test/"}
    desk.crawl(a=A)
    desk.build(**given)
    assert str(tmp_path).encode() not in desk.files()[".webdir/ledger.json"]
    desk.build(**given | {"title": "Other"}, dry_run=True)
    assert desk.directory.warnings == []
    desk.build()
    title, theme, base_url = desk.directory.warnings
    assert "(Our Clubs)" in title and "WEBDIR_TEMPLATES" in theme and "sitemap (https://portal.test/)" in base_url


TITLES = ["FAQ", "Jobs", "Attend/Hotels", "Attend/Venue", "Attend/Venue/Maps", "-Unfiled"]


def on_two_sites(sites, inputs):
    """As the real methods do, make a folder only of what two sites share."""

    def kept(folders):
        for folder in folders:
            folder.folders = kept(folder.folders)
            if len({entry.site for entry in folder.entries}) < 2:
                folder.entries = []
        return [folder for folder in folders if folder.entries or folder.folders]

    return kept(by_title(sites, inputs))


class ChangingSites:
    """Three sites whose pages come, go, move and are retitled. A page is known by its number."""

    def __init__(self, chance):
        self._chance = chance
        self.paths = {number: f"p{number}x" for number in range(18)}
        self._titles = {number: chance.choice(TITLES) for number in self.paths}
        self.present = set(self.paths)

    def url(self, number):
        return f"{'abc'[number % 3]}.test/{self.paths[number]}"

    def next_month(self):
        """What a crawl sees, which is a redirect only in the month of its move."""
        sites = {name: {f"filler{n}": "-Filler" for n in range(6)} for name in "abc"}
        for number in self.paths:
            pages = sites["abc"[number % 3]]
            event = self._chance.choice(["stay", "stay", "move", "retitle", "come or go"])
            if event == "come or go":
                self.present ^= {number}
            elif event == "retitle":
                self._titles[number] = self._chance.choice(TITLES)
            elif event == "move" and number in self.present:
                pages[self.paths[number]] = (301, f"/m{self.paths[number]}")
                self.paths[number] = f"m{self.paths[number]}"
            if number in self.present:
                pages[self.paths[number]] = self._titles[number]
        return sites


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_corrections_last_whatever_the_sites_do(desk, monkeypatch, seed):
    monkeypatch.setattr(build, "draft_folders", on_two_sites)
    chance = random.Random(seed)
    sites = ChangingSites(chance)
    curation, pins, excluded, addresses = "", {}, set(), set()
    for _ in range(6):
        desk.crawl(**sites.next_month())
        desk.build(curation)

        folders = {folder.id: folder for folder, _ in walk(desk.directory.folders)}
        files = desk.files()
        for number in sites.present & pins.keys():
            holder = folders[desk.directory.redirects.get(pins[number], pins[number])]
            assert f"http://{sites.url(number)}" in [entry.url for entry in holder.entries]
        for number in excluded:
            assert [name for name, content in files.items() if f"p{number}x".encode() in content] == []
        addresses |= {name for name in files if name.endswith(".html")}
        assert addresses <= files.keys()
        assert all(leads_to(desk, name) for name in addresses if name.startswith("folders/"))

        undecided = sorted(sites.present - pins.keys() - excluded)
        if folders and len(undecided) >= 2:
            to_pin, to_exclude = chance.sample(undecided, 2)
            pins[to_pin] = chance.choice(list(folders))
            excluded.add(to_exclude)
            curation += lines("page", url=sites.url(to_pin), pin=pins[to_pin])
            curation += lines("page", url=sites.url(to_exclude), exclude=True)
            if chance.random() < 0.5:
                curation += lines("folder", id=chance.choice(list(folders)), merge=chance.choice(list(folders)))
            desk.build(curation)
