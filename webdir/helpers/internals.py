"""All that webdir uses of Scrapy and parsel beyond what they document.

A new version of either may change these without notice. `tests/network/test_internals.py` then says which one.
Scrapy is not imported at the top, since commands that do not crawl load this module too.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from parsel.selector import create_root_node

if TYPE_CHECKING:
    from lxml import etree
    from scrapy import Request
    from scrapy.commands import BaseRunSpiderCommand
    from scrapy.crawler import Crawler


def parse_html(html: str, parser_class: type[etree.HTMLParser]) -> etree._Element:
    """The tree that parsel would make, but with a parser of the caller's choice."""
    return create_root_node(html, parser_class)


def create_crawler(command: BaseRunSpiderCommand, spider_name: str) -> Crawler:
    """The crawler that Scrapy's own `crawl` command would run."""
    return command._create_crawler(spider_name)


def is_stopping(crawler: Crawler) -> bool:
    """Whether a crawl that has started was told to stop, as by Ctrl-C."""
    return not crawler.engine.running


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
    """Makes the slot, if it exists, wait at least that long between requests."""
    if slot := crawler.engine.downloader.slots.get(name):
        slot.delay = max(slot.delay, seconds)
        slot.jitter = 0
