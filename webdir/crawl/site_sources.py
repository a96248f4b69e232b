"""Which of the listed sites a job crawls: all, those that `--only` names, or those that a queue hands to a worker."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from scrapy.settings import BaseSettings

from webdir import urls
from webdir.errors import WebdirError
from webdir.helpers.messages import did_you_mean
from webdir.options import Options
from webdir.sites.site import Site, SiteIndex
from webdir.store.database import Store
from webdir.store.records import StoredRun

logger = logging.getLogger(__name__)

SiteSource = Callable[[], Site | None]
"""Hands out the sites to crawl, one for each call, and then None."""


def site_source(sites: list[Site], options: Options, settings: BaseSettings) -> SiteSource:
    finder = SiteFinder(sites)
    if not options.worker:
        return partial(next, iter(finder.only(options.only)), None)
    if options.only:
        raise WebdirError("a worker crawls what is queued: give --only to `webdir queue`")
    return partial(SiteQueue(settings, options.queue).take, finder)


class SiteFinder:
    """Finds a listed site by what a user calls it."""

    def __init__(self, sites: list[Site]) -> None:
        self._sites, self._index = sites, SiteIndex(sites)

    def at(self, address: str) -> Site | None:
        """The site with that URL, which may lack its scheme as an id does."""
        address = address if "://" in address else f"http://{address}"
        url = urls.resolve(address, address)
        return self._index.site_of(url) if url else None

    def only(self, names: Iterable[str]) -> list[Site]:
        """The sites that the names mean; all where there is no name."""
        chosen = [site for name in names for site in self._called(name)]
        return list(dict.fromkeys(chosen)) or self._sites

    def _called(self, name: str) -> list[Site]:
        if named := [site for site in self._sites if site.name.casefold() == name.casefold()]:
            return named
        if site := self.at(name):
            return [site]
        known = [label for site in self._sites for label in (site.id, site.name) if label]
        hint = did_you_mean(name, known) or " (give its name or URL)"
        raise WebdirError(f"only: {name!r} is none of the listed sites{hint}")


class SiteQueue:
    """The queue from which workers take whole sites: a scrapy-redis list of start URLs."""

    def __init__(self, settings: BaseSettings, key: str) -> None:
        try:
            from scrapy_redis.connection import get_redis_from_settings
        except ImportError as error:
            raise WebdirError("a queue needs scrapy-redis: install webdir[redis]") from error
        self._key = key
        with self._explained():
            self._server = get_redis_from_settings(settings)
            self._server.llen(key)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from redis import RedisError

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
                url = _url_in(entry)
                if site := finder.at(url):
                    return site
                logger.error("Skipped %r of the queue: it is not on this worker's list of sites", url)
        return None


def _url_in(entry: bytes | str) -> str:
    text = entry.decode(errors="replace") if isinstance(entry, bytes) else entry
    with suppress(ValueError, TypeError, KeyError):
        return str(json.loads(text)["url"])
    return text


def complete_in(stores: Iterable[Path]) -> set[str]:
    """The ids of the sites whose newest run in any of the stores went on to its end."""
    runs: list[StoredRun] = []
    for path in stores:
        with Store(path) as store:
            for site in store.listed_sites():
                runs += store.runs(site.id)[:1]
    newest = {run.site.id: run for run in sorted(runs, key=lambda run: run.started)}
    return {site_id for site_id, run in newest.items() if run.is_good}
