"""One line of progress on a terminal."""

import logging
import sys
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import create_looping_call

from webdir.crawl.job import required_job
from webdir.helpers import internals
from webdir.helpers.messages import counted

SECONDS_BETWEEN_UPDATES = 0.25
_CLEAR_LINE = "\r\x1b[K"


class Progress:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._job = crawler, required_job(crawler)
        self._timer = create_looping_call(self._show)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        settings = crawler.settings
        is_chatty = settings["LOG_LEVEL"] in ("DEBUG", "INFO", logging.DEBUG, logging.INFO)
        if not sys.stderr.isatty() or (is_chatty and settings.getbool("LOG_ENABLED") and not settings["LOG_FILE"]):
            raise NotConfigured
        progress = cls(crawler)
        crawler.signals.connect(progress._opened, signals.spider_opened)
        crawler.signals.connect(progress._closed, signals.spider_closed)
        return progress

    def _opened(self) -> None:
        self._timer.start(SECONDS_BETWEEN_UPDATES)

    def _show(self, end: str = "") -> None:
        job = self._job
        done = len(job.finished_runs)
        line = f"Crawling: {counted(job.pages, 'page')}; sites: {done:,} done, {job.sites_begun - done} under way"
        if job.sites_begun and not end and internals.is_closing(self._crawler):
            line = "Stopping when the requests under way have ended. Ctrl-C again stops now."
        print(_CLEAR_LINE + line, end=end, file=sys.stderr, flush=True)

    def _closed(self) -> None:
        if self._timer.running:
            self._timer.stop()
        self._show(end="\n")
