"""Stopping at once when told to. Scrapy would first send every request that waits its turn, at the polite pace."""

from typing import NoReturn, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.utils.asyncio import create_looping_call

from webdir.helpers import internals

SECONDS_BETWEEN_CHECKS = 0.2


class StoppingMiddleware:
    """Drops the queued requests. The spider hears nothing of them, so a resumed crawl makes them again."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        # Scrapy has no signal for the moment at which a crawl begins to close.
        self._timer = create_looping_call(self._drop_if_closing)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler)
        crawler.signals.connect(middleware._opened, signals.spider_opened)
        crawler.signals.connect(middleware._closed, signals.spider_closed)
        return middleware

    def process_exception(self, request: Request, exception: Exception) -> None:
        if internals.is_closing(self._crawler):
            self._crawler.stats.inc_value("webdir/requests/dropped_on_stop")
            abandon(request)

    def _opened(self) -> None:
        self._timer.start(SECONDS_BETWEEN_CHECKS, now=False)

    def _closed(self) -> None:
        if self._timer.running:
            self._timer.stop()

    def _drop_if_closing(self) -> None:
        if internals.is_closing(self._crawler):
            internals.drop_queued_requests(self._crawler, IgnoreRequest("the crawl is stopping"))


def abandon(request: Request) -> NoReturn:
    """Ends the request without its errback, which would count it as a failure of the site."""
    request.errback = None
    raise IgnoreRequest("the crawl is stopping")
