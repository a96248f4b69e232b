"""Each test names something undocumented that webdir relies on. If one fails after an upgrade, mend `internals.py`."""

import asyncio
import re
import subprocess
import sys
from pathlib import Path
from time import monotonic
from types import SimpleNamespace
from unittest.mock import AsyncMock, MagicMock, Mock

import pytest
from lxml import etree
from OpenSSL import SSL
from scrapy import Request
from scrapy.commands import crawl
from scrapy.core.downloader import Downloader, Slot
from scrapy.core.downloader.contextfactory import _ScrapyClientContextFactory
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.core.engine import ExecutionEngine, _Slot
from twisted.internet.defer import Deferred, succeed
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.web import client
from twisted.web.http_headers import Headers

from webdir.helpers import internals


@pytest.fixture
def crawler():
    """Scrapy's real downloader with one slot, `a.test`, and none of its components."""
    downloader = Downloader.__new__(Downloader)
    downloader.slots, downloader.ip_concurrency = {"a.test": Slot(2, 0, 0.5)}, 0
    return SimpleNamespace(engine=SimpleNamespace(downloader=downloader))


def test_parsel_create_root_node_takes_a_parser_class():
    root = internals.parse_html("<title>é\0</title>", etree.HTMLParser)
    assert root.findtext(".//title") == "é"
    assert internals.parse_html("", etree.HTMLParser).tag == "html"


def test_scrapy_commands_have_create_crawler():
    made = SimpleNamespace(signals=SimpleNamespace(connect=lambda *arguments, **named: None))
    command = crawl.Command()
    command.crawler_process = SimpleNamespace(create_crawler={"directory": made}.get)
    assert internals.create_crawler(command, "directory") is made


def test_scrapy_downloader_names_a_slot_by_meta_or_host(crawler):
    assert internals.slot_name(crawler, Request("http://a.test:81/")) == "a.test"
    assert internals.slot_name(crawler, Request("http://a.test/", meta={"download_slot": "b"})) == "b"


def test_scrapy_slot_waits_from_lastseen(crawler, monkeypatch):
    waits = []
    monkeypatch.setattr("scrapy.core.downloader.call_later", lambda seconds, *rest: waits.append(seconds))
    internals.pause_slot(crawler, "a.test", monotonic() + 100)
    downloader = crawler.engine.downloader
    downloader._process_queue(downloader.slots["a.test"])
    assert waits == [pytest.approx(100, abs=5)]


def test_scrapy_slot_has_delay_and_jitter(crawler):
    internals.raise_slot_delay(crawler, "a.test", 7)
    internals.raise_slot_delay(crawler, "a.test", 3)
    internals.raise_slot_delay(crawler, "unknown.test", 9)
    assert crawler.engine.downloader.slots["a.test"].download_delay() == 7


def test_scrapy_engine_marks_its_slot_when_the_spider_closes(monkeypatch):
    monkeypatch.setattr("scrapy.core.engine.create_looping_call", Mock())
    crawler = SimpleNamespace(engine=SimpleNamespace(_slot=_Slot(True, Mock(), Mock())))
    crawler.engine._slot.add_request(Request("http://a.test/"))
    assert "_slot" in ExecutionEngine.__init__.__code__.co_names
    assert not internals.is_closing(crawler)
    monkeypatch.setattr("scrapy.core.engine.maybe_deferred_to_future", AsyncMock())
    asyncio.run(crawler.engine._slot.close())
    assert internals.is_closing(crawler)


def test_scrapy_slot_queues_each_request_with_its_deferred(crawler, monkeypatch):
    downloader, outcomes = crawler.engine.downloader, []
    downloader.signals, downloader.crawler, downloader._process_queue = Mock(), Mock(), Mock()
    downloader._accepting_requests, downloader.middleware = True, MagicMock()
    monkeypatch.setattr("scrapy.core.downloader.maybe_deferred_to_future", lambda deferred: deferred)
    Deferred.fromCoroutine(downloader._enqueue_request(Request("http://a.test/"))).addBoth(outcomes.append)
    internals.drop_queued_requests(crawler, error := ValueError())
    assert [failure.value for failure in outcomes] == [error]


@pytest.fixture
def handler():
    """Scrapy's handler with Twisted's real pool, and no reactor."""
    assert {"_pool", "_contextFactory"} <= set(HTTP11DownloadHandler.download_request.__code__.co_names)
    handler = HTTP11DownloadHandler.__new__(HTTP11DownloadHandler)
    handler._pool = client.HTTPConnectionPool(Clock())
    handler._contextFactory = _ScrapyClientContextFactory(tls_ciphers="AES256-SHA", verify_certificates=True)
    return handler


def test_scrapy_tls_factory_makes_a_context_with_the_ciphers_of_the_settings(handler):
    context = internals.new_tls_context(handler)
    assert [name for name in SSL.Connection(context).get_cipher_list() if not name.startswith("TLS_")] == ["AES256-SHA"]


def test_twisted_pool_has_a_timer_for_each_idle_connection(handler):
    connections = [Mock(state="QUIESCENT") for _ in range(3)]
    for number, connection in enumerate(connections):
        handler._pool._putConnection(number, connection)
        handler._pool._reactor.advance(1)
    assert internals.close_idle_connections([handler], keep=1) == 2
    assert [connection.transport.loseConnection.called for connection in connections] == [True, True, False]
    assert internals.close_idle_connections([handler], keep=1) == 0


def test_twisted_pool_takes_a_connection_back_through_put_connection(handler):
    def connect(factory):
        protocol = factory.buildProtocol(None)
        protocol.makeConnection(StringTransport())
        return succeed(protocol)

    def download(*, hang_up):
        protocol = handler._pool.getConnection("a.test", SimpleNamespace(connect=connect)).result
        headers = Headers({"Host": ["a.test"]})
        response = protocol.request(client.Request(b"GET", b"/", headers, None, persistent=True))
        if hang_up:
            response.addCallback(lambda _: protocol.transport.loseConnection())
        protocol.transport.resumeProducing = Mock()  # unlike a real one, it would refuse while it closes
        protocol.transport.pauseProducing = Mock()
        protocol.dataReceived(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi")
        return protocol

    internals.never_reuse_closing_connections(handler)
    download(hang_up=True)
    assert not handler._pool._timeouts
    still_open = download(hang_up=False)
    assert list(handler._pool._timeouts) == [still_open]


def test_scrapy_parser_of_headers_can_be_replaced(handler):
    internals.screen_headers(handler, lambda name, value: name != b"No", 50_000, ValueError)
    protocol, responses = handler._pool._factory(Mock(), "").buildProtocol(None), []
    protocol.makeConnection(StringTransport())
    protocol.request(client.Request(b"GET", b"/", Headers({"Host": ["a.test"]}), None)).addBoth(responses.append)
    protocol.dataReceived(b"HTTP/1.1 204 OK\r\nNo: 1\r\nLong: %s\r\n\r\n" % (b"x" * 40_000))
    assert [name for name, _ in responses[0].headers.getAllRawHeaders()] == [b"Long"]


def test_no_other_module_uses_them():
    root = Path(internals.__file__).parents[2]
    names = r"create_root_node|_create_crawler|engine\.(downloader|running|_)|from (scrapy|parsel|twisted).*[ .]_"
    private = re.compile(names)
    sources = [file for folder in ("webdir", "spiders", "pipelines") for file in (root / folder).rglob("*.py")]
    assert [file.name for file in sources if private.search(file.read_text(encoding="utf-8"))] == ["internals.py"]


@pytest.mark.slow
def test_the_module_loads_without_scrapy():
    program = "import sys, webdir.helpers.internals; sys.exit('scrapy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
