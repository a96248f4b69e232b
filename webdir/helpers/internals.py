"""All that webdir uses of Scrapy, Twisted and parsel beyond what they document.

A new version of any of them may change these without notice. `tests/network/test_internals.py` then says which one.
Scrapy is not imported at the top, since commands that do not crawl load this module too.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

from parsel.selector import create_root_node

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from lxml import etree
    from OpenSSL import SSL
    from scrapy import Request
    from scrapy.commands import BaseRunSpiderCommand
    from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
    from scrapy.crawler import Crawler


def parse_html(html: str, parser_class: type[etree.HTMLParser]) -> etree._Element:
    """The tree that parsel would make, but with a parser of the caller's choice."""
    return create_root_node(html, parser_class)


def create_crawler(command: BaseRunSpiderCommand, spider_name: str) -> Crawler:
    """The crawler that Scrapy's own `crawl` command would run."""
    return command._create_crawler(spider_name)


def is_closing(crawler: Crawler) -> bool:
    """Whether the spider is being closed, for any reason, and only waits for the requests that the engine holds."""
    state = crawler.engine._slot
    return state is not None and state.closing is not None


def slot_name(crawler: Crawler, request: Request) -> str:
    """The name of the download slot in which the request waits its turn."""
    return crawler.engine.downloader.get_slot_key(request)


def pause_slot(crawler: Crawler, name: str, until: float) -> None:
    """Lets the slot send nothing before `until`, a reading of `time.monotonic`."""
    slot = crawler.engine.downloader.slots[name]
    # A slot counts its delay from `lastseen`, provided that it has a delay at all.
    slot.lastseen = max(slot.lastseen, until)
    slot.delay = slot.delay or 1e-6


def raise_slot_delay(crawler: Crawler, name: str, seconds: float) -> None:
    """Makes the slot, if it exists, wait at least that long between requests, and send one at a time."""
    if slot := crawler.engine.downloader.slots.get(name):
        slot.delay = max(slot.delay, seconds)
        slot.jitter = 0
        slot.concurrency = 1


def drop_queued_requests(crawler: Crawler, error: Exception) -> None:
    """Fails with `error` each request that still waits its turn in a download slot."""
    for slot in list(crawler.engine.downloader.slots.values()):
        while slot.queue:
            _, outcome = slot.queue.popleft()
            outcome.errback(error)


def new_tls_context(handler: HTTP11DownloadHandler) -> SSL.Context:
    """A context with the versions and ciphers of Scrapy's settings, which checks no certificate yet."""
    factory: Any = handler._contextFactory
    context: SSL.Context = factory._get_cert_options().getContext()
    return context


def set_tls_policy(handler: HTTP11DownloadHandler, policy: Any) -> None:
    """`policy` is a Twisted `IPolicyForHTTPS`."""
    handler._contextFactory = policy


def close_idle_connections(handlers: Iterable[HTTP11DownloadHandler], keep: int) -> int:
    """Closes all but the `keep` idle connections that were used last, and returns how many it closed."""
    # A pool has a timer for each idle connection, which closes it after four minutes.
    timers = [timer for handler in handlers for timer in handler._pool._timeouts.values()]
    if len(timers) <= keep:
        return 0
    timers.sort(key=lambda timer: timer.getTime())
    for timer in timers[: len(timers) - keep]:
        close, arguments = timer.func, timer.args
        timer.cancel()
        close(*arguments)
    return len(timers) - keep


def never_reuse_closing_connections(handler: HTTP11DownloadHandler) -> None:
    """Scrapy hangs up on a stopped download. If the body came with the headers, Twisted still keeps the connection.

    The next request may then go out on it, lose its answer and be sent a second time.
    """
    pool: Any = handler._pool
    keep = pool._putConnection

    def keep_if_open(key: Any, connection: Any) -> None:
        if not connection.transport.disconnecting:
            keep(key, connection)

    pool._putConnection = keep_if_open


def screen_headers(
    handler: HTTP11DownloadHandler,
    is_usable: Callable[[bytes, bytes], bool],
    max_line: int,
    too_long: Callable[[], Exception],
) -> None:
    """Makes the handler skip the headers that are not usable, and read lines of up to `max_line` bytes."""
    from scrapy.core.downloader.handlers import http11

    class Parser(http11._LenientHTTPClientParser):
        MAX_LENGTH = max_line

        def headerReceived(self, name: bytes, value: bytes) -> None:  # noqa: N802
            if is_usable(name, value):
                super().headerReceived(name, value)  # type: ignore[no-untyped-call]

        def lineLengthExceeded(self, line: bytes) -> None:  # noqa: N802
            raise too_long()

    class Factory(handler._pool._factory):  # type: ignore[name-defined,misc]
        def buildProtocol(self, addr: Any) -> Any:  # noqa: N802
            protocol = super().buildProtocol(addr)
            protocol.__class__ = screening(protocol.__class__)
            return protocol

    @cache
    def screening(protocol_class: type) -> type:
        class Protocol(protocol_class):  # type: ignore[misc]
            def request(self, request: Any) -> Any:
                response = super().request(request)
                self._parser.__class__ = Parser  # as Scrapy does: Twisted has no hook
                return response

        return Protocol

    handler._pool._factory = Factory
