"""Asking whether links work, as politely as a crawl: by its name, with its pauses and its regard for robots.txt."""

import asyncio
import ipaddress
import socket
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from typing import Any, Self
from urllib.parse import urlsplit

from scrapy import Request, Spider, signals
from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.exceptions import CannotResolveHostError, IgnoreRequest, StopDownload
from scrapy.http import Response
from scrapy.settings import Settings
from twisted.python.failure import Failure

from webdir.crawl import responses
from webdir.crawl.defaults import apply_defaults
from webdir.errors import WebdirError
from webdir.publish.checked_links import LinkResult, LinkState

MAX_REDIRECTS = 10
PARALLEL_REQUESTS = 32
DEAD_STATUSES = (404, 410)

_LINK = "webdir_link"
_REDIRECTS = "webdir_redirects"
_NO_HOST = responses.cause(CannotResolveHostError())


def check_links(links: Sequence[str], sites: Iterable[str], user_settings: Mapping[str, Any]) -> dict[str, LinkResult]:
    """`sites` are the URLs of the directory's sites. It can run once in a process."""
    settings = Settings({"LOG_LEVEL": "CRITICAL", "CONCURRENT_REQUESTS": PARALLEL_REQUESTS})
    settings.setdict(dict(user_settings), priority="cmdline")
    settings.set("WEBDIR_ARCHIVE", None, priority="cmdline")  # with it, a Crawl-delay would not be kept
    apply_defaults(settings)
    # These store and report a whole crawl.
    settings.set("ITEM_PIPELINES", {}, priority="cmdline")
    settings["EXTENSIONS"].clear()
    # A public site must not be able to aim our requests at the network that we run in.
    if not any(map(is_private, sites)):
        settings["DOWNLOADER_MIDDLEWARES"][PublicHostsMiddleware] = 10

    results: dict[str, LinkResult] = {}
    process = AsyncCrawlerProcess(settings)
    process.crawl(_LinkSpider, links=links, results=results)
    process.start()
    if len(results) < len(links):
        raise WebdirError(f"the check was stopped after {len(results):,} of {len(links):,} links; nothing was saved")
    return doubting_our_network(results)


def doubting_our_network(results: dict[str, LinkResult]) -> dict[str, LinkResult]:
    """A machine that is offline finds no host, so that tells of a link only if some other host has answered."""
    if any(result.state is LinkState.WORKS for result in results.values()):
        return results
    unknown = LinkResult(LinkState.UNKNOWN, f"{_NO_HOST}; is this machine offline?")
    return {url: unknown if result.problem == _NO_HOST else result for url, result in results.items()}


def is_private(url: str) -> bool:
    """Whether its host has an address that is not on the public internet. A host that is not found has none."""
    try:
        found = socket.getaddrinfo(urlsplit(url).hostname, None)
    except (OSError, ValueError):
        return False
    return any(not ipaddress.ip_address(address[0]).is_global for *_, address in found)


class PublicHostsMiddleware:
    """Sees every request, those for redirects and for robots.txt too."""

    async def process_request(self, request: Request) -> None:
        if await asyncio.to_thread(is_private, request.url):
            raise IgnoreRequest("it leads into a private network")


class _LinkSpider(Spider):
    """It asks with GET, which servers answer more truly than HEAD, and hangs up after the headers."""

    name = "link-check"
    links: Sequence[str]
    results: dict[str, LinkResult]

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        crawler.signals.connect(spider._hang_up, signals.headers_received)
        return spider

    async def start(self) -> AsyncIterator[Request]:
        for link in self.links:
            yield self._request(link, link, redirects=0)

    def _request(self, url: str, link: str, redirects: int) -> Request:
        meta = {
            _LINK: link,
            _REDIRECTS: redirects,
            "dont_redirect": True,
            "handle_httpstatus_all": True,
            "download_slot": url.split("/")[2],
        }
        return Request(url, errback=self._failed, dont_filter=True, meta=meta)

    def _hang_up(self, request: Request) -> None:
        if _LINK in request.meta:
            raise StopDownload(fail=False)

    def parse(self, response: Response) -> Request | None:
        link, redirects = response.meta[_LINK], response.meta[_REDIRECTS]
        target = responses.redirect_target(response)
        if target and redirects < MAX_REDIRECTS:
            return self._request(target, link, redirects + 1)
        if 200 <= response.status < 300:
            self.results[link] = LinkResult(LinkState.WORKS)
        else:
            state = LinkState.DEAD if response.status in DEAD_STATUSES else LinkState.UNKNOWN
            self.results[link] = LinkResult(state, "redirects without end" if target else f"HTTP {response.status}")
        return None

    def _failed(self, failure: Failure) -> None:
        problem = responses.cause(failure.value or Exception())
        link = failure.request.meta[_LINK]  # type: ignore[attr-defined]
        self.results[link] = LinkResult(LinkState.DEAD if problem == _NO_HOST else LinkState.UNKNOWN, problem)
