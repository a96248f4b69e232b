"""What is added to each published URL, whichever method or rule placed it."""

from webdir import urls
from webdir.analysis.listing import site_pages
from webdir.analysis.stages import AnalysedSite
from webdir.categories import RuleBase
from webdir.directory.model import Directory, walk


def tag(directory: Directory, sites: list[AnalysedSite], rules: RuleBase) -> None:
    """Fill in aliases, and categories by the rules of this build, which may not be those of the crawl."""
    nodes = {node.url: node for site in sites for node in site.graph.nodes}
    known: dict[str, dict[str, str | None]] = {}

    def categories(url: str, title: str) -> dict[str, str | None]:
        if url not in known:
            if page := nodes[url].page if url in nodes else None:
                known[url] = rules.categorize(url, title=page.title, snippet=page.description, size=page.size).as_dict()
            else:
                known[url] = rules.categorize(url, title=title).as_dict()
        return known[url]

    def aliases(url: str) -> list[str]:
        keys = nodes[url].keys if url in nodes else []
        return [key for key in keys if key != urls.page_key(url)] if len(keys) > 1 else []

    for site in directory.sites:
        for page in site_pages(site.tree):
            page.categories = categories(page.url, page.title)
    for folder, _ in walk(directory.folders):
        for entry in folder.entries:
            entry.categories, entry.aliases = categories(entry.url, entry.title), aliases(entry.url)
            for folded in entry.folded:
                folded.aliases = aliases(folded.url)
