"""What one site's crawl has seen, on its way to the store."""

from typing import NamedTuple

from webdir import urls
from webdir.crawl.history import History
from webdir.crawl.responses import Answer
from webdir.crawl.tally import Tally
from webdir.page import Page
from webdir.store.records import Fetch


class Observation(NamedTuple):
    """What to store for a URL, in place of anything that this run has stored for it."""

    fetch: Fetch
    page: Page | None
    is_item: bool
    """Whether the page is fresh, may be listed, and is no copy of another."""


class Observations:
    def __init__(self, history: History) -> None:
        self.tally = Tally()
        self._history = history
        self._waiting: list[Observation] = []
        self._page_keys: set[str] = set()

    def add(self, fetch: Fetch, page: Page | None, *, is_redirect: bool = False) -> None:
        is_listed = self.tally.add(fetch, None if is_redirect else page)
        self._page_keys.add(urls.page_key(fetch.url))
        self._waiting.append(Observation(fetch, page, is_listed and not fetch.is_unchecked))

    def or_last_copy(self, answer: Answer) -> Answer:
        """For a page that could not be checked, the last crawl's copy stands in, if there is one."""
        return (answer.fetch.is_unchecked and self._history.stand_in(answer.fetch)) or answer

    def covers(self, url: str) -> bool:
        """Whether the page has been observed, in any spelling of its URL."""
        return urls.page_key(url) in self._page_keys

    def take(self) -> list[Observation]:
        """Those that were added since the last call."""
        taken, self._waiting = self._waiting, []
        return taken
