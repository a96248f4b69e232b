"""One crawl of a list of sites into one store: what the spider, the store pipeline and the close hook share."""

from collections import deque
from dataclasses import replace

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from webdir.build import Build
from webdir.crawl.site_run import SiteRun
from webdir.errors import WebdirError
from webdir.options import Options
from webdir.page import Page
from webdir.runs import Fetch, Run
from webdir.sites import Site, SiteIndex
from webdir.store import Store


class Job:
    def __init__(self, sites: list[Site], options: Options) -> None:
        self.options = options
        self.build = Build(options)
        self.sites = [replace(site, max_pages=site.max_pages or options.max_pages) for site in sites]
        self.open_runs: dict[str, SiteRun] = {}
        self.finished_runs: list[Run] = []
        self.pages = 0
        self.is_published = False
        self.error: WebdirError | None = None
        """Why nothing was published."""
        self._waiting = deque(self.sites)
        self._index = SiteIndex(self.sites)
        self._in_pipelines: dict[str, dict[int, Fetch]] = {}
        """By site, the fetches whose pages have not reached the store yet."""
        self._store = Store(options.store, create=True)
        self._store.list_sites(self.sites)

    def open_next_site(self) -> SiteRun | None:
        if not self._waiting or len(self.open_runs) >= self.options.parallel_sites:
            return None
        site = self._waiting.popleft()
        self._in_pipelines[site.id] = {}
        self.open_runs[site.id] = SiteRun(site, self._store, self._index)
        return self.open_runs[site.id]

    def record(self, site: SiteRun, fetch: Fetch, page: Page | None) -> None:
        """Store what is no item: a redirect, a failure, a duplicate, a page marked noindex."""
        self._store.add(site.run, fetch, page)

    def expect(self, fetch: Fetch, page: Page) -> None:
        """Hold a fetch until its page has been through the pipelines, so that the two are stored together."""
        self._in_pipelines[page.site][id(page)] = fetch
        self.pages += 1

    def save(self, page: Page) -> None:
        if fetch := self._in_pipelines.get(page.site, {}).pop(id(page), None):
            self._store.add(self.open_runs[page.site].run, fetch, page)

    def forget(self, page: Page) -> None:
        """For a page that left the pipelines without being stored: one of them dropped it."""
        self._in_pipelines.get(page.site, {}).pop(id(page), None)

    def finish_if_over(self, site_id: str) -> None:
        if (site := self.open_runs.get(site_id)) and not self._in_pipelines[site_id] and site.is_over:
            site.finish()
            self.finished_runs.append(site.run)
            del self.open_runs[site_id], self._in_pipelines[site_id]

    @property
    def is_finished(self) -> bool:
        return not self._waiting and not self.open_runs

    def close(self, *, resumable: bool) -> None:
        """Unless the job is left to be resumed, the next one starts new runs."""
        with self._store:
            self._store.save_runs(replace(run, closed=not resumable) for run in self.finished_runs)


def job_of(crawler: Crawler) -> Job:
    """For the components that work on a job: they are off for a spider that has none."""
    if not isinstance(job := getattr(crawler.spider, "job", None), Job):
        raise NotConfigured
    return job
