"""The close hook: when the crawl has ended, build the directory from the store and publish it."""

import logging
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter

from webdir.crawl.defaults import OWN_PROCESS
from webdir.crawl.job import Job, required_job
from webdir.errors import WebdirError
from webdir.helpers.messages import counted, show
from webdir.helpers.process import never_collect_old_objects
from webdir.options import Options
from webdir.store.records import StoredRun

logger = logging.getLogger(__name__)

SUCCEEDED = "webdir/succeeded"
"""A stat: the directory was published or, for a worker, its share was crawled."""
CAUSES_SHOWN = 5


class CloseHook:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._job = crawler, required_job(crawler)
        self._feed_errors = _FeedErrorCounter(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        hook = cls(crawler)
        crawler.signals.connect(hook._closed, signals.spider_closed)
        if crawler.settings.getdict("FEEDS"):
            crawler.signals.connect(hook._feed_errors.install, signals.spider_opened)
            crawler.signals.connect(hook._feed_errors.remove, signals.engine_stopped)
        return hook

    def _closed(self, reason: str) -> None:
        job = self._job
        try:
            if not job.error:
                self._conclude(reason)
        except WebdirError as error:
            job.error = error
        finally:
            # A job that got pages and did not publish them is worth resuming.
            with suppress(WebdirError):
                job.close(resumable=bool(job.pages) and not self._crawler.stats.get_value(SUCCEEDED))
        if job.error:
            logger.error("Nothing was published: %s", job.error)

    def _conclude(self, reason: str) -> None:
        job = self._job
        if not job.finish():
            raise job.cut_short(reason)
        if job.options.worker:
            _summarise(job)
            _succeed(self._crawler, _workers_share(job))
        else:
            publish(self._crawler, job.options, job.finished_runs)


class _FeedErrorCounter(logging.Handler):
    """A feed that fails on an item, as on a full disk, shows only in what Scrapy logs of its signal handlers."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(logging.ERROR)
        self._crawler, self._logger = crawler, logging.getLogger("scrapy.utils.signal")

    def install(self) -> None:
        self._logger.addHandler(self)

    def remove(self) -> None:
        self._logger.removeHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        receiver = record.args.get("receiver") if isinstance(record.args, dict) else None
        exporter = getattr(receiver, "__self__", None)
        if isinstance(exporter, FeedExporter) and exporter.crawler is self._crawler:
            self._crawler.stats.inc_value("webdir/feed_errors")


def _summarise(job: Job) -> None:
    """Leave each crawled site's summary in the cache, so that the build that joins the workers' stores need not."""
    from webdir.analysis.summariser import fill_cache

    fill_cache(job.options, {run.site.id for run in job.finished_runs})


def _workers_share(job: Job) -> str:
    notes = [f"{run.site.id}: {run.note}" for run in job.finished_runs if run.note]
    sites, pages = counted(len(job.finished_runs), "site"), counted(job.pages, "page")
    share = f"Crawled {sites}, {pages}, into {job.options.store}. Publish all workers' stores with `webdir build`."
    return "\n".join([*notes, share])


def publish(crawler: Crawler, options: Options, runs: Sequence[StoredRun]) -> None:
    """Build the directory and print its table, unless all of this crawl's `runs` failed."""
    # Not at the top: a worker does without the build, which is slow to import.
    from webdir.build import build_directory
    from webdir.publish.closing_table import summary

    if not any(run.is_good for run in runs):
        raise WebdirError(f"no site could be crawled ({_causes(runs)})")
    if crawler.settings.getbool(OWN_PROCESS):
        never_collect_old_objects()
    _succeed(crawler, summary(build_directory([options.store], options), options))


def _causes(runs: Sequence[StoredRun]) -> str:
    causes = sorted(f"{run.site.id}: {run.note}" for run in runs)
    if len(causes) > CAUSES_SHOWN:
        causes[CAUSES_SHOWN:] = [f"{len(causes) - CAUSES_SHOWN} more"]
    return "; ".join(causes) or "no page"


def _succeed(crawler: Crawler, message: str) -> None:
    crawler.stats.set_value(SUCCEEDED, True)
    if crawler.settings["LOG_FILE"]:  # as under Scrapyd, where no one sees a job's output
        logger.info("\n%s", message)
    feeds_stdout = any(str(uri).startswith("stdout:") for uri in crawler.settings.getdict("FEEDS"))
    show(message, sys.stderr if feeds_stdout else sys.stdout)
