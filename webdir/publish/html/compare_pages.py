"""The table of folders by sites, after tables III and IV of the directory paper."""

from collections.abc import Sequence

from webdir.publish.html.views import DirectoryView, FolderView, SiteView
from webdir.publish.html.writer import Pager, Writer, by_count

SITES_PER_PAGE = 20
FOLDERS_PER_PAGE = 200


def write_compare(catalog: DirectoryView, writer: Writer) -> None:
    groups = by_count(catalog.sites, SITES_PER_PAGE)
    for number, sites in enumerate(groups, 1):
        folders = catalog.folders if len(groups) == 1 else _folders_of(sites)
        site_pager = Pager("compare/index.html", number, len(groups), joint="-")
        writer.pages(
            "compare.html",
            site_pager.path,
            by_count(folders, FOLDERS_PER_PAGE),
            sites=sites,
            site_pager=site_pager,
            left_out=len(catalog.folders) - len(folders),
        )


def _folders_of(sites: Sequence[SiteView]) -> list[FolderView]:
    """The folders in which these sites have pages, with their ancestors. All folders by all sites would be too many."""
    found: set[FolderView] = set()
    for site in sites:
        for folder in site.folders:
            view: FolderView | None = folder
            while view and view not in found:
                found.add(view)
                view = view.parent
    return sorted(found, key=lambda view: view.levels)
