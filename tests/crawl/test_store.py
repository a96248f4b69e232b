"""The store, and what is said when it cannot be used."""

import re
import resource
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.release.files import RELEASED
from tests.support import html, write_store
from webdir.analysis.graph import site_graph
from webdir.analysis.health import crawl_status
from webdir.errors import WebdirError
from webdir.extract.document import extract_page
from webdir.store import database as database_module
from webdir.store.database import FORMAT, Store
from webdir.store.encoding import read_links
from webdir.store.selection import read_sites

MENU = "<nav>" + "".join(f'<a href="/menu/{n}">Item {n}</a>' for n in range(200)) + "</nav>"
PAGES = {f"p{n}": html(f"研究 {n}", f"/own/{n}", body=MENU) for n in range(20)}


@pytest.fixture
def store(project):
    return write_store(project.store, {"http://a.test/": PAGES})


def sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def overwrite(path, start, data):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(data)


def test_pages_come_back_as_they_went_in(store):
    [crawl] = read_sites([store])
    assert crawl.pages == [extract_page(PAGES[name], f"http://a.test/{name}", site="a.test") for name in sorted(PAGES)]


def test_a_repeated_menu_and_an_unchanged_page_are_stored_once(store):
    write_store(store, {"http://a.test/": PAGES})
    assert sum(len(read_links(block)) for (block,) in sql(store, "SELECT links FROM blocks")) == 200 + 20
    assert sql(store, "SELECT count(*) FROM pages") == [(20,)]


SAID = """<h1>Fees</h1><p>Due <s>1 May</s> <time datetime="2030-05-09">9 May</time></p><ul><li>Lunch</ul>
    <h2 id="t">Table</h2><table><caption>In euros</caption><tr><th><th colspan=2>Early<tr><td>Full<td>90<td></table>
    <script type="application/ld+json">{"name": "\\u7814"}</script><a href="/x" rel="nofollow">x</a>"""


def only_fetch(store):
    [fetch] = store.fetches(store.runs("a.test")[0])
    return fetch


def stored_content(project, markup):
    with Store(write_store(project.store, {"http://a.test/": {"": markup}})) as store:
        return store.content(only_fetch(store).page)


@pytest.mark.parametrize("markup", [SAID, SAID.replace("Lunch", "Lunch and more. " * 50)])
def test_what_a_page_says_comes_back_only_on_request(project, markup):
    assert stored_content(project, markup) == extract_page(markup, "http://a.test/").content
    [[page]] = [crawl.pages for crawl in read_sites([project.store])]
    assert page.content is None
    assert page.links[0].nofollow


def test_a_repeated_passage_is_stored_once_and_compressed(project):
    shared = "<h2>About us</h2><p>" + "We have met every spring since 1990. " * 100
    write_store(project.store, {"http://a.test/": {f"p{n}": f"<h1>Page {n}</h1>{shared}" for n in range(9)}})
    [(rows, size)] = sql(project.store, "SELECT count(*), sum(length(body)) FROM passages")
    assert rows == 1
    assert size < len(shared) / 10


@pytest.mark.parametrize(
    ("directives", "kept"),
    [
        ("noindex", []),
        ("nosnippet", []),
        ("max-snippet:0", []),
        ("unavailable_after: 2001-01-01", []),
        ("max-snippet:22", ["Students pay…"]),
        ("max-snippet:500", ["Students pay 1200 euros."]),
    ],
)
def test_what_may_not_be_quoted_is_not_kept_as_passages(project, directives, kept):
    markup = f'<meta name="robots" content="{directives}"><h1>Fees:</h1><p>Students pay 1200 euros.'
    assert [passage.text for passage in stored_content(project, markup).passages] == kept


def test_a_page_expires_while_it_is_stored(project):
    write_store(project.store, {"http://a.test/": {"": '<meta name=robots content="unavailable_after: 2999-01-01">A'}})
    sql(project.store, "UPDATE pages SET fields = replace(fields, '2999-', '1999-')")
    [crawl] = read_sites([project.store])
    assert crawl.pages[0].noindex


@pytest.mark.parametrize("is_redacted", [False, True])
def test_a_page_that_is_stored_again_keeps_its_passages_unless_its_text_was_changed(project, is_redacted):
    content = stored_content(project, SAID)
    with Store(project.store, create=True) as store:
        fetch = only_fetch(store)
        [page] = store.pages([fetch])
        if is_redacted:
            page.text = "Fees"
        store.add(store.start_run(store.listed_sites()[0], 2), fetch, page)
        assert store.content(only_fetch(store).page) == (None if is_redacted else content)


def test_format_1_is_read_untouched_and_migrated_when_written_to(tmp_path):
    path = shutil.copy(RELEASED / "crawl.sqlite", tmp_path)
    before = [(crawl.run, crawl.fetches, crawl.pages) for crawl in read_sites([path])]
    page_id = next(fetch.page for _, fetches, _ in before for fetch in fetches if fetch.page)
    with Store(path) as store:
        assert store.content(page_id) is None
    assert Path(path).read_bytes() == (RELEASED / "crawl.sqlite").read_bytes()

    with Store(path, create=True) as store:
        assert store.content(page_id) is None
    assert sql(path, "PRAGMA user_version") == [(2,)]
    assert [(crawl.run, crawl.fetches, crawl.pages) for crawl in read_sites([path])] == before

    write_store(path, {"http://a.test/": {"": SAID + MENU}})
    with Store(path) as store:
        assert store.content(only_fetch(store).page).passages[0].heading.text == "Fees"


def test_the_limit_on_links_holds_for_the_crawls_of_format_1_too(tmp_path, monkeypatch):
    pages = {f"p{n}" * bool(n): html(f"Page {n}", *(f"/{n}/{link}" for link in range(600))) for n in range(3)}
    path = write_store(tmp_path / "crawl.sqlite", {"http://a.test/": pages})
    sql(path, "UPDATE pages SET outline = NULL")
    monkeypatch.setattr(database_module, "MAX_LINKS_PER_SITE", 1000)
    [site] = read_sites([path])
    assert [len(page.links) for page in site.pages] == [600, 200, 200]
    assert crawl_status(site_graph(site))[:2] == ("limit", "skipped past limits: links per site 800")


def test_no_statement_needs_a_newer_sqlite_than_3_34(tmp_path, monkeypatch):
    """The pattern has what SQLite's release notes list as new since then."""
    newer = re.compile(
        r"\b(STRICT|RETURNING|MATERIALIZED|DROP COLUMN|(RIGHT|FULL)( OUTER)? JOIN|DISTINCT FROM)\b|->"
        r"|\b(unixepoch|format|unhex|octet_length|timediff|concat\w*|string_agg|jsonb\w*|if)\(",
        re.IGNORECASE,
    )
    statements, connect = [], sqlite3.connect

    def traced(path):
        connection = connect(path)
        connection.set_trace_callback(statements.append)
        return connection

    monkeypatch.setattr(sqlite3, "connect", traced)
    for path in tmp_path / "new.sqlite", shutil.copy(RELEASED / "crawl.sqlite", tmp_path):
        write_store(path, {"http://a.test/": {"": SAID + MENU}})
        run = next(read_sites([path])).run
        with Store(path, create=True) as store:
            store.run_digest(run)
            store.drop_runs([run])
    assert {"CREATE", "ALTER", "SELECT", "INSERT", "DELETE"} <= set(" ".join(statements).split())
    assert [text for text in statements if newer.search(re.sub(r"'[^']*'|--.*", "", text))] == []


@pytest.mark.parametrize("create", [False, True])
def test_an_sqlite_that_cannot_read_format_1_is_named_with_the_one_that_can(tmp_path, monkeypatch, create):
    # Out of its place, STRICT is the same syntax error to this SQLite as it is anywhere to one before 3.37.
    path = shutil.copy(RELEASED / "crawl.sqlite", tmp_path)
    with closing(sqlite3.connect(path)) as database:
        misplace = "UPDATE sqlite_master SET sql = replace(sql, 'STRICT', 'STRICT STRICT')"
        database.executescript(f"PRAGMA writable_schema = ON; {misplace}")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with (
        pytest.raises(WebdirError, match=r"needs SQLite 3\.37, and this Python has 3\.34\.1"),
        Store(path, create=create) as store,
    ):
        store.listed_sites()


def test_a_closed_store_is_one_plain_file(store):
    assert sql(store, "PRAGMA journal_mode") == [("delete",)]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_text("http://a.test/\n" * 99), "file is not a database"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "malformed"),
        (lambda path: overwrite(path, 4096, b"\xff" * 30_000), "malformed"),
        (lambda path: sql(path, "UPDATE pages SET fields = '{\"url\": '"), "a row is damaged"),
        (lambda path: sql(path, "DELETE FROM blocks"), "a row is damaged"),
        (lambda path: sql(path, "PRAGMA application_id = 0"), "is not a webdir store"),
        (lambda path: sql(path, f"PRAGMA user_version = {FORMAT + 1}"), "upgrade"),
    ],
)
def test_a_store_that_cannot_be_read_is_named_and_left_as_it_is(store, damage, message):
    damage(store)
    damaged = store.read_bytes()
    with pytest.raises(WebdirError, match=message) as error:
        list(read_sites([store]))
    assert str(store) in str(error.value)
    assert store.read_bytes() == damaged


def test_a_crawl_refuses_a_newer_store_untouched(serve, project, store):
    sql(store, f"PRAGMA user_version = {FORMAT + 1}")
    server, before = serve(), store.read_bytes()
    assert "upgrade" in project.crawl(server.url()).error()
    assert store.read_bytes() == before
    assert not server.requests


def test_one_crawl_writes_to_a_store_while_any_may_read(serve, project, store):
    server, link = serve(), project.folder / "link.sqlite"
    link.symlink_to(store)
    with Store(store, create=True):
        assert "another crawl is writing to it" in project.crawl(server.url(), "--store", link).error()
        assert [crawl.site.id for crawl in read_sites([store])] == ["a.test"]
    assert not server.requests


def test_a_store_that_another_program_locks_ends_the_crawl(serve, project):
    held = []

    def lock_it(request):
        held.append(sqlite3.connect(project.store, check_same_thread=False))
        held[0].execute("BEGIN IMMEDIATE")
        return html("A", "b")

    server = serve({"/": html("Home", "a"), "/a": lock_it})
    assert "database is locked" in project.crawl(server.url()).error()
    held[0].close()


def test_a_disk_that_fills_up_ends_the_crawl_and_loses_nothing(serve, project):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    server = serve({"/": html("Home", *(f"p{n}" for n in range(60))), "/p*": lambda request: html(request.path)})
    assert "cannot use the store" in project.crawl(server.url(), preexec_fn=small_disk).error()
    assert 5 < len(server.paths()) < 60
    assert not project.output.exists()

    project.crawl(server.url()).check()
    assert len(project.crawled()[server.host].pages) == 61
    assert len(server.paths()) <= 61 + 4
