"""Keeps off the network what the crawl has no use for."""

from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response

from webdir.crawl import responses
from webdir.crawl.requests import ANY_TYPE, KEY, RESUMED


class UnneededDownloadsMiddleware:
    """Spares two kinds of download.

    A page that an interrupted run had already got is answered with an empty response, and the spider takes the real
    answer from the store. A file behind a URL that looks like a page's is dropped as soon as its type is known.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler)
        crawler.signals.connect(middleware._stop_unless_html, signals.headers_received)
        return middleware

    def process_request(self, request: Request) -> Response | None:
        if not request.meta.get(RESUMED):
            return None
        self._crawler.stats.inc_value("webdir/requests/resumed")
        return Response(request.url, flags=["resumed"])

    def _stop_unless_html(self, headers: Headers, request: Request) -> None:
        if KEY in request.meta and not request.meta[ANY_TYPE] and not responses.is_html(headers):
            self._crawler.stats.inc_value("webdir/requests/not_html")
            raise StopDownload(fail=False)
