"""The store, and what is said when it cannot be used."""

import resource
import sqlite3
from contextlib import closing

import pytest

from tests.support import html, write_store
from webdir.errors import WebdirError
from webdir.extract.document import extract_page
from webdir.store.database import FORMAT, Store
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
    assert sql(store, "SELECT sum(json_array_length(links)) FROM blocks") == [(200 + 20,)]
    assert sql(store, "SELECT count(*) FROM pages") == [(20,)]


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
