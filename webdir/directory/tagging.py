"""Gives each published URL its categories, by the rules of this build and not those of the crawl."""

from webdir.categories import RuleBase
from webdir.directory.model import Directory, site_pages, walk
from webdir.directory.study import SiteStudy


def tag(directory: Directory, sites: list[SiteStudy], rules: RuleBase) -> None:
    pages = {node.url: node.page for site in sites for node in site.graph.nodes}
    known: dict[str, dict[str, str | None]] = {}

    def categories(url: str, title: str) -> dict[str, str | None]:
        if url not in known:
            if page := pages.get(url):
                known[url] = rules.categorize(url, title=page.title, snippet=page.description, size=page.size).as_dict()
            else:
                known[url] = rules.categorize(url, title=title).as_dict()
        return known[url]

    for site in directory.sites:
        for page in site_pages(site.tree):
            page.categories = categories(page.url, page.title)
    for folder, _ in walk(directory.folders):
        for entry in folder.entries:
            entry.categories = categories(entry.url, entry.title)
