"""Telling a site that has gone down from one with a run of bad pages."""

from webdir.crawl.frontier import Visit
from webdir.crawl.tally import trouble
from webdir.store.records import Fetch

FAILURES_IN_A_ROW = 6


class Pulse:
    """After several failures in a row the site is asked again for a page that it did answer, and that decides."""

    def __init__(self) -> None:
        self.probe: Visit | None = None
        """That request, while it is under way."""
        self.stopped = ""
        """How the site fails, once it has been given up."""
        self._failures = 0
        self._answered_url = ""

    @property
    def is_in_doubt(self) -> bool:
        return self._failures >= FAILURES_IN_A_ROW

    def next_probe(self) -> Visit | None:
        if self.probe or self.stopped:
            return None
        self.probe = Visit(self._answered_url)
        return self.probe

    def feel(self, fetch: Fetch) -> None:
        if fetch.is_transient_failure:
            self._failures += 1
            if self.probe or (self.is_in_doubt and not self._answered_url):
                self.stopped = trouble(fetch)[1]
        elif fetch.status or self.probe:  # what robots.txt forbids was never asked
            self._failures, self.stopped = 0, ""
            self._answered_url = self._answered_url or fetch.url
        self.probe = None
