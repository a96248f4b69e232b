"""Which of a site's URLs to fetch next.

Breadth first, a level at a time. What a level finds is put in order only when the level ends, so the same site
gives the same crawl however its answers happen to arrive.

A site may have no end: a calendar, filters that combine, a maze of made-up links. So URLs take turns (see `Turn`),
and those that look endless get only a share of the page limit.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import chain, count
from typing import NamedTuple

from webdir import urls
from webdir.sites.site import scope_of

MAX_SPARE_SPELLINGS = 3
FREE_REPEATS = 2
"""After this many steps along a series (next month, next month), a path waits until the rest of the site is done."""
FREE_STEPS = 10
"""A branch that is still growing after this many clicks within it may have no end."""
FREE_STEPS_PAST_DOUBT = 3
"""The same where the way into it was doubtful."""

# Shares of the page limit.
SERIES_SHARE = 0.1
BRANCH_SHARE = 0.2
MAZE_SHARE = 0.5
MIN_PAGES_BEFORE_WAITING = 20
MIN_PAGES_BEFORE_CUTTING = 100

# The two series of the URLs to which only doubtful links lead. Those with a query are seldom pages of their own.
_HELD_PAGES, _HELD_VIEWS = "#pages", "#views"
# The series of the URLs in all of a site's mazes.
_MAZES = "#mazes"

_NUMBER_OR_VALUE = re.compile(r"\d+|(?<==)[^&]*")
_FOLDER_LOOP = re.compile(r"((?:/[^/]+){1,4})\1{3}(?:/|$)")
_BRANCH = re.compile(r"[^/?]*[/?]")
_PART = re.compile(r"[^/?&=,+;|]+")


class Turn(IntEnum):
    """No URL is fetched while one of an earlier turn is waiting."""

    LINKED = 0
    CROWDED = 1
    """Its branch has had its share of the page limit."""
    UNLINKED = 2
    """Only a sitemap lists it."""
    DOUBTFUL = 3
    """It may be part of a trap."""


@dataclass(frozen=True, slots=True, eq=False)
class Visit:
    url: str
    depth: int = 0
    redirects: int = 0
    turn: Turn = Turn.LINKED
    series: str = ""
    """For a doubtful URL, the pattern of the URLs with which it shares a limit."""
    shapes: frozenset[str] = frozenset()
    """The shapes of the numbered URLs on the path that led here."""
    repeats: int = 0
    """How often that path came back to a shape."""
    steps: int = 0
    """How many clicks that path has made within this URL's branch."""
    choices: frozenset[str] = frozenset()
    """What the links of the page before could add to its URL, as filters do."""
    is_past_doubt: bool = False
    """Whether a doubtful URL lies on the path that led here."""
    width: int = 0
    """How many new links the page before had."""
    branch: str = ""
    """The branch to whose share it counts."""

    def redirected_to(self, url: str) -> "Visit":
        return replace(self, url=url, redirects=self.redirects + 1)


class _Result(NamedTuple):
    visit: Visit
    links: Sequence[str] = ()
    doubtful_links: Sequence[str] = ()
    location: str = ""
    again: bool = False
    has_failed: bool = False


def _shape(url: str) -> str:
    """The URL without its numbers and query values: all the months of a calendar have one shape."""
    return _NUMBER_OR_VALUE.sub("*", urls.page_key(url).partition("/")[2])


def _parts(url: str) -> frozenset[str]:
    return frozenset(_PART.findall(urls.page_key(url)))


class Frontier:
    def __init__(self, start: Iterable[str], max_depth: int | None, max_pages: int, max_urls: int) -> None:
        self.cut_off: set[str] = set()
        """The patterns of the series that were not followed to their end."""
        self.overflow = 0
        """How many links were dropped because `max_urls` were known already."""
        self._max_depth, self._max_urls = max_depth, max_urls
        self._branch_share = max(MIN_PAGES_BEFORE_WAITING, max_pages * BRANCH_SHARE)
        self._series_share = max(MIN_PAGES_BEFORE_CUTTING, max_pages * SERIES_SHARE)
        self._maze_share = max(MIN_PAGES_BEFORE_CUTTING, max_pages * MAZE_SHARE)
        self._shares = {
            _HELD_PAGES: self._maze_share,
            _HELD_VIEWS: self._series_share,
            _MAZES: max_pages * (MAZE_SHARE - BRANCH_SHARE),
        }
        self._check_at: dict[str, float] = defaultdict(lambda: max_pages * MAZE_SHARE)
        """By branch, the size at which it is next checked for a maze."""
        self._suspects: dict[str, None] = {}
        self._maze_widths: dict[str, int] = {}
        self._known: set[str] = set()
        self._taken: set[str] = set()
        self._offered: set[str] = set()
        """What the open level has found so far."""
        self._held: dict[str, Visit] = {}
        """URLs to which only doubtful links lead so far."""
        self._claimed: set[str] = set()
        """Page keys for which one spelling is queued, under way or done."""
        self._spare: dict[str, list[Visit]] = defaultdict(list)
        """Their other spellings, in case that one fails: a server may know `/a` and not `/a/`."""
        self._tops: tuple[str, ...] = ()
        """The folders of the start pages, the innermost first."""
        self._series: Counter[str] = Counter()
        self._branches: Counter[str] = Counter()
        self._met_branches: set[str] = set()
        self._levels: dict[tuple[Turn, int], list[Visit]] = defaultdict(list)
        self._level: deque[Visit] = deque()
        self._last_turn = Turn.CROWDED
        self._numbers = count()
        self._under_way: dict[Visit, int] = {}
        self._results: dict[int, _Result] = {}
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

    def has_more(self) -> bool:
        """Whether any URL is left, in whatever turn."""
        return self.has_next() or bool(self._levels) or any(map(self.is_new_page, self._held))

    def take(self) -> Visit:
        visit = self._level.popleft()
        self._under_way[visit] = next(self._numbers)
        self._taken.add(visit.url)
        return visit

    def has_taken(self, url: str) -> bool:
        return url in self._taken

    def next_suspect(self) -> Visit | None:
        """A waiting URL of a branch that has grown so large that it may be a maze."""
        while self._suspects:
            branch, _ = self._suspects.popitem()
            self._check_at[branch] = self._branches[branch] * 2
            waiting = [visit for visit in self._crowded() if visit.branch == branch]
            if waiting:
                return waiting[len(waiting) // 2]
        return None

    def mark_maze(self, suspect: Visit, width: int) -> None:
        """From now on, the links of that branch's pages are doubtful where a page has about as many new ones."""
        self._maze_widths[suspect.branch] = width
        in_maze = dict.fromkeys(filter(self._is_in_maze, self._crowded()))
        self._level = deque(visit for visit in self._level if visit not in in_maze)
        for level in list(self._levels):
            self._levels[level] = [visit for visit in self._levels[level] if visit not in in_maze]
            if not self._levels[level]:
                del self._levels[level]
        self._branches[suspect.branch] -= len(in_maze)
        for visit in in_maze:
            self._claimed.discard(urls.page_key(visit.url))
            self._place(visit)

    def _crowded(self) -> list[Visit]:
        return [visit for visit in chain(self._level, *self._levels.values()) if visit.turn is Turn.CROWDED]

    def _is_in_maze(self, visit: Visit) -> bool:
        return visit.branch in self._maze_widths and visit.width >= max(2, self._maze_widths[visit.branch] / 2)

    def knows(self, url: str) -> bool:
        return url in self._known

    def is_new_page(self, url: str) -> bool:
        return url not in self._known and urls.page_key(url) not in self._claimed

    def fetched(self, visit: Visit, links: Sequence[str], doubtful: Sequence[str] = (), location: str = "") -> None:
        """`doubtful` links are followed last, unless an ordinary link has the same target."""
        if visit.depth == 0 and not location:
            self._tops = tuple(sorted({*self._tops, scope_of(visit.url)}, key=len, reverse=True))
        links = [url for url in links if url not in self._known]
        doubtful = [url for url in doubtful if url not in self._known and url not in self._held]
        self._end(_Result(visit, self._within_limit(links), self._within_limit(doubtful), location))

    def failed(self, visit: Visit) -> None:
        self._end(_Result(visit, has_failed=True))

    def fetch_again(self, visit: Visit, url: str) -> None:
        """The visit leads to a URL that is to be fetched though it has been already."""
        self._end(_Result(visit, location=url, again=True))

    def add_unlinked(self, pages: Iterable[str]) -> None:
        """Call when the linked pages are done. The later turns wait for this."""
        self._last_turn = Turn.DOUBTFUL
        for url in pages:
            self._admit(Visit(url, depth=1, turn=Turn.UNLINKED))

    def _end(self, result: _Result) -> None:
        self._results[self._under_way.pop(result.visit)] = result

    def _within_limit(self, links: Sequence[str]) -> list[str]:
        room = max(0, self._max_urls - len(self._known) - len(self._offered) - len(self._held))
        new = [url for url in links if url not in self._offered and url not in self._held]
        self._offered.update(new[:room])
        self.overflow += len(new[room:])
        return [url for url in links if url in self._offered or url in self._held]

    def _open_next_level(self) -> None:
        results = [self._results.pop(number) for number in sorted(self._results)]
        self._offered.clear()
        for result in results:
            if result.has_failed:
                self._try_another_spelling(result.visit)
            elif result.location:
                self._follow_redirect(result)
        for result in results:
            if self._max_depth is None or result.visit.depth < self._max_depth:
                self._follow_links(result)
        if self._last_turn is Turn.DOUBTFUL and all(turn is Turn.DOUBTFUL for turn, _ in self._levels):
            for visit in list(self._held.values()):
                self._admit(visit)
        if self._levels and min(self._levels)[0] <= self._last_turn:
            self._level = deque(self._levels.pop(min(self._levels)))

    def _try_another_spelling(self, visit: Visit) -> None:
        key = urls.page_key(visit.url)
        if self._spare.get(key):
            self._queue(self._spare[key].pop(0))
        else:
            self._claimed.discard(key)

    def _follow_redirect(self, result: _Result) -> None:
        onward = result.visit.redirected_to(result.location)
        if result.again or urls.page_key(onward.url) == urls.page_key(result.visit.url):
            self._known.add(onward.url)
            self._queue(onward)
        elif onward.url not in self._known:
            self._admit(onward)

    def _follow_links(self, result: _Result) -> None:
        source = result.visit
        links = [url for url in result.links if url not in self._known]
        additions = self._additions(source, links)
        choices = frozenset().union(*additions.values())
        for url in links:
            visit = self._linked(source, url, choices, len(links))
            # A link that adds what the page before could add too combines filters, which multiply without end.
            if url in additions and additions[url] <= source.choices:
                self._hold(visit)
            else:
                self._admit(visit)
        for url in result.doubtful_links:
            self._hold(self._linked(source, url, choices, len(links)))

    def _additions(self, source: Visit, links: list[str]) -> dict[str, frozenset[str]]:
        """For each link whose URL is that of its page with something added, what it adds."""
        own = _parts(source.url)
        additions = {}
        for url in links:
            if source.depth > 0 and self._stays_in_branch(source.url, url) and (parts := _parts(url)) > own:
                additions[url] = parts - own
        return additions

    def _linked(self, source: Visit, url: str, choices: frozenset[str], width: int) -> Visit:
        shape, shapes, repeats = _shape(url), source.shapes, source.repeats
        if shape in shapes:
            repeats += 1
        elif "*" in shape:
            shapes |= {shape}
        steps = source.steps + 1 if self._stays_in_branch(source.url, url) else 0
        turn, series = (Turn.DOUBTFUL, shape) if repeats > FREE_REPEATS else (Turn.LINKED, "")
        is_past_doubt = source.is_past_doubt or source.turn is Turn.DOUBTFUL
        return Visit(url, source.depth + 1, 0, turn, series, shapes, repeats, steps, choices, is_past_doubt, width)

    def _branch(self, url: str) -> str:
        """The folder or script beneath the start page's folder that holds the URL. Empty for a page beside it."""
        key = urls.page_key(url)
        top = next((top for top in self._tops if key.startswith(top)), key.partition("/")[0])
        below = _BRANCH.match(key.removeprefix(top).lstrip("/"))
        return f"{top.partition('/')[2]}{below[0]}" if below else ""

    def _stays_in_branch(self, source: str, url: str) -> bool:
        branch = self._branch(url)
        is_its_own_page = urls.page_key(source).partition("/")[2] == branch[:-1]
        return is_its_own_page or branch == self._branch(source)

    def _hold(self, visit: Visit) -> None:
        if visit.url not in self._known:
            series = _HELD_VIEWS if "?" in visit.url else _HELD_PAGES
            self._held.setdefault(visit.url, replace(visit, turn=Turn.DOUBTFUL, series=series))

    def _admit(self, visit: Visit) -> None:
        self._known.add(visit.url)
        self._held.pop(visit.url, None)
        key = urls.page_key(visit.url)
        if key in self._claimed:
            if len(self._spare[key]) < MAX_SPARE_SPELLINGS:
                self._spare[key].append(visit)
            return
        # The first URL of a branch counts as beside the start page, or a maze could give each page a branch.
        branch = self._branch(visit.url)
        visit = replace(visit, branch=branch if branch in self._met_branches else "")
        self._met_branches.add(branch)
        if visit.turn is Turn.LINKED and visit.depth > 1 and self._branches[visit.branch] >= self._branch_share:
            visit = replace(visit, turn=Turn.CROWDED)
        self._place(visit)

    def _place(self, visit: Visit) -> None:
        """Queue a new page, unless it continues a series that has had its share."""
        if visit.turn is Turn.CROWDED and self._is_in_maze(visit):
            visit = replace(visit, turn=Turn.DOUBTFUL, series=_MAZES)
        if series := self._endless_series(visit):
            self.cut_off.add(series)
            return
        self._claimed.add(urls.page_key(visit.url))
        self._series[visit.series] += 1
        self._branches[visit.branch] += 1
        # Where the site list limits the depth, the walk through a maze would pass it.
        is_large = self._branches[visit.branch] > self._check_at[visit.branch]
        if is_large and visit.turn is Turn.CROWDED and self._max_depth is None:
            self._suspects[visit.branch] = None
        self._queue(visit)

    def _endless_series(self, visit: Visit) -> str:
        """The pattern of the series that the URL continues, if that has had its share."""
        whole_branch = f"{visit.branch}*"
        if visit.series and self._series[visit.series] >= self._shares.get(visit.series, self._series_share):
            return whole_branch if visit.series in self._shares else visit.series
        free_steps = FREE_STEPS_PAST_DOUBT if visit.is_past_doubt and visit.branch else FREE_STEPS
        if visit.steps > free_steps and self._branches[visit.branch] >= self._maze_share:
            return whole_branch
        # A relative link on a page that answers for any path: /a/a/a/a/...
        return _shape(visit.url) if _FOLDER_LOOP.search(urls.location(visit.url)) else ""

    def _queue(self, visit: Visit) -> None:
        self._levels[visit.turn, visit.depth].append(visit)
