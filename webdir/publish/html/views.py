"""The directory as the templates see it: everything with its address, its place and its counts."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from webdir.analysis.listing import ListedSite, site_pages
from webdir.analysis.sections.section import EntryKind
from webdir.categories.dimensions import DIMENSIONS, main_category
from webdir.directory.model import Directory, Entry, Folder
from webdir.helpers.trees import preorder

Kinds = tuple[str, ...]
"""A page's main category in each dimension, with "" where it has none."""

_DEVICE_NAME = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


@dataclass(slots=True, eq=False)
class SiteView:
    listed: ListedSite
    position: int
    key: str
    pages: dict[str, "PageView"] = field(default_factory=dict)
    """By URL: its crawled pages, then the documents, sections and outside pages that were filed for it."""
    folders: list["FolderView"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.listed.name

    @property
    def path(self) -> str:
        return f"sites/{self.key}.html"


@dataclass(slots=True, eq=False)
class PageView:
    url: str
    title: str
    site: SiteView
    kinds: Kinds
    kind: EntryKind = "page"
    labels: Sequence[str] = ()
    folders: Sequence["FolderView"] = ()


@dataclass(slots=True, eq=False)
class FolderView:
    folder: Folder
    parent: "FolderView | None"
    position: int
    """Among its siblings."""
    levels: tuple[int, ...]
    """Its number in the tree: (2, 1) for the first sub-folder of the second top folder."""
    entries: dict[SiteView, list[Entry]]
    children: list["FolderView"] = field(default_factory=list)
    # These three include everything beneath it.
    page_count: int = 0
    site_count: int = 0
    folder_count: int = 1

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def path(self) -> str:
        return folder_path(self.folder.id)

    @property
    def number(self) -> str:
        levels = self.levels
        return ".".join(map(str, levels)) if len(levels) <= 4 else f"{levels[0]}…{levels[-2]}.{levels[-1]}"

    def ancestors(self) -> list["FolderView"]:
        """Outermost first."""
        above, view = [], self.parent
        while view:
            above.append(view)
            view = view.parent
        return above[::-1]


class DirectoryView:
    def __init__(self, directory: Directory) -> None:
        ordered = sorted(directory.sites, key=lambda site: (site.name.casefold(), site.id))
        self.sites = [_site_view(site, position) for position, site in enumerate(ordered)]
        self.tops: list[FolderView] = []
        self.folders: list[FolderView] = []
        """Parents before their children."""
        self.redirects = directory.redirects
        self._add_folders(directory.folders)
        self._count()
        self.pages = [page for site in self.sites for page in site.pages.values()]
        self.kinds = sorted({page.kinds for page in self.pages})
        self.page_count = sum(site.pages for site in ordered)
        self.updated = max((site.crawled for site in ordered), default="")

    def _add_folders(self, tops: list[Folder]) -> None:
        sites = {site.listed.id: site for site in self.sites}
        trail: list[FolderView] = []
        for folder, depth in preorder(tops, lambda folder: folder.folders):
            del trail[depth:]
            parent = trail[-1] if trail else None
            siblings = parent.children if parent else self.tops
            levels_above = parent.levels if parent else ()
            view = FolderView(folder, parent, len(siblings), (*levels_above, len(siblings) + 1), {})
            for entry in sorted(folder.entries, key=lambda entry: sites[entry.site].position):
                _add_entry(entry, sites[entry.site], view)
            siblings.append(view)
            trail.append(view)
            self.folders.append(view)

    def _count(self) -> None:
        sites_beneath: dict[FolderView | None, int] = {}  # a bit for each site
        for view in reversed(self.folders):
            sites = sites_beneath.pop(view, 0) | sum(1 << site.position for site in view.entries)
            sites_beneath[view.parent] = sites_beneath.get(view.parent, 0) | sites
            view.site_count = sites.bit_count()
            view.page_count += len(view.folder.entries)
            if view.parent:
                view.parent.page_count += view.page_count
                view.parent.folder_count += view.folder_count


def _site_view(site: ListedSite, position: int) -> SiteView:
    view = SiteView(site, position, file_key(site.id))
    for page in site_pages(site.tree):
        view.pages[page.url] = PageView(page.url, page.title, view, kinds_of(page.categories), labels=page.labels)
    return view


def _add_entry(entry: Entry, site: SiteView, folder: FolderView) -> None:
    if folder not in site.folders[-1:]:
        site.folders.append(folder)
    folder.entries.setdefault(site, []).append(entry)
    if entry.url not in site.pages:
        site.pages[entry.url] = PageView(entry.url, entry.title, site, kinds_of(entry.categories), entry.kind)
    page = site.pages[entry.url]
    page.folders = (*page.folders, folder)
    if entry.title != page.title and entry.title not in page.labels:
        page.labels = (*page.labels, entry.title)


def kinds_of(categories: Mapping[str, str | None]) -> Kinds:
    return tuple(main_category(categories.get(dimension) or "") for dimension in DIMENSIONS)


def file_key(text: str) -> str:
    """A file name that is safe everywhere and depends on the text alone. The hash keeps similar texts apart.

    >>> file_key("example.org/~Lab")
    'example-org-lab-fabbc64a'
    """
    readable = "-".join(re.findall("[a-z0-9]+", text.lower()))[:48].rstrip("-") or "site"
    return f"{readable}-{hashlib.sha256(text.encode()).hexdigest()[:8]}"


def folder_path(folder_id: str) -> str:
    """Windows can have no file called `con.html`."""
    return f"folders/{folder_id}{'_' if _DEVICE_NAME.fullmatch(folder_id) else ''}.html"
