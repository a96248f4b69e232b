"""What users stored with a release opens whole."""

import json
import sqlite3
import tomllib
from contextlib import closing
from dataclasses import asdict

import pytest

from tests.release.files import CORRECTIONS, RELEASED, VOCABULARY, json_lines, losses
from webdir.categories import DIMENSIONS, RuleBase
from webdir.sites.lists import read_site_list
from webdir.store.database import Store

LINK_COLUMNS = ("url", "text", "kind", "region", "menu", "html_list")
FEES = "http://rivers.example/forum/fees.html"


def released_rows(query, *parameters):
    """Rows of the released store, read without webdir."""
    with closing(sqlite3.connect(f"{(RELEASED / 'crawl.sqlite').as_uri()}?immutable=1", uri=True)) as database:
        database.row_factory = sqlite3.Row
        return [dict(row) for row in database.execute(query, parameters)]


def released_page(page_id):
    [row] = released_rows("SELECT * FROM pages WHERE id = ?", page_id)
    links = []
    for block_id in json.loads(row["blocks"]):
        [block] = released_rows("SELECT links FROM blocks WHERE id = ?", block_id)
        links += [dict(zip(LINK_COLUMNS, link, strict=True)) for link in json.loads(block["links"])]
    return json.loads(row["fields"]) | {"links": links}


def by_url(records):
    return {record["url"]: record for record in records}


def test_the_comparison_allows_additions_and_nothing_else():
    old = {"links": [{"url": "a"}], "title": "A"}
    assert losses(old, {"links": ({"url": "a", "new": 1},), "title": "A", "more": 2}) == []
    assert losses(old, {"links": [{"url": "b"}]}) == ["/title is gone", "/links/0/url was 'a' and is 'b'"]
    assert losses(old, {"links": [], "title": "A"}) == ["/links was [{'url': 'a'}] and is []"]


@pytest.mark.parametrize("for_writing", [False, True], ids=["read", "written"])
def test_the_store_keeps_every_run_fetch_page_and_link(copy, for_writing):
    old_runs = released_rows("SELECT * FROM runs")
    assert len(old_runs) == 12
    with Store(copy.folder / "crawl.sqlite", create=for_writing) as store:
        listed = {row["id"]: json.loads(row["config"]) for row in released_rows("SELECT * FROM sites WHERE listed")}
        sites = {site.id: asdict(site) for site in store.listed_sites()}
        assert sites.keys() == listed.keys()
        assert losses(listed, sites) == []

        for old_run in old_runs:
            [run] = [run for run in store.runs(old_run["site"]) if run.id == old_run["id"]]
            old_run["site"] = json.loads(old_run.pop("config"))
            assert losses(old_run, asdict(run)) == []

            old_fetches = released_rows("SELECT * FROM fetches WHERE run = ?", run.id)
            old_pages = [released_page(fetch["page"]) for fetch in old_fetches if fetch["page"]]
            for fetch in old_fetches:
                del fetch["run"], fetch["page"]
            fetches = store.fetches(run)
            assert losses(by_url(old_fetches), by_url(map(asdict, fetches))) == []
            assert losses(by_url(old_pages), by_url(map(asdict, store.pages(fetches)))) == []


def test_the_manuals_queries_work_after_today_has_written_to_the_store(copy):
    last_run = "run = (SELECT max(id) FROM runs WHERE site = 'rivers.example/forum')"
    failures = f"SELECT url, status, error FROM fetches WHERE {last_run} AND (status >= 400 OR error != '')"
    titles = f"SELECT url, fields ->> 'title' FROM fetches JOIN pages ON pages.id = page WHERE {last_run}"
    Store(copy.folder / "crawl.sqlite", create=True).close()
    with closing(sqlite3.connect(copy.folder / "crawl.sqlite")) as database:
        assert database.execute("PRAGMA application_id").fetchone() == (0x77646972,)
        assert database.execute(failures).fetchall() == [("http://rivers.example/forum/news.html", 404, "")]
        assert dict(database.execute(titles))[FEES] == "River Restoration Forum :: Registration and Fees"


@pytest.mark.parametrize(("name", "which_run"), [("sites.txt", "id <= 6"), ("sites.toml", "id > 6")])
def test_a_site_list_names_the_sites_that_the_release_crawled_from_it(name, which_run):
    crawled = {row["site"]: json.loads(row["config"]) for row in released_rows(f"SELECT * FROM runs WHERE {which_run}")}
    listed = {site.id: asdict(site) for site in read_site_list(str(RELEASED / name))}
    for site in listed.values():
        site["max_pages"] = site["max_pages"] or 1000  # a run has the default filled in
    assert listed.keys() == crawled.keys()
    assert losses(crawled, listed) == []


def test_the_same_sites_are_published_in_the_same_state(released, rebuilt):
    assert rebuilt.sites.keys() == released.sites.keys()
    for site_id, old in released.sites.items():
        new = rebuilt.sites[site_id]
        assert (new["url"], new["status"], new["crawled"]) == (old["url"], old["status"], old["crawled"])
        assert new["pages"] >= old["pages"]
    assert rebuilt.sites["urban-trees.example/2027"]["name"] == "Trees in Towns"


def test_every_folder_address_still_leads_to_a_folder(released, rebuilt):
    for folder_id in (*released.folders, *released.data["redirects"]):
        destination = rebuilt.destination(folder_id)
        assert destination in rebuilt.folders, folder_id
        page = rebuilt.text(f"folders/{folder_id}.html")
        assert destination == folder_id or f"url=../folders/{destination}.html" in page


def test_a_discovered_folder_keeps_the_id_that_it_got_under_an_earlier_name(rebuilt):
    assert "http://rivers.example/forum/excursions.html" in rebuilt.urls_in(rebuilt.destination("field-outings-5d13"))


def test_the_ledger_remembers_that_there_were_corrections(copy):
    with pytest.raises(AssertionError, match="curation"):
        copy.build("site")


def test_files_that_the_release_published_are_known_as_its_own_and_others_stay(copy):
    (copy.folder / "site/CNAME").write_text("directory.example", encoding="utf-8")
    (copy.folder / "curation.toml").write_text('[[folder]]\nid = "calls"\nhide = true\n', encoding="utf-8")
    published = copy.build("site", *CORRECTIONS)
    assert not (published.path / "folders/calls.html").exists()
    assert published.text("CNAME") == "directory.example"


class TestCuration:
    def test_name_and_description(self, rebuilt):
        venue = rebuilt.folders["venue"]
        assert (venue["name"], venue["description"]) == (
            "Venue and Hotels",
            "Where it takes place, and where to sleep.",
        )

    def test_merge(self, rebuilt):
        assert rebuilt.destination("accommodation") == "venue"
        assert "http://living-soil.example/accommodation/" in rebuilt.urls_in("venue")
        assert rebuilt.destination("program") == "timetable"
        assert "http://urban-trees.example/2027/program.html" in rebuilt.urls_in("timetable")

    def test_new_folder_parent_and_order(self, rebuilt):
        assert (rebuilt.folders["students"]["name"], rebuilt.parents["students"]) == ("For Students", "venue")
        assert [folder["id"] for folder in rebuilt.data["folders"][:2]] == ["registration", "contact"]

    def test_hide(self, rebuilt):
        assert not {"sponsors", "friends"} & rebuilt.folders.keys()

    def test_pin_and_title(self, rebuilt):
        url = "http://living-soil.example/student-grants/"
        assert rebuilt.folders_of(url) == {"students"}
        entry = by_url(rebuilt.folders["students"]["pages"])[url]
        assert (entry["title"], entry["confidence"]) == ("Money for students", 1)

    def test_cross_list(self, rebuilt):
        assert rebuilt.folders_of(FEES) > {"students"}

    def test_remove_from_and_unfile(self, rebuilt):
        assert "contact" not in rebuilt.folders_of("http://rivers.example/forum/contact.html")
        assert rebuilt.folders_of("http://urban-trees.example/2027/organizers.html") == set()

    def test_exclude_and_its_exception(self, rebuilt):
        everything = b"".join(path.read_bytes() for path in rebuilt.path.rglob("*") if path.is_file())
        assert b"deadline-extended" not in everything
        assert b"cfp.pdf" not in everything
        assert b"keynotes-announced" in everything

    def test_site_name_and_accept(self, rebuilt):
        assert rebuilt.sites["rivers.example/forum"]["name"] == "The Rivers Forum"
        assert rebuilt.sites["mori.example"]["status"] == "complete"


def test_the_vocabulary_file_adds_renames_and_drops_purposes(copy):
    published = copy.build("fresh", *VOCABULARY)
    assert (published.folders["friends"]["name"], published.parents["friends"]) == ("Our Friends", "organizers")
    assert "http://rivers.example/forum/partners.html" in published.urls_in("friends")
    assert "sponsors" not in published.folders
    assert published.folders["dates"]["name"] == "When Things Are Due"
    assert published.parents["keynotes"] == "program"
    assert published.sites["mori.example"]["status"] == "stale"  # no curation file accepts it here


def test_the_rule_file_gives_the_same_categories(copy):
    """Only its own rules' answers are compared, since the shipped rules may improve."""
    own_rules = tomllib.loads((RELEASED / "rules.toml").read_text(encoding="utf-8"))["rule"]
    old_hits = json_lines((RELEASED / "categories.jsonl").read_text(encoding="utf-8"))
    new_hits = json_lines(copy.webdir("categorize", "hits.tsv", "--rules", "rules.toml", "--format", "jsonl"))
    fired = set()
    for old, new in zip(old_hits, new_hits, strict=True):
        assert old.keys() <= new.keys()
        for dimension in DIMENSIONS:
            rule = old["rules"].get(dimension)
            if rule in own_rules:
                assert (new[dimension], new["rules"].get(dimension)) == (old[dimension], rule), old["url"]
                fired.add(rule)
        assert "commercial-suffix" not in new["rules"].values()
    assert fired == own_rules.keys() - {"commercial-suffix"}


def test_learned_rules_still_load():
    found = RuleBase.load([RELEASED / "learned.toml"]).categorize("http://another.com/dried/kelp")
    assert found.bibliographic == "product"
    assert found.rule("bibliographic").name in (RELEASED / "learned.toml").read_text(encoding="utf-8")


def test_the_label_file_resumes_and_is_learned_from(copy):
    labels = copy.folder / "labels.jsonl"
    before = labels.read_bytes()
    copy.webdir("senses", "label", "labels.jsonl", "--as", "script", input="species\nq\n")
    assert labels.read_bytes() == before  # that labeller has answered everything

    copy.webdir("senses", "label", "labels.jsonl", "--as", "another", input="food\nq\n")
    assert labels.read_bytes().startswith(before)
    assert json_lines(labels.read_text(encoding="utf-8"))[-1]["by"] == "another"

    senses = ("--map", "food=product", "--map", "species=reference")
    copy.webdir("senses", "learn", "labels.jsonl", "--output", "again.toml", *senses)
    rules = tomllib.loads((copy.folder / "again.toml").read_text(encoding="utf-8"))["rule"]
    assert {"bibliographic": "product"} in [rule["then"] for rule in rules.values()]
