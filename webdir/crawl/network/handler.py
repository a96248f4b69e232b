"""The download handler for http and https: Scrapy's own, made to accept what browsers accept and to share servers."""

import math
import re
import sys
import zlib
from time import monotonic
from typing import ClassVar

from scrapy import Request, exceptions, signals
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.defer import maybe_deferred_to_future
from scrapy.utils.httpobj import urlparse_cached
from twisted.internet.defer import DeferredSemaphore
from twisted.internet.error import ConnectError

from webdir.crawl.network import causes
from webdir.crawl.network.causes import ExplainedError
from webdir.crawl.network.certificates import CheckingPolicy, TrustingPolicy
from webdir.crawl.network.servers import AddressBook, ServerLimit
from webdir.crawl.requests import Trust, trust_of
from webdir.helpers import internals
from webdir.options import Options
from webdir.store.records import Fault

if sys.platform != "win32":
    import resource

MAX_HEADER_BYTES = 256 * 1024
"""As in Chromium. Twisted stops at 16 KB, which a Content-Security-Policy can pass."""
HOSTS_PER_SERVER = 2
"""All the names of one server together get as many requests at a time as this many hosts would."""
SECONDS_AFTER_OWN_FAULT = 1
SPARE_DESCRIPTORS = 64
SOCKETS_ON_WINDOWS = 512
"""What `select` can watch there."""

_ANNOUNCED = "webdir_announced_length"
_CANNOT_CONNECT = (exceptions.CannotResolveHostError, exceptions.DownloadConnectionRefusedError, ConnectError)
_HEADER_NAME = re.compile(rb"[\w!#$%&'*+.^`|~-]+")
_LENGTHS = re.compile(rb"\d+(\s*,\s*\d+)*")
_END_OF_PAGE = re.compile(rb"</html\s*>", re.IGNORECASE)


class HttpHandler:
    lazy = False
    _of_crawler: ClassVar[dict[Crawler, "HttpHandler"]] = {}

    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        per_host = max(1, settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"))
        self._crawler = crawler
        self._verifies = settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        self._fails_on_data_loss = settings.getbool("DOWNLOAD_FAIL_ON_DATALOSS")
        affordable = _affordable_connections()
        self._max_idle = min(affordable, per_host * settings.getint("WEBDIR_PARALLEL_SITES", Options().parallel_sites))
        self._connections = DeferredSemaphore(affordable)
        self._limit = ServerLimit(HOSTS_PER_SERVER * per_host, settings.getfloat("DOWNLOAD_DELAY"))
        self._addresses = AddressBook()
        self._is_online = False
        self._handlers: dict[Trust, HTTP11DownloadHandler] = {}
        """Each has its own connections, so that one made without a check is never used where a check is due."""
        crawler.signals.connect(_note_length, signals.headers_received)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "HttpHandler":
        """One for both schemes, which share the limits."""
        if crawler not in cls._of_crawler:
            cls._of_crawler[crawler] = cls(crawler)
        return cls._of_crawler[crawler]

    async def close(self) -> None:
        self._of_crawler.pop(self._crawler, None)
        while self._handlers:
            await self._handlers.popitem()[1].close()

    async def download_request(self, request: Request) -> Response:
        server = await self._addresses.server_at(*_host_and_port(request), is_proxied=bool(request.meta.get("proxy")))
        must_wait = self._limit.is_full(server) or not self._connections.tokens
        await self._limit.enter(server)
        await maybe_deferred_to_future(self._connections.acquire())
        sent = None
        try:
            if internals.is_closing(self._crawler):
                raise exceptions.IgnoreRequest("the crawl is stopping")
            sent = monotonic()
            if must_wait:
                self._crawler.stats.inc_value("webdir/connections/waited")
                self._hold_host(request, sent)  # its delay counts from now
            return await self._download(request)
        finally:
            self._close_idle(keep=self._max_idle)
            self._connections.release()
            self._limit.leave(server, sent)

    async def _download(self, request: Request) -> Response:
        request.meta["download_fail_on_dataloss"] = False  # judged below, when the body is there to look at
        request.meta[_ANNOUNCED] = None
        try:
            response = await self._in_time(request)
        except Exception as error:
            if fault := await self._own_fault(request, error):
                self._crawler.stats.inc_value("webdir/connections/own_faults")
                self._close_idle(keep=0)
                self._hold_host(request, monotonic() + SECONDS_AFTER_OWN_FAULT)
                raise ExplainedError(fault) from error
            if isinstance(error, exceptions.DownloadTimeoutError) and (length := request.meta.get(_ANNOUNCED)):
                waited = f"waiting for the {length:,} bytes of its Content-Length"
                raise ExplainedError(Fault.TIMED_OUT.worded(waited)) from error
            raise
        self._is_online = True
        if response.status == 407:
            raise ExplainedError(causes.proxy_refusal(407))
        if "dataloss" in response.flags and self._fails_on_data_loss and not is_whole(response):
            raise ExplainedError(_cut_short(response))
        return response

    async def _in_time(self, request: Request) -> Response:
        """Since it is told to bear a short body, Scrapy hands over whatever had come when the time ran out."""
        deadline = monotonic() + request.meta.get("download_timeout", math.inf)
        response = await self._handler_for(request).download_request(request)
        if monotonic() >= deadline and {"dataloss", "partial"}.intersection(response.flags):
            raise exceptions.DownloadTimeoutError
        return response

    def _handler_for(self, request: Request) -> HTTP11DownloadHandler:
        trust = trust_of(request) if self._verifies else Trust(verify=False)
        if trust not in self._handlers:
            handler = self._handlers[trust] = HTTP11DownloadHandler(self._crawler)
            internals.never_reuse_closing_connections(handler)
            internals.screen_headers(handler, is_usable_header, MAX_HEADER_BYTES, _header_too_long)
            context = internals.new_tls_context(handler)
            policy = CheckingPolicy(context, trust.ca_file) if trust.verify else TrustingPolicy(context)
            internals.set_tls_policy(handler, policy)
        return self._handlers[trust]

    async def _own_fault(self, request: Request, error: Exception) -> str | None:
        """The text to store, if the error says nothing of the site."""
        if lacking := causes.shortage(error):
            return lacking
        if not isinstance(error, _CANNOT_CONNECT):
            return None
        if request.meta.get("proxy"):
            remedy = "check http_proxy and https_proxy"
            return Fault.OUR_MACHINE.worded(f"cannot reach its proxy ({causes.cause(error)}): {remedy}")
        host, port = _host_and_port(request)
        if isinstance(error, exceptions.CannotResolveHostError):
            return await self._addresses.lookup_fault(host, is_online=self._is_online)
        return self._addresses.route_fault(host, port)

    def _hold_host(self, request: Request, until: float) -> None:
        internals.pause_slot(self._crawler, request.meta["download_slot"], until)

    def _close_idle(self, keep: int) -> None:
        if closed := internals.close_idle_connections(self._handlers.values(), keep):
            self._crawler.stats.inc_value("webdir/connections/closed_idle", closed)


def _affordable_connections() -> int:
    """How many may be busy, and as many again idle, without using the descriptors that the store and the rest need."""
    if sys.platform == "win32":
        limit = SOCKETS_ON_WINDOWS
    else:
        limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        limit = sys.maxsize if limit == resource.RLIM_INFINITY else limit
    return max(1, (limit - SPARE_DESCRIPTORS) // 2, limit // 8)


def _note_length(body_length: object, request: Request) -> None:
    request.meta[_ANNOUNCED] = body_length if isinstance(body_length, int) else None


def _host_and_port(request: Request) -> tuple[str, int]:
    url = urlparse_cached(request)
    return url.hostname or "", url.port or (443 if url.scheme == "https" else 80)


def is_usable_header(name: bytes, value: bytes) -> bool:
    """False for a header that browsers pass over, and on which Twisted would give up the whole answer."""
    match name.lower():
        case b"content-length":
            return bool(_LENGTHS.fullmatch(value))
        case b"transfer-encoding":
            return value.lower() == b"chunked"
    return bool(_HEADER_NAME.fullmatch(name))


def _header_too_long() -> Exception:
    return ExplainedError(f"its answer has a header of over {MAX_HEADER_BYTES // 1024} KB, which browsers refuse too")


def is_whole(response: Response) -> bool:
    """Whether a body that is shorter than announced is all there, as when a server counts it before compressing it."""
    if response.status != 200:
        return True  # nothing is read from it
    if response.body.startswith(b"\x1f\x8b"):
        return _is_whole_gzip(response.body)
    return bool(_END_OF_PAGE.search(response.body[-1024:]))


def _is_whole_gzip(body: bytes) -> bool:
    stream = zlib.decompressobj(wbits=31)
    try:
        while body and not stream.eof:
            stream.decompress(body, 1 << 20)  # a piece at a time, since it may unpack to any size
            body = stream.unconsumed_tail
    except zlib.error:
        return False
    return stream.eof


def _cut_short(response: Response) -> str:
    length = (response.headers.get("Content-Length") or b"").decode()
    expected = f" of the {int(length):,} in its Content-Length" if length else ""
    remedy = "DOWNLOAD_FAIL_ON_DATALOSS=0 takes what came"
    return f"its answer was cut short after {len(response.body):,} bytes{expected}; {remedy}"
