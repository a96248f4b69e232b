"""Writes each Page to the crawl store."""

from typing import Any, Self

from scrapy.crawler import Crawler

from webdir.crawl.job import required_job, stopping_on_error
from webdir.page import Page


class StorePipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._job = crawler, required_job(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Any) -> Any:
        if isinstance(item, Page):
            with stopping_on_error(self._crawler, self._job):
                self._job.save(item)
        return item
