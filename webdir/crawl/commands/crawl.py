"""`scrapy crawl`, which here exits non-zero when nothing was published. Scrapy's own exits 0."""

import asyncio
import sys
from argparse import Namespace

from scrapy.commands import crawl
from scrapy.exceptions import UsageError
from twisted.internet.defer import Deferred

from webdir.errors import WebdirError


class Command(crawl.Command):
    requires_project = False

    def run(self, args: list[str], opts: Namespace) -> None:
        if len(args) != 1 or not (process := self.crawler_process):
            raise UsageError
        crawler = self._create_crawler(args[0])
        errors: list[BaseException | None] = []
        crawling = process.crawl(crawler, **opts.spargs)
        if isinstance(crawling, Deferred):
            crawling.addErrback(lambda failure: errors.append(failure.value))
        else:
            asyncio.ensure_future(crawling).add_done_callback(lambda task: errors.append(task.exception()))
        process.start()
        if error := next(filter(None, errors), None):
            if not isinstance(error, WebdirError):
                raise error
            print(f"Error: {error}", file=sys.stderr)
        self.exitcode = 1 if error or not crawler.stats.get_value("webdir/published") else 0
