"""A headed passage stands in for a page that a site does not have."""

import pytest

from tests.support import write_store
from tests.support.summaries import summaries
from webdir.analysis.page_reader import PageReader
from webdir.directory.model import Entry, Folder
from webdir.directory.passage_entries import with_passage_entries
from webdir.directory.snippets import with_snippets

HOME = "http://a.test/"
DATES = "<p>Papers due: 3 May</p>"
PROSE = "<p>Take the tram from the station to the old harbour.</p>"


@pytest.fixture
def entries(tmp_path):
    """What the site has in a folder that another site's page has made."""

    def of(folder, home="", call="", head="", filed=(), call_title="Call for Papers"):
        def page(title, body):
            menu = '<nav><a href="/">Home</a><a href="/call">Call for Papers</a></nav>'
            return f"<title>{title}</title>{head}{menu}<main><h1>{title}</h1><p>About {title}.</p></main>{body}"

        pages = {"": page("Tide Days", home), "call": page("Call for Papers", call), "news/1": page("It is fixed", "")}
        pages["call"] = pages["call"].replace("<title>Call for Papers", f"<title>{call_title}")
        sites = summaries(write_store(tmp_path / "crawl.sqlite", {HOME: pages}))
        folder = Folder(folder) if isinstance(folder, str) else folder
        folder.entries = [*filed, Entry("http://b.test/page", "b.test", folder.name)]
        with PageReader() as reader:
            [result] = with_snippets(with_passage_entries([folder], sites, reader), sites, reader)
        return [entry for entry in result.entries if entry.site == "a.test"]

    return of


def test_a_box_on_every_page_is_the_entry_once(entries):
    box = f'<aside id="box"><h3>Important dates:</h3>{DATES}</aside>'
    [entry] = entries("Important Dates", home=box, call=box)
    assert (entry.url, entry.kind, entry.title) == (f"{HOME}#box", "section", "Important dates")
    assert entry.snippet == "Papers due: 3 May"


@pytest.mark.parametrize(
    ("folder", "heading", "text"),
    [
        ("Important Dates", "Important Dates and Information", DATES),
        (Folder("Important Dates", synonyms=["deadlines"]), "2030 Deadline", DATES),
        ("Venue", "Venue &amp; Hotels", PROSE),
        ("アクセス", "アクセス", "<p>駅の北口から坂を上り、正門を入って右手の三号館です。</p>"),
    ],
)
def test_headings_that_name_a_folder(entries, folder, heading, text):
    [entry] = entries(folder, home=f"<h2>{heading}</h2>{text}")
    assert entry.url.startswith(f"{HOME}#:~:text=")
    assert entry.snippet in text


@pytest.mark.parametrize(
    ("folder", "markup"),
    [
        ("Important Dates", "<h2>Important Dates</h2><p>These will be announced in good time.</p>"),
        ("Venue", "<h2>Venue</h2><p>TBA</p>"),
        ("Venue", f"<h2>Venue sponsors</h2>{PROSE}"),
        ("Venue", f"<h2><s>Venue</s></h2>{PROSE}"),
        ("Venue", f"<div data-nosnippet><h2>Venue</h2>{PROSE}</div>"),
        ("Tutorials", f"<h2>Tutorial 2</h2>{PROSE}"),
    ],
)
def test_passages_that_are_no_entry(entries, folder, markup):
    assert entries(folder, home=markup) == []


@pytest.mark.parametrize("directive", ["noindex", "nosnippet"])
def test_a_page_that_may_not_be_quoted_gives_none(entries, directive):
    assert entries("Venue", home=f"<h2>Venue</h2>{PROSE}", head=f'<meta name=robots content="{directive}">') == []


def test_the_title_says_the_same_words_once(entries):
    [entry] = entries("Venue", call=f"<h2>Venue and Travel</h2>{PROSE}", call_title="Venue &amp; Travel")
    assert entry.title == "Venue and Travel"


def test_the_title_names_an_inner_page(entries):
    [entry] = entries("Important Dates", call=f"<h2>Important Dates</h2>{DATES}")
    assert entry.title == "Call for Papers: Important Dates"
    assert entry.snippet == "Papers due: 3 May"


@pytest.mark.parametrize("folder", ["Introduction", Folder("Club", folders=[Folder("Teams")])])
def test_a_broad_heading_counts_only_on_the_start_page(entries, folder):
    markup = f"<h2>Introduction</h2>{PROSE}<h2>Club</h2>{PROSE}"
    assert entries(folder, call=markup) == []
    assert len(entries(folder, home=markup)) == 1


def test_the_link_passes_over_an_earlier_mention(entries):
    [entry] = entries("Venue", home=f"<p>The venue is new.</p><h2>Venue</h2>{PROSE}")
    assert entry.url == f"{HOME}#:~:text=Venue,-Take"


def test_a_site_that_has_a_page_keeps_it_alone(entries):
    page = Entry(f"{HOME}call", "a.test", "Call for Papers")
    found = entries("Important Dates", home=f"<h2>Important Dates</h2>{DATES}", filed=[page])
    assert [entry.url for entry in found] == [page.url]


def test_a_passage_goes_before_a_post_that_only_mentions_the_subject(entries):
    post = Entry(f"{HOME}news/1", "a.test", "It is fixed")
    found = entries("Important Dates", home=f"<h2>Important Dates</h2>{DATES}", filed=[post])
    assert [entry.kind for entry in found] == ["section", "page"]
