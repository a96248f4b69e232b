"""The table of folders by sites, after tables III and IV of the directory paper."""

from collections.abc import Sequence

from webdir.publish.html.views import Absence, DirectoryView, FolderView, SiteView
from webdir.publish.html.writer import Pager, Writer, by_count

SITES_PER_PAGE = 20
FOLDERS_PER_PAGE = 200

_FIRST = "compare/index.html"


def write_compare(catalog: DirectoryView, writer: Writer) -> None:
    groups = by_count(catalog.sites, SITES_PER_PAGE)
    for number, sites in enumerate(groups, 1):
        folders = catalog.folders if len(groups) == 1 else _folders_of(sites)
        site_pager = Pager(_FIRST, number, len(groups), joint="-")
        writer.pages(
            "compare.html",
            site_pager.path,
            by_count(folders, FOLDERS_PER_PAGE),
            sites=sites,
            site_pager=site_pager,
            groups=groups,
            absences=_absences(folders, sites),
            left_out=len(catalog.folders) - len(folders),
        )


def compare_path(site: SiteView) -> str:
    """The part of the table that has the site's column."""
    return Pager(_FIRST, joint="-").path_of(site.position // SITES_PER_PAGE + 1)


def _absences(folders: list[FolderView], sites: Sequence[SiteView]) -> set[Absence]:
    """Those that the table shows, and so its legend explains."""
    found: set[Absence] = set()
    for folder in folders:
        found.update(folder.absence_of(site) for site in sites if site not in folder.entries)
    return found


def _folders_of(sites: Sequence[SiteView]) -> list[FolderView]:
    """The folders in which these sites have or may have pages, with their ancestors. All would be too many."""
    found: set[FolderView] = set()
    for site in sites:
        for folder in (*site.folders, *site.unread_folders):
            view: FolderView | None = folder
            while view and view not in found:
                found.add(view)
                view = view.parent
    return sorted(found, key=lambda view: view.levels)
