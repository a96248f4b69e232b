"""Which of a site's URLs to fetch next.

Breadth first, a level at a time. What a level finds is put in order only when the level ends, so the same site
gives the same crawl however its answers happen to arrive.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from webdir import urls

MAX_SPARE_SPELLINGS = 3
FREE_REPEATS = 2
"""After this many steps along a series (next month, next month), a path waits until the rest of the site is done."""

_NUMBER_OR_VALUE = re.compile(r"\d+|(?<==)[^&]*")
_FOLDER_LOOP = re.compile(r"((?:/[^/]+){1,4})\1{3}(?:/|$)")


@dataclass(frozen=True, slots=True, eq=False)
class Visit:
    url: str
    depth: int = 0
    redirects: int = 0
    shapes: frozenset[str] = frozenset()
    """The shapes of the numbered URLs on the path that led here."""
    repeats: int = 0
    """How often that path came back to a shape."""

    @property
    def level(self) -> tuple[bool, int]:
        return self.repeats > FREE_REPEATS, self.depth

    def linking_to(self, url: str) -> "Visit":
        if (shape := _shape(url)) in self.shapes:
            return Visit(url, self.depth + 1, 0, self.shapes, self.repeats + 1)
        return Visit(url, self.depth + 1, 0, self.shapes | {shape} if "*" in shape else self.shapes, self.repeats)

    def redirected_to(self, url: str) -> "Visit":
        return Visit(url, self.depth, self.redirects + 1, self.shapes, self.repeats)


def _shape(url: str) -> str:
    """The URL without its numbers and query values: all the months of a calendar have one shape."""
    return _NUMBER_OR_VALUE.sub("*", urls.page_key(url).partition("/")[2])


class Frontier:
    def __init__(self, start: Iterable[str], max_depth: int | None, max_urls: int, max_series: int) -> None:
        """`max_series` is how many URLs of one shape the paths that had to wait may fetch."""
        self.cut_off: set[str] = set()
        """The shapes of the series that were not followed to their end."""
        self.overflow = 0
        """How many links were dropped because `max_urls` were known already."""
        self._max_depth, self._max_urls, self._max_series = max_depth, max_urls, max_series
        self._known: set[str] = set()
        self._offered: set[str] = set()
        """What the open level has found so far."""
        self._claimed: set[str] = set()
        """Page keys for which one spelling is queued, under way or done."""
        self._spare: dict[str, list[Visit]] = defaultdict(list)
        """Their other spellings, in case that one fails: a server may know `/a` and not `/a/`."""
        self._series: Counter[str] = Counter()
        self._levels: dict[tuple[bool, int], list[Visit]] = defaultdict(list)
        self._level: deque[Visit] = deque()
        self._turns = count()
        self._under_way: dict[Visit, int] = {}
        self._found: dict[int, tuple[Visit, str | None, list[str]]] = {}
        for url in start:
            self._admit(Visit(url))

    @property
    def under_way(self) -> int:
        return len(self._under_way)

    def has_next(self) -> bool:
        """Whether a URL can be taken now. While some are under way, more may come."""
        if not self._level and not self._under_way:
            self._open_next_level()
        return bool(self._level)

    def take(self) -> Visit:
        visit = self._level.popleft()
        self._under_way[visit] = next(self._turns)
        return visit

    def knows(self, url: str) -> bool:
        return url in self._known

    def fetched(self, visit: Visit, links: list[str], location: str = "") -> None:
        """`location` is where it redirects."""
        room = max(0, self._max_urls - len(self._known) - len(self._offered))
        new = [url for url in links if url not in self._offered]
        self._offered.update(new[:room])
        self.overflow += len(new[room:])
        kept = [url for url in links if url in self._offered]
        self._found[self._under_way.pop(visit)] = (visit, location or visit.url, kept)

    def failed(self, visit: Visit) -> None:
        self._found[self._under_way.pop(visit)] = (visit, None, [])

    def _open_next_level(self) -> None:
        results = [self._found.pop(turn) for turn in sorted(self._found)]
        self._offered.clear()
        for visit, reached, _ in results:
            if reached is None:
                self._try_another_spelling(visit)
            elif reached != visit.url:
                self._follow_redirect(visit, reached)
        for visit, _, links in results:
            if self._max_depth is None or visit.depth < self._max_depth:
                for url in links:
                    if url not in self._known:
                        self._admit(visit.linking_to(url))
        if self._levels:
            self._level = deque(self._levels.pop(min(self._levels)))

    def _try_another_spelling(self, visit: Visit) -> None:
        key = urls.page_key(visit.url)
        if self._spare.get(key):
            self._queue(self._spare[key].pop(0))
        else:
            self._claimed.discard(key)

    def _follow_redirect(self, visit: Visit, location: str) -> None:
        if urls.page_key(location) == urls.page_key(visit.url):
            self._known.add(location)
            self._queue(visit.redirected_to(location))
        elif location not in self._known:
            self._admit(visit.redirected_to(location))

    def _admit(self, visit: Visit) -> None:
        self._known.add(visit.url)
        if (key := urls.page_key(visit.url)) in self._claimed:
            if len(self._spare[key]) < MAX_SPARE_SPELLINGS:
                self._spare[key].append(visit)
        elif self._is_endless(visit):
            self.cut_off.add(_shape(visit.url))
        else:
            self._claimed.add(key)
            self._queue(visit)

    def _is_endless(self, visit: Visit) -> bool:
        if visit.repeats > FREE_REPEATS:
            self._series[shape := _shape(visit.url)] += 1
            if self._series[shape] > self._max_series:
                return True
        # A relative link on a page that answers for any path: /a/a/a/a/...
        return bool(_FOLDER_LOOP.search(urls.location(visit.url)))

    def _queue(self, visit: Visit) -> None:
        self._levels[visit.level].append(visit)
