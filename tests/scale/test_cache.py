"""The cache and the number of cores change how long a build takes, and nothing else."""

import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from tests.support import files_in, html, write_store
from webdir.analysis import site_cache, summariser, summary
from webdir.analysis.summariser import fill_cache
from webdir.answers import table
from webdir.answers.site_reading import SiteReading
from webdir.build import build_directory, read_inputs, summarise_sites
from webdir.errors import WebdirError
from webdir.options import Options
from webdir.publish.html import category_pages, press, search_index

pytestmark = pytest.mark.slow

MENU = {"dates": "Important Dates", "venue": "Venue", "news/": "News"}
NAV = "<nav>" + "".join(f'<a href="/{path}">{label}</a>' for path, label in MENU.items()) + "</nav>"
CURATION = """
[[page]]
url = "http://a.test/news/3"
exclude = true

[[page]]
url = "http://b.test/news/4"
title = "Retitled"

[[page]]
url = "http://b.test/venue#parking"
exclude = true

[[site]]
id = "c.test"
sphere = "commercial"
"""
QUESTIONS = '[[question]]\nid = "deadline"\nask = "When is the paper deadline?"\ntype = "date"\n'


def meeting(name, posts=40, head=""):
    """Large enough for its lists to be packed."""
    links = "".join(f'<li><a href="/news/{number}">Report {number} of {name}</a></li>' for number in range(posts))
    pages = {
        "": html(f"Meeting {name}", ("/venue#parking", "Leave the car"), body=NAV),
        "dates": html("Important Dates", head=head, body=f"{NAV}<p>Paper deadline: 3 March 2027</p>"),
        "venue": html("Venue", body=f'{NAV}<p>A hall in {name}.</p><h2 id="parking">Parking</h2><p>Garage{name}</p>'),
        "news/": html("News", body=f"{NAV}<ul>{links}</ul>"),
    }
    for number in range(posts):
        pages[f"news/{number}"] = html(f"Report {number} of {name}", body=f"{NAV}<p>Day {number} in {name}.</p>")
    return pages


SITES = {f"http://{name}.test/": meeting(name) for name in "abcd"}


@pytest.fixture
def options(tmp_path):
    store = write_store(tmp_path / "crawl.sqlite", SITES, started="2026-01-01T00:00:00.000+00:00")
    return Options(store=store, output=tmp_path / "site")


@pytest.fixture
def analysed(monkeypatch):
    """`analysed(options)` gives the ids of the sites that a build would have to read."""
    ids = []

    def summarise(stored, settings):
        ids.append(stored.site.id)
        return summary.summarise(stored, settings)

    def analysed(options):
        ids.clear()
        summarise_sites([options.store], read_inputs(options))
        return "".join(id_[0] for id_ in ids)

    monkeypatch.setattr(summariser, "summarise", summarise)
    return analysed


@pytest.mark.parametrize("method", ["purpose", "anchor"])
def test_the_bytes_are_the_same_with_or_without_the_cache_and_on_any_cores(options, tmp_path, monkeypatch, method):
    monkeypatch.setattr(press, "ROWS_PER_SHARE", 10)
    monkeypatch.setattr(press, "site_shares", lambda catalog: [range(1), range(1, 3), range(3, 4)])
    (tmp_path / "curation.toml").write_text(CURATION)
    (tmp_path / "questions.toml").write_text(QUESTIONS)
    options = replace(options, method=method, base_url="https://example.org/")
    options = replace(options, curation=tmp_path / "curation.toml", questions=tmp_path / "questions.toml")

    def built(name, **changes):
        build_directory([options.store], replace(options, output=tmp_path / name, **changes))
        return files_in(tmp_path / name)

    first = built("first")
    assert built("cached") == first
    assert built("three", processes=3, cache=tmp_path / "another") == first
    assert built("unwritable", cache=tmp_path / "curation.toml" / "cache") == first
    assert any(b"Retitled" in content for content in first.values())
    for excluded in (b'a.test/news/3"', b"Garageb"):
        assert [path for path, content in first.items() if excluded in content] == []


def test_every_page_is_on_its_shelves_once_when_sites_are_written_in_shares(options, monkeypatch):
    monkeypatch.setattr(search_index, "PAGES_PER_PART", 50)
    monkeypatch.setattr(category_pages, "PAGES_PER_PAGE", 30)
    build_directory([options.store], options)
    shelves = b"".join(file.read_bytes() for file in options.output.glob("browse/any_any_*.html"))
    for start, pages in SITES.items():
        assert [shelves.count(f'<li><a href="{start}{path}">'.encode()) for path in pages] == [1] * len(pages)


def test_only_what_has_changed_is_analysed_again(options, analysed, tmp_path, monkeypatch):
    assert (analysed(options), analysed(options)) == ("abcd", "")
    assert analysed(replace(options, title="Meetings", vocabulary=False)) == ""

    write_store(tmp_path / "refresh.sqlite", {"http://b.test/": meeting("b", posts=41)})
    sites = summarise_sites([options.store, tmp_path / "refresh.sqlite"], read_inputs(options))
    assert [site.listing.pages for site in sites] == [44, 45, 44, 44]
    assert analysed(options) == "b"  # the newer summary has taken its place
    assert len(list(tmp_path.glob(".webdir-cache/summaries/*/*"))) == 4

    assert (analysed(replace(options, method="anchor")), analysed(options)) == ("abcd", "")
    assert analysed(replace(options, stop_words=("venue",))) == "abcd"
    rules = tmp_path / "rules.toml"
    for name in ("venue", "dates"):
        rules.write_text(f'[rule.own]\nif.term = "{name}"\nthen.bibliographic = "event"\n')
        assert (analysed(replace(options, rules=(rules,))), analysed(replace(options, rules=(rules,)))) == ("abcd", "")

    analysed(options)
    monkeypatch.setattr(site_cache, "code_version", lambda: "the next")
    assert analysed(options) == "abcd"


def test_a_sites_answers_are_found_again_only_when_they_may_differ(options, tmp_path, monkeypatch):
    options = replace(options, curation=tmp_path / "curation.toml", questions=tmp_path / "questions.toml")
    read = []
    monkeypatch.setattr(table, "SiteReading", lambda site: read.append(site.id[0]) or SiteReading(site))

    def sites_read(curation="", questions=QUESTIONS):
        options.curation.write_text(curation)
        options.questions.write_text(questions)
        read.clear()
        build_directory([options.store], replace(options, dry_run=True))
        return "".join(read)

    assert (sites_read(), sites_read()) == ("abcd", "")
    curation = '[[page]]\nurl = "http://a.test/dates"\nexclude = true\n'
    assert sites_read(curation) == "a"
    curation += '[[answer]]\nquestion = "deadline"\nsite = "c.test"\nvalue = "2027-04-01"\n'
    assert sites_read(curation) == "c"
    curation += '[[page]]\nurl = "http://b.test/venue"\nunfile = true\n'
    assert sites_read(curation) == "b"
    assert sites_read(curation, QUESTIONS.replace("paper", "abstract")) == "abcd"


def test_another_store_with_runs_of_the_same_ids_and_times_is_not_mistaken_for_it(options, analysed):
    analysed(options)
    options.store.unlink()
    retitled = {path: page.replace("<title>", "<title>New: ") for path, page in SITES["http://c.test/"].items()}
    write_store(options.store, SITES | {"http://c.test/": retitled}, started="2026-01-01T00:00:00.000+00:00")
    assert "c" in analysed(options)


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:99] + data[:-99]])
def test_a_damaged_summary_is_made_again(options, analysed, tmp_path, damage):
    analysed(options)
    file = min(tmp_path.glob(".webdir-cache/summaries/*/*"))
    file.write_bytes(damage(file.read_bytes()))
    assert (len(analysed(options)), analysed(options)) == (1, "")


def test_a_summary_lasts_only_until_a_page_asks_to_be_listed_no_longer(options, analysed, monkeypatch):
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    head = f'<meta name="robots" content="unavailable_after: {tomorrow.isoformat(timespec="seconds")}">'
    write_store(options.store, SITES | {"http://b.test/": meeting("b", head=head)})
    assert (analysed(options), analysed(options)) == ("abcd", "")

    class Later(datetime):
        @classmethod
        def now(cls, zone):
            return tomorrow + timedelta(days=1)

    monkeypatch.setattr(summary, "datetime", Later)
    assert analysed(options) == "b"


def test_a_workers_summaries_still_fit_on_another_machine(options, analysed, tmp_path_factory):
    fill_cache(options, {"a.test", "b.test", "d.test"})
    elsewhere = shutil.copytree(options.store.parent, tmp_path_factory.mktemp("builder") / "stores")
    assert analysed(replace(options, store=elsewhere / options.store.name)) == "c"


def test_the_cache_is_not_published(options):
    with pytest.raises(WebdirError, match=r"the cache .* lies in the output folder"):
        build_directory([options.store], replace(options, cache=options.output / "cache"))
