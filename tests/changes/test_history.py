"""From the runs in a store to `changes.json`, the page, the feed and the report."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from lxml import etree, html

from tests.changes.conferences import BODIES, NAMES, A, B, C, fee, site
from tests.support import write_store
from webdir.build import build_directory
from webdir.options import Options
from webdir.store.database import Store
from webdir.store.pruning import needless_runs
from webdir.store.records import Fault

pytestmark = pytest.mark.slow

ATOM = {"a": "http://www.w3.org/2005/Atom"}
RAISED = site(registration=fee("S$1,900"))
FEE = ("passage", "registration", "S$1,200", "S$1,900")
QUESTION = '[[question]]\nid = "due"\nask = "When is the paper submission deadline?"\ntype = "date"\n'


class Portal:
    def __init__(self, folder):
        self.folder, self.store, self.output, self.month = folder, folder / "crawl.sqlite", folder / "site", 0

    def crawl(self, *months, outcome="complete"):
        for pages in months:
            self.month += 1
            started = f"{2020 + self.month // 12}-{self.month % 12 + 1:02}-01T09:00:00.000+00:00"
            sites = {A: pages, B: site("Beta"), C: site("Gamma")}
            write_store(self.store, sites, started=started, names=NAMES, outcomes={A: (outcome, "")})
        return self

    def build(self, **options):
        for name in options.keys() & {"curation", "questions"}:
            (self.folder / name).write_text(options[name], encoding="utf-8")
            options[name] = self.folder / name
        build_directory([self.store], Options(store=self.store, output=self.output, **options))
        self.records = json.loads(self.read("changes.json"))["changes"]
        self.feed = etree.parse(self.output / "changes.atom")
        self.ids = self.feed.xpath("a:entry/a:id/text()", namespaces=ATOM)
        return [(one["kind"], one["url"].removeprefix(A), one["before"], one["after"]) for one in self.records]

    def read(self, name):
        return (self.output / name).read_text(encoding="utf-8")

    def publishes(self, words):
        return any(words in self.read(name) for name in ("changes.json", "changes.atom", "changes/index.html"))


@pytest.fixture
def portal(tmp_path):
    return Portal(tmp_path)


def test_a_fee_reaches_the_data_the_feed_and_the_report(portal):
    assert portal.crawl(site()).build() == []
    assert "Nothing yet" in portal.read("changes/index.html")
    assert portal.crawl(RAISED).build() == [FEE]
    [record] = portal.records
    assert (record["date"], record["site"], record["folders"]) == ("2020-03-01", "icpp.test", ["registration"])
    assert record["context"] == ["Fees", "Regular", "Early"]
    assert portal.feed.xpath("a:entry/a:title/text()", namespaces=ATOM) == ["Registration, ICPP: S$1,200 → S$1,900"]
    report = html.parse(portal.folder / "site-review.html")
    assert "Fees › Regular › Early: S$1,200 → S$1,900" in report.xpath("string(//section[1])")


def test_a_rebuild_or_a_later_crawl_loses_and_repeats_nothing(portal):
    portal.crawl(site(), RAISED).build()
    names = ("changes.json", "changes.atom", "changes/index.html")
    first, ids = [portal.read(name) for name in names], portal.ids
    shutil.rmtree(portal.output)
    portal.build()
    assert [portal.read(name) for name in names] == first

    moved = site(registration=None, registration2=fee("S$1,900"))
    assert len(portal.crawl(RAISED, moved).build(base_url="https://portal.test/")) == 1
    assert portal.ids == ids
    gone = portal.crawl(site(registration=None)).build()
    assert [change[0] for change in gone] == ["gone", "passage"]
    assert portal.ids[1:] == ids


def test_new_and_gone_entries_are_told_in_their_folders(portal):
    changes = portal.crawl(site(sponsors=None), site(venue=None)).build()
    assert sorted(changes) == [("gone", "venue", "Venue", ""), ("new", "sponsors", "", "Sponsors")]
    assert sorted(record["folders"] for record in portal.records) == [["sponsors"], ["venue"]]


def test_a_passage_that_is_an_entry_comes_changes_and_goes(portal):
    box = "<h2>Important Dates</h2><p>Paper submission: {} March 2027</p><p>Notification: 1 May 2027</p>"
    months = [site(home=home, **{"important-dates": None}) for home in ("", box.format(1), box.format(15), "")]
    changes = portal.crawl(*months).build()
    assert [change[0] for change in changes] == ["gone", "passage", "new"]
    assert changes[1][2:] == ("Paper submission: 1 March 2027", "Paper submission: 15 March 2027")


def test_a_document_that_is_an_entry_is_new_once(portal):
    def with_document(address):
        pages = site(program=None)
        return {
            path: page.replace("</ul>", f'<li><a href="{address}">Program</a></ul>') for path, page in pages.items()
        }

    changes = portal.crawl(site(program=None), with_document("/p.pdf"), with_document("/2/p.pdf")).build()
    assert changes == [("new", "2/p.pdf", "", "Program")]
    assert [record["date"] for record in portal.records] == ["2020-03-01"]


@pytest.mark.parametrize("redirect", [{}, {"registration": (301, "/registration2")}], ids=["silently", "redirected"])
def test_a_page_that_moved_is_compared_with_itself(portal, redirect):
    moved = site(registration=None, registration2=fee("S$1,900")) | redirect
    assert portal.crawl(site(), moved).build() == [("passage", "registration2", "S$1,200", "S$1,900")]


@pytest.mark.parametrize(
    ("pages", "outcome"),
    [
        (site() | {"registration": 503}, "complete"),
        (site() | {"registration": Fault.ROBOTS}, "complete"),
        (site() | {"registration": "<title>Registration</title><script></script>"}, "complete"),
        ({path: page for path, page in site().items() if path != "registration"}, "limit"),
        ({"": 503}, "down"),
        ({"": "<title>ICPP</title><p>Back soon, for $1.</p>"}, "complete"),
    ],
    ids=["error", "robots", "blank", "limit", "down", "held back"],
)
def test_what_could_not_be_checked_is_no_change_and_hides_none(portal, pages, outcome):
    assert portal.crawl(site()).crawl(pages, outcome=outcome).build() == []
    assert portal.crawl(RAISED).build() == [FEE]
    assert portal.records[0]["date"] == "2020-04-01"


def test_the_page_says_which_sites_were_not_checked(portal):
    portal.crawl(site()).crawl({"": 503}, outcome="down").build()
    assert "may have changed too: ICPP" in portal.read("changes/index.html")


def test_the_upgrade_from_format_1_is_no_change_but_a_fee_still_is(portal):
    portal.crawl(site(sponsors=None, venue="<p>Lunch costs $12.</p>"))
    with closing(sqlite3.connect(portal.store)) as database, database:
        database.execute("UPDATE runs SET extractor = 1")
        database.execute("UPDATE pages SET outline = NULL, digest = randomblob(16)")
    changes = portal.crawl(site(venue="<p>Lunch costs $15.</p>")).build()
    assert changes == [("passage", "venue", "Lunch costs $12.", "Lunch costs $15.")]


def test_prose_that_is_swapped_at_each_crawl_is_no_change_but_a_venue_is(portal):
    thoughts = ["Good things come to those who wait.", "A stitch saves nine.", "Look before you leap."]
    places = ["We meet at the Grand Hotel.", "Room 5 of the library is booked.", "All is online this year."]
    months = [
        site(program=f"{BODIES['program']}<p>{thought}</p>", venue=f"<p>{place}</p>")
        for thought, place in zip(thoughts, places, strict=True)
    ]
    assert [change[3] for change in portal.crawl(*months).build()] == [places[2], places[1]]


def test_footers_and_sidebars_are_no_change_but_a_shared_deadline_is_told_once(portal):
    def framed(day):
        frame = (
            f"<aside><h2>Recent posts</h2><p>Post {day}, {day} May</p>"
            f"<h2>Remember</h2><p>Deadline: {day} June</p></aside><footer><p>{day} May 2027</p></footer>"
        )
        return {path: page + frame for path, page in site().items()}

    changes = portal.crawl(framed(1), framed(9)).build()
    assert [change[2:] for change in changes] == [("Deadline: 1 June", "Deadline: 9 June")]


@pytest.mark.parametrize(
    "latest",
    [
        site(registration=fee("S$1,900"), heads={"registration": '<meta name="robots" content="nosnippet">'}),
        site(registration=fee("S$1,900"), heads={"registration": '<meta name="robots" content="noindex">'}),
        site(registration=fee("S$1,900"), heads={"registration": '<meta name="robots" content="max-snippet:20">'}),
        site(registration=f"<p>Welcome.</p><div data-nosnippet>{fee('S$1,900')}</div>"),
    ],
    ids=["nosnippet", "noindex", "max-snippet", "data-nosnippet"],
)
def test_what_a_page_now_forbids_holds_for_its_old_words(portal, latest):
    portal.crawl(site(), RAISED, latest).build()
    assert not portal.publishes("S$")


@pytest.mark.parametrize("latest", [RAISED, site(registration=None)], ids=["there", "gone"])
@pytest.mark.parametrize(
    "rule",
    [
        f'[[page]]\nurl = "{A}registration"\nexclude = true',
        '[[page]]\nurl = "icpp.test/reg*"\nexclude = true',
        f'[[page]]\nurl = "{A}registration#:~:text=Fees"\nexclude = true',
        '[[folder]]\nid = "registration"\nhide = true',
    ],
    ids=["page", "pattern", "section", "folder"],
)
def test_what_the_editor_takes_out_is_not_told(portal, rule, latest):
    portal.crawl(site(), RAISED, latest).build(curation=rule)
    assert not portal.publishes("S$")
    assert "#" in rule or not portal.publishes("icpp.test/registration")


def test_a_changed_answer_is_told_unless_the_editor_has_set_it(portal):
    later = site(**{"important-dates": "<p>Paper submission deadline: <s>1 March 2027</s> 15 March 2027</p>"})
    changes = portal.crawl(site(), later, later).build(questions=QUESTION)
    assert [change[0] for change in changes] == ["answer", "passage"]
    assert changes[0] == ("answer", "important-dates", "2027-03-01", "2027-03-15")
    assert (portal.records[0]["question"], portal.records[0]["date"]) == ("due", "2020-03-01")
    rule = '[[answer]]\nquestion = "due"\nsite = "icpp.test"\nvalue = "2027-04-01"'
    assert [change[0] for change in portal.build(questions=QUESTION, curation=rule)] == ["passage"]


@pytest.mark.parametrize("base_url", ["", "https://portal.test/é/"])
def test_crawled_text_stays_text_in_a_valid_feed(portal, base_url):
    hostile = "Fee: $9 &lt;script&gt;x()&lt;/script&gt; ]]&gt; &amp;amp; &#x1;"
    portal.crawl(site(venue="<p>Fee: $5</p>"), site(venue=f"<p>{hostile}</p>")).build(base_url=base_url, language="ja")
    page = html.fromstring(portal.read("changes/index.html"))
    assert page.xpath("string(//h1)") == "更新情報"
    for shown in (page.xpath("string(//article)"), portal.feed.xpath("string(//a:content)", namespaces=ATOM)):
        assert "<script>x()</script> ]]> &amp;" in shown
    assert not page.xpath("//article//script") and not portal.feed.xpath("//*[local-name() = 'script']")
    for required in ("a:id", "a:title", "a:updated", "a:author/a:name", "a:entry/a:id", "a:entry/a:updated"):
        assert len(portal.feed.xpath(f"{required}/text()", namespaces=ATOM)) == 1
    own = portal.feed.xpath("a:link[@rel = 'self']/@href", namespaces=ATOM)
    assert own == (["https://portal.test/%C3%A9/changes.atom"] if base_url else [])


def test_pruning_keeps_the_year_that_is_shown(portal):
    months = [site(registration=fee(f"S${amount}")) for amount in range(100, 116)]
    months[2] = {"": "<title>ICPP</title><p>Back soon.</p>"}
    shown = portal.crawl(*months).build()
    assert len(shown) == 13 and shown[-1][2:] == ("S$101", "S$103")
    with Store(portal.store, create=True) as store:
        needless = needless_runs(store, 365, {})
        store.drop_runs(needless)
    assert needless and portal.build() == shown


def test_an_unchanged_page_is_not_read(portal, monkeypatch):
    monkeypatch.setattr("webdir.changes.site_history.comparable", None)
    assert portal.crawl(site(), site()).build() == []
