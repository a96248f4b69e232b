"""Keeps a user's mistake to one line in a host project, whose `scrapy crawl` is Scrapy's own."""

import asyncio
import logging

from webdir.errors import WebdirError

logger = logging.getLogger(__name__)


def shorten_refusals() -> None:
    """Call while a crawl is set up. If that fails, the error is logged here, and not by the event loop."""
    try:
        task = asyncio.current_task()
    except RuntimeError:  # with another reactor than asyncio's, Twisted reports it
        return
    if task:
        task.remove_done_callback(_log_failure)
        task.add_done_callback(_log_failure)


def _log_failure(task: asyncio.Task[object]) -> None:
    # The loop logs only an error that no one has asked the task for.
    error = None if task.cancelled() else task.exception()
    if isinstance(error, WebdirError):
        logger.error("%s", error)
    elif error:
        logger.error("The crawl failed", exc_info=error)
