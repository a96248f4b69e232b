"""Telling a site that has gone down, or has shut the crawler out, from one with a run of bad pages."""

from webdir.crawl.checks import Check, Probe, signs
from webdir.crawl.responses import Answer
from webdir.store.records import Fault, Fetch

FAILURES_IN_A_ROW = 6


class OutageDetector:
    """After several failures in a row, the site is asked again for a page that it did give. That decides."""

    def __init__(self) -> None:
        self.failure: Fetch | None = None
        """The fetch that failed last, once the site has been given up."""
        self._failures_in_a_row = 0
        self._page_url = ""

    def record(self, answer: Answer, *, is_lost_page: bool) -> Check[None]:
        """`is_lost_page` is for a URL that gave a page in the last crawl, and now gives none."""
        fetch = answer.fetch
        if self.failure or fetch.fault in (Fault.ROBOTS, Fault.NOT_ARCHIVED):  # the site was not asked
            return
        if not (fetch.is_transient_failure or fetch.is_refusal or is_lost_page):
            self._failures_in_a_row = 0
            if answer.page and not self._page_url:
                self._page_url = fetch.url
            return
        self._failures_in_a_row += 1
        if self._failures_in_a_row < FAILURES_IN_A_ROW:
            return
        self._failures_in_a_row = 0
        if not self._page_url:
            self.failure = fetch if fetch.is_transient_failure else None
            return
        again = yield Probe(self._page_url)
        if not again.page or signs.fault_in_words(again.page):
            self.failure = again.fetch if again.fetch.is_transient_failure else fetch

    def give_up(self, fetch: Fetch) -> None:
        self.failure = self.failure or fetch
