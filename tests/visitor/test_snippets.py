import sqlite3
from contextlib import closing

import pytest

from tests.support import html, write_store
from tests.support.summaries import summaries
from webdir.analysis.page_reader import PageReader
from webdir.directory.model import Entry, Folder
from webdir.directory.snippets import with_snippets
from webdir.directory.snippets.page_lines import MAX_WIDTH

BANNER = "The tenth meeting takes place on 1 June 2030, and we look forward to seeing every one of you there."
OPENING = "We meet in the old town hall, a short walk from the station and right beside the weekly market."
HOTELS = "Several hotels hold rooms for participants at a lower rate, which you book with the hotel itself."


@pytest.fixture
def quoted(tmp_path):
    """The entry of a page with this body, beside three pages that share its banner."""

    def of(folder, body, title="Page", kind="page", url="http://a.test/page", also_in=(), head="", has_passages=True):
        pages = {name: html(name or "Home", body=f"<p>{BANNER}</p>") for name in ("", "one", "two")}
        pages["page"] = html("Page", body=f"<p>{BANNER}</p>{body}", head=head)
        store = write_store(tmp_path / "crawl.sqlite", {"http://a.test/": pages})
        if not has_passages:
            with closing(sqlite3.connect(store)) as database, database:
                database.execute("UPDATE pages SET outline = NULL")
        folder = Folder(folder) if isinstance(folder, str) else folder
        folder.entries = [Entry(url, "a.test", title, kind)]
        others = [Folder(name, entries=[Entry(url, "a.test", title)]) for name in also_in]
        with PageReader() as reader:
            return with_snippets([folder, *others], summaries(store), reader)[0].entries[0]

    return of


@pytest.fixture(params=[True, False], ids=["passages", "format 1"])
def snippet(quoted, request):
    def of(folder, lines, *arguments, **options):
        body = "".join(f"<p>{line}</p>" for line in lines)
        return quoted(folder, body, *arguments, has_passages=request.param, **options).snippet

    return of


@pytest.mark.parametrize(
    ("folder", "lines", "expected"),
    [
        ("Important Dates", [OPENING, "Papers are due by March 3", HOTELS, "Notification: 2030-04-05"], [1, 3]),
        ("Deadlines", [OPENING, "Papers", "3 March 2030", "Posters", "9 April 2030"], [1, 2, 3, 4]),
        ("Termine", [OPENING, "Einreichung der Beiträge: 3. März"], [1]),
        ("重要な日程", ["ご案内", "発表申込の締切は次のとおりです：３月１５日"], [0, 1]),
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
        ("Venue", ["Home / Attend / Where", "=====", OPENING, HOTELS, OPENING + "!"], f"{OPENING} {HOTELS} …"),
        (Folder("Accommodation", synonyms=["Hotels"]), [OPENING, HOTELS], HOTELS),
        ("Maps", [OPENING, "Maps", HOTELS], HOTELS),
        ("Links", ["Alpha#", "Beta", "Beta", "C#", "See also:"], "Alpha · Beta · C# …"),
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
    assert line.startswith("…2030-03-03")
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


def table(*rows):
    return "<table>" + "".join("<tr><td>" + "<td>".join(row.split("|")) for row in rows) + "</table>"


@pytest.mark.parametrize(
    ("folder", "body", "expected"),
    [
        pytest.param(
            "Dates", "<p>Papers due: <s>1 May</s> 9 May</p>", ["Papers due: ~~1 May~~ 9 May"], id="an extended deadline"
        ),
        pytest.param(
            "Fees",
            table("|Patron|Full|Student", "Regular|$900|$600|$60", "Early||$500|"),
            ["Regular — Patron: $900 | Full: $600 | Student: $60", "Early — Full: $500"],
            id="empty cells",
        ),
        pytest.param(
            "Registration",
            "<p>Membership (USD 10) is included.<h2>Fees in dollars</h2>" + table("Full|510.00", "Student|390.00"),
            ["Fees in dollars", "Full | 510.00", "Student | 390.00", "…"],
            id="prices without a currency",
        ),
        pytest.param(
            "Dates",
            "<h2>Papers</h2><p>Submissions close 1 May<h2>Posters</h2><p>Submissions close 9 June",
            ["Papers", "Submissions close 1 May", "Posters", "Submissions close 9 June"],
            id="tracks as headings",
        ),
        pytest.param(
            "Dates",
            "<ul><li>Papers<ul><li>Due: 1 May</ul><li>Be brief<li>Posters<ul><li>Due: 9 June</ul></ul>",
            ["Papers", "Due: 1 May", "Posters", "Due: 9 June"],
            id="tracks as lists",
        ),
        pytest.param(
            "Dates",
            "<h3>Papers</h3><h3>1 May</h3><h3>Posters</h3><h3>9 June</h3>",
            ["Papers", "1 May", "Posters", "9 June"],
            id="labels and values as headings",
        ),
        pytest.param(
            "Dates",
            "<p>1 May<br>Papers<p>9 June<br>Posters",
            ["1 May", "Papers", "9 June", "Posters"],
            id="labels beneath",
        ),
        pytest.param(
            "Dates", "<dl><dt>Papers<dd>1 May<dt>Talks<dd>9 June</dl>", ["Papers: 1 May", "Talks: 9 June"], id="terms"
        ),
        pytest.param(
            "Dates",
            "".join(f"<p>Round: {day} May" for day in range(1, 10)),
            [*(f"Round: {day} May" for day in range(1, 9)), "…"],
            id="more lines",
        ),
        pytest.param(
            "Dates",
            table(*(f"Round|{day} May" for day in range(1, 8))),
            [*(f"Round | {day} May" for day in range(1, 7)), "…"],
            id="more rows",
        ),
        pytest.param("Venue", "<p>In the <del>old</del> new hall.", ["In the ~~old~~ new hall."], id="struck prose"),
    ],
)
def test_values_keep_their_labels_and_what_is_cut_or_struck_is_marked(quoted, folder, body, expected):
    assert quoted(folder, body).snippet.splitlines() == expected


def test_a_table_is_also_given_as_one(quoted):
    def cell(text, struck=False):
        return [{"text": text, "struck": struck}]

    excerpt = quoted("Fees", table("|Early|Late", "Full|<s>$5</s>|$9", "Guest||$3")).excerpt
    assert excerpt.as_json() == {
        "caption": "",
        "columns": [[], cell("Early"), cell("Late")],
        "rows": [[cell("Full"), cell("$5", struck=True), cell("$9")], [cell("Guest"), [], cell("$3")]],
        "more": False,
    }


def test_plain_lines_need_no_excerpt(quoted):
    assert quoted("Dates", "<p>Papers due: 9 May").excerpt is None


@pytest.mark.parametrize("has_passages", [True, False])
@pytest.mark.parametrize(("directive", "length"), [("nosnippet", 0), ("max-snippet:150", 150)])
def test_a_page_may_limit_its_snippet(quoted, directive, length, has_passages):
    head = f'<meta name="robots" content="{directive}"><meta name="description" content="Our hall">'
    entry = quoted("Venue", f"<p>{OPENING}<p>{HOTELS}", head=head, has_passages=has_passages)
    assert bool(entry.snippet) == bool(length)
    assert OPENING.startswith(entry.snippet.rstrip("… "))


BOXED = f"<table><tr><td><div>Note</div></td><td><div>Save the date</div><p>{BANNER}</p>{{}}</td></tr></table>"
SHORT_BOXED = "<table><tr><td><div>Note</div></td><td><div>Save the date</div></td></tr></table>"
DOORS = "Doors open at nine."


@pytest.mark.parametrize(
    ("everywhere", "body", "kind", "expected"),
    [
        (SHORT_BOXED, f"{SHORT_BOXED}<p>{DOORS}", "page", DOORS),
        (BOXED.format(""), f"{BOXED.format('')}<p>{DOORS}", "page", DOORS),
        (BOXED.format(""), f"{BOXED.format('<p>See the old hall.</p>')}<p>{DOORS}", "page", DOORS),
        (f"<p>{BANNER}", f"<h2>Hall</h2><p>{BANNER}<p>{DOORS}", "section", DOORS),
        (f"<p>{BANNER}", f"<h2>Hall</h2><p>{BANNER}", "section", BANNER),
        ("<p>Ann Ash", f"<h2>Hall</h2><p>Ann Ash<p>{DOORS}", "section", f"Ann Ash · {DOORS}"),
    ],
)
def test_a_notice_that_stands_on_every_page_is_not_quoted(tmp_path, everywhere, body, kind, expected):
    pages = {name: html(name or "Home", body=everywhere) for name in ("", "one", "two")}
    pages["page"] = html("Page", body=body)
    store = write_store(tmp_path / "crawl.sqlite", {"http://a.test/": pages})
    folder = Folder("Hall", entries=[Entry("http://a.test/page", "a.test", "Hall", kind)])
    with PageReader() as reader:
        assert with_snippets([folder], summaries(store), reader)[0].entries[0].snippet == expected
