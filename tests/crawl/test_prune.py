"""`webdir prune`."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from tests.support import html, write_store
from webdir.cli.prune import prune
from webdir.errors import WebdirError
from webdir.store.database import Store
from webdir.store.selection import read_sites

SITE = "http://a.test/"
SHARED = f"<h2>About</h2><p>{'The same in every crawl. ' * 20}</p>"
NOW = datetime.now(UTC)


def days_ago(days):
    return (NOW - timedelta(days=days)).isoformat()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "crawl.sqlite"


def crawl(path, days, pages=4, outcome="complete"):
    own = f"<p>{f'Written {days} days ago. ' * 20}</p>"
    site = {f"p{n}": html(f"Page {n}", (f"/link-{days}", "More"), body=own + SHARED) for n in range(pages)}
    write_store(path, {SITE: site}, started=days_ago(days), outcomes={SITE: (outcome, "")})


def run(path, *arguments):
    arguments = [str(path), "--output", str(path.with_name("site")), *arguments]
    return CliRunner().invoke(prune, arguments, catch_exceptions=False).output


def ages(path):
    with Store(path) as store:
        return [(NOW - datetime.fromisoformat(run.started)).days for run in store.runs("a.test")]


def published(path):
    [site] = read_sites([path])
    with Store(path) as store:
        return site.run, site.pages, [store.content(fetch.page) for fetch in site.fetches]


def test_it_keeps_the_history_and_the_run_before_it_and_frees_the_rest(path):
    for days in (900, 800, 700, 300, 10):
        crawl(path, days)
    before = published(path)
    assert "Dropped 2 of 5 runs" in run(path)
    assert ages(path) == [10, 300, 700]
    assert published(path) == before
    with closing(sqlite3.connect(path)) as database:
        tables = ("fetches", "pages", "blocks", "passages")
        counts = [database.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables]
    assert counts == [3 * 4, 3 * 4, 3, 3 + 1]
    assert b"Written 900" not in path.read_bytes()


@pytest.mark.parametrize("later", [{"pages": 1}, {"outcome": "down"}], ids=["held back", "down"])
def test_a_site_that_has_long_been_broken_keeps_its_last_good_run(path, later):
    for days in (990, 950, 900):
        crawl(path, days)
    for days in (800, 700, 600):
        crawl(path, days, **later)
    before = published(path)
    run(path, "--keep-days", "0")
    assert ages(path) == [600, 700, 800, 900, 950]
    assert published(path) == before


def test_it_keeps_what_is_published_though_newer_runs_were_not(path):
    for days in (60, 50, 40, 30, 20, 10):
        crawl(path, days)
    path.with_name("site").mkdir()
    directory = {"format": 1, "sites": [{"id": "a.test", "crawled": days_ago(40)[:10], "pages": 4}], "folders": []}
    (path.with_name("site") / "directory.json").write_text(json.dumps(directory))
    assert "No directory is published" not in run(path, "--keep-days", "0")
    assert ages(path) == [10, 20, 30, 40, 50]


def test_a_site_that_is_off_the_list_keeps_its_last_run(path):
    for days in (900, 800):
        crawl(path, days)
    write_store(path, {"http://b.test/": {"": html("B")}})
    run(path)
    assert ages(path) == [800]


def test_a_dry_run_changes_nothing(path):
    for days in (900, 800, 10):
        crawl(path, days)
    before = path.read_bytes()
    assert "Would drop 1 of 3 runs" in run(path, "--dry-run")
    assert path.read_bytes() == before


def test_a_store_that_is_missing_or_in_use_is_refused(path):
    with pytest.raises(WebdirError, match="there is no store"):
        run(path)
    assert not path.exists()
    with Store(path, create=True), pytest.raises(WebdirError, match="is locked"):
        run(path)
