"""The `directory` spider."""

import logging
from collections.abc import AsyncIterator, Iterator
from dataclasses import replace
from typing import Any, Self
from uuid import uuid4

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response
from twisted.python.failure import Failure

from webdir.crawl import responses
from webdir.crawl.close import stopping_on_error
from webdir.crawl.defaults import apply_defaults
from webdir.crawl.frontier import Visit
from webdir.crawl.job import Job
from webdir.crawl.resume import RESUMED
from webdir.crawl.site_run import SiteRun
from webdir.errors import WebdirError
from webdir.options import Options
from webdir.page import Page
from webdir.runs import Fetch, now
from webdir.sitelist import read_site_list

logger = logging.getLogger(__name__)

VISIT = "webdir_visit"


class DirectorySpider(Spider):
    """Crawls the sites that `-a sites=...` names: a text file of URLs, a TOML file, or URLs separated by commas."""

    name = "directory"
    sites = ""
    job: Job

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._under_way: dict[str, tuple[SiteRun, Visit]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        """Checks all that the user gave, before anything is fetched or any feed is overwritten."""
        spider = super().from_crawler(crawler, *args, **kwargs)
        if not spider.sites:
            raise WebdirError("name the sites to crawl: -a sites=FILE, or -a sites=URL,URL")
        # Not in update_settings: `scrapy crawl` copies the project's component lists over what is set there.
        apply_defaults(crawler.settings)
        options = Options.from_settings(crawler.settings)
        sites = read_site_list(str(spider.sites))
        if depth := crawler.settings.getint("DEPTH_LIMIT"):
            sites = [replace(site, max_depth=depth) if site.max_depth is None else site for site in sites]
        spider.job = Job(sites, options)
        crawler.signals.connect(spider._skip_other_media, signals.headers_received)
        for signal in (signals.item_scraped, signals.item_dropped, signals.item_error):
            crawler.signals.connect(spider._item_done, signal)
        return spider

    async def start(self) -> AsyncIterator[Request]:
        with stopping_on_error(self.crawler, self.job):
            self._open_sites()
        return
        yield

    def parse(self, response: Response) -> Iterator[Page]:
        return self._take_in(response.meta, response)

    def failed(self, failure: Failure) -> Iterator[Page]:
        return self._take_in(failure.request.meta, failure)  # type: ignore[attr-defined]

    def _take_in(self, meta: dict[str, Any], answer: Response | Failure) -> Iterator[Page]:
        if meta.get(VISIT) not in self._under_way:
            return  # left in a JOBDIR by an earlier process; the store, not the queue, says where to resume
        site, visit = self._under_way.pop(meta[VISIT])
        with stopping_on_error(self.crawler, self.job):
            fetch, page = self._observe(site, visit, answer)
            if site.advance(visit, fetch, page) and page:
                self.job.expect(fetch, page)
                yield page
            else:
                self.job.record(site, fetch, page)
            self._request_more(site)
            self._open_sites()

    @staticmethod
    def _observe(site: SiteRun, visit: Visit, answer: Response | Failure) -> tuple[Fetch, Page | None]:
        if resumed := site.resumed(visit):
            return resumed, site.stored_page(resumed)
        if isinstance(answer, Failure):
            return responses.failed_fetch(visit.url, answer.value or Exception()), None
        if answer.status == 304 and (previous := site.previous(visit)):
            return replace(previous, status=304, time=now()), site.stored_page(previous)
        try:
            return responses.fetch_of(visit.url, answer), responses.page_of(visit.url, answer, site.site, site.owns)
        except Exception as error:  # one unreadable page must not stall its site
            logger.exception("Could not read %s", visit.url)
            return responses.failed_fetch(visit.url, error), None

    def _open_sites(self) -> None:
        while site := self.job.open_next_site():
            self._request_more(site)

    def _request_more(self, site: SiteRun) -> None:
        # Straight to the engine: the frontier has done the spider middlewares' work of depth, length and repeats.
        while visit := site.next_visit(self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")):
            self._under_way[name := uuid4().hex] = site, visit
            meta = {
                VISIT: name,
                RESUMED: bool(site.resumed(visit)),
                "dont_redirect": True,
                "handle_httpstatus_all": True,
            }
            headers = responses.conditions(site.previous(visit))
            self.crawler.engine.crawl(
                Request(visit.url, headers=headers, meta=meta, errback=self.failed, dont_filter=True)
            )
        self.job.finish_if_over(site.site.id)

    def _item_done(self, item: object) -> None:
        if isinstance(item, Page):
            with stopping_on_error(self.crawler, self.job):
                self.job.forget(item)
                self.job.finish_if_over(item.site)
                self._open_sites()

    def _skip_other_media(self, headers: Headers, request: Request) -> None:
        """A download behind a URL that looks like a page's is dropped as soon as its type is known."""
        if VISIT in request.meta and not responses.is_html(headers):
            raise StopDownload(fail=False)
