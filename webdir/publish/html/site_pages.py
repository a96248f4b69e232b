"""The list of sites, and each site's own tree."""

from dataclasses import dataclass, replace

from webdir.helpers.trees import preorder
from webdir.publish.html.compare_pages import compare_path
from webdir.publish.html.views import DirectoryView, PageView, SiteView
from webdir.publish.html.writer import Writer, by_count

SITES_PER_PAGE = 100
PAGES_PER_PAGE = 1000
MAX_DEPTH = 7


@dataclass(slots=True)
class Branch:
    page: PageView
    depth: int
    beneath: int = 0
    is_repeated: bool = False
    """It stood on an earlier page of the list, and is here to show where this one goes on."""


def write_sites(catalog: DirectoryView, writer: Writer) -> None:
    write_site_list(catalog, writer)
    for site in catalog.sites:
        write_site_page(site, writer)
        site.forget_pages()


def write_site_list(catalog: DirectoryView, writer: Writer) -> None:
    writer.pages("sites.html", "sites/index.html", by_count(catalog.sites, SITES_PER_PAGE))


def write_site_page(site: SiteView, writer: Writer) -> None:
    kinds = site.counts.by_kinds.keys()
    writer.pages("site.html", site.path, _parts(site), site=site, kinds=kinds, compare_path=compare_path(site))


def _parts(site: SiteView) -> list[list[Branch]]:
    """The tree in reading order, a page's worth at a time. What lies too deep to indent is listed flat."""
    trail: list[Branch] = []
    parts: list[list[Branch]] = []
    for number, (page, depth) in enumerate(preorder(site.listed.tree, lambda page: page.children)):
        branch = Branch(site.pages[page.url], min(depth, MAX_DEPTH))
        del trail[branch.depth :]
        if number % PAGES_PER_PAGE == 0:
            trail = [replace(above, beneath=0, is_repeated=True) for above in trail]
            parts.append(list(trail))
        for above in trail:
            above.beneath += 1
        trail.append(branch)
        parts[-1].append(branch)
    return parts
