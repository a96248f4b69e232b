"""Pages by category: each dimension by itself, the waterfall, and three levels (after Svátek and Berka)."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from markupsafe import Markup

from webdir.categories.dimensions import DIMENSIONS
from webdir.publish.html.views import DirectoryView, Kinds, PageView, SiteView
from webdir.publish.html.writer import Pager, Writer, by_count

PAGES_PER_PAGE = 200
ANY = "*"

_IN_FILE_NAME = {ANY: "any", "": "unknown"}


@dataclass(frozen=True, slots=True)
class Shelf:
    """The pages whose categories fit a pattern."""

    pattern: Kinds
    """For each dimension a category, "" for none, or ANY."""
    pages: list[PageView]

    @property
    def path(self) -> str:
        words = [_IN_FILE_NAME.get(name, name) for name in self.pattern]
        return f"browse/{'_'.join(words)}.html"


def write_categories(catalog: DirectoryView, writer: Writer) -> None:
    shelves = _shelves(catalog)
    _write_overviews(catalog, shelves, writer)
    lines = {page: writer.rows.page_line(page) for page in catalog.pages}
    for shelf in shelves.values():
        parts = [_by_site(part, lines) for part in by_count(shelf.pages, PAGES_PER_PAGE)]
        kinds = {page.kinds for page in shelf.pages}
        sites = dict.fromkeys(page.site for page in shelf.pages)
        writer.pages("shelf.html", shelf.path, parts, shelf=shelf, kinds=kinds, sites=sites)


def _shelves(catalog: DirectoryView) -> dict[Kinds, Shelf]:
    """By their patterns: the largest first, and the unknown last."""
    patterns = {kinds: _patterns(kinds) for kinds in catalog.kinds}
    pages: dict[Kinds, list[PageView]] = defaultdict(list)
    for page in catalog.pages:
        for pattern in patterns[page.kinds]:
            pages[pattern].append(page)
    order = sorted(pages, key=lambda pattern: (pattern.count(""), -len(pages[pattern]), pattern))
    return {pattern: Shelf(pattern, pages[pattern]) for pattern in order}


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


def _by_site(pages: Sequence[PageView], lines: dict[PageView, Markup]) -> list[tuple[SiteView, Markup]]:
    rows = []
    for site, own in groupby(pages, attrgetter("site")):
        # Joined as plain strings, which spares checking each line for whether it is escaped.
        rows.append((site, Markup("".join([lines[page] for page in own]))))
    return rows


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
