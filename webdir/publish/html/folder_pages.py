"""The home page and the folders' pages."""

from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup

from webdir.analysis.sections.section import Folded
from webdir.directory.model import Entry
from webdir.publish.html.views import DirectoryView, FolderView, SiteView, folder_path, kinds_of
from webdir.publish.html.writer import Pager, Writer, by_count, by_weight

TOPS_PER_PAGE = 60
MAX_ROW_ENTRIES = 6
MAX_ROW_FOLDED = 10
MAX_NAMED_BYTES = 12_000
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


def write_home(catalog: DirectoryView, writer: Writer) -> None:
    writer.pages("home.html", "index.html", by_count(catalog.tops, TOPS_PER_PAGE))


def write_folders(catalog: DirectoryView, writer: Writer) -> None:
    names = {site: writer.rows.site_name(site) for site in catalog.sites}
    crawled = {site: name for site, name in names.items() if site.listed.status != "failed"}
    failed = {site: name for site, name in names.items() if site not in crawled}
    for folder in catalog.folders:
        rows = [("folder", writer.rows.subfolder(child)) for child in folder.children]
        rows += [("site", _site_row(folder, site, writer)) for site in folder.entries]
        parts = by_weight(rows)
        writer.pages(
            "folder.html",
            folder.path,
            parts,
            folder=folder,
            tree=list(_tree(catalog.tops, folder)),
            kinds={kinds_of(entry.categories) for entry in folder.folder.entries},
            is_whole=len(parts) == 1 and all(len(own) <= MAX_ROW_ENTRIES for own in folder.entries.values()),
            none_found=_absent(crawled, folder, MAX_NAMED_BYTES),
            not_crawled=_absent(failed, folder, MAX_NAMED_BYTES // 3),
        )


def write_redirects(catalog: DirectoryView, writer: Writer) -> None:
    folders = {view.folder.id: view for view in catalog.folders}
    for old, new in catalog.redirects.items():
        if old not in folders:
            writer.unlisted_page("redirect.html", Pager(folder_path(old)), folder=folders.get(new))


def _site_row(folder: FolderView, site: SiteView, writer: Writer) -> Markup:
    """A site's leading entries. Where some must be left out, all of them get pages of their own."""
    entries = folder.entries[site]
    shown: list[tuple[Entry, list[Folded]]] = []
    room = MAX_ROW_FOLDED
    for entry in entries[:MAX_ROW_ENTRIES]:
        folded = sorted(entry.folded, key=lambda page: page.reason != "translation")[:room]
        shown.append((entry, folded))
        room -= len(folded)
    total = sum(1 + len(entry.folded) for entry in entries)
    rest = ""
    if total > len(shown) + MAX_ROW_FOLDED - room:
        rest = f"{folder.path.removesuffix('.html')}.{site.key}.html"
        rows = []
        for entry in entries:
            rows.append(("entry", writer.rows.entry_line(entry)))
            rows += [("folded", writer.rows.folded_line(page)) for page in entry.folded]
        writer.pages("entries.html", rest, by_weight(rows), folder=folder, site=site, total=total)
    row: Markup = writer.rows.site_row(site, shown, len(entries), total, rest)
    return row


def _absent(names: dict[SiteView, Markup], folder: FolderView, room: int) -> tuple[list[Markup], int]:
    """The first names of the sites that have no entry in the folder, and how many more there are."""
    if not folder.entries:
        return [], 0
    named = []
    for site, name in names.items():
        if site in folder.entries:
            continue
        room -= len(name.encode())
        if room < 0:
            break
        named.append(name)
    present = sum(site in names for site in folder.entries)
    return named, len(names) - present - len(named)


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
