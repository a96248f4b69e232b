"""`WEBDIR_FEED`: a directory from the pages that a host project's own spider fetches anyway."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from webdir import urls
from webdir.build import check_build, recover_output
from webdir.crawl import responses
from webdir.crawl.extensions.close import publish
from webdir.crawl.job import job_of
from webdir.crawl.logs import shorten_refusals
from webdir.crawl.recorder import RunRecorder, sites_of
from webdir.crawl.responses import Answer
from webdir.errors import WebdirError
from webdir.options import Options
from webdir.sites.lists import read_site_list
from webdir.sites.site import Site
from webdir.store.records import Fetch

logger = logging.getLogger(__name__)

# A spider that stops at a limit of its own has fetched what it was meant to.
LIMITS = ("closespider_pagecount", "closespider_itemcount", "closespider_timeout")


class FeedListener:
    """Only listens to signals, so the spider's requests, items, pipelines and feeds stay as they were."""

    def __init__(self, crawler: Crawler, options: Options) -> None:
        self._crawler, self._options = crawler, options
        start_urls = filter(None, map(_resolved, getattr(crawler.spider, "start_urls", ())))
        listed = read_site_list(options.sites) if options.sites else sites_of(start_urls)
        recover_output(options)
        check_build(options)
        self._recorder = RunRecorder(options.store, listed, takes_any_host=not options.sites)
        self._redirected: set[str] = set()
        self._error: WebdirError | None = None
        if crawler.settings["JOBDIR"]:
            self._recorder.resume()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        shorten_refusals()
        options = Options.from_settings(crawler.settings)
        if not options.feed or job_of(crawler):
            raise NotConfigured
        listener = cls(crawler, options)
        crawler.signals.connect(listener._record_redirect, signals.request_scheduled)
        crawler.signals.connect(listener._record_response, signals.response_received)
        crawler.signals.connect(listener._publish, signals.spider_closed)
        return listener

    def _record_redirect(self, request: Request) -> None:
        """A redirect whose target is then filtered as a repeat gives no response, so it is noted when scheduled."""
        if not request.meta.get("redirect_urls"):
            return
        url, target = _resolved(request.meta["redirect_urls"][-1]), _resolved(request.url)
        # Only once: a spider that hands a response's meta on to its links hands its redirects on too.
        if not url or not target or url in self._redirected:
            return
        if site := self._recorder.site_of(url):
            self._redirected.add(url)
            reason = request.meta["redirect_reasons"][-1]  # a status, or "meta refresh"
            status = reason if isinstance(reason, int) else 302
            self._record(site, Answer(Fetch(url, status, location=target)))

    def _record_response(self, response: Response, request: Request) -> None:
        url = _resolved(response.url)
        is_visit = request.method == "GET" and request.callback is not NO_CALLBACK  # not robots.txt, nor media
        if not is_visit or not url:
            return
        if site := self._recorder.site_of(url):
            self._record(site, responses.read(url, response, site, partial(self._recorder.owns, site)))

    def _record(self, site: Site, answer: Answer) -> None:
        if not self._error:
            with self._noting_error():
                self._recorder.record(site, answer)

    def _publish(self, reason: str) -> None:
        is_at_limit = reason in LIMITS and not self._crawler.settings["JOBDIR"]  # with a JOBDIR, a limit is a pause
        with self._noting_error(), closing(self._recorder):
            if reason != "finished" and not is_at_limit:
                raise WebdirError(f"the crawl was cut short ({reason})")
            if not self._error:
                runs = self._recorder.finish(limit=reason if is_at_limit else "")
                publish(self._crawler, self._options, runs)
        if self._error:
            logger.error("Nothing was published: %s", self._error)

    @contextmanager
    def _noting_error(self) -> Iterator[None]:
        """The directory's trouble is no reason to stop the host's crawl."""
        try:
            yield
        except WebdirError as error:
            self._error = self._error or error


def _resolved(url: str) -> str | None:
    return urls.resolve(url, urls.without_fragment(url))
