"""One crawl of a list of sites into one store: what the spider, the store pipeline and the close hook share."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.defer import deferred_from_coro

from webdir.crawl.checks import Probe
from webdir.crawl.frontier import Visit
from webdir.crawl.network.servers import ServerNames
from webdir.crawl.responses import Answer
from webdir.crawl.site_crawler import SiteCrawler
from webdir.crawl.site_sources import SiteSource
from webdir.errors import WebdirError
from webdir.options import Options
from webdir.page import Page
from webdir.sites.site import Site, SiteIndex
from webdir.store.database import Store
from webdir.store.records import Fetch, StoredRun

MIN_OPEN_SITES_PER_SERVER = 4
"""Sites on one server share its requests, so more of them would only wait, in places that others could use."""


class Job:
    def __init__(self, sites: list[Site], source: SiteSource, options: Options, crawler: Crawler) -> None:
        """All `sites` are listed for publishing. `source` hands out those to crawl now."""
        self.options = options
        self._filed_urls = _filed_urls(options)
        self.finished_runs: list[StoredRun] = []
        self.sites_begun = self.pages = 0
        self.error: WebdirError | None = None
        """Why the job failed."""
        self._source, self._crawler = source, crawler
        self._waiting: dict[str, deque[Site]] = defaultdict(deque)
        """By server, the sites that were taken from the source and have not begun."""
        self._has_taken_all = False
        self._open: dict[str, SiteCrawler] = {}
        self._in_pipelines: dict[str, dict[str, Fetch]] = defaultdict(dict)
        """By site and URL, the fetches whose pages have not reached the store yet."""
        self._held_back: dict[str, dict[str, Page]] = defaultdict(dict)
        """By site and URL, the items that wait until it is clear that they are no wall."""
        self._stored_early: set[str] = set()
        self._index = SiteIndex(sites)
        self.servers = ServerNames(sites, crawler.settings, options)
        self._store = Store(options.store, create=True)
        self._store.list_sites(map(self._with_limit, sites))
        source.mark_queued(self._store)

    def _with_limit(self, site: Site) -> Site:
        return replace(site, max_pages=site.max_pages or self.options.max_pages)

    def count(self, name: str) -> None:
        """Add one to a stat. `docs/crawling.md` lists them."""
        self._crawler.stats.inc_value(f"webdir/{name}")

    def open_next_site(self) -> SiteCrawler | None:
        while site := self._next_site():
            if site.id not in self._open:  # a queue may hold it twice
                self.sites_begun += 1
                self.count("sites/begun")
                self._open[site.id] = SiteCrawler(self._with_limit(site), self._store, self._index, self._filed_urls)
                return self._open[site.id]
        return None

    def _next_site(self) -> Site | None:
        """A site to begin, if there is a free place and its server does not have its share of them."""
        busy = Counter(self.servers.of(crawler.site) for crawler in self._open.values() if not crawler.is_over)
        if busy.total() >= self.options.parallel_sites:
            return None
        share = max(MIN_OPEN_SITES_PER_SERVER, self._crawler.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))
        for server, waiting in self._waiting.items():
            if waiting and busy[server] < share:
                return waiting.popleft()
        self._has_taken_all = False
        while site := self._source.take():
            server = self.servers.of(site)
            if busy[server] < share:
                return site
            self._waiting[server].append(site)
        self._has_taken_all = True
        return None

    def take_in(self, site: SiteCrawler, request: Visit | Probe, answer: Answer) -> list[Page]:
        """Returns the items. A redirect, failure, duplicate or noindex page is stored at once."""
        if isinstance(request, Probe):
            self.count("probes")
        in_pipelines = self._in_pipelines[site.site.id]
        held_back = self._held_back[site.site.id]
        for fetch, page, is_item in site.receive(request, answer):
            self.count(f"fetches/{_result_name(fetch)}")
            if is_item and page:
                in_pipelines[fetch.url], held_back[fetch.url] = fetch, page
                if site.may_withdraw(fetch.url):  # so that a crawl which is killed need not fetch it again
                    self._store.add(site.history.run, fetch, page)
                    self._stored_early.add(fetch.url)
            else:
                # An earlier answer for the URL may have turned out not to be the page.
                in_pipelines.pop(fetch.url, None)
                held_back.pop(fetch.url, None)
                self._stored_early.discard(fetch.url)
                self._store.add(site.history.run, fetch, page)
        return [self._release(site, url) for url in list(held_back) if not site.may_withdraw(url)]

    def _release(self, site: SiteCrawler, url: str) -> Page:
        if url in self._stored_early:  # a pipeline may drop it
            self._stored_early.remove(url)
            self._store.remove(site.history.run, [url])
        self.pages += 1
        self.count("pages")
        return self._held_back[site.site.id].pop(url)

    def save(self, page: Page) -> None:
        if fetch := self._in_pipelines[page.site].pop(page.url, None):
            site = self._open[page.site]
            self._store.add(site.history.run, fetch, page)
            self.finish_if_over(site)

    def finish_if_over(self, site: SiteCrawler) -> None:
        if site.is_over and not self._in_pipelines[site.site.id] and not self.error:
            # A worker has no build to wait for, so a site that is queued again is crawled again.
            site.history.run.closed = self.options.worker
            site.finish()
            self.count(f"sites/{site.history.run.outcome}")
            self.finished_runs.append(self._open.pop(site.site.id).history.run)

    def finish(self) -> bool:
        """Call when the pipelines are empty: what they still owe was dropped. Returns whether all sites ended."""
        self._in_pipelines.clear()
        for site in list(self._open.values()):
            self.finish_if_over(site)
        self._source.check_not_lost()
        return self._has_taken_all and not self._open and not any(self._waiting.values())

    def cut_short(self, reason: str) -> WebdirError:
        remedy = "queue its sites again with --missing-from" if self.options.worker else "the same command resumes it"
        return WebdirError(f"the crawl was cut short ({reason}); {remedy}")

    def close(self, *, resumable: bool) -> None:
        """Unless the job is left to be resumed, the next one starts new runs."""
        with self._store:
            if not resumable:
                self._store.save_runs(replace(run, closed=True) for run in self.finished_runs)


def _filed_urls(options: Options) -> list[str]:
    if not options.curation:
        return []
    from webdir.directory.curation.file_format import read_curation  # not at the top: it is slow to import

    return read_curation(options.curation).filed_urls()


def _result_name(fetch: Fetch) -> str:
    if fetch.fault:
        return f"failed/{fetch.fault.name.lower()}"
    if fetch.is_broken:
        return "failed/status"
    if fetch.location:
        return "redirected"
    return "unchanged" if fetch.status == 304 else "read"


def job_of(crawler: Crawler) -> Job | None:
    """None for any spider but the directory spider."""
    job = getattr(crawler.spider, "job", None)
    return job if isinstance(job, Job) else None


def required_job(crawler: Crawler) -> Job:
    """For the components that work on a job: they are off for a spider that has none."""
    if not (job := job_of(crawler)):
        raise NotConfigured
    return job


@contextmanager
def stopping_on_error(crawler: Crawler, job: Job) -> Iterator[None]:
    """A store or queue that cannot be used ends the crawl. Scrapy would log the error for each page and carry on."""
    try:
        yield
    except WebdirError as error:
        if not job.error:
            job.error = error
            deferred_from_coro(crawler.engine.close_spider_async(reason="webdir_error"))
