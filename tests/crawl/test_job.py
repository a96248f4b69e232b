"""Which sites a job opens, and when it refuses to start."""

import json
from collections import Counter
from socket import AF_INET

import pytest
from scrapy.utils.test import get_crawler
from twisted.internet.defer import Deferred

from tests.support import html, write_store
from webdir.crawl.job import Job
from webdir.crawl.network import servers
from webdir.crawl.site_sources import (
    Round,
    SiteSource,
    WorkerSource,
    check_store_has_the_rest,
    complete_in,
)
from webdir.errors import WebdirError
from webdir.options import Options
from webdir.sites.lists import read_site_list
from webdir.store.database import Store
from webdir.store.records import now
from webdir.store.selection import Published, read_sites

LAST_MONTH = "2025-01-01T00:00:00.000+00:00"
SITES = read_site_list("http://a.test/,http://b.test/,http://c.test/")


def pages(count=1):
    return {f"p{number}" * bool(number): html(f"Page {number}") for number in range(count)}


def test_many_sites_on_one_host_leave_places_for_other_hosts(tmp_path):
    urls = [*(f"http://big.test/{n}/" for n in range(40)), *(f"http://s{n}.test/" for n in range(5))]
    sites = read_site_list(",".join(urls))
    crawler = get_crawler(settings_dict={"CONCURRENT_REQUESTS_PER_DOMAIN": 2, "TWISTED_REACTOR": None})
    job = Job(sites, SiteSource(sites), Options(store=tmp_path / "crawl.sqlite"), crawler)
    hosts = Counter(site.site.id.partition("/")[0] for site in iter(job.open_next_site, None))
    assert (hosts["big.test"], len(hosts)) == (4, 6)
    assert not job.finish()
    job.close(resumable=False)


@pytest.mark.parametrize("proxy", ["", "http://proxy.test:3128"])
def test_so_do_many_names_of_one_server(tmp_path, monkeypatch, proxy):
    async def look_up(host):
        assert not proxy
        return [(AF_INET, "192.0.2.1" if "big" in host else f"192.0.2.1{host[1]}")]

    monkeypatch.setattr(servers, "_look_up", look_up)
    monkeypatch.setattr(servers, "getproxies", lambda: {"http": proxy} if proxy else {})
    monkeypatch.setattr(servers, "deferred_from_coro", Deferred.fromCoroutine)
    monkeypatch.setattr(servers, "maybe_deferred_to_future", lambda deferred: deferred)
    names = [f"s{n}.big.test" if proxy else f"big{n}.test" for n in range(40)] + [f"s{n}.test" for n in range(5)]
    sites = read_site_list(",".join(f"http://{name}/" for name in names))
    crawler = get_crawler(settings_dict={"CONCURRENT_REQUESTS_PER_DOMAIN": 2, "TWISTED_REACTOR": None})
    job = Job(sites, SiteSource(sites), Options(store=tmp_path / "crawl.sqlite"), crawler)
    Deferred.fromCoroutine(job.servers.look_up())
    assert Counter("big" in site.site.id for site in iter(job.open_next_site, None)) == {True: 4, False: 5}
    job.close(resumable=False)


@pytest.mark.parametrize("store", ["none", "without it", "older"])
def test_only_refuses_a_store_that_lacks_what_is_published(tmp_path, store):
    options = Options(store=tmp_path / "crawl.sqlite", output=tmp_path, only=("a.test",))
    check_store_has_the_rest(SITES, options)
    rows = [{"id": name, "pages": 3, "crawled": "2025-02-01"} for name in ("a.test", "b.test")]
    (tmp_path / "directory.json").write_text(json.dumps({"sites": rows}))
    if store != "none":
        write_store(options.store, {"http://b.test/" if store == "older" else "http://a.test/": {}}, started=LAST_MONTH)
    with pytest.raises(WebdirError, match=r"has pages of b\.test that the store .* lacks. Give the store"):
        check_store_has_the_rest(SITES, options)

    write_store(options.store, {"http://b.test/": pages()}, started="2025-02-01T12:00:00")
    check_store_has_the_rest(SITES, options)


@pytest.mark.parametrize(("sizes", "expected"), [([15, 9, 5], 15), ([15, 5, 9], 9), ([4, 15, 9, 5], 15)])
def test_a_run_is_measured_against_the_published_one_and_not_against_a_dry_run(tmp_path, sizes, expected):
    for size in sizes:
        write_store(tmp_path / "crawl.sqlite", {"http://a.test/": pages(size)}, started=LAST_MONTH)
    [site] = read_sites([tmp_path / "crawl.sqlite"], published={"a.test": Published(LAST_MONTH[:10], 15)})
    assert len(site.pages) == expected


class EmptyQueue:
    key = "sites"

    def __init__(self, queued):
        self.queued = queued

    def round(self):
        return self.queued

    def is_empty(self):
        return True


@pytest.mark.parametrize(("queued", "complete"), [(["a.test", "b.test"], {"a.test", "c.test"}), (None, {"a.test"})])
def test_a_site_that_no_worker_reached_is_not_complete(tmp_path, queued, complete):
    stores = [tmp_path / "1.sqlite", tmp_path / "2.sqlite"]
    write_store(stores[0], {site.start[0]: pages() for site in SITES}, started=LAST_MONTH)
    with Store(stores[0], create=True) as store:
        WorkerSource(EmptyQueue(queued and Round(now(), queued)), SITES).mark_queued(store)
    write_store(stores[1], {"http://a.test/": pages()})

    assert complete_in(stores) == complete
    for site in read_sites(stores):
        assert ("no worker has crawled it" in site.latest.note) == (site.site.id not in complete)
        assert site.pages
