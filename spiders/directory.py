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
from webdir.crawl.checks import Probe
from webdir.crawl.defaults import apply_defaults, apply_job_settings
from webdir.crawl.frontier import Visit
from webdir.crawl.job import Job, stopping_on_error
from webdir.crawl.logs import shorten_refusals
from webdir.crawl.requests import KEY, SITEMAPS, page_request
from webdir.crawl.responses import Answer
from webdir.crawl.site_crawler import SiteCrawler
from webdir.crawl.site_sources import check_store_has_the_rest, site_source
from webdir.errors import WebdirError
from webdir.options import Options, project_file
from webdir.page import Page
from webdir.sites.lists import read_site_list
from webdir.sites.site import Site
from webdir.store.records import Fetch, now


class _Pending(NamedTuple):
    """A request under way. Its meta holds only a key to this, since a scheduler may serialise it."""

    site: SiteCrawler
    wanted: Visit | Probe
    resumed: Answer | None = None
    """What an interrupted run had already got."""
    cached: Answer | None = None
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
        self._pending: dict[str, _Pending] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        """Checks all that the user gave, before anything is fetched or any feed is overwritten."""
        shorten_refusals()
        spider, settings = super().from_crawler(crawler, *args, **kwargs), crawler.settings
        settings.setdict(project_file.project_settings(), priority=project_file.PRIORITY)
        # Not in update_settings: `scrapy crawl` copies the project's component lists over what is set there.
        apply_defaults(settings, is_subclass=cls is not DirectorySpider)
        check_arguments(spider, kwargs)
        check_feeds(spider)
        sites = ",".join(spider.sites) if isinstance(spider.sites, list | tuple) else spider.sites
        arguments = {"WEBDIR_SITES": sites, "WEBDIR_ONLY": spider.only}
        options = Options.from_settings({**settings, **{name: value for name, value in arguments.items() if value}})
        listed = _listed_sites(options, settings)
        apply_job_settings(settings, listed, options)
        source = site_source(listed, options, settings)
        if not options.worker:
            # Not at the top: a host project loads this module for every spider.
            from webdir.build import check_build, recover_output

            recover_output(options)
            check_build(options)
            check_store_has_the_rest(listed, options)
        spider.job = Job(listed, source, options, crawler)
        return spider

    async def start(self) -> AsyncIterator[Request]:
        await self.job.servers.look_up()
        with stopping_on_error(self.crawler, self.job):
            self._open_sites()
        return
        yield

    def parse(self, response: Response) -> list[Page]:
        return self._take_in(response.meta, response)

    def failed(self, failure: Failure) -> list[Page]:
        return self._take_in(failure.request.meta, failure)  # type: ignore[attr-defined]

    def _take_in(self, meta: dict[str, Any], result: Response | Failure) -> list[Page]:
        pending = self._pending.pop(meta.get(KEY, ""), None)
        # A JOBDIR may hold requests of an earlier process. The store, not the queue, says where to resume.
        if not pending or self.job.error:
            return []
        pending.site.sitemaps.update(dict.fromkeys(meta.get(SITEMAPS, ())))
        with stopping_on_error(self.crawler, self.job):
            items = self.job.take_in(pending.site, pending.wanted, _answer(pending, result))
            self._request_more(pending.site)
            if pending.site.is_over:
                self._open_sites()
            return items
        return []

    def _open_sites(self) -> None:
        while site := self.job.open_next_site():
            self._request_more(site)

    def _request_more(self, site: SiteCrawler) -> None:
        # Straight to the engine: the frontier has done the spider middlewares' work of depth, length and repeats.
        while wanted := site.next_request(max(1, self.settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))):
            pending = _Pending(site, wanted)
            if isinstance(wanted, Visit):
                resumed = site.history.resumed(wanted.url)
                cached = None if resumed else site.history.cached(wanted.url, site.owns)
                pending = _Pending(site, wanted, resumed, cached)
            self.crawler.engine.crawl(self._request(pending))
        self.job.finish_if_over(site)

    def _request(self, pending: _Pending) -> Request:
        key = uuid4().hex
        self._pending[key] = pending
        site, wanted, resumed, cached = pending
        if isinstance(wanted, Probe) and wanted.wants_body:
            request = page_request(wanted.url, replace(site.site, render=False), key, any_type=True)
        else:
            previous = cached.fetch if cached else None
            request = page_request(wanted.url, site.site, key, previous, is_resumed=bool(resumed))
        request.errback = self.failed
        return request


def _answer(pending: _Pending, result: Response | Failure) -> Answer:
    site, wanted, resumed, cached = pending
    if resumed:
        return resumed
    if isinstance(result, Failure):
        return responses.failed(wanted.url, result.value or Exception())
    if isinstance(wanted, Probe) and wanted.wants_body:
        wanted.body = result.body
        return Answer(Fetch(wanted.url, result.status, location=responses.redirect_target(result) or ""))
    if result.status == 304 and cached and cached.page:
        responses.obey_headers(cached.page, result.headers)
        return Answer(replace(cached.fetch, status=304, error="", time=now()), cached.page)
    return responses.read(wanted.url, result, site.site, site.owns)


def _listed_sites(options: Options, settings: BaseSettings) -> list[Site]:
    if not options.sites:
        raise WebdirError("name the sites to crawl: `webdir crawl FILE`, `-a sites=FILE`, or `sites` in webdir.toml")
    depth = settings.getint("DEPTH_LIMIT") or None
    return [
        replace(site, max_depth=depth) if site.max_depth is None else site for site in read_site_list(options.sites)
    ]
