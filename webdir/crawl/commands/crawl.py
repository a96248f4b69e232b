"""`scrapy crawl`, which here is quiet and exits non-zero when nothing was published. Scrapy's own exits 0."""

import asyncio
import logging
import sys
from argparse import Namespace

from scrapy.commands import crawl
from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from twisted.internet.defer import Deferred

from webdir.crawl import logs
from webdir.crawl.budget import enforcing_budgets
from webdir.crawl.defaults import OWN_PROCESS
from webdir.crawl.extensions import close
from webdir.crawl.job import job_of
from webdir.errors import WebdirError
from webdir.helpers import internals
from webdir.helpers.process import tune_process


class Command(crawl.Command):
    requires_project = False

    def process_options(self, args: list[str], opts: Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        self.settings.set(OWN_PROCESS, True, priority="command")
        self.settings.set("LOG_LEVEL", "INFO" if self.settings["LOG_FILE"] else "ERROR", priority="command")
        if isinstance(level := self.settings["LOG_LEVEL"], str) and level not in logging.getLevelNamesMapping():
            sys.exit(f"Error: LOG_LEVEL must be DEBUG, INFO, WARNING, ERROR or CRITICAL, not {level!r}")

    def run(self, args: list[str], opts: Namespace) -> None:
        if len(args) != 1 or not (process := self.crawler_process):
            raise UsageError
        tune_process()
        crawler = internals.create_crawler(self, args[0])
        # The error is printed below, so it is logged only where the log goes elsewhere.
        # Filters are used since Scrapy enables every logger again when it sets the crawl up.
        close.logger.addFilter(lambda record: bool(crawler.settings["LOG_FILE"]))
        logs.logger.addFilter(lambda record: False)
        errors: list[BaseException | None] = []
        crawling = process.crawl(crawler, **opts.spargs)
        if isinstance(crawling, Deferred):
            crawling.addErrback(lambda failure: errors.append(failure.value))
        else:
            asyncio.ensure_future(crawling).add_done_callback(lambda task: errors.append(task.exception()))
        with enforcing_budgets():
            process.start()
        if error := next(filter(None, errors), None):
            if not isinstance(error, WebdirError):
                raise error
            close.logger.error("%s", error)
            sys.exit(f"Error: {error}")
        if (job := job_of(crawler)) and not crawler.stats.get_value(close.SUCCEEDED):
            if not job.error and not crawler.stats.get_value("finish_reason"):  # a second Ctrl-C closes no spider
                job.error = job.cut_short("shutdown")
                if sys.stderr.isatty():
                    print(file=sys.stderr)  # past the line of progress
            sys.exit(f"Error: nothing was published: {job.error or 'the build failed'}")
        if job and _has_feed_failed(crawler):
            sys.exit("Error: the directory was published, but the feed could not be written")


def _has_feed_failed(crawler: Crawler) -> bool:
    return any(
        name.startswith(("feedexport/failed_count/", "webdir/feed_errors")) for name in crawler.stats.get_stats()
    )
