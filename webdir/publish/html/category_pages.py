"""Pages by category: each dimension by itself, the waterfall, and three levels (after Svátek and Berka)."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import ceil

from markupsafe import Markup

from webdir.categories.dimensions import DIMENSIONS
from webdir.publish.html.views import DirectoryView, Kinds, SiteView
from webdir.publish.html.writer import Pager, Writer

PAGES_PER_PAGE = 200
ANY = "*"

_IN_FILE_NAME = {ANY: "any", "": "unknown"}

PageLines = list[tuple[Kinds, str]]
"""For each page of one site, its categories and its line of HTML."""


@dataclass(slots=True, eq=False)
class Shelf:
    """The pages whose categories fit a pattern."""

    pattern: Kinds
    """For each dimension a category, "" for none, or ANY."""
    pages: range = range(0)
    """A number for each. The pages themselves are seen one site at a time."""
    kinds: set[Kinds] = field(default_factory=set)
    sites: dict[SiteView, None] = field(default_factory=dict)

    @property
    def path(self) -> str:
        words = [_IN_FILE_NAME.get(name, name) for name in self.pattern]
        return f"browse/{'_'.join(words)}.html"


def write_categories(catalog: DirectoryView, writer: Writer) -> None:
    shelves = ShelfWriter(catalog, writer)
    for site in catalog.sites:
        shelves.add(site, page_lines(site, writer))
        site.forget_pages()


def page_lines(site: SiteView, writer: Writer) -> PageLines:
    return [(page.kinds, str(writer.rows.page_line(page))) for page in site.pages.values()]


class ShelfWriter:
    """Takes the sites in their order, and writes each page of a shelf as soon as it is full."""

    def __init__(self, catalog: DirectoryView, writer: Writer) -> None:
        shelves = _shelves(catalog)
        _write_overviews(catalog, shelves, writer)
        lists = {pattern: _ShelfList(shelf, writer) for pattern, shelf in shelves.items()}
        self._lists_of = {kinds: [lists[pattern] for pattern in _patterns(kinds)] for kinds in catalog.kinds}

    def add(self, site: SiteView, lines: PageLines) -> None:
        by_list: dict[_ShelfList, list[str]] = defaultdict(list)
        for kinds, line in lines:
            for shelf_list in self._lists_of[kinds]:
                by_list[shelf_list].append(line)
        for shelf_list, own in by_list.items():
            shelf_list.add(site, own)


class _ShelfList:
    def __init__(self, shelf: Shelf, writer: Writer) -> None:
        self._shelf, self._writer = shelf, writer
        self._added = 0
        self._rows: list[tuple[SiteView, Markup]] = []
        """Those of the page that is being filled."""

    def add(self, site: SiteView, lines: list[str]) -> None:
        while lines:
            room = PAGES_PER_PAGE - self._added % PAGES_PER_PAGE
            taken, lines = lines[:room], lines[room:]
            # Joined as plain strings, which spares checking each line for whether it is escaped.
            self._rows.append((site, Markup("".join(taken))))
            self._added += len(taken)
            if len(taken) == room or self._added == len(self._shelf.pages):
                self._write_page()

    def _write_page(self) -> None:
        shelf = self._shelf
        pager = Pager(shelf.path, ceil(self._added / PAGES_PER_PAGE), ceil(len(shelf.pages) / PAGES_PER_PAGE))
        self._writer.page("shelf.html", pager, rows=self._rows, shelf=shelf, kinds=shelf.kinds, sites=shelf.sites)
        self._rows = []


def _shelves(catalog: DirectoryView) -> dict[Kinds, Shelf]:
    """By their patterns: the largest first, and the unknown last."""
    patterns = {kinds: _patterns(kinds) for kinds in catalog.kinds}
    shelves = {pattern: Shelf(pattern) for own in patterns.values() for pattern in own}
    for site in catalog.sites:
        for kinds, count in site.counts.by_kinds.items():
            for pattern in patterns[kinds]:
                shelf = shelves[pattern]
                shelf.pages = range(len(shelf.pages) + count)
                shelf.kinds.add(kinds)
                shelf.sites[site] = None
    order = sorted(shelves, key=lambda pattern: (pattern.count(""), -len(shelves[pattern].pages), pattern))
    return {pattern: shelves[pattern] for pattern in order}


def _write_overviews(catalog: DirectoryView, shelves: dict[Kinds, Shelf], writer: Writer) -> None:
    """The three pages that list the shelves."""
    waterfall_patterns = set(map(_waterfall, catalog.kinds))
    separate: dict[str, list[Shelf]] = {dimension: [] for dimension in DIMENSIONS}
    waterfall: dict[str, list[Shelf]] = {dimension: [] for dimension in DIMENSIONS}
    for pattern, shelf in shelves.items():
        named = [dimension for dimension, name in zip(DIMENSIONS, pattern, strict=True) if name != ANY]
        if len(named) == 1:
            separate[named[0]].append(shelf)
        if pattern in waterfall_patterns:
            waterfall[named[-1]].append(shelf)
    levels = [(top, _lower_levels(top, shelves)) for top in separate[DIMENSIONS[0]]]
    writer.page("browse.html", Pager("browse/index.html"), mode="separate", columns=separate)
    writer.page("browse.html", Pager("browse/waterfall.html"), mode="waterfall", columns=waterfall)
    writer.page("browse.html", Pager("browse/levels.html"), mode="levels", levels=levels)


def _patterns(kinds: Kinds) -> set[Kinds]:
    """The patterns of all the shelves that list a page with these categories."""
    patterns = {kinds, _waterfall(kinds)}
    for place, name in enumerate(kinds):
        alone = [ANY] * len(kinds)
        alone[place] = name
        patterns.add(tuple(alone))
    return patterns


def _waterfall(kinds: Kinds) -> Kinds:
    """The first dimension that has an answer decides, and the later ones do not matter."""
    return tuple(ANY if any(kinds[:place]) else name for place, name in enumerate(kinds))


def _lower_levels(top: Shelf, shelves: dict[Kinds, Shelf]) -> list[list[Shelf]]:
    """One type's shelves of the third level, by sphere."""
    spheres = defaultdict(list)
    for pattern, shelf in shelves.items():
        if pattern[0] == top.pattern[0] and ANY not in pattern:
            spheres[pattern[1]].append(shelf)
    return list(spheres.values())
