"""robots.txt as RFC 9309 reads it, with `Crawl-delay`.

Scrapy's own middleware reads a 503 as "allow all" and ignores `Crawl-delay`.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from time import monotonic
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import RobotParser
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.misc import build_from_crawler, load_object
from twisted.internet.defer import DeferredLock

from webdir.crawl.defaults import ROBOT_NAME
from webdir.crawl.network.causes import cause
from webdir.crawl.requests import SITE, SITEMAPS, Trust, trust_of
from webdir.crawl.responses import redirect_target
from webdir.helpers import internals
from webdir.store.records import Fault

MAX_REDIRECTS = 5
MAX_BYTES = 512 * 1024
MAX_CRAWL_DELAY = 120
SECONDS_KEPT = 24 * 3600
SECONDS_KEPT_IF_REFUSED = 60

_Key = tuple[str, Trust]
# What follows the name, such as a version copied from a log, is no part of it. The parser would take it to be.
_OUR_GROUP = re.compile(rf"(user-agent[ \t]*:[ \t]*{ROBOT_NAME})[/ (][^\r\n]*".encode(), re.IGNORECASE)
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
        if Fault.of(self.refusal) is Fault.OUR_MACHINE:
            return monotonic() - self.time < 1  # the host is not to blame, so it is asked again
        return monotonic() - self.time < (SECONDS_KEPT_IF_REFUSED if self.refusal else SECONDS_KEPT)


class RobotsMiddleware:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        agent = crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"] or ROBOT_NAME
        # The parser matches any word of the agent, so ours goes by its name alone.
        self._agent = ROBOT_NAME if agent.startswith(f"{ROBOT_NAME}/") else agent
        self._rules: dict[_Key, _Rules] = {}
        self._locks: dict[_Key, DeferredLock] = defaultdict(DeferredLock)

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
        rules = self._rules.get(_key(request))
        return rules if rules and rules.is_fresh else None

    async def _load(self, request: Request) -> _Rules:
        key = _key(request)
        await maybe_deferred_to_future(self._locks[key].acquire())
        try:
            self._rules[key] = self._fresh_rules(request) or await self._download(request)
            return self._rules[key]
        finally:
            self._locks[key].release()

    async def _download(self, request: Request) -> _Rules:
        url = f"{_origin(request)}/robots.txt"
        meta = {"dont_obey_robotstxt": True, "dont_redirect": True}
        meta |= {name: request.meta[name] for name in ("download_slot", SITE) if name in request.meta}
        for _ in range(MAX_REDIRECTS + 1):
            try:
                response = await self._crawler.engine.download_async(Request(url, NO_CALLBACK, meta=meta))
            except Exception as error:  # whatever the cause, the rules are unknown
                is_too_large = Fault.of(cause(error)) is Fault.PAST_LIMIT
                return _Rules(refusal="robots.txt is too large" if is_too_large else cause(error))
            if response.status == 429:
                return _Rules(refusal="robots.txt answers HTTP 429, too many requests: raise DOWNLOAD_DELAY")
            if response.status >= 500:
                return _Rules(refusal=f"robots.txt answers HTTP {response.status}")
            if 200 <= response.status < 300:
                return self._parse(response.body)
            if not (target := redirect_target(response)):
                break
            url = target
        return _Rules()

    def _parse(self, body: bytes) -> _Rules:
        if len(body) > MAX_BYTES:
            body = b"\n".join(body[:MAX_BYTES].splitlines()[:-1])  # half a rule would match more than the whole
        if self._agent == ROBOT_NAME:
            body = _OUR_GROUP.sub(rb"\1", body)
        parser_class = load_object(self._crawler.settings["ROBOTSTXT_PARSER"])
        parser: RobotParser = build_from_crawler(parser_class, self._crawler, body)
        delay = 0 if self._crawler.settings["WEBDIR_ARCHIVE"] else parser.crawl_delay(self._agent) or 0
        if delay > MAX_CRAWL_DELAY:
            reason = f"its Crawl-delay of {delay:g} s is past the limit of {MAX_CRAWL_DELAY} s"
            return _Rules(refusal=f"{Fault.ROBOTS.worded()}: {reason}")
        lines = b"\n".join(body.splitlines()).decode(errors="replace")
        return _Rules(parser, delay, tuple(_SITEMAP.findall(lines)))

    def _keep_delay(self, request: Request) -> None:
        """Called around each download, since AutoThrottle lowers a slot's delay and idle slots are made anew."""
        rules = self._rules.get(_key(request))
        if rules and rules.delay:
            internals.raise_slot_delay(self._crawler, request.meta["download_slot"], rules.delay)


def _origin(request: Request) -> str:
    parts = urlparse_cached(request)
    return f"{parts.scheme}://{parts.netloc}"


def _key(request: Request) -> _Key:
    """Sites on one host may check its certificate in different ways, and so may not all get its robots.txt."""
    return _origin(request), trust_of(request)
