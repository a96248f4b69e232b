"""The close hook: when the crawl has ended, build the directory from the store and publish it."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.defer import deferred_from_coro

from webdir.crawl.job import Job, job_of
from webdir.errors import WebdirError
from webdir.publish.summary import summary

logger = logging.getLogger(__name__)


class CloseHook:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._job = crawler, job_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        hook = cls(crawler)
        crawler.signals.connect(hook._closed, signals.spider_closed)
        return hook

    def _closed(self, reason: str) -> None:
        job = self._job
        try:
            if not job.error:
                self._publish(reason)
        except WebdirError as error:
            job.error = error
        finally:
            # A job that got pages and did not publish them is worth resuming.
            with suppress(WebdirError):
                job.close(resumable=bool(job.pages) and not job.is_published)
        self._crawler.stats.set_value("webdir/published", job.is_published)
        if job.error:
            logger.error("Nothing was published: %s", job.error)

    def _publish(self, reason: str) -> None:
        job = self._job
        if not job.is_finished:
            raise WebdirError(f"the crawl was cut short ({reason}); the same command resumes it")
        if not any(run.is_good for run in job.finished_runs):
            causes = "; ".join(f"{run.site.id}: {run.note}" for run in job.finished_runs[:5])
            raise WebdirError(f"no site could be crawled ({causes})")
        directory = job.build.run([job.options.store])
        job.is_published = True
        feeds_stdout = any(str(uri).startswith("stdout:") for uri in self._crawler.settings.getdict("FEEDS"))
        print(summary(directory, job.options), file=sys.stderr if feeds_stdout else sys.stdout)


@contextmanager
def stopping_on_error(crawler: Crawler, job: Job) -> Iterator[None]:
    """A store that cannot be written ends the crawl. Scrapy would log the error for each page and carry on."""
    try:
        yield
    except WebdirError as error:
        if not job.error:
            job.error = error
            deferred_from_coro(crawler.engine.close_spider_async(reason="store_error"))
