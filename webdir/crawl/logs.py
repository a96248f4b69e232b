"""Keeping a user's mistake to one line in a host project, whose `scrapy crawl` is Scrapy's own."""

import logging

from webdir.errors import WebdirError


def shorten_refusals() -> None:
    """An error while a crawl is set up gives the exit status, and is logged by the event loop with its traceback."""
    logging.getLogger("asyncio").addFilter(_shorten)


def _shorten(record: logging.LogRecord) -> bool:
    if record.exc_info and isinstance(error := record.exc_info[1], WebdirError):
        record.name, record.msg, record.args, record.exc_info = "webdir", "%s", (error,), None
    return True
