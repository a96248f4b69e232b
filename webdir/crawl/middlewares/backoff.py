"""Waiting when a host asks the crawl to slow down. Scrapy would retry a 429 or 503 at once."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic, time
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from twisted.web.http import stringToDatetime

from webdir.helpers import internals

MAX_WAIT = 120
"""Seconds that a host may keep the crawl waiting by `Retry-After`, from its first refusal to its next answer."""
PAUSES = (1, 2, 4, 8, 16, 32)
"""Seconds to wait after each 429 in a row that does not say how long. Together they outlast a minute."""
PAUSES_IF_IN_VAIN = 2
"""How many of them a host gets once the whole series has not helped."""


@dataclass(slots=True)
class _Host:
    refusing_since: float | None = None
    pauses_in_a_row: int = 0
    max_pauses: int = len(PAUSES)
    paused_until: float = 0
    left_until: float = 0
    """Until then, its requests fail without being sent."""


class BackoffMiddleware:
    """Pauses the host's download slot, and no other."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._retries = crawler.settings.getint("RETRY_TIMES") if crawler.settings.getbool("RETRY_ENABLED") else 0
        self._hosts: dict[str, _Host] = defaultdict(_Host)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler)
        # The signal comes before the slot sends its next request; process_response would come after.
        crawler.signals.connect(middleware._downloaded, signals.response_downloaded)
        return middleware

    def process_request(self, request: Request) -> None:
        if self._hosts[internals.slot_name(self._crawler, request)].left_until > monotonic():
            self._crawler.stats.inc_value("webdir/backoff/unsent")
            raise IgnoreRequest("HTTP 429, with a Retry-After too long to wait for")

    def _downloaded(self, response: Response, request: Request) -> None:
        host = self._hosts[request.meta["download_slot"]]
        if response.status not in (429, 503):
            host.refusing_since, host.pauses_in_a_row = None, 0
            return
        if response.status == 429 and self._retries:
            request.meta["max_retry_times"] = max(self._retries, host.max_pauses)
        seconds = _seconds(response.headers.get("Retry-After") or b"")
        if seconds > 0:
            self._wait_as_asked(host, request, response.status, seconds)
        elif response.status == 429:
            self._wait_longer_each_time(host, request)

    def _wait_as_asked(self, host: _Host, request: Request, status: int, seconds: float) -> None:
        until = monotonic() + seconds
        host.refusing_since = host.refusing_since or monotonic()
        if until - host.refusing_since <= MAX_WAIT:
            self._pause(host, request, until)
            return
        request.meta["dont_retry"] = True
        if status == 429:  # which is about this crawler; a 503 may be about one page
            host.left_until = until

    def _wait_longer_each_time(self, host: _Host, request: Request) -> None:
        if host.paused_until > monotonic():
            return  # it was under way when the pause began
        if host.pauses_in_a_row < host.max_pauses:
            self._pause(host, request, monotonic() + PAUSES[host.pauses_in_a_row])
            host.pauses_in_a_row += 1
        else:
            request.meta["dont_retry"] = True
            host.max_pauses = PAUSES_IF_IN_VAIN

    def _pause(self, host: _Host, request: Request, until: float) -> None:
        host.paused_until = until
        internals.pause_slot(self._crawler, request.meta["download_slot"], until)
        self._crawler.stats.inc_value("webdir/backoff/pauses")


def _seconds(value: bytes) -> float:
    """The header gives seconds or a date."""
    if value.strip().isdigit():
        return float(value)
    with suppress(ValueError, IndexError, OverflowError):
        return float(stringToDatetime(value)) - time()  # type: ignore[no-untyped-call]
    return 0
