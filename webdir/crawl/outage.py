"""Telling a site that has gone down from one with a run of bad pages."""

from webdir.crawl.frontier import Visit
from webdir.store.records import Fetch

FAILURES_IN_A_ROW = 6


class OutageDetector:
    """After several failures in a row, the site is asked again for a page that it did answer. That probe decides."""

    def __init__(self) -> None:
        self.probe: Visit | None = None
        """The probe, while it is under way."""
        self.failure: Fetch | None = None
        """The fetch that showed the site to be down, once it has been given up."""
        self._failures_in_a_row = 0
        self._answered_url = ""

    @property
    def is_in_doubt(self) -> bool:
        return self._failures_in_a_row >= FAILURES_IN_A_ROW

    def next_probe(self) -> Visit | None:
        if self.probe or self.failure:
            return None
        self.probe = Visit(self._answered_url)
        return self.probe

    def record(self, fetch: Fetch) -> None:
        if fetch.is_transient_failure:
            self._failures_in_a_row += 1
            has_never_answered = self.is_in_doubt and not self._answered_url
            if self.probe or has_never_answered:
                self.failure = fetch
        elif fetch.status or self.probe:  # what robots.txt forbids was never asked, so it proves nothing
            self._failures_in_a_row, self.failure = 0, None
            self._answered_url = self._answered_url or fetch.url
        self.probe = None
