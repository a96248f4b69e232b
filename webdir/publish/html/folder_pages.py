"""The home page and the folders' pages."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import get_args

from markupsafe import Markup

from webdir.analysis.sections.section import Folded
from webdir.directory.model import Entry
from webdir.publish.html.views import Absence, DirectoryView, FolderView, PageView, SiteView, folder_path, kinds_of
from webdir.publish.html.writer import Pager, Writer, by_count, by_weight

TOPS_PER_PAGE = 60
MAX_ROW_ENTRIES = 6
MAX_ROW_FOLDED = 10
MAX_NAMED_SITES = 40
"""Where more sites than this are absent from a folder for one reason, the folder only counts them."""
MAX_NAMED_BYTES = 12_000
FEW_SITES = 15
MAX_UNFILED_ON_HOME = 150
MAX_TREE_ROWS = 60
TREE_SIBLINGS = 16
TREE_LEVELS = 3


@dataclass(frozen=True, slots=True)
class TreeRow:
    """A line of the tree beside a folder."""

    folder: FolderView | None
    """Where `more` is set, the folder that lists the rest; None for the home page."""
    depth: int
    more: int = 0


@dataclass(frozen=True, slots=True)
class AbsentSites:
    """The sites that have no entry in a folder for one reason."""

    names: list[Markup]
    count: int
    """Of all of them, named or not."""
    may_be_missed: bool = False
    """Whether it is only the method's word, and not the editor's, that they have no such page."""


def write_home(catalog: DirectoryView, writer: Writer) -> None:
    unfiled: dict[SiteView, list[PageView]] = {}
    if len(catalog.sites) <= FEW_SITES:  # with few sites, much of what one has is on no other
        for site in catalog.sites:
            if site.listed.unfiled:
                unfiled[site] = [site.pages[url] for url in site.listed.unfiled]
    parts = by_count(catalog.tops, TOPS_PER_PAGE)
    writer.pages("home.html", "index.html", parts, unfiled=unfiled, room=MAX_UNFILED_ON_HOME // (len(unfiled) or 1))


def write_folders(catalog: DirectoryView, writer: Writer) -> None:
    absentees = _Absentees(catalog.sites, writer)
    for folder in catalog.folders:
        site_rows = {site: _site_row(folder, site, writer) for site in folder.entries}
        rows = [("folder", writer.rows.subfolder(child)) for child in folder.children]
        rows += [("site", row) for row in site_rows.values()]
        parts = by_weight(rows)
        is_whole = len(parts) <= 1 and all(len(own) <= MAX_ROW_ENTRIES for own in folder.entries.values())
        if not is_whole:
            _write_whole_rows(folder, site_rows, writer)
        absent = absentees.of(folder)
        writer.pages(
            "folder.html",
            folder.path,
            parts,
            folder=folder,
            tree=list(_tree(catalog.tops, folder)),
            kinds={kinds_of(entry.categories) for entry in folder.folder.entries},
            is_whole=is_whole,
            absent=absent,
            # A user's copy of an earlier folder.html reads these two.
            none_found=_names_and_rest(absent.get("none_found")),
            not_crawled=_names_and_rest(absent.get("not_crawled")),
        )


def write_redirects(catalog: DirectoryView, writer: Writer) -> None:
    folders = {view.folder.id: view for view in catalog.folders}
    for old, new in catalog.redirects.items():
        if old not in folders:
            folder = folders.get(new)
            canonical = folder.path if folder else "index.html"
            writer.unlisted_page(
                "redirect.html", Pager(folder_path(old)), folder=folder, canonical=canonical, has_moved=bool(folder)
            )


def _site_row(folder: FolderView, site: SiteView, writer: Writer) -> Markup:
    """A site's leading entries. Where some must be left out, all of them get pages of their own."""
    entries = folder.entries[site]
    shown = _with_folded(entries[:MAX_ROW_ENTRIES])
    total = _page_count(entries)
    rest = ""
    if total > sum(1 + len(folded) for _, folded in shown):
        rest = _entries_path(folder, site)
        rows = []
        for entry in entries:
            rows.append(("entry", writer.rows.entry_line(entry)))
            rows += [("folded", writer.rows.folded_line(page)) for page in entry.folded]
        writer.pages("entries.html", rest, by_weight(rows), folder=folder, site=site, total=total)
    row: Markup = writer.rows.site_row(site, shown, len(entries), total, rest)
    return row


def _write_whole_rows(folder: FolderView, site_rows: dict[SiteView, Markup], writer: Writer) -> None:
    """For the filters of a folder that no one page shows whole: every site's row, with all its entries."""
    rows = []
    for site, entries in folder.entries.items():
        row = site_rows[site]
        if len(entries) > MAX_ROW_ENTRIES:
            rest = _entries_path(folder, site)
            row = writer.rows.site_row(site, _with_folded(entries), len(entries), _page_count(entries), rest)
        rows.append(row)
    writer.data(folder.path.removesuffix(".html"), rows)


def _with_folded(entries: list[Entry]) -> list[tuple[Entry, list[Folded]]]:
    """Each entry with as many of its folded pages as the row has room for, translations first."""
    shown = []
    room = MAX_ROW_FOLDED
    for entry in entries:
        folded = sorted(entry.folded, key=lambda page: page.reason != "translation")[:room]
        shown.append((entry, folded))
        room -= len(folded)
    return shown


def _page_count(entries: list[Entry]) -> int:
    return sum(1 + len(entry.folded) for entry in entries)


def _entries_path(folder: FolderView, site: SiteView) -> str:
    return f"{folder.path.removesuffix('.html')}.{site.key}.html"


class _Absentees:
    """Who is absent from a folder. The work for one folder does not grow with the number of sites."""

    def __init__(self, sites: list[SiteView], writer: Writer) -> None:
        self._rows = writer.rows
        self._name = cache(writer.rows.site_name)
        self._by_own_absence: dict[Absence, list[SiteView]] = defaultdict(list)
        for site in sites:
            self._by_own_absence[site.absence].append(site)

    def of(self, folder: FolderView) -> dict[Absence, AbsentSites]:
        """A folder of only sub-folders says nothing of any site."""
        if not folder.entries:
            return {}
        known = folder.entries.keys() | folder.absences.keys()
        known_counts = Counter(site.absence for site in known)
        absent = {}
        room = MAX_NAMED_BYTES
        for absence in get_args(Absence):
            sites = [site for site, reason in folder.absences.items() if reason == absence]
            other_count = len(self._by_own_absence[absence]) - known_counts[absence]
            count = len(sites) + other_count
            if count <= MAX_NAMED_SITES:
                sites += [site for site in self._by_own_absence[absence] if site not in known]
            elif absence != "unread":  # a link that may be the page is worth showing, however many there are
                sites = []
            names = []
            for site in sorted(sites, key=attrgetter("position"))[:MAX_NAMED_SITES]:
                line = self._rows.unread_link(site, folder.unread[site]) if absence == "unread" else self._name(site)
                weight = len(line.encode())
                if weight > room:
                    break
                names.append(line)
                room -= weight
            if count:
                absent[absence] = AbsentSites(names, count, may_be_missed=absence == "none_found" and other_count > 0)
        return absent


def _names_and_rest(sites: AbsentSites | None) -> tuple[list[Markup], int]:
    return (sites.names, sites.count - len(sites.names)) if sites else ([], 0)


def _tree(tops: list[FolderView], current: FolderView) -> Iterator[TreeRow]:
    """The top folders, and the current one's whole tree. Of a large tree, only what lies near the current folder."""
    trail = [*current.ancestors(), current]
    is_small = trail[0].folder_count <= MAX_TREE_ROWS
    # Of a long way down, only the top and the last steps are shown.
    way = trail if is_small or len(trail) <= TREE_LEVELS else [trail[0], *trail[-TREE_LEVELS + 1 :]]
    next_step: dict[FolderView | None, FolderView] = dict(zip([None, *way], way, strict=False))

    def beneath(owner: FolderView | None, depth: int) -> Iterator[TreeRow]:
        step = next_step.get(owner)
        parent = step.parent if step else owner
        siblings = parent.children if parent else tops
        limit = MAX_TREE_ROWS if is_small and parent else TREE_SIBLINGS
        middle = step.position if step else 0
        start = max(0, min(middle - limit // 2, len(siblings) - limit))
        for view in siblings[start : start + limit]:
            yield TreeRow(view, depth)
            if view is step or (is_small and parent):
                yield from beneath(view, depth + 1)
        if len(siblings) > limit:
            yield TreeRow(parent, depth, len(siblings) - limit)

    return beneath(None, 0)
