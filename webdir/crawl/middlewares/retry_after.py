"""`Retry-After` on a 429 or 503. Scrapy retries these at once."""

from contextlib import suppress
from time import monotonic, time
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from twisted.web.http import stringToDatetime

from webdir.helpers import internals

MAX_WAIT = 120
"""Seconds that a host may keep the crawl waiting, from its first refusal to its next answer."""


class RetryAfterMiddleware:
    """Pauses the host's download slot, and no other."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._refusing_since: dict[str, float] = {}
        self._left_until: dict[str, float] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler)
        # The signal comes before the slot sends its next request; process_response would come after.
        crawler.signals.connect(middleware._downloaded, signals.response_downloaded)
        return middleware

    def process_request(self, request: Request) -> None:
        if self._left_until.get(internals.slot_name(self._crawler, request), 0) > monotonic():
            self._crawler.stats.inc_value("webdir/backoff/unsent")
            raise IgnoreRequest("HTTP 429, with a Retry-After too long to wait for")

    def _downloaded(self, response: Response, request: Request) -> None:
        host = request.meta["download_slot"]
        if response.status not in (429, 503):
            self._refusing_since.pop(host, None)
        elif (wait := _seconds(response.headers.get("Retry-After") or b"")) > 0:
            until = monotonic() + wait
            if until - self._refusing_since.setdefault(host, monotonic()) <= MAX_WAIT:
                self._crawler.stats.inc_value("webdir/backoff/pauses")
                internals.pause_slot(self._crawler, host, until)
            else:
                request.meta["dont_retry"] = True
                if response.status == 429:  # which is about this crawler; a 503 may be about one page
                    self._left_until[host] = until


def _seconds(value: bytes) -> float:
    """The header gives seconds or a date."""
    if value.strip().isdigit():
        return float(value)
    with suppress(ValueError, IndexError, OverflowError):
        return float(stringToDatetime(value)) - time()  # type: ignore[no-untyped-call]
    return 0
