"""robots.txt as RFC 9309 reads it, with `Crawl-delay`.

Scrapy's own middleware reads a 503 as "allow all", ignores `Crawl-delay`, and follows a redirect anywhere.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from time import monotonic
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
from webdir.crawl.defaults import ROBOT_NAME
from webdir.crawl.requests import SITEMAPS
from webdir.crawl.responses import cause, redirect_target
from webdir.helpers import internals
from webdir.store.records import Fault

MAX_REDIRECTS = 5
MAX_BYTES = 512 * 1024
MAX_CRAWL_DELAY = 120
SECONDS_KEPT = 24 * 3600
SECONDS_KEPT_IF_REFUSED = 60

_SITEMAP = re.compile(r"^[\ufeff \t]*sitemap[ \t]*:[ \t]*(\S+)", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True, slots=True)
class _Rules:
    parser: RobotParser | None = None
    delay: float = 0
    sitemaps: tuple[str, ...] = ()
    refusal: str = ""
    """Why nothing on the host may be fetched."""
    time: float = field(default_factory=monotonic)

    @property
    def is_fresh(self) -> bool:
        return monotonic() - self.time < (SECONDS_KEPT_IF_REFUSED if self.refusal else SECONDS_KEPT)


class RobotsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"] or ROBOT_NAME
        # The parser matches any word of the agent, so ours goes by its name alone.
        self._agent = ROBOT_NAME if agent.startswith(f"{ROBOT_NAME}/") else agent
        self._rules: dict[str, _Rules] = {}
        self._locks: dict[str, DeferredLock] = defaultdict(DeferredLock)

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
        rules = self._fresh_rules(request) or await self._load(request)
        request.meta[SITEMAPS] = list(rules.sitemaps)
        if rules.refusal or (rules.parser and not rules.parser.allowed(request.url, self._agent)):
            self._crawler.stats.inc_value("robotstxt/forbidden")
            raise IgnoreRequest(rules.refusal or Fault.ROBOTS.worded())

    def _fresh_rules(self, request: Request) -> _Rules | None:
        rules = self._rules.get(_origin(request))
        return rules if rules and rules.is_fresh else None

    async def _load(self, request: Request) -> _Rules:
        origin, slot = _origin(request), request.meta.get("download_slot")
        await maybe_deferred_to_future(self._locks[origin].acquire())
        try:
            self._rules[origin] = self._fresh_rules(request) or await self._download(f"{origin}/robots.txt", slot)
            return self._rules[origin]
        finally:
            self._locks[origin].release()

    async def _download(self, url: str, slot: str | None) -> _Rules:
        meta = {"dont_obey_robotstxt": True, "dont_redirect": True, "download_slot": slot}
        for _ in range(MAX_REDIRECTS + 1):
            try:
                response = await self._crawler.engine.download_async(Request(url, NO_CALLBACK, meta=meta))
            except Exception as error:  # whatever the cause, the rules are unknown
                is_too_large = Fault.of(cause(error)) is Fault.PAST_LIMIT
                return _Rules(refusal="robots.txt is too large" if is_too_large else cause(error))
            if response.status >= 500 or response.status == 429:
                return _Rules(refusal=f"robots.txt answers HTTP {response.status}")
            if 200 <= response.status < 300:
                return self._parse(response.body)
            if not (target := redirect_target(response)) or not _may_hold_rules(url, target):
                break
            url = target
        return _Rules()

    def _parse(self, body: bytes) -> _Rules:
        if len(body) > MAX_BYTES:
            body = b"\n".join(body[:MAX_BYTES].splitlines()[:-1])  # half a rule would match more than the whole
        parser_class = load_object(self._crawler.settings["ROBOTSTXT_PARSER"])
        parser: RobotParser = build_from_crawler(parser_class, self._crawler, body)
        delay = parser.crawl_delay(self._agent) or 0
        if delay > MAX_CRAWL_DELAY:
            reason = f"its Crawl-delay of {delay:g} s is past the limit of {MAX_CRAWL_DELAY} s"
            return _Rules(refusal=f"{Fault.ROBOTS.worded()}: {reason}")
        lines = b"\n".join(body.splitlines()).decode(errors="replace")
        return _Rules(parser, delay, tuple(_SITEMAP.findall(lines)))

    def _keep_delay(self, request: Request) -> None:
        """Called around each download, since AutoThrottle lowers a slot's delay and idle slots are made anew."""
        rules = self._rules.get(_origin(request))
        if rules and rules.delay:
            internals.raise_slot_delay(self._crawler, request.meta["download_slot"], rules.delay)


def _origin(request: Request) -> str:
    parts = urlparse_cached(request)
    return f"{parts.scheme}://{parts.netloc}"


def _may_hold_rules(url: str, target: str) -> bool:
    """A redirect is followed within its host or to another robots.txt, and never to a stranger's page."""
    host, target_host = (urls.location(address).partition("/")[0] for address in (url, target))
    return host == target_host or urlsplit(target).path.endswith("robots.txt")
