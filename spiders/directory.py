"""The `directory` spider."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self
from uuid import uuid4

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from webdir.crawl import responses
from webdir.crawl.arguments import check_arguments, check_feeds
from webdir.crawl.defaults import apply_defaults, apply_job_settings
from webdir.crawl.frontier import Visit
from webdir.crawl.job import Job, stopping_on_error
from webdir.crawl.logs import shorten_refusals
from webdir.crawl.requests import KEY, page_request
from webdir.crawl.responses import Answer
from webdir.crawl.site_crawler import SiteCrawler
from webdir.crawl.site_sources import site_source
from webdir.errors import WebdirError
from webdir.options import Options
from webdir.page import Page
from webdir.sites.lists import read_site_list
from webdir.sites.site import Site
from webdir.store.records import now


class _PendingVisit(NamedTuple):
    """A request under way. Its meta holds only a key to this, since a scheduler may serialise it."""

    site: SiteCrawler
    visit: Visit
    resumed: Answer | None
    """What an interrupted run had already got."""
    cached: Answer | None
    """What the last run got, to be used if the server says that nothing has changed."""


class DirectorySpider(Spider):
    """Crawls the sites that `-a sites=...` names: a text file of URLs, a TOML file, or URLs separated by commas.

    `-a only=...` refreshes just the named ones of them.
    """

    name = "directory"
    sites: str | Sequence[str] = ""
    only: str | Sequence[str] = ""
    job: Job

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._pending: dict[str, _PendingVisit] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        """Checks all that the user gave, before anything is fetched or any feed is overwritten."""
        shorten_refusals()
        spider, settings = super().from_crawler(crawler, *args, **kwargs), crawler.settings
        # Not in update_settings: `scrapy crawl` copies the project's component lists over what is set there.
        apply_defaults(settings)
        check_arguments(spider, kwargs)
        check_feeds(spider)
        sites = ",".join(spider.sites) if isinstance(spider.sites, list | tuple) else spider.sites
        arguments = {"WEBDIR_SITES": sites, "WEBDIR_ONLY": spider.only}
        options = Options.from_settings({**settings, **{name: value for name, value in arguments.items() if value}})
        listed = _listed_sites(options, settings)
        apply_job_settings(settings, listed, options)
        next_site = site_source(listed, options, settings)
        if not options.worker:
            # Not at the top: a host project loads this module for every spider.
            from webdir.build import check_build, recover_output

            recover_output(options)
            check_build(options)
        spider.job = Job(listed, next_site, options, crawler)
        return spider

    async def start(self) -> AsyncIterator[Request]:
        with stopping_on_error(self.crawler, self.job):
            self._open_sites()
        return
        yield

    def parse(self, response: Response) -> Page | None:
        return self._take_in(response.meta, response)

    def failed(self, failure: Failure) -> Page | None:
        return self._take_in(failure.request.meta, failure)  # type: ignore[attr-defined]

    def _take_in(self, meta: dict[str, Any], result: Response | Failure) -> Page | None:
        pending = self._pending.pop(meta.get(KEY, ""), None)
        # A JOBDIR may hold requests of an earlier process. The store, not the queue, says where to resume.
        if not pending or self.job.error:
            return None
        with stopping_on_error(self.crawler, self.job):
            item = self.job.take_in(pending.site, pending.visit, _answer(pending, result))
            self._request_more(pending.site)
            if pending.site.is_over:
                self._open_sites()
            return item
        return None

    def _open_sites(self) -> None:
        while site := self.job.open_next_site():
            self._request_more(site)

    def _request_more(self, site: SiteCrawler) -> None:
        # Straight to the engine: the frontier has done the spider middlewares' work of depth, length and repeats.
        while visit := site.next_visit(max(1, self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))):
            resumed = site.history.resumed(visit.url)
            cached = None if resumed else site.history.cached(visit.url, site.owns)
            self.crawler.engine.crawl(self._request(_PendingVisit(site, visit, resumed, cached)))
        self.job.finish_if_over(site)

    def _request(self, pending: _PendingVisit) -> Request:
        self._pending[key := uuid4().hex] = pending
        previous = pending.cached.fetch if pending.cached else None
        request = page_request(pending.visit.url, pending.site.site, key, previous, is_resumed=bool(pending.resumed))
        request.errback = self.failed
        return request


def _answer(pending: _PendingVisit, result: Response | Failure) -> Answer:
    site, visit, resumed, cached = pending
    if resumed:
        return resumed
    if isinstance(result, Failure):
        return responses.failed(visit.url, result.value or Exception())
    if result.status == 304 and cached and cached.page:
        responses.obey_headers(cached.page, result.headers)
        return Answer(replace(cached.fetch, status=304, error="", time=now()), cached.page)
    return responses.read(visit.url, result, site.site, site.owns)


def _listed_sites(options: Options, settings: BaseSettings) -> list[Site]:
    if not options.sites:
        raise WebdirError("name the sites to crawl: -a sites=FILE, or -a sites=URL,URL")
    depth = settings.getint("DEPTH_LIMIT") or None
    return [
        replace(site, max_depth=depth) if site.max_depth is None else site for site in read_site_list(options.sites)
    ]
