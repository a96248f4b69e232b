"""`WEBDIR_FEED`: a directory from the pages that a host project's own spider fetches anyway."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from webdir import urls
from webdir.build import Build
from webdir.crawl import responses
from webdir.crawl.extensions.close import publish
from webdir.crawl.history import resumes
from webdir.crawl.job import job_of
from webdir.crawl.logs import shorten_refusals
from webdir.crawl.responses import Answer
from webdir.crawl.tally import Tally, Verdict
from webdir.errors import WebdirError
from webdir.extract.document import EXTRACTOR_VERSION
from webdir.options import Options
from webdir.sites.lists import read_site_list
from webdir.sites.site import Site, SiteIndex, scope_of
from webdir.store.database import Store
from webdir.store.records import Fetch, StoredRun, now

logger = logging.getLogger(__name__)

# A spider that stops at a limit of its own has fetched what it was meant to.
LIMITS = ("closespider_pagecount", "closespider_itemcount", "closespider_timeout")


class Tap:
    """Only listens to signals, so the spider's requests, items, pipelines and feeds stay as they were."""

    def __init__(self, crawler: Crawler, options: Options) -> None:
        start_urls = getattr(crawler.spider, "start_urls", ())
        self._listed = read_site_list(options.sites) if options.sites else _sites_of(start_urls)
        self._takes_any_host = not options.sites
        self._index = SiteIndex(self._listed)
        self._crawler, self._options, self._build = crawler, options, Build(options)
        self._store = Store(options.store, create=True)
        self._runs: dict[str, tuple[StoredRun, Tally]] = {}
        self._redirected: set[str] = set()
        self._error: WebdirError | None = None
        if crawler.settings["JOBDIR"]:
            self._resume()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        shorten_refusals()
        options = Options.from_settings(crawler.settings)
        if not options.feed or job_of(crawler):
            raise NotConfigured
        tap = cls(crawler, options)
        crawler.signals.connect(tap._scheduled, signals.request_scheduled)
        crawler.signals.connect(tap._received, signals.response_received)
        crawler.signals.connect(tap._closed, signals.spider_closed)
        return tap

    def _resume(self) -> None:
        """A spider that resumes from its JOBDIR does not fetch again what it had before the pause."""
        for site in self._store.listed_sites():
            for run in self._store.runs(site.id)[:1]:
                if resumes(run, site):
                    self._index.add(site)
                    self._runs[site.id] = run, (tally := Tally())
                    for fetch in self._store.fetches(run):
                        tally.add(*Answer(fetch, *self._store.pages([fetch])))

    def _scheduled(self, request: Request) -> None:
        """A redirect shows only here if its target is then filtered as a repeat."""
        if (earlier := request.meta.get("redirect_urls")) and (target := _resolved(request.url)):
            reason = request.meta["redirect_reasons"][-1]  # a status, or "meta refresh"
            # Only once: a spider that hands a response's meta on to its links hands this on too.
            if (url := _resolved(earlier[-1])) and url not in self._redirected and (site := self._site_of(url)):
                self._redirected.add(url)
                self._record(site, Answer(Fetch(url, reason if isinstance(reason, int) else 302, location=target)))

    def _received(self, response: Response, request: Request) -> None:
        is_visit = request.method == "GET" and request.callback is not NO_CALLBACK  # not robots.txt, nor media
        if is_visit and (url := _resolved(response.url)) and (site := self._site_of(url)):
            self._record(site, responses.read(url, response, site, lambda link: self._index.site_of(link) is site))

    def _site_of(self, url: str) -> Site | None:
        if self._takes_any_host and not self._index.site_of(url):
            self._index.add(Site(start=(url,), scope=(urls.location(url).partition("/")[0] + "/",)))
        site = self._index.site_of(url)
        return site if site and (url in site.start or site.admits(url)) else None

    def _record(self, site: Site, answer: Answer) -> None:
        if not self._error:
            with self._noting_error():
                run, tally = self._run_of(site)
                tally.add(*answer)
                self._store.add(run, *answer)

    def _run_of(self, site: Site) -> tuple[StoredRun, Tally]:
        if site.id not in self._runs:
            self._store.list_sites([site], keep_others=True)
            self._runs[site.id] = self._store.start_run(site, EXTRACTOR_VERSION), Tally()
        return self._runs[site.id]

    def _closed(self, reason: str) -> None:
        with self._noting_error(), self._store:
            # With a JOBDIR, a limit is a pause.
            if reason != "finished" and (reason not in LIMITS or self._crawler.settings["JOBDIR"]):
                raise WebdirError(f"the crawl was cut short ({reason})")
            if not self._error:
                self._publish(reason)
        if self._error:
            logger.error("Nothing was published: %s", self._error)

    def _publish(self, reason: str) -> None:
        listed = {self._run_of(site)[0].id for site in self._listed}
        # A host that the spider only touched, for a feed or an API, is no site.
        runs = [(run, tally) for run, tally in self._runs.values() if tally.pages or run.id in listed]
        for run, tally in runs:
            notes = [f"the spider's limit was reached ({reason})"] * (reason in LIMITS) + tally.remarks()
            success: Verdict = ("limit" if reason in LIMITS else "complete", "; ".join(notes))
            run.outcome, run.note = tally.failure(("down", "the spider fetched no page of it")) or success
            run.finished = now()
        self._store.list_sites(run.site for run, _ in runs)
        self._store.save_runs(replace(run, closed=True) for run, _ in self._runs.values())
        publish(self._crawler, self._build, self._options, [run for run, _ in runs])

    @contextmanager
    def _noting_error(self) -> Iterator[None]:
        """The directory's trouble is no reason to stop the host's crawl."""
        try:
            yield
        except WebdirError as error:
            self._error = self._error or error


def _resolved(url: str) -> str | None:
    return urls.resolve(url, urls.without_fragment(url))


def _sites_of(start_urls: Iterable[str]) -> list[Site]:
    starts: dict[str, list[str]] = {}
    for url in filter(None, map(_resolved, start_urls)):
        starts.setdefault(scope_of(url), []).append(url)
    return [Site(start=tuple(start), scope=(scope,)) for scope, start in starts.items()]
