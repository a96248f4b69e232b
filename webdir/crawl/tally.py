"""What came of a site's fetches, for its limits, its outcome and the note in the closing table."""

from collections import Counter
from typing import NamedTuple

from webdir.page import Page
from webdir.store.records import Fault, Fetch, Outcome


class Verdict(NamedTuple):
    """How a site's crawl ended."""

    outcome: Outcome
    note: str


class Tally:
    def __init__(self) -> None:
        self.pages = self.fetches = self.timeouts = 0
        self.kept = 0
        """How many of the pages are the last crawl's, standing in for one that failed."""
        self.skipped: Counter[str] = Counter()
        """By the name of the limit."""
        self._contents: set[str] = set()
        self._has_noindex = False

    def add(self, fetch: Fetch, page: Page | None) -> bool:
        """Returns whether it is a page to list: indexable, and not seen under another URL."""
        self.fetches += 1
        self.timeouts += fetch.fault is Fault.TIMED_OUT
        if fetch.fault is Fault.PAST_LIMIT:
            self.skipped[fetch.fault_detail] += 1
        if not page:
            return False
        self.skipped.update(page.skipped)
        self._has_noindex |= page.noindex
        if page.noindex or page.content_hash in self._contents:
            return False
        if page.content_hash:
            self._contents.add(page.content_hash)
        self.pages += 1
        self.kept += fetch.is_transient_failure
        return True

    def failure(self, otherwise: Verdict) -> Verdict | None:
        """Why the site has no page to show for this crawl, if it has none."""
        if self.pages > self.kept:
            return None
        return Verdict("blocked", "its pages are marked noindex") if self._has_noindex else otherwise

    def remarks(self) -> list[str]:
        remarks = []
        if self.kept:
            remarks.append(f"{self.kept} of its pages did not answer and stay as last crawled")
        if self.skipped:
            counts = ", ".join(f"{limit} {count:,}" for limit, count in sorted(self.skipped.items()))
            remarks.append(f"skipped past limits: {counts}")
        return remarks


def verdict_of(fetch: Fetch) -> Verdict:
    """What a fetch that gave no page says of its site."""
    is_blocked = fetch.fault is Fault.ROBOTS or fetch.status in (401, 403)
    return Verdict("blocked" if is_blocked else "down", fetch.problem)
