"""Downloading one page as a crawl would: with its name, its limits and its regard for robots.txt."""

from collections.abc import AsyncIterator, Mapping
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response
from scrapy.settings import Settings
from twisted.python.failure import Failure

from webdir.crawl import responses
from webdir.crawl.defaults import apply_defaults
from webdir.errors import WebdirError


def fetch_page(spellings: list[str], user_settings: Mapping[str, Any]) -> tuple[str, str]:
    """The URL after any redirects, and the HTML. `spellings` are tried in turn. It can run once in a process."""
    settings = Settings({"LOG_LEVEL": "CRITICAL"})
    settings.setdict(dict(user_settings), priority="cmdline")
    apply_defaults(settings)
    # These store and report a whole crawl.
    settings.set("ITEM_PIPELINES", {}, priority="cmdline")
    settings["EXTENSIONS"].clear()

    outcomes: list[Response | BaseException] = []
    process = AsyncCrawlerProcess(settings)
    process.crawl(_SinglePageSpider, spellings=spellings, outcomes=outcomes)
    process.start()

    if not outcomes:
        raise WebdirError(f"cannot read {spellings[0]}: the download was stopped")
    response = outcomes[-1]
    if isinstance(response, BaseException):
        raise WebdirError(f"cannot read {spellings[-1]}: {responses.cause(response)}")
    if not 200 <= response.status < 300:
        raise WebdirError(f"{response.url} answers HTTP {response.status}: save it from a browser, and give that file")
    if not responses.is_page(response):
        raise WebdirError(f"{response.url} is not an HTML page: if it is a list, download it and give that file")
    return response.url, responses.decode(response, None)[1]


class _SinglePageSpider(Spider):
    name = "single-page"
    spellings: list[str]
    outcomes: list[Response | BaseException]
    """What came of each spelling that was tried."""

    async def start(self) -> AsyncIterator[Request]:
        yield self._next_request()

    def parse(self, response: Response) -> None:
        self.outcomes.append(response)

    def _failed(self, failure: Failure) -> Request | None:
        # For a status such as 404, Scrapy raises an error that holds the response.
        self.outcomes.append(getattr(failure.value, "response", None) or failure.value or Exception())
        return self._next_request() if len(self.outcomes) < len(self.spellings) else None

    def _next_request(self) -> Request:
        url = self.spellings[len(self.outcomes)]
        return Request(url, errback=self._failed, dont_filter=True, meta={"download_slot": url.split("/")[2]})
