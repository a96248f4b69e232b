"""One site being crawled: its frontier, its limits, and what the store already knows of it."""

import re
from datetime import UTC, datetime, timedelta

from webdir import urls
from webdir.crawl.extract import EXTRACTOR_VERSION
from webdir.crawl.frontier import Frontier, Visit
from webdir.page import FOLLOWED, Page
from webdir.runs import BLOCKED, Fetch, Outcome, Run, now
from webdir.sites import Site, SiteIndex
from webdir.store import Store

RESUME_WITHIN = timedelta(days=7)
FETCHES_PER_PAGE = 10
"""Dead links and duplicates do not use up the page limit, but a site cannot offer them for ever."""
MAX_FAILURES_IN_A_ROW = 20

_PORT = re.compile(r":\d+$")


class SiteRun:
    def __init__(self, site: Site, store: Store, index: SiteIndex) -> None:
        self.site, self._store, self._index = site, store, index
        self.pages = self.fetches = 0
        self._frontier = Frontier(site.start, site.max_depth)
        self._contents: set[str] = set()
        self._failures_in_a_row = 0
        self._last_trouble: tuple[Outcome, str] = ("down", "no page")

        earlier = store.runs(site.id)
        self.run = earlier[0] if earlier and _resumes(earlier[0], site) else store.start_run(site, EXTRACTOR_VERSION)
        self._resumed = {fetch.url: fetch for fetch in store.fetches(self.run) if not fetch.may_pass}
        previous = next((run for run in earlier if run.is_good and run.id != self.run.id), None)
        reusable = store.fetches(previous) if previous and _extracts_alike(previous, site) else []
        self._previous = {fetch.url: fetch for fetch in reusable if fetch.page is not None}

    def next_visit(self, window: int) -> Visit | None:
        """The next URL, if the limits allow one and fewer than `window` are under way."""
        has_room = self._frontier.under_way < min(window, self._room)
        return self._frontier.take() if has_room and self._frontier.has_next() else None

    @property
    def is_over(self) -> bool:
        return not self._frontier.under_way and not (self._room and self._frontier.has_next())

    @property
    def _room(self) -> int:
        limit = self.site.max_pages or 0
        if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            return 0
        return max(0, min(limit - self.pages, limit * FETCHES_PER_PAGE - self.fetches))

    def resumed(self, visit: Visit) -> Fetch | None:
        """The answer that this run had already got when it was interrupted."""
        return self._resumed.get(visit.url)

    def previous(self, visit: Visit) -> Fetch | None:
        """The last good run's fetch of the URL, if its page can stand in after a 304."""
        return self._previous.get(visit.url)

    def stored_page(self, fetch: Fetch) -> Page | None:
        return next(iter(self._store.pages([fetch])), None)

    def owns(self, url: str) -> bool:
        return (site := self._index.site_of(url)) is not None and site.id == self.site.id

    def advance(self, visit: Visit, fetch: Fetch, page: Page | None) -> bool:
        """Take in an answer. Returns whether it is a page to list: indexable, and not seen under another URL."""
        self.fetches += 1
        self._failures_in_a_row = self._failures_in_a_row + 1 if fetch.may_pass else 0
        if page:
            return self._fetched(visit, page)
        if fetch.location:
            self._redirected(visit, fetch.location)
        else:
            self._frontier.failed(visit)
            self._last_trouble = _trouble(fetch)
        return False

    def _fetched(self, visit: Visit, page: Page) -> bool:
        forward = page.forwards_to()
        if forward and visit.depth == 0 and urls.page_key(forward) != urls.page_key(visit.url):
            # A start page that only sends visitors on is a redirect like any other.
            self._redirected(visit, forward)
            return False
        self._frontier.fetched(visit, [] if page.nofollow else self._wanted_links(page))
        if page.noindex:
            self._last_trouble = ("blocked", "its pages are marked noindex")
        if page.noindex or page.content_hash in self._contents:
            return False
        if page.content_hash:
            self._contents.add(page.content_hash)
        self.pages += 1
        return True

    def _redirected(self, visit: Visit, target: str) -> None:
        if self._may_follow(visit, target):
            self._frontier.redirected(visit, target)
            self._last_trouble = ("down", "redirects without end")
        else:
            self._frontier.failed(visit)
            self._last_trouble = ("moved", f"moved to {target}")

    def _wanted_links(self, page: Page) -> list[str]:
        linked = dict.fromkeys(urls.without_fragment(link.url) for link in page.links if link.kind in FOLLOWED)
        return [url for url in linked if not self._frontier.knows(url) and self._wants(url)]

    def _wants(self, url: str) -> bool:
        return self.owns(url) and self.site.admits(url) and not urls.is_file(url)

    def _may_follow(self, visit: Visit, target: str) -> bool:
        """A start URL may lead anywhere on its host, and the site then takes in the folder that it leads to."""
        if visit.depth > 0:
            return self._wants(target)
        if self._index.site_of(target) is None and _is_same_host(visit.url, target):
            self.site = self.site.extended_to(target)
            self._index.add(self.site)
        return self.owns(target)

    def finish(self) -> None:
        self.run.outcome, self.run.note = self._outcome()
        self.run.finished = now()
        self._store.save_runs([self.run])

    def _outcome(self) -> tuple[Outcome, str]:
        if not self.pages:
            return self._last_trouble
        if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            return "down", f"stopped answering: {self._last_trouble[1]}"
        if self._frontier.has_next():
            is_full = self.pages == self.site.max_pages
            return (
                "limit",
                f"limit of {self.pages} pages reached" if is_full else f"limit of {self.fetches} requests reached",
            )
        if self._frontier.cut_off:
            return "complete", f"endless series cut off: /{min(self._frontier.cut_off)}"
        return "complete", ""


def _resumes(run: Run, site: Site) -> bool:
    is_recent = datetime.now(UTC) - datetime.fromisoformat(run.started) < RESUME_WITHIN
    return not run.closed and is_recent and run.extractor == EXTRACTOR_VERSION and run.site == site


def _extracts_alike(run: Run, site: Site) -> bool:
    """Whether the run's pages are what the same HTML would give now."""
    was = run.site
    return (run.extractor, was.scope, was.encoding, was.ignore) == (
        EXTRACTOR_VERSION,
        site.scope,
        site.encoding,
        site.ignore,
    )


def _is_same_host(url: str, target: str) -> bool:
    host, other = (urls.location(address).partition("/")[0] for address in (url, target))
    is_upgrade = url.startswith("http:") and target.startswith("https:")
    return host == other or (is_upgrade and _PORT.sub("", host) == _PORT.sub("", other))


def _trouble(fetch: Fetch) -> tuple[Outcome, str]:
    is_blocked = fetch.error.startswith(BLOCKED) or fetch.status in (401, 403)
    return "blocked" if is_blocked else "down", fetch.error or f"HTTP {fetch.status}"
