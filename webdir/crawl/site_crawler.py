"""One site being crawled: what each answer means, what to ask for next, and when it is over."""

from collections import deque
from collections.abc import Sequence

from webdir import urls
from webdir.analysis.health import SCRIPTED_MENU
from webdir.crawl import ending
from webdir.crawl.checks import Check, Probe, signs
from webdir.crawl.checks.false_pages import FalsePageDetector, Judgement, not_the_page
from webdir.crawl.checks.mazes import maze_width
from webdir.crawl.checks.outage import OutageDetector
from webdir.crawl.checks.runner import CheckRunner
from webdir.crawl.checks.scope import check_scope
from webdir.crawl.checks.scripted_menu import MAX_PAGES_WITHOUT_MENU, has_scripted_menu
from webdir.crawl.checks.sign_on import SignOnFollower
from webdir.crawl.checks.sitemaps import read_sitemaps
from webdir.crawl.checks.unreached import UnreachedPages
from webdir.crawl.ending import Findings, verdict_at_start
from webdir.crawl.frontier import Frontier, Visit
from webdir.crawl.history import History
from webdir.crawl.observations import Observation, Observations
from webdir.crawl.reach import Reach
from webdir.crawl.responses import Answer
from webdir.crawl.tally import Verdict
from webdir.helpers.messages import counted
from webdir.page import Page
from webdir.sites.site import Site, SiteIndex
from webdir.store.database import Store
from webdir.store.records import Fault, Fetch, now

# Dead links and duplicates do not use up the page limit, but a site cannot offer them for ever.
FETCHES_PER_PAGE = 10
MIN_FETCH_LIMIT = 1000
MAX_TIMEOUTS = 50
MAX_REDIRECTS = 10
URLS_PER_FETCH = 10

_MAY_BE_PARKED = (
    "every address gives the same short page, so it may be parked or show a holding page; "
    "if that page is the whole site, set max_depth = 0"
)


class SiteCrawler:
    """Hands out requests and takes in their answers. It knows nothing of the network, so the caller makes them."""

    def __init__(self, site: Site, store: Store, index: SiteIndex, filed_urls: Sequence[str] = ()) -> None:
        """`filed_urls` are those of the pages that the editor has filed, on any site."""
        self._reach, self._filed_urls = Reach(site, index), filed_urls
        self.history = History(site, store)
        self.owns = self._reach.owns
        self.sitemaps: dict[str, None] = {}
        """Those that robots.txt names. The caller adds them as it learns of them."""
        self._observations = Observations(self.history)
        self._tally = self._observations.tally
        self._outage = OutageDetector()
        self._sign_on = SignOnFollower(self.owns)
        self._false_pages = FalsePageDetector(self.history, self.owns)
        self._max_pages = site.max_pages or 0
        self._max_fetches = max(MIN_FETCH_LIMIT, self._max_pages * FETCHES_PER_PAGE)
        max_urls = self._max_fetches * URLS_PER_FETCH
        self._frontier = Frontier(_start_urls(site), site.max_depth, self._max_pages, max_urls)
        self._runner = CheckRunner()
        self._last_checks = deque([self._read_sitemaps(), self._look_back()])
        """Each begins when there is nothing else to do."""
        self._redirects: dict[str, str] = {}
        self._fetched_again: set[str] = set()
        self._start: Page | None = None
        """The first start page, after its redirects."""
        self._findings = Findings()
        self._scope_remark = ""
        self._may_have_missed_pages = self._has_sitemap_pages = False

    @property
    def site(self) -> Site:
        return self._reach.site

    # Requests and answers

    def next_request(self, window: int) -> Visit | Probe | None:
        """The next request, if the limits allow one and fewer than `window` are under way."""
        if self._runner.is_waiting:
            return self._runner.take_probe()
        if self._frontier.under_way < min(window, self._room) and self._frontier.has_next():
            return self._frontier.take()
        return None

    def receive(self, request: Visit | Probe, answer: Answer) -> list[Observation]:
        """Take in an answer. What it shows may be returned only later, with the answer to a probe."""
        if isinstance(request, Probe):
            self._runner.resume(answer)
        else:
            self._runner.add(self._take_in(request, answer))
        while check := self._next_check():
            self._runner.add(check)
        return self._observations.take()

    def may_withdraw(self, url: str) -> bool:
        """Whether a later answer may still replace what was observed for the URL."""
        return not self.is_over and self._false_pages.may_withdraw(url)

    def _next_check(self) -> Check[None] | None:
        """What is due besides taking in answers."""
        if self._last_checks and self._has_run_out():
            return self._last_checks.popleft()
        suspect = self._frontier.next_suspect() if self._room and not self._runner.is_waiting else None
        return self._check_for_maze(suspect) if suspect else None

    def _has_run_out(self) -> bool:
        is_busy = self._runner.is_waiting or self._frontier.under_way
        return not is_busy and not (self._room and self._frontier.has_next())

    @property
    def is_over(self) -> bool:
        return self._has_run_out() and not self._last_checks

    @property
    def _was_given_up(self) -> bool:
        return bool(self._outage.failure) or self._tally.timeouts >= MAX_TIMEOUTS

    @property
    def _room(self) -> int:
        if self._was_given_up:
            return 0
        return max(0, min(self._max_pages - self._tally.pages, self._max_fetches - self._tally.fetches))

    # What an answer means

    def _take_in(self, visit: Visit, answer: Answer) -> Check[None]:
        answer = yield from self._sign_on.settle(answer, is_start=visit.depth == 0)
        is_start_page = visit.depth == 0 and not _forwarded_start(visit, answer.page)
        if is_start_page and answer.page and (yield from self._widens_scope(answer.page)):
            self._frontier.fetch_again(visit, visit.url)  # its links were read as leading outside
            return
        judgement = yield from self._judge(visit, answer)
        if judgement.error:
            answer = not_the_page(answer.fetch, judgement.error)
            self._withdraw(judgement)
        if judgement.is_site_wide:
            self._outage.give_up(answer.fetch)
        yield from self._outage.record(answer, is_lost_page=self._is_lost_page(answer))

        if answer.fetch.is_unchecked:
            self._note_trouble(visit, answer.fetch, verdict_at_start(answer.fetch))
        answer = self._observations.or_last_copy(answer)
        fetch, page = answer
        if target := fetch.location or _forwarded_start(visit, page):
            self._observations.add(fetch, page, is_redirect=True)
            self._redirected(visit, answer, target)
        elif page:
            self._observations.add(fetch, page)
            if not self._start:
                self._start = page
                self._false_pages.begin_with(page)
            self._frontier.fetched(visit, *self._wanted_links(page, is_copy=judgement.is_copy))
        else:
            self._observations.add(fetch, None)
            self._failed(visit, fetch, verdict_at_start(fetch))

    def _widens_scope(self, page: Page) -> Check[bool]:
        if self._start or page.url in self._fetched_again:
            return False
        additions, self._scope_remark = yield from check_scope(self.site, page, self._reach.index)
        if additions:
            self._fetched_again.add(page.url)
            self._reach.widen(*additions)
        return bool(additions)

    def _judge(self, visit: Visit, answer: Answer) -> Check[Judgement]:
        if visit.depth > 0:
            return (yield from self._false_pages.judge(answer, was_redirected=visit.redirects > 0))
        if answer.page:
            is_forwarding = bool(_forwarded_start(visit, answer.page))
            return (yield from self._false_pages.judge_start(answer.page, is_forwarding=is_forwarding))
        return Judgement()

    def _withdraw(self, judgement: Judgement) -> None:
        """Take back the answers that passed for pages until this one was found out."""
        for fetch in judgement.earlier:
            answer = not_the_page(fetch, judgement.error)
            self._may_have_missed_pages |= answer.fetch.is_unchecked
            self._observations.add(*self._observations.or_last_copy(answer))

    def _is_lost_page(self, answer: Answer) -> bool:
        fetch, page = answer
        is_gone = not self.owns(fetch.location) if fetch.location else fetch.is_broken
        return not page and is_gone and self.history.had_page(fetch.url)

    def _redirected(self, visit: Visit, answer: Answer, target: str) -> None:
        fetch, page = answer
        is_circle = self._leads_back(target, visit.url)
        may_follow = self._reach.wants(target) if visit.depth > 0 else self._reach.follows_start(visit.url, target)
        if not may_follow:
            for_now = " (a temporary redirect)" if fetch.is_temporary_redirect else ""
            self._failed(visit, fetch, Verdict("moved", f"moved to {target}{for_now}"))
        elif visit.redirects >= MAX_REDIRECTS or (is_circle and target in self._fetched_again):
            fetch.error = Fault.ENDLESS_REDIRECTS.worded()
            self._failed(visit, fetch, verdict_at_start(fetch))
        elif is_circle:
            # A cookie that was set on the way may end it, so a circle is gone round once more.
            self._fetched_again.add(target)
            self._frontier.fetch_again(visit, target)
        else:
            self._redirects[visit.url] = target
            # A splash page may forward to one language and link to the others.
            links, doubtful = self._wanted_links(page) if page else ([], [])
            if visit.url in self._fetched_again and self._frontier.knows(target):
                self._frontier.fetch_again(visit, target)
            else:
                self._frontier.fetched(visit, links, doubtful, target)

    def _leads_back(self, target: str, url: str) -> bool:
        while target != url and target in self._redirects:
            target = self._redirects[target]
        return target == url

    def _failed(self, visit: Visit, fetch: Fetch, verdict: Verdict) -> None:
        self._frontier.failed(visit)
        self._note_trouble(visit, fetch, verdict)

    def _note_trouble(self, visit: Visit, fetch: Fetch, verdict: Verdict) -> None:
        """Only a start URL speaks for the site, and an old redirect that stands in for it says nothing of today."""
        if visit.depth == 0 and not (fetch.is_unchecked and verdict.outcome == "moved"):
            self._findings.start_troubles.append((fetch.status > 0, verdict))

    def _wanted_links(self, page: Page, *, is_copy: bool = False) -> tuple[list[str], list[str]]:
        """The links to follow, and those to follow last.

        A copy of another page has new links only where its URL has something in it that they inherit, such as a token.
        """
        ordinary: dict[str, None] = {}
        doubtful: dict[str, None] = {}
        for url, is_nofollow in self._reach.targets(page):
            if not self._frontier.knows(url) and self._reach.wants(url):
                (doubtful if is_copy or is_nofollow else ordinary)[url] = None
        return list(ordinary), list(doubtful)

    def _check_for_maze(self, visit: Visit) -> Check[None]:
        def links_ahead(page: Page) -> list[str]:
            plain = [url for url, is_nofollow in self._reach.targets(page) if not is_nofollow]
            return [url for url in plain if not self._frontier.has_taken(url) and self._reach.wants(url)]

        if width := (yield from maze_width(visit.url, links_ahead, self._frontier.is_new_page)):
            self._frontier.mark_maze(visit, width)

    # What links do not reach

    def _read_sitemaps(self) -> Check[None]:
        pages: list[str] = []
        # How many clicks from the start a page of a sitemap lies is not known.
        if self._room and self._start and self.site.max_depth is None:

            def is_new(url: str) -> bool:
                return self._frontier.is_new_page(url) and self._reach.wants(url)

            pages, unread = yield from read_sitemaps(
                self.site, self._start.url, self.sitemaps, is_new, self._max_fetches
            )
            if unread:
                self._may_have_missed_pages = True
                self._findings.gaps.append(f"{counted(unread, 'sitemap')} could not be read")
        self._has_sitemap_pages = bool(pages)
        self._frontier.add_unlinked(pages)

    def _look_back(self) -> Check[None]:
        """The checks that need the whole crawl."""
        if not self._was_given_up:
            judgement = yield from self._false_pages.judge_last()
            if judgement.error:
                self._withdraw(judgement)
                self._outage.give_up(not_the_page(judgement.earlier[0], judgement.error).fetch)
        if not ending.failure(self._tally, self._findings, self._outage.failure):
            unreached = UnreachedPages(self._reach, self.history, self._observations)
            yield from self._look_for_unreached_pages(unreached)
            yield from self._look_for_scripted_menu(unreached)

    def _look_for_unreached_pages(self, unreached: UnreachedPages) -> Check[None]:
        if not self._was_given_up:
            yield from unreached.fetch_filed(self._filed_urls, self._false_pages)
        if self._was_given_up or self._may_have_missed_pages:
            unreached.keep_last_copies(self._max_pages)
        else:
            yield from unreached.find_moves()

    def _look_for_scripted_menu(self, unreached: UnreachedPages) -> Check[None]:
        start = self._start
        is_cut_short = not self._room or self.site.max_depth is not None
        if not start or not start.has_scripts or start.nofollow or self.site.render or is_cut_short:
            return
        is_small = self._tally.pages <= MAX_PAGES_WITHOUT_MENU and signs.lacks_menu(start)
        if not is_small and (self._has_sitemap_pages or any(link.region == "menu" for link in start.links)):
            return
        # The scripts of a larger site may well name a page that is in no menu.
        is_unreached = unreached.includes if is_small else None
        if (yield from has_scripted_menu(start, is_unreached, self._false_pages.is_true)):
            self._findings.gaps.append(SCRIPTED_MENU)

    # The outcome

    def finish(self) -> None:
        run = self.history.run
        run.outcome, run.note = ending.failure(self._tally, self._findings, self._outage.failure) or self._success()
        run.finished = now()
        self.history.save()

    def _success(self) -> Verdict:
        findings, has_more = self._findings, self._frontier.has_more()
        if has_more and self._was_given_up and not self._outage.failure:
            findings.gaps.insert(0, f"given up after {MAX_TIMEOUTS} timeouts")
        if self._scope_remark and self._tally.pages <= len(self.site.start):
            findings.gaps.append(self._scope_remark)
        if self._false_pages.may_be_parked and self.site.max_depth != 0:
            findings.gaps.append(_MAY_BE_PARKED)
        if self._false_pages.has_one_answer_for_menu():
            findings.gaps.append("all the links of its menu give one page; if a browser gets more, set render = true")
        if self._start and self._start.nofollow and self._tally.pages == 1 and signs.inner_links(self._start):
            findings.remarks.append("its start page asks robots not to follow its links; list more start URLs")
        if self._frontier.cut_off:
            findings.remarks.append(f"a series was cut off: /{min(self._frontier.cut_off)}")
        if self._frontier.overflow:
            self._tally.skipped["URLs per site"] = self._frontier.overflow
        limit = self._limit() if has_more and not self._was_given_up else ""
        return ending.success(self._tally, findings, self._outage.failure, limit)

    def _limit(self) -> str:
        is_at_page_limit = self._tally.pages >= self._max_pages
        return f"{self._max_pages:,} pages" if is_at_page_limit else f"{self._max_fetches:,} requests"


def _start_urls(site: Site) -> list[str]:
    """As given, and then with the slash of a folder: `host/conf` means `/conf/` even if no redirect says so."""
    folders = [f"{url}/" for url in site.start if "?" not in url and f"{urls.location(url)}/" in site.scope]
    return [*site.start, *folders]


def _forwarded_start(visit: Visit, page: Page | None) -> str | None:
    """A start page that only sends visitors on is a redirect like any other."""
    target = page.forwards_to() if page and visit.depth == 0 else None
    return target if target and urls.page_key(target) != urls.page_key(visit.url) else None
