"""The table of folders by sites, after tables III and IV of the directory paper."""

from collections.abc import Sequence
from typing import Any, get_args

from markupsafe import Markup

from webdir.publish.html.views import Absence, DirectoryView, FolderView, SiteView
from webdir.publish.html.writer import Pager, Writer, by_count

SITES_PER_PAGE = 20
FOLDERS_PER_PAGE = 200

_FIRST = "compare/index.html"


def write_compare(catalog: DirectoryView, writer: Writer) -> None:
    macros = writer.theme.macros("compare_cells.html")
    groups = by_count(catalog.sites, SITES_PER_PAGE)
    site_finder = writer.rows.site_finder(groups, Pager(_FIRST, joint="-"))
    for number, sites in enumerate(groups, 1):
        folders = catalog.folders if len(groups) == 1 else _folders_of(sites)
        cells, absences = _cells(folders, sites, macros)
        site_pager = Pager(_FIRST, number, len(groups), joint="-")
        writer.pages(
            "compare.html",
            site_pager.path,
            by_count(folders, FOLDERS_PER_PAGE),
            sites=sites,
            site_pager=site_pager,
            site_finder=site_finder,
            cells=cells,
            absences=absences,
            left_out=len(catalog.folders) - len(folders),
        )


def compare_path(site: SiteView) -> str:
    """The part of the table that has the site's column."""
    return Pager(_FIRST, joint="-").path_of(site.position // SITES_PER_PAGE + 1)


def _cells(
    folders: list[FolderView], sites: Sequence[SiteView], macros: Any
) -> tuple[dict[FolderView, Markup], set[Absence]]:
    """Each folder's cells, and the absences among them, which the legend explains."""
    empty_cells = {absence: macros.empty(absence) for absence in get_args(Absence)}  # most cells, so rendered once
    cells = {}
    absences: set[Absence] = set()
    for folder in folders:
        row = []
        for site in sites:
            if site in folder.entries:
                row.append(macros.filled(site, folder.entries[site]))
                continue
            absence = folder.absence_of(site)
            absences.add(absence)
            if absence == "beneath":
                row.append(macros.beneath(site, folder.counts[site]))
            elif absence == "unread":
                row.append(macros.unread(site, folder.unread[site]))
            else:
                row.append(empty_cells[absence])
        cells[folder] = Markup("".join(row))  # as plain strings, which spares checking each for whether it is escaped
    return cells, absences


def _folders_of(sites: Sequence[SiteView]) -> list[FolderView]:
    """The folders in which these sites have or may have pages, with their ancestors. All would be too many."""
    found: set[FolderView] = set()
    for site in sites:
        for folder in (*site.folders, *site.possible_folders):
            view: FolderView | None = folder
            while view and view not in found:
                found.add(view)
                view = view.parent
    return sorted(found, key=lambda view: view.levels)
