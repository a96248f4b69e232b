"""Pages to which nothing links any more: has one moved, and does one that the editor filed still exist?"""

from collections.abc import Sequence

from webdir import urls
from webdir.crawl.checks import Check, Probe
from webdir.crawl.checks.false_pages import FalsePageDetector, not_the_page
from webdir.crawl.history import History
from webdir.crawl.observations import Observations
from webdir.crawl.reach import Reach
from webdir.crawl.responses import Answer
from webdir.store.records import Fault, Fetch

MAX_HOPS = 5
MAX_PAGES_ASKED = 500


class UnreachedPages:
    """Made when the links have run out. What it finds goes into the observations."""

    def __init__(self, reach: Reach, history: History, observations: Observations) -> None:
        self._reach, self._history, self._observations = reach, history, observations
        self._old_urls = history.last_urls()
        self._new_keys = observations.tally.listed_keys() - set(map(urls.page_key, self._old_urls))

    def includes(self, url: str) -> bool:
        return not self._observations.covers(url) and self._reach.wants(url)

    def fetch_filed(self, filed_urls: Sequence[str], false_pages: FalsePageDetector) -> Check[None]:
        """A page that the editor has filed stays while it exists, even past the limit."""
        last_spellings = {urls.page_key(url): url for url in self._old_urls}
        for filed in filter(self.includes, filed_urls):
            hops = yield from self._follow(last_spellings.get(urls.page_key(filed), filed))
            target = hops[-1].fetch.location
            if target and urls.page_key(target) not in self._new_keys:
                continue  # it was deleted, and its pin must not fall on the start page or whatever it leads to
            for answer in hops:
                judgement = yield from false_pages.judge(answer, was_redirected=False)
                judged = not_the_page(answer.fetch, judgement.error) if judgement.error else answer
                self._observations.add(*self._observations.or_last_copy(judged))

    def keep_last_copies(self, max_pages: int) -> None:
        """Where trouble kept the crawl from a part of the site, the last crawl's pages of that part stay."""
        for url in list(filter(self.includes, self._old_urls)):
            answer = self._history.stand_in(Fetch(url, 0, error=Fault.NOT_ASKED.worded()))
            if answer and self._observations.tally.pages < max_pages:
                self._observations.add(*answer)

    def find_moves(self) -> Check[None]:
        """With the redirects that it finds, the editor's rules follow a page to its new address."""
        for fetch in (yield from self._redirects_to_new_pages()):
            self._observations.add(fetch, None)
        # No build may have seen the crawl that found a move: it may have been a dry run.
        for fetch in self._history.recent_redirects():
            if self.includes(fetch.url):
                self._observations.add(fetch, None)

    def _redirects_to_new_pages(self) -> Check[list[Fetch]]:
        """From pages of the last crawl. A redirect to an old page is a deletion."""
        moves: list[Fetch] = []
        if not self._new_keys:
            return moves
        lost = [url for url in self._old_urls if self.includes(url) and self._history.had_page(url)]
        for url in lost[:MAX_PAGES_ASKED]:
            hops = yield from self._follow(url)
            last = hops[-1].fetch
            if last.is_unchecked:  # the site has had enough
                break
            if last.location and urls.page_key(last.location) in self._new_keys:
                moves += [hop.fetch for hop in hops]
        return moves

    def _follow(self, url: str) -> Check[list[Answer]]:
        """The answers from the URL on, through its redirects, for as long as they lead to unreached pages."""
        hops = [(yield Probe(url))]
        while (target := hops[-1].fetch.location) and len(hops) < MAX_HOPS and self.includes(target):
            hops.append((yield Probe(target)))
        return hops
