"""Each test names something undocumented in Scrapy or parsel. If one fails after an upgrade, mend `internals.py`."""

import asyncio
import subprocess
import sys
from time import monotonic
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest
from lxml import etree
from scrapy import Request
from scrapy.commands import crawl
from scrapy.core.downloader import Downloader, Slot
from scrapy.core.engine import ExecutionEngine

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


def test_scrapy_engine_clears_running_as_soon_as_it_is_told_to_stop():
    seen = []

    async def close_spider_async(reason):
        seen.append(internals.is_stopping(SimpleNamespace(engine=engine)))

    engine = AsyncMock(running=True, close_spider_async=close_spider_async, _closewait=None)
    engine._start_request_processing_awaitable = None
    assert not internals.is_stopping(SimpleNamespace(engine=engine))
    asyncio.run(ExecutionEngine.stop_async(engine))
    assert seen == [True]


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


@pytest.mark.slow
def test_the_module_loads_without_scrapy():
    program = "import sys, webdir.helpers.internals; sys.exit('scrapy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
