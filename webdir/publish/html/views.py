"""The directory as the templates see it: everything with its address, its place and its counts."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

from webdir.analysis.listing import ListedSite, UnreadLink, site_pages
from webdir.analysis.sections.section import EntryKind
from webdir.categories.dimensions import DIMENSIONS, main_category
from webdir.directory.model import Directory, Entry, Folder
from webdir.helpers.trees import preorder

Kinds = tuple[str, ...]
"""A page's main category in each dimension, with "" where it has none."""

Absence = Literal["beneath", "unread", "uncertain", "not_crawled", "needs_scripts", "not_reached", "none_found"]
"""Why a site has no entry in a folder. Only `none_found` says that the site was read and that no page came close."""

_DEVICE_NAME = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


@dataclass(frozen=True, slots=True)
class PageCounts:
    """What the lists across sites must know of one site's pages before they read them."""

    by_kinds: Counter[Kinds]
    has_start_page: bool

    @property
    def total(self) -> int:
        return self.by_kinds.total()


@dataclass(eq=False)
class SiteView:
    listed: ListedSite
    position: int
    key: str
    folders: list["FolderView"] = field(default_factory=list)
    possible_folders: list["FolderView"] = field(default_factory=list)
    """Those for which it has a page that came close, or a menu link that could not be read."""

    @cached_property
    def pages(self) -> dict[str, "PageView"]:
        """By URL: its crawled pages, then the documents, sections and outside pages that were filed for it.

        Those of all sites may not fit in memory, so whoever goes through the sites calls `forget_pages` after each.
        """
        pages = {}
        for listed in site_pages(self.listed.tree):
            pages[listed.url] = PageView(
                listed.url, listed.title, self, kinds_of(listed.categories), "page", listed.labels
            )
        for folder in self.folders:
            for entry in folder.entries[self]:
                page = pages.setdefault(entry.url, PageView(entry.url, entry.title, self, (), entry.kind))
                page.kinds = kinds_of(entry.categories)
                page.folders = (*page.folders, folder)
                if entry.title != page.title and entry.title not in page.labels:
                    page.labels = (*page.labels, entry.title)
        return pages

    def forget_pages(self) -> None:
        vars(self).pop("pages", None)

    @cached_property
    def counts(self) -> PageCounts:
        counts = PageCounts(Counter(page.kinds for page in self.pages.values()), self.listed.url in self.pages)
        self.forget_pages()
        return counts

    @property
    def name(self) -> str:
        return self.listed.name

    @property
    def path(self) -> str:
        return f"sites/{self.key}.html"

    @property
    def description(self) -> str:
        """The start page is quoted only if it is published itself."""
        return self.listed.description or (self.listed.introduction if self.counts.has_start_page else "")

    @property
    def absence(self) -> Absence:
        """What it means that the site has no page of some kind."""
        if self.listed.status == "failed":
            return "not_crawled"
        if self.listed.needs_scripts:
            return "needs_scripts"
        return "not_reached" if self.listed.status == "limit" else "none_found"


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
    # These include everything beneath it. A page that is in several of its sub-folders counts once.
    counts: dict[SiteView, int] = field(default_factory=dict)
    """How many pages each site has, if it has any."""
    page_count: int = 0
    site_count: int = 0
    folder_count: int = 1
    unread: dict[SiteView, UnreadLink] = field(default_factory=dict)
    absences: dict[SiteView, Absence] = field(default_factory=dict)
    """Only of the sites about which something is known for this folder. The others have their own `absence`."""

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

    def absence_of(self, site: SiteView) -> Absence:
        """For a site that has no entry in the folder itself."""
        return self.absences.get(site) or site.absence

    def ancestors(self) -> list["FolderView"]:
        """Outermost first."""
        above, view = [], self.parent
        while view:
            above.append(view)
            view = view.parent
        return above[::-1]


class DirectoryView:
    def __init__(self, directory: Directory, counts: Mapping[str, PageCounts] | None = None) -> None:
        """Counting a site's pages takes a walk through its tree, unless `counts` has them under its id."""
        self.directory = directory
        ordered = sorted(directory.sites, key=lambda site: (site.name.casefold(), site.id))
        self.sites = [SiteView(site, position, file_key(site.id)) for position, site in enumerate(ordered)]
        self.tops: list[FolderView] = []
        self.folders: list[FolderView] = []
        """Parents before their children."""
        self.redirects = directory.redirects
        self._add_folders(directory.folders)
        self._count()
        self._add_absences()
        for site in self.sites:
            if counts and site.listed.id in counts:
                site.counts = counts[site.listed.id]
        self.counts = {site.listed.id: site.counts for site in self.sites}
        self.pages = range(sum(own.total for own in self.counts.values()))
        """A number for each page of each site."""
        self.kinds = sorted({kinds for own in self.counts.values() for kinds in own.by_kinds})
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
        urls_beneath: dict[FolderView, dict[SiteView, set[str]]] = {}
        for view in reversed(self.folders):  # children before their parents
            urls: dict[SiteView, set[str]] = defaultdict(set)
            for site, entries in view.entries.items():
                urls[site].update(entry.url for entry in entries)
            for child in view.children:
                view.folder_count += child.folder_count
                for site, own in urls_beneath.pop(child).items():
                    urls[site] |= own
            urls_beneath[view] = urls
            view.counts = {site: len(own) for site, own in urls.items()}
            view.page_count = sum(view.counts.values())
            view.site_count = len(view.counts)

    def _add_absences(self) -> None:
        """The first reason that applies is kept."""
        sites = {site.listed.id: site for site in self.sites}
        folders = {view.folder.id: view for view in self.folders}
        for view in self.folders:
            view.absences = {site: "beneath" for site in view.counts if site not in view.entries}
        for site in self.sites:
            for folder_id in folders.keys() & site.listed.lacks:
                _add_absence(site, folders[folder_id], "none_found")
            for folder_id, link in site.listed.unread.items():
                for view in _leave_open(site, folders[folder_id], "unread"):
                    view.unread.setdefault(site, link)
                folders[folder_id].unread[site] = link
        for view in self.folders:
            for candidate in view.folder.candidates:
                if candidate.site in sites:
                    _leave_open(sites[candidate.site], view, "uncertain")


def _add_absence(site: SiteView, folder: FolderView, absence: Absence) -> None:
    if site not in folder.entries:
        folder.absences.setdefault(site, absence)


def _leave_open(site: SiteView, folder: FolderView, absence: Absence) -> list[FolderView]:
    """A page that may belong in a folder leaves the answer open for the folders above it too. Returns all of them."""
    if site in folder.counts or folder.folder.id in site.listed.lacks:
        return []
    site.possible_folders.append(folder)
    trail = [*folder.ancestors(), folder]
    for view in trail:
        _add_absence(site, view, absence)
    return trail


def _add_entry(entry: Entry, site: SiteView, folder: FolderView) -> None:
    if folder not in site.folders[-1:]:
        site.folders.append(folder)
    folder.entries.setdefault(site, []).append(entry)


def kinds_of(categories: Mapping[str, str | None]) -> Kinds:
    return _main_categories(*map(categories.get, DIMENSIONS))


@lru_cache(maxsize=1 << 12)
def _main_categories(*names: str | None) -> Kinds:
    return tuple(main_category(name or "") for name in names)


def categories_among(kinds: Collection[Kinds], dimension: int) -> list[str]:
    """The categories that these pages have in the dimension with that number."""
    return sorted({own[dimension] for own in kinds} - {""})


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
