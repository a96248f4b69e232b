import pytest

from tests.support import html, write_store
from tests.support.summaries import summaries
from webdir.analysis.page_reader import PageReader
from webdir.directory.model import Entry, Folder
from webdir.directory.snippets import MAX_WIDTH, with_snippets

BANNER = "The tenth meeting takes place on 1 June 2030, and we look forward to seeing every one of you there."
OPENING = "We meet in the old town hall, a short walk from the station and right beside the weekly market."
HOTELS = "Several hotels hold rooms for participants at a lower rate, which you book with the hotel itself."


@pytest.fixture
def snippet(tmp_path):
    def of(folder, lines, title="Page", kind="page", url="http://a.test/page", also_in=()):
        def page(name, *own):
            return html(name, body="".join(f"<p>{line}</p>" for line in (BANNER, *own)))

        pages = {"": page("Home"), "one": page("One", "1"), "two": page("Two", "2"), "page": page("Page", *lines)}
        store = write_store(tmp_path / "crawl.sqlite", {"http://a.test/": pages})
        sites = summaries(store)
        folder = Folder(folder) if isinstance(folder, str) else folder
        folder.entries = [Entry(url, "a.test", title, kind)]
        others = [Folder(name, entries=[Entry(url, "a.test", title)]) for name in also_in]
        with PageReader() as reader:
            return with_snippets([folder, *others], sites, reader)[0].entries[0].snippet

    return of


@pytest.mark.parametrize(
    ("folder", "lines", "expected"),
    [
        ("Important Dates", [OPENING, "Papers are due by March 3", HOTELS, "Notification: 2030-04-05"], [1, 3]),
        ("Deadlines", [OPENING, "Papers", "3 March 2030", "Posters", "9 April 2030"], [1, 2, 3, 4]),
        ("Termine", [OPENING, "Einreichung der Beiträge: 3. März"], [1]),
        ("重要な日程", ["ご案内", "発表申込の締切は次のとおりです：３月１５日"], [1]),
        (Folder("Mark your diary", synonyms=["Dates", "When"]), [OPENING, "Papers are due by March 3"], [1]),
        ("Registration", [OPENING, "Students who book early pay €120"], [1]),
        ("Contact", [OPENING, "Write to the office at office@a.test"], [1]),
    ],
)
def test_dates_prices_and_addresses_are_shown_line_by_line(snippet, folder, lines, expected):
    assert snippet(folder, lines).splitlines() == [lines[number] for number in expected]


@pytest.mark.parametrize(
    ("folder", "lines", "expected"),
    [
        ("Updates", [OPENING, "Papers are due by March 3"], f"{OPENING} Papers are due by March 3"),
        ("Important Dates", ["Read more", "English", OPENING], OPENING),
        ("Venue", ["Home / Attend / Where", "=====", OPENING, HOTELS, OPENING + "!"], f"{OPENING} {HOTELS}"),
        (Folder("Accommodation", synonyms=["Hotels"]), [OPENING, HOTELS], HOTELS),
        ("Maps", [OPENING, "Maps", HOTELS], HOTELS),
        ("Links", ["Alpha#", "Beta", "Beta", "C#", "See also:"], "Alpha · Beta · C#"),
        (
            "Dates",
            ["Full papers due:", "3 March", "Notification:", "9 May"],
            "Full papers due: 3 March\nNotification: 9 May",
        ),
    ],
)
def test_the_passage_fits_the_folder(snippet, folder, lines, expected):
    assert snippet(folder, lines) == expected


def test_a_page_named_after_its_folder_is_shown_from_its_opening(snippet):
    lines = ["Attend > Our hotels", "Our hotels", OPENING, HOTELS]
    assert snippet("Hotels", lines, title="Our hotels") == f"{OPENING} {HOTELS}"


def test_a_page_in_two_folders_shows_the_part_for_each(snippet):
    assert snippet("Hotels", [OPENING, HOTELS], title="Venue and hotels", also_in=["Venue"]) == HOTELS


@pytest.mark.parametrize(("filler", "width"), [("Something else is said. ", 1), ("別の話をしています。", 2)])
def test_a_long_line_is_cut_around_what_is_sought(snippet, filler, width):
    line = snippet("Dates", [filler * 30 + "2030-03-03 " + filler * 30])
    assert line.startswith("2030-03-03")
    assert line.endswith("…")
    assert len(line) == pytest.approx(MAX_WIDTH / width, abs=15)


@pytest.mark.parametrize(
    ("kind", "url", "title", "expected"),
    [
        ("section", "http://a.test/page#stay", "Where to stay", HOTELS),
        ("section", "http://a.test/page#lost", "No such heading", ""),
        ("document", "http://a.test/page.pdf", "Leaflet", ""),
        ("external", "http://b.test/page", "Elsewhere", ""),
    ],
)
def test_entries_that_are_not_pages(snippet, kind, url, title, expected):
    assert snippet("Lodging", [OPENING, "Where to stay", HOTELS], title, kind, url) == expected
