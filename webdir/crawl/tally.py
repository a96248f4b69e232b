"""What came of a site's fetches, for its limits, its outcome and the note in the closing table."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from webdir import urls
from webdir.crawl.remedies import remedy_for
from webdir.helpers.messages import counted
from webdir.page import MAX_LINKS_PER_SITE, PAST_SITE_LIMIT, Page
from webdir.store.records import Fault, Fetch, Outcome

MAX_MENU_LENGTH = 2000
MIN_SHARE_REFUSED = 0.25
"""Many sites have a few pages for members only. So many refusals for each page that was read are a gap."""


class Verdict(NamedTuple):
    """How a site's crawl ended."""

    outcome: Outcome
    note: str


class Tally:
    def __init__(self) -> None:
        self.fetches = self.timeouts = 0
        self.skipped: Counter[str] = Counter()
        """By the name of the limit."""
        self._listed: dict[str, str] = {}
        """The content hash of each page to list, by its URL."""
        self._contents: set[str] = set()
        self._kept: dict[str, Fetch] = {}
        """Those of them that are the last crawl's, standing in for one that could not be checked."""
        self._unread: dict[str, Fetch] = {}
        """By page key, what could not be checked in any spelling, and for which nothing stands in."""
        self._has_noindex = self.has_cut_links = False
        self._link_pairs: set[int] = set()
        self._links_past_menus = 0

    @property
    def pages(self) -> int:
        return len(self._listed)

    def listed_keys(self) -> set[str]:
        return set(map(urls.page_key, self._listed))

    def add(self, fetch: Fetch, page: Page | None) -> bool:
        """Returns whether it is a page to list: indexable, and not seen under another URL.

        It replaces what was added for the URL before. A page that is past the site's limit on links loses some.
        """
        self._forget(fetch.url)
        self.fetches += 1
        self.timeouts += fetch.fault is Fault.TIMED_OUT
        if fetch.fault is Fault.PAST_LIMIT:
            self.skipped[fetch.fault_detail] += 1
        if not page:
            if fetch.is_unchecked and not fetch.location:
                self._unread[urls.page_key(fetch.url)] = fetch
            return False
        self._limit_links(page)
        self.skipped.update(page.skipped)
        self._has_noindex |= page.noindex
        if page.noindex or page.content_hash in self._contents:
            return False
        if page.content_hash:
            self._contents.add(page.content_hash)
        self._listed[fetch.url] = page.content_hash
        if fetch.is_unchecked:
            self._kept[fetch.url] = fetch
        return True

    def _forget(self, url: str) -> None:
        self._contents.discard(self._listed.pop(url, ""))
        self._kept.pop(url, None)
        self._unread.pop(urls.page_key(url), None)

    def _limit_links(self, page: Page) -> None:
        """A link is new unless an earlier page had it after the same link, as pages with one menu do."""
        menu = [(link.url, link.text) for link in page.links[:MAX_MENU_LENGTH]]
        new_pairs = set(map(hash, pairwise(menu))) - self._link_pairs
        past_menu = len(page.links) - len(menu)
        total = len(self._link_pairs) + len(new_pairs) + self._links_past_menus + past_menu
        if total <= MAX_LINKS_PER_SITE:
            self._link_pairs |= new_pairs
            self._links_past_menus += past_menu
        else:
            page.keep_first_links()
        self.has_cut_links |= PAST_SITE_LIMIT in page.skipped

    def failure(self, otherwise: Verdict) -> Verdict | None:
        """Why the site has no page to show for this crawl, if it has none."""
        if self.pages > len(self._kept):
            return None
        return Verdict("blocked", "its pages are marked noindex") if self._has_noindex else otherwise

    @property
    def has_gaps(self) -> bool:
        """Whether pages that a browser would show are missing, or are not of this crawl."""
        return bool(self._kept or self._missed() or self.has_cut_links)

    def _missed(self) -> list[Fetch]:
        unread = [fetch for fetch in self._unread.values() if fetch.fault is not Fault.NOT_ARCHIVED]
        # A script that fails with 500 fails in a browser too.
        missed = [fetch for fetch in unread if fetch.status != 500 and not fetch.is_denial]
        refused = [fetch for fetch in unread if fetch.is_denial]
        return missed + refused if len(refused) > max(1, self.pages * MIN_SHARE_REFUSED) else missed

    def remarks(self, *, with_remedy: bool = True) -> list[str]:
        remarks = []
        kept, missed = list(self._kept.values()), self._missed()
        if kept:
            day = min(fetch.time for fetch in kept)[:10]
            cause = _commonest(kept).problem
            remarks.append(f"{len(kept):,} of its pages did not answer ({cause}) and stay as crawled on {day}")
        if missed:
            remarks.append(f"{counted(len(missed), 'page')} could not be read ({_commonest(missed).problem})")
        if with_remedy and (kept or missed) and (remedy := remedy_for(_commonest(kept + missed))):
            remarks.append(remedy)
        if absent := sum(fetch.fault is Fault.NOT_ARCHIVED for fetch in self._unread.values()):
            remarks.append(f"the archive lacks {counted(absent, 'linked page')}")
        if self.skipped:
            counts = ", ".join(f"{limit} {count:,}" for limit, count in sorted(self.skipped.items()))
            remarks.append(f"skipped past limits: {counts}")
        return remarks


def _commonest(fetches: list[Fetch]) -> Fetch:
    """A fetch with the problem that most of them have. Those that were never asked do not show the cause."""
    asked = [fetch for fetch in fetches if fetch.fault is not Fault.NOT_ASKED] or fetches
    counts = Counter(fetch.problem for fetch in asked)
    return max(asked, key=lambda fetch: (counts[fetch.problem], fetch.problem))
