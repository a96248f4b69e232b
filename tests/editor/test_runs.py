"""Which run of each site is published."""

from dataclasses import replace

import pytest

from tests.support import html, write_store
from webdir.errors import WebdirError
from webdir.publish.closing_table import summary
from webdir.store.database import Store


def pages(count):
    """A site of that many pages, its start page included."""
    return {f"p{number}": f"Topic {number}" for number in range(1, count)}


def state(desk, curation=None):
    desk.build(curation)
    site = desk.published()["sites"][0]
    return site["status"], site["pages"], site["crawled"]


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ([10, 30], ("complete", 30, "2025-01-02")),
        ([10, 5], ("complete", 5, "2025-01-02")),
        ([10, 4], ("stale", 10, "2025-01-01")),
        ([10, 1, 1], ("stale", 10, "2025-01-01")),
        ([10, 1, 9], ("complete", 9, "2025-01-03")),
        ([12, 7, 4], ("complete", 4, "2025-01-03")),
    ],
)
def test_a_site_that_suddenly_shrinks_keeps_its_pages(desk, sizes, expected):
    for size in sizes:
        desk.crawl(a=pages(size))
    assert state(desk) == expected


def test_the_editor_accepts_one_shrinking_and_not_the_next(desk):
    desk.crawl(a=pages(20))
    desk.crawl(a=pages(6))
    desk.build()
    [(text, fixes)] = desk.findings("sites")
    assert "only 6 of 20 pages" in text
    assert state(desk, fixes["Accept the smaller site"]) == ("complete", 6, "2025-01-02")
    desk.crawl(a=pages(2))
    assert state(desk) == ("stale", 6, "2025-01-02")
    assert state(desk, '[[site]]\nid = "a.test"\naccept = 2025-01-03') == ("complete", 2, "2025-01-03")


@pytest.mark.parametrize(("change", "status"), [({"max_pages": 1}, "complete"), ({"name": "A"}, "stale")])
def test_a_site_that_the_editor_made_smaller_is_not_held_back(desk, change, status):
    desk.crawl(a=pages(20))
    with Store(desk.store, create=True) as store:
        [old] = store.runs("a.test")
        run = store.start_run(replace(old.site, **change), old.extractor)
        store.add(run, store.fetches(old)[0])
        store.save_runs([replace(run, outcome="complete")])
    assert state(desk)[0] == status


@pytest.mark.parametrize("outcome", [("down", "HTTP 503"), ("blocked", "HTTP 403"), (None, "")])
def test_a_failed_crawl_keeps_the_last_good_pages(desk, outcome):
    desk.crawl(a=pages(3))
    desk.crawl(a={}, outcomes={"a": outcome})
    assert state(desk) == ("stale", 3, "2025-01-01")
    assert "kept its pages of 2025-01-01" in summary(desk.directory, desk.options)


def test_a_site_off_the_list_is_not_published_and_keeps_its_data(desk):
    desk.crawl(a=pages(2), b=pages(2))
    desk.crawl(b=pages(2))
    assert desk.build() == {"Topic 1": ["b/p1"]}
    desk.crawl(a={}, b=pages(2), outcomes={"a": ("down", "HTTP 503")})
    assert desk.build() == {"Topic 1": ["a/p1", "b/p1"]}


def test_several_stores_in_any_order(desk, tmp_path):
    def site(path):
        return {"": html("Home", path), path: html("FAQ")}

    one, two = tmp_path / "one.sqlite", tmp_path / "two.sqlite"
    write_store(one, {"http://a.test/": site("old"), "http://b.test/": site("faq")}, started="2025-01-01T00:00:00")
    newer = {"http://a.test/": site("new"), "http://c.test/": site("faq")}
    write_store(two, newer, started="2025-02-01T00:00:00", outcomes={"http://c.test/": (None, "")})
    for stores in ([one, two], [two, one]):
        assert desk.build(stores=stores) == {"FAQ": ["a/new", "b/faq"]}
        assert "No complete run, and so no pages: c.test\n" in summary(desk.directory, desk.options)


def test_nothing_is_published_without_a_complete_run(desk):
    desk.crawl(a=pages(2), outcomes={"a": (None, "")})
    with pytest.raises(WebdirError, match="no site has a complete run"):
        desk.build()
    assert not desk.output.exists()


def test_crawled_text_cannot_drive_the_terminal(desk):
    desk.crawl(a=pages(2), b={}, outcomes={"b": ("down", "\x1b[2Jgone")})
    desk.build()
    assert "?[2Jgone" in summary(desk.directory, desk.options)
