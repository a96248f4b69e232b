"""Which of the listed sites a job crawls: all, those that `--only` names, or those that a queue hands to a worker."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from scrapy.settings import BaseSettings

from webdir import urls
from webdir.errors import WebdirError
from webdir.extract.document import EXTRACTOR_VERSION
from webdir.helpers.messages import counted, did_you_mean
from webdir.options import Options
from webdir.sites.site import Site, SiteIndex
from webdir.store.database import Store
from webdir.store.records import now
from webdir.store.selection import runs_in

logger = logging.getLogger(__name__)

FRESH_FOR = timedelta(days=1)
"""Where it is not known when the sites were queued, a crawl of this age still counts."""


class SiteSource:
    """Hands out the sites to crawl."""

    def __init__(self, sites: Iterable[Site]) -> None:
        self._sites = iter(sites)

    def take(self) -> Site | None:
        return next(self._sites, None)

    def mark_queued(self, store: Store) -> None:
        """Note in the store which sites other processes are to crawl too."""

    def check_not_lost(self) -> None:
        """Raise if the source ran out for another reason than that all its sites were taken."""


def site_source(sites: list[Site], options: Options, settings: BaseSettings) -> SiteSource:
    if not options.worker:
        return SiteSource(SiteFinder(sites).only(options.only))
    if options.only:
        raise WebdirError("a worker crawls what is queued: give --only to `webdir queue`")
    return WorkerSource(SiteQueue(settings, options.queue), sites)


def check_store_has_the_rest(sites: list[Site], options: Options) -> None:
    """`--only` publishes the other sites from the store, so a store without their last crawl would lose them."""
    if not options.only or options.dry_run:
        return
    from webdir.publish.published_sites import published_sites  # not at the top: a worker does without the build

    published = published_sites(options.output)
    chosen = {site.id for site in SiteFinder(sites).only(options.only)}
    lacking = [site.id for site in sites if site.id in published and site.id not in chosen]
    if lacking and options.store.is_file():
        with Store(options.store) as store:
            lacking = [site_id for site_id in lacking if _last_good_day(store, site_id) < published[site_id].crawled]
    if lacking:
        others = f" and {counted(len(lacking) - 1, 'other site')}" if len(lacking) > 1 else ""
        raise WebdirError(
            f"only: {options.output} has pages of {lacking[0]}{others} that the store {options.store} lacks. Give "
            "the store that it was published from with --store, or crawl all sites by leaving out --only"
        )


def _last_good_day(store: Store, site_id: str) -> str:
    return max((run.started[:10] for run in store.runs(site_id) if run.is_good), default="")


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


class Round(NamedTuple):
    """One filling of the queue."""

    time: str
    site_ids: list[str]


class SiteQueue:
    """The queue from which workers take whole sites: a scrapy-redis list of start URLs."""

    def __init__(self, settings: BaseSettings, key: str) -> None:
        try:
            from scrapy_redis.connection import get_redis_from_settings
        except ImportError as error:
            raise WebdirError("a queue needs scrapy-redis: install webdir[redis]") from error
        self.key, self._round_key = key, f"{key}:round"
        with self._explained():
            self._server = get_redis_from_settings(settings)
            self._server.llen(key)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from redis import RedisError

        try:
            yield
        except (RedisError, ValueError) as error:
            raise WebdirError(f"cannot use the Redis queue {self.key} (see REDIS_URL): {error}") from error

    def fill(self, sites: Sequence[Site]) -> None:
        """Replace what is waiting, so that no site is queued twice."""
        with self._explained(), self._server.pipeline() as transaction:
            transaction.delete(self.key)
            for site in sites:
                transaction.rpush(self.key, json.dumps({"url": site.start[0]}))
            transaction.set(self._round_key, json.dumps(Round(now(), [site.id for site in sites])))
            transaction.execute()

    def round(self) -> Round | None:
        """What `fill` queued last. None if it never did, or if Redis has lost its data since."""
        with self._explained():
            record = self._server.get(self._round_key)
            return Round(*json.loads(record)) if record else None

    def is_empty(self) -> bool:
        with self._explained():
            return not self._server.llen(self.key)

    def take(self, finder: SiteFinder) -> Site | None:
        """The next site. An entry is what `fill` wrote, or a bare URL."""
        with self._explained():
            while (entry := self._server.lpop(self.key)) is not None:
                url = _url_in(entry)
                if site := finder.at(url):
                    return site
                logger.error("Skipped %r of the queue: it is not on this worker's list of sites", url)
        return None


class WorkerSource(SiteSource):
    """A worker's share of the queue. Its store keeps what was queued, since Redis may not."""

    def __init__(self, queue: SiteQueue, sites: list[Site]) -> None:
        self._queue, self._listed, self._finder = queue, sites, SiteFinder(sites)
        self._round = queue.round()

    def take(self) -> Site | None:
        return self._queue.take(self._finder)

    def mark_queued(self, store: Store) -> None:
        if self._round:
            time, due = self._round.time, set(self._round.site_ids)
            note = f"it was queued on {time[:10]}, but no worker has crawled it"
        elif self._queue.is_empty():
            time = (datetime.now(UTC) - FRESH_FOR).isoformat(timespec="milliseconds")
            due = {site.id for site in self._listed}
            note = "no worker has crawled it, as the queue was lost or never filled"
            logger.error("The queue %s was lost or never filled: fill it with `webdir queue`", self._queue.key)
        else:  # another client has filled it
            return
        for site in self._listed:
            if site.id in due and not any(run.started >= time for run in store.runs(site.id)):
                mark = store.start_run(site, EXTRACTOR_VERSION, time)
                store.save_runs([replace(mark, finished=time, outcome="queued", note=note, closed=True)])

    def check_not_lost(self) -> None:
        if self._round and not self._queue.round():
            raise WebdirError(
                f"Redis lost the queue {self._queue.key} during the crawl; what was crawled is stored, and "
                "`webdir queue --missing-from` queues the rest"
            )


def _url_in(entry: bytes | str) -> str:
    text = entry.decode(errors="replace") if isinstance(entry, bytes) else entry
    with suppress(ValueError, TypeError, KeyError):
        return str(json.loads(text)["url"])
    return text


def complete_in(paths: Iterable[Path]) -> set[str]:
    """The ids of the sites whose newest run in any of the stores went on to its end or to its limit."""
    with ExitStack() as stack:
        stores = [stack.enter_context(Store(path)) for path in paths]
        complete = set()
        for site_id in {site.id for store in stores for site in store.listed_sites()}:
            runs = runs_in(stores, site_id)
            if runs and runs[-1][0].outcome in ("complete", "limit"):
                complete.add(site_id)
    return complete
