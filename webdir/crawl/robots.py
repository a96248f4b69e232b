"""robots.txt as RFC 9309 reads it, with `Crawl-delay`.

Scrapy's own middleware reads a 503 as "allow all", ignores `Crawl-delay`, and follows a redirect anywhere.
"""

from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import RobotParser
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.misc import build_from_crawler, load_object
from twisted.internet.defer import DeferredLock

from webdir import urls
from webdir.crawl.responses import redirect_target
from webdir.runs import BLOCKED

MAX_REDIRECTS = 5
MAX_BYTES = 512 * 1024
MAX_CRAWL_DELAY = 120


@dataclass(frozen=True, slots=True)
class _Rules:
    parser: RobotParser | None = None
    delay: float = 0
    refusal: str = ""
    """Why nothing on the host may be fetched."""


class RobotsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"].partition("/")[0]
        self._rules: dict[str, _Rules] = {}
        self._locks: dict[str, DeferredLock] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        middleware = cls(crawler)
        crawler.signals.connect(middleware._keep_delay, signals.request_reached_downloader)
        crawler.signals.connect(middleware._keep_delay, signals.response_downloaded)
        return middleware

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        rules = self._rules.get(origin := _origin(request)) or await self._load(origin)
        if rules.refusal or (rules.parser and not rules.parser.allowed(request.url, self._agent)):
            self._crawler.stats.inc_value("robotstxt/forbidden")
            raise IgnoreRequest(rules.refusal or BLOCKED)

    async def _load(self, origin: str) -> _Rules:
        lock = self._locks.setdefault(origin, DeferredLock())
        await maybe_deferred_to_future(lock.acquire())
        try:
            if origin not in self._rules:
                self._rules[origin] = await self._download(f"{origin}/robots.txt")
        finally:
            lock.release()
        return self._rules[origin]

    async def _download(self, url: str) -> _Rules:
        for _ in range(MAX_REDIRECTS + 1):
            request = Request(url, NO_CALLBACK, meta={"dont_obey_robotstxt": True, "dont_redirect": True})
            try:
                response = await self._crawler.engine.download_async(request)
            except Exception as error:  # whatever the cause, the rules are unknown
                return _Rules(refusal=str(error) or type(error).__name__)
            if response.status >= 500 or response.status == 429:
                return _Rules(refusal=f"robots.txt answers HTTP {response.status}")
            if 200 <= response.status < 300:
                return self._parse(response.body)
            if not (target := redirect_target(response)) or not _may_hold_rules(url, target):
                break
            url = target
        return _Rules()

    def _parse(self, body: bytes) -> _Rules:
        parser_class = load_object(self._crawler.settings["ROBOTSTXT_PARSER"])
        parser: RobotParser = build_from_crawler(parser_class, self._crawler, body[:MAX_BYTES])
        delay = parser.crawl_delay(self._agent) or 0
        if delay > MAX_CRAWL_DELAY:
            return _Rules(refusal=f"{BLOCKED}: its Crawl-delay of {delay:g} s is past the limit of {MAX_CRAWL_DELAY} s")
        return _Rules(parser, delay)

    def _keep_delay(self, request: Request) -> None:
        """Called around each download, since AutoThrottle lowers a slot's delay and idle slots are made anew."""
        rules = self._rules.get(_origin(request))
        if rules and rules.delay and (slot := self._crawler.engine.downloader.slots.get(request.meta["download_slot"])):
            slot.delay, slot.jitter = max(slot.delay, rules.delay), 0


def _origin(request: Request) -> str:
    parts = urlparse_cached(request)
    return f"{parts.scheme}://{parts.netloc}"


def _may_hold_rules(url: str, target: str) -> bool:
    """A redirect is followed within its host or to another robots.txt, and never to a stranger's page."""
    host, target_host = (urls.location(address).partition("/")[0] for address in (url, target))
    return host == target_host or urlsplit(target).path == "/robots.txt"
