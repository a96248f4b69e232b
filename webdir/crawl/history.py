"""What the store already knows of a site when its crawl begins."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from webdir.crawl.requests import conditions
from webdir.crawl.responses import Answer
from webdir.extract.document import EXTRACTOR_VERSION
from webdir.page import Page
from webdir.sites.site import Site
from webdir.store.database import Store
from webdir.store.records import Fetch, StoredRun

RESUME_WITHIN = timedelta(days=7)
KEEP_UNANSWERED_FOR = timedelta(days=100)


class History:
    """The run to write to, which may be an interrupted one, and the last good run before it."""

    def __init__(self, site: Site, store: Store) -> None:
        self._store = store
        earlier = [run for run in store.runs(site.id) if run.outcome != "queued"]
        self.run = earlier[0] if earlier and resumes(earlier[0], site) else store.start_run(site, EXTRACTOR_VERSION)
        self._interrupted = {fetch.url: fetch for fetch in store.fetches(self.run)}
        last = next((run for run in earlier if run.is_good and run.id != self.run.id), None)
        fetches = store.fetches(last) if last else []
        # A rendered page can change while the HTML that the server vouches for does not.
        if last and (site.render or _extraction(last) != _extraction(self.run)):
            fetches = [replace(fetch, etag="", last_modified="") for fetch in fetches]
        self._last = {fetch.url: fetch for fetch in fetches if fetch.page is not None or fetch.location}
        self.page_count = sum(fetch.page is not None for fetch in fetches)
        """How many pages the last good run had."""

    def resumed(self, url: str) -> Answer | None:
        """The answer that this run had already got when it was interrupted."""
        fetch = self._interrupted.pop(url, None)
        return self._stored(fetch) if fetch and not fetch.is_unchecked else None

    def cached(self, url: str, is_inside: Callable[[str], bool]) -> Answer | None:
        """The last run's answer, if it has a validator and its page is what the same HTML would give now."""
        fetch = self._last.get(url)
        if not fetch or not conditions(fetch):
            return None
        answer = self._stored(fetch)
        # A 304 would not tell that an X-Robots-Tag has been lifted.
        if not answer.page or _is_restricted(answer.page):
            return None
        # Links change sides when a site that lies inside this one is listed or taken off the list.
        for link in answer.page.links:
            if link.kind not in ("refresh", "section") and (link.kind == "external") == is_inside(link.url):
                return None
        return answer

    def stand_in(self, failed: Fetch) -> Answer | None:
        """The last run's page or redirect, for a URL that could not be checked."""
        last = self._last.get(failed.url)
        if not last or _age(last.time) > KEEP_UNANSWERED_FOR:
            return None
        return self._stored(replace(last, status=failed.status, error=failed.error))

    def last_urls(self) -> list[str]:
        return list(self._last)

    def recent_redirects(self) -> list[Fetch]:
        """Those of the last run, each with the time at which the site last gave it."""
        redirects = [fetch for fetch in self._last.values() if fetch.location and not fetch.is_unchecked]
        return [fetch for fetch in redirects if _age(fetch.time) <= KEEP_UNANSWERED_FOR]

    def had_page(self, url: str) -> bool:
        return url in self._last and self._last[url].page is not None

    def last_page(self, url: str) -> Page | None:
        return self._stored(self._last[url]).page if url in self._last else None

    def save(self) -> None:
        """End the run, without what an interrupted attempt fetched and this one was no longer led to."""
        self._store.remove(self.run, self._interrupted)
        self._store.save_runs([self.run])

    def _stored(self, fetch: Fetch) -> Answer:
        return Answer(fetch, *self._store.pages([fetch]))


def resumes(run: StoredRun, site: Site) -> bool:
    is_alike = run.extractor == EXTRACTOR_VERSION and run.site == site
    return is_alike and not run.closed and _age(run.started) < RESUME_WITHIN


def _is_restricted(page: Page) -> bool:
    return page.noindex or page.nofollow or page.max_snippet is not None or bool(page.unavailable_after)


def _extraction(run: StoredRun) -> tuple[object, ...]:
    return run.extractor, run.site.scope, run.site.encoding, run.site.ignore, run.site.render, run.site.language


def _age(time: str) -> timedelta:
    return datetime.now(UTC) - datetime.fromisoformat(time)
