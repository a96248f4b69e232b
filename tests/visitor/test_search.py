"""Search and filters, in Chromium and in Firefox."""

import re

import pytest

from tests.support import find_program, need_module
from tests.support.system import free_port
from tests.visitor.browsers import Chromium, Firefox
from tests.visitor.directories import HOSTILE, generated, small
from webdir.analysis.listing import ListedSite, SitePage
from webdir.analysis.sections.section import Folded
from webdir.directory.filed_text import STRUCK_END, STRUCK_START
from webdir.directory.model import Directory, Entry, Folder
from webdir.options import Options
from webdir.publish.html import search_index, write_site

pytestmark = pytest.mark.slow

# A query, and the one title that it must find.
OTHER_FORMS = {
    "visas": "Visa letter",
    "venues": "Venue",
    "organisers": "Organizer",
    "licence": "Licenses",
    "the deadline": "Deadlines",
    "vacancy": "Vacancies",
    "timetable": "Time Table",
    "thesis": "Theses",
    "news": "Old news",
    "お問合せ": "お問い合わせ",
    "申し込み": "参加申込",
    "ソフトウエア": "ソフトウェア",
    "けんきゅうないよう": "研究内容",
    "横田研究室のメンバー": "メンバー",
    "ﾒﾝﾊﾞ": "メンバー",
}
TEXTS = {
    "Venue": f"Getting there\nTake the train to Bordeaux.\nThe fee is {STRUCK_START}90 euros{STRUCK_END} 70 euros.",
    "Visa letter": f"{'Much else is said. ' * 30}Free childcare is offered. {'So on. ' * 50}\n{HOSTILE}",
    "参加申込": "会場には託児室があります。ΟΔΟΣ Škoda C++ コーヒー",
}


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    need_module("marionette_driver")
    from marionette_driver.marionette import Marionette

    client = Marionette(
        bin=find_program("firefox-esr", "firefox"),
        port=free_port(),
        headless=True,
        gecko_log=str(tmp_path_factory.mktemp("firefox") / "log"),
        app_args=["-remote-allow-system-access"],  # to act as an input method
        prefs={"network.dns.disabled": True},
    )
    client.start_session()
    yield Firefox(client)
    client.quit()
    client.cleanup()


@pytest.fixture(params=["chromium", "firefox"])
def tab(request, site):
    if request.param == "firefox":
        return request.getfixturevalue("firefox")
    return Chromium(request.getfixturevalue("visit")(site / "index.html"))


def published(folder, directory, texts=None):
    write_site(directory, folder, Options(language="en"), texts=texts)
    return (folder / "index.html").as_uri()


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    titles = dict.fromkeys([*OTHER_FORMS.values(), "New members"])
    pages = [SitePage(f"https://a.test/{number}", title) for number, title in enumerate(titles)]
    entries = [Entry(page.url, "a.test", page.title) for page in pages if page.title in TEXTS]
    site = ListedSite("a.test", "横田研究室", "https://a.test/", tree=pages)
    directory = Directory("purpose", [site], [Folder("Attending", "attending", entries)])
    return published(tmp_path_factory.mktemp("lab"), directory, lambda _: {e.url: TEXTS[e.title] for e in entries})


def test_a_word_is_found_by_its_other_forms(tab, lab):
    tab.open(lab)
    for query, title in OTHER_FORMS.items():
        tab.search(query)
        tab.expect(".tally, .title", ["1 result", title])


def test_the_text_of_pages_is_searched_and_the_matching_words_are_shown(tab, lab):
    tab.open(lab)
    for query, title, words in [
        ("bordeaux", "Venue", ["Bordeaux"]),
        ("attending trains", "Venue", ["train"]),
        ("託児", "参加申込", ["託児"]),
        ("コーヒー", "参加申込", ["コーヒー"]),
        ("οδος skoda c++", "参加申込", ["ΟΔΟΣ", "Škoda", "C++"]),
        ("onerror", "Visa letter", ["onerror"]),
        ("CHILDCARE", "Visa letter", ["childcare"]),
    ]:
        tab.search(query)
        tab.expect(".title, mark", [title, *words])
    assert re.fullmatch(r"….{20,60} Free childcare is offered\. .{50,150}…", tab.texts(".snippet")[0])
    assert tab.run("return window.ran ?? 0") == 0
    tab.search("euros")
    tab.expect(".snippet, .snippet s", ["The fee is 90 euros 70 euros.", "90", "euros"])


def test_typing_through_an_input_method(tab, lab):
    tab.open(lab)
    tab.press("/")
    tab.compose("けんきゅうなy")
    tab.expect(".title", ["研究内容"])
    for key in ("ArrowDown", "Escape"):  # these choose and cancel a conversion
        tab.press_while_composing(key)
    tab.commit("研究内容")
    tab.wait(lambda: tab.run("return document.querySelector('[name=q]').value"), "研究内容")
    assert tab.focused() == "q"
    tab.expect(".title", ["研究内容"])
    tab.press("Enter")
    tab.wait(tab.focused, "研究内容")


def test_the_keyboard_and_back(tab, site):
    tab.open((site / "index.html").as_uri())
    tab.press("/")
    tab.type("dates")
    tab.expect(".title", ["Important Dates", "Key dates", "Wall chart", "重要な日程"])
    for key in ("ArrowDown", "ArrowDown", "ArrowUp"):
        tab.press(key)
    assert tab.focused() == "Important Dates"
    tab.click(".is-folder .title")
    tab.expect("h1", ["1.1 Important Dates"])
    tab.back()
    tab.expect(".tally", ["4 results"])


def test_escape_also_clears_the_filters(tab, site):
    tab.open((site / "index.html").as_uri())
    tab.search("bulletin")
    tab.choose("site", "Beta")
    tab.expect(".tally", ["Nothing matches with these filters."])
    tab.press("Escape")
    tab.expect("h1", ["Web directory"])
    tab.type("bulletin")
    tab.expect(".tally", ["30 results"])


def test_enter_while_the_index_loads(tab, site):
    tab.open((site / "index.html").as_uri())
    tab.hold_back(r"search/[1-9][.]js")
    tab.search("dates")
    tab.expect(".tally", ["1 result · Still looking…"])
    tab.press("Enter")
    tab.wait(tab.focused, "Important Dates")
    tab.release()
    tab.expect(".tally", ["4 results"])
    assert (len(tab.texts(".title")), tab.focused()) == (4, "Important Dates")


def test_a_failed_index_is_tried_again(tab, tmp_path):
    tab.open(published(tmp_path, small()))
    contents, *parts = sorted(tmp_path.glob("search/[0-9].js"))
    for file in (contents, *parts):
        file.rename(file.with_suffix(".away"))
    tab.search("wall")
    for files in ([contents], parts):
        tab.expect(".tally, .found button", ["The index could not be loaded.", "Try again"])
        for file in files:
            file.with_suffix(".away").rename(file)
        tab.click(".found button")
    tab.expect(".tally, .title, .found button", ["1 result", "Wall chart"])


def test_back_keeps_what_show_more_showed(tab, large_site):
    tab.open((large_site / "index.html").as_uri() + "?q=seminar")
    tab.wait(lambda: "".join(tab.texts(".tally")).endswith("results"), True)
    tab.click(".found button")
    tab.wait(lambda: len(tab.texts(".title")), 100)
    tab.click(".found .filed")
    tab.expect(".found button", [])
    tab.back()
    tab.wait(lambda: len(tab.texts(".title")), 100)
    tab.wait(lambda: tab.run("return scrollY > 1000"), True)


def test_a_filter_on_a_long_folder_keeps_the_rows_as_they_are(tab, tmp_path):
    directory = small()
    event = {"bibliographic": "event"}
    entries = [Entry(f"https://alpha.test/{n}", "alpha.test", f"Day {9 - n}", categories=event) for n in range(8)]
    entries[0].folded = [Folded("https://alpha.test/0/photos", "Photos", "item")]
    entries[3].categories = {}
    directory.folders.append(Folder("Days", "days", entries))
    tab.open(published(tmp_path, directory).replace("index.html", "folders/days.html"))
    tab.expect(".row-count", ["8 pages"])
    tab.choose("category", "Event")
    tab.expect(".row-count, .title", ["7 pages", *(f"Day {day}" for day in (9, 8, 7, 5, 4, 3, 2))])
    assert tab.texts(".tally, summary") == ["7 results", "1 page beneath"]


def test_a_rows_count_follows_the_filter(tab, site):
    tab.open((site / "folders/dates.html").as_uri())
    tab.choose("category", "Event")
    tab.expect(".row-count", ["1 page"])
    tab.choose("category", "All categories")
    tab.expect(".row-count", ["2 pages"])


def test_a_large_index_is_loaded_only_as_far_as_a_query_needs(tab, tmp_path, monkeypatch):
    monkeypatch.setattr(search_index, "PAGES_PER_PART", 20)
    monkeypatch.setattr(search_index, "CHARACTERS_PER_PART", 1)
    monkeypatch.setattr(search_index, "ENTRIES_PER_SHARD", 100)
    directory = generated(30, 10, tops=1, subfolders=0)
    last = directory.sites[-1]
    last.tree[0].children[0].children[-1].title = "Zeppelins"
    entries = {entry.site: entry for entry in directory.folders[0].entries}
    home = published(tmp_path, directory, lambda site: {entries[site].url: "Everywhere"})
    tab.open(home)
    others = [file.name for file in tmp_path.glob("search/[5-9].js") if b"Zeppelins" not in file.read_bytes()]
    tab.hold_back(f"search/{min(others)}")
    tab.search("zeppelin")
    tab.expect(".tally, .title", ["1 result", "Zeppelins"])
    assert tab.run("return window.held.length") == 0

    tab.open(home)
    tab.search("everywhere")
    tab.expect(".tally", ["24 results so far"])
    tab.click(".found button")
    tab.expect(".tally, .found button", ["30 results"])
