"""One site being crawled: where it may go, when it ends, and what came of it."""

import re
from functools import lru_cache

from webdir import urls
from webdir.crawl.frontier import Frontier, Visit
from webdir.crawl.history import History
from webdir.crawl.outage import OutageDetector
from webdir.crawl.responses import Answer
from webdir.crawl.tally import Tally, Verdict, verdict_of
from webdir.page import FOLLOWED, Page
from webdir.sites.site import Site, SiteIndex
from webdir.store.database import Store
from webdir.store.records import Fault, Fetch, now

# Dead links and duplicates do not use up the page limit, but a site cannot offer them for ever.
FETCHES_PER_PAGE = 10
MIN_FETCH_LIMIT = 1000
MAX_TIMEOUTS = 50
MAX_REDIRECTS = 10
URLS_PER_FETCH = 10
# A series that may be endless gets a share of the page limit.
PAGES_PER_SERIES_PAGE = 10
MIN_SERIES_LIMIT = 100

_PORT = re.compile(r":\d+$")


class SiteCrawler:
    def __init__(self, site: Site, store: Store, index: SiteIndex) -> None:
        self.site, self._index = site, index
        self.history = History(site, store)
        self.tally = Tally()
        self.outage = OutageDetector()
        self.owns = lru_cache(maxsize=1 << 12)(self._owns)
        self._max_pages = site.max_pages or 0
        self._max_fetches = max(MIN_FETCH_LIMIT, self._max_pages * FETCHES_PER_PAGE)
        max_series = max(MIN_SERIES_LIMIT, self._max_pages // PAGES_PER_SERIES_PAGE)
        self._frontier = Frontier(_start_urls(site), site.max_depth, self._max_fetches * URLS_PER_FETCH, max_series)
        self._redirects: dict[str, str] = {}
        self._start_troubles: list[tuple[bool, Verdict]] = []
        """What stopped a start URL, after whether its server answered at all."""

    def _owns(self, url: str) -> bool:
        return (site := self._index.site_of(url)) is not None and site.id == self.site.id

    def next_visit(self, window: int) -> Visit | None:
        """The next URL, if the limits allow one and fewer than `window` are under way."""
        under_way = self._frontier.under_way
        if under_way >= min(window, self._room) or not self._frontier.has_next():
            return None
        if self.outage.is_in_doubt:
            return None if under_way else self.outage.next_probe()
        return self._frontier.take()

    @property
    def is_over(self) -> bool:
        return not self._frontier.under_way and not (self._room and self._frontier.has_next())

    @property
    def _room(self) -> int:
        if self.outage.failure or self.tally.timeouts >= MAX_TIMEOUTS:
            return 0
        return min(self._max_pages - self.tally.pages, self._max_fetches - self.tally.fetches)

    def advance(self, visit: Visit, answer: Answer) -> tuple[Answer, bool]:
        """Take in an answer. Returns what to store, and whether that is a new Page item."""
        if answer.fetch.is_transient_failure:
            self._note_trouble(visit, answer.fetch, verdict_of(answer.fetch))
            answer = self.history.stand_in(answer.fetch) or answer
        fetch, page = answer
        if target := fetch.location or (page and _forwarded_start(visit, page)):
            self._redirected(visit, answer, target)
            page = None
        elif page:
            self._frontier.fetched(visit, self._wanted_links(page))
        else:
            self._failed(visit, fetch, verdict_of(fetch))
        return answer, self.tally.add(fetch, page) and not fetch.is_transient_failure

    def _redirected(self, visit: Visit, answer: Answer, target: str) -> None:
        fetch, page = answer
        if not self._may_follow(visit, target):
            for_now = " (a temporary redirect)" if fetch.status in (302, 303, 307) else ""
            self._failed(visit, fetch, Verdict("moved", f"moved to {target}{for_now}"))
        elif visit.redirects >= MAX_REDIRECTS or self._leads_back(target, visit.url):
            fetch.error = Fault.ENDLESS_REDIRECTS.worded()
            self._failed(visit, fetch, verdict_of(fetch))
        else:
            self._redirects[visit.url] = target
            # A splash page may forward to one language and link to the others.
            self._frontier.fetched(visit, self._wanted_links(page) if page else [], target)

    def _leads_back(self, target: str, url: str) -> bool:
        while target != url and target in self._redirects:
            target = self._redirects[target]
        return target == url

    def _failed(self, visit: Visit, fetch: Fetch, verdict: Verdict) -> None:
        self._frontier.failed(visit)
        self._note_trouble(visit, fetch, verdict)

    def _note_trouble(self, visit: Visit, fetch: Fetch, verdict: Verdict) -> None:
        """Only a start URL speaks for the site, and an old redirect that stands in for it says nothing of today."""
        if visit.depth == 0 and not (fetch.is_transient_failure and verdict.outcome == "moved"):
            self._start_troubles.append((fetch.status > 0, verdict))

    def _wanted_links(self, page: Page) -> list[str]:
        if page.nofollow:
            return []
        linked = {link.url.partition("#")[0]: None for link in page.links if link.kind in FOLLOWED}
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
            self.owns.cache_clear()
        return self.owns(target)

    def finish(self) -> None:
        run = self.history.run
        run.outcome, run.note = self._failure() or self._success()
        run.finished = now()
        self.history.save()

    def _failure(self) -> Verdict | None:
        _, at_start = max(self._start_troubles, default=(False, Verdict("down", "no page")))
        if failure := self.tally.failure(at_start):
            return failure
        if self.outage.failure:
            return Verdict("down", f"stopped answering: {self.outage.failure.problem}")
        return None

    def _success(self) -> Verdict:
        is_cut_short = self._frontier.has_next()
        notes = [f"limit of {self._limit_reached()} reached"] if is_cut_short else []
        notes += sorted({f"a start URL {note}" for _, (outcome, note) in self._start_troubles if outcome == "moved"})
        if self._frontier.cut_off:
            notes.append(f"a series was cut off: /{min(self._frontier.cut_off)}")
        if self._frontier.overflow:
            self.tally.skipped["URLs per site"] = self._frontier.overflow
        return Verdict("limit" if is_cut_short else "complete", "; ".join(notes + self.tally.remarks()))

    def _limit_reached(self) -> str:
        if self.tally.pages >= self._max_pages:
            return f"{self._max_pages:,} pages"
        return f"{MAX_TIMEOUTS} timeouts" if self.tally.timeouts >= MAX_TIMEOUTS else f"{self._max_fetches:,} requests"


def _start_urls(site: Site) -> list[str]:
    """As given, and then with the slash of a folder: `host/conf` means `/conf/` even if no redirect says so."""
    folders = [f"{url}/" for url in site.start if "?" not in url and f"{urls.location(url)}/" in site.scope]
    return [*site.start, *folders]


def _forwarded_start(visit: Visit, page: Page) -> str | None:
    """A start page that only sends visitors on is a redirect like any other."""
    target = page.forwards_to() if visit.depth == 0 else None
    return target if target and urls.page_key(target) != urls.page_key(visit.url) else None


def _is_same_host(url: str, target: str) -> bool:
    host, other = (urls.location(address).partition("/")[0] for address in (url, target))
    is_upgrade = url.startswith("http:") and target.startswith("https:")
    return host == other or (is_upgrade and _PORT.sub("", host) == _PORT.sub("", other))
