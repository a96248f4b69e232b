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


@dataclass(frozen=True, slots=True)
class Shelf:
    """The pages whose categories fit a pattern."""

    pattern: Kinds
    """For each dimension a category, "" for none, or ANY."""
    pages: list[PageView]

    @property
    def path(self) -> str:
        return f"browse/{'_'.join('any' if name == ANY else name or 'unknown' for name in self.pattern)}.html"


def write_browse(catalog: DirectoryView, writer: Writer) -> None:
    pages: dict[Kinds, list[PageView]] = defaultdict(list)
    patterns = {kinds: _patterns(kinds) for kinds in catalog.kinds}
    for page in catalog.pages:
        for pattern in patterns[page.kinds]:
            pages[pattern].append(page)
    # The largest first, and the unknown last.
    order = sorted(pages, key=lambda pattern: (pattern.count(""), -len(pages[pattern]), pattern))
    shelves = {pattern: Shelf(pattern, pages[pattern]) for pattern in order}

    falls = set(map(_waterfall, catalog.kinds))
    separate: dict[str, list[Shelf]] = {dimension: [] for dimension in DIMENSIONS}
    waterfall: dict[str, list[Shelf]] = {dimension: [] for dimension in DIMENSIONS}
    for pattern, shelf in shelves.items():
        named = [dimension for dimension, name in zip(DIMENSIONS, pattern, strict=True) if name != ANY]
        if len(named) == 1:
            separate[named[0]].append(shelf)
        if pattern in falls:
            waterfall[named[-1]].append(shelf)
    levels = [(top, _lower_levels(top, shelves)) for top in separate[DIMENSIONS[0]]]
    writer.page("browse.html", Pager("browse/index.html"), mode="separate", columns=separate)
    writer.page("browse.html", Pager("browse/waterfall.html"), mode="waterfall", columns=waterfall)
    writer.page("browse.html", Pager("browse/levels.html"), mode="levels", levels=levels)

    lines = {page: writer.rows.page_line(page) for page in catalog.pages}
    for shelf in shelves.values():
        parts = [_by_site(part, lines) for part in by_count(shelf.pages, PAGES_PER_PAGE)]
        kinds = {page.kinds for page in shelf.pages}
        sites = dict.fromkeys(page.site for page in shelf.pages)
        writer.pages("shelf.html", shelf.path, parts, shelf=shelf, kinds=kinds, sites=sites)


def _by_site(pages: Sequence[PageView], lines: dict[PageView, Markup]) -> list[tuple[SiteView, Markup]]:
    """The lines are joined as plain strings, which spares checking each for whether it is escaped."""
    return [(site, Markup("".join(map(lines.__getitem__, own)))) for site, own in groupby(pages, attrgetter("site"))]


def _patterns(kinds: Kinds) -> set[Kinds]:
    """Of the shelves that a page stands on."""
    return {kinds, _waterfall(kinds), *(_alone(kinds, at) for at in range(len(kinds)))}


def _alone(kinds: Kinds, at: int) -> Kinds:
    return tuple(name if place == at else ANY for place, name in enumerate(kinds))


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
