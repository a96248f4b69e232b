"""The queue from which workers take whole sites: a scrapy-redis list of start URLs."""

import json
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from scrapy.settings import BaseSettings

from webdir.crawl.choice import SiteFinder
from webdir.errors import WebdirError
from webdir.sites.site import Site

try:
    from redis import RedisError
    from scrapy_redis.connection import get_redis_from_settings
except ImportError as error:
    raise WebdirError("a queue needs scrapy-redis: install webdir[redis]") from error

logger = logging.getLogger(__name__)


class SiteQueue:
    def __init__(self, settings: BaseSettings, key: str) -> None:
        self._key = key
        with self._explained():
            self._server = get_redis_from_settings(settings)
            self._server.llen(key)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (RedisError, ValueError) as error:
            raise WebdirError(f"cannot use the Redis queue {self._key} (see REDIS_URL): {error}") from error

    def fill(self, sites: Iterable[Site]) -> None:
        """Replace what is waiting, so that no site is queued twice."""
        with self._explained(), self._server.pipeline() as transaction:
            transaction.delete(self._key)
            for site in sites:
                transaction.rpush(self._key, json.dumps({"url": site.start[0]}))
            transaction.execute()

    def take(self, finder: SiteFinder) -> Site | None:
        """The next site. An entry is what `fill` wrote, or a bare URL."""
        with self._explained():
            while (entry := self._server.lpop(self._key)) is not None:
                if site := finder.at(url := _url_in(entry)):
                    return site
                logger.error("Skipped %r of the queue: it is not on this worker's list of sites", url)
        return None


def _url_in(entry: bytes | str) -> str:
    text = entry.decode(errors="replace") if isinstance(entry, bytes) else entry
    with suppress(ValueError, TypeError, KeyError):
        return str(json.loads(text)["url"])
    return text
