"""A site as the directory lists it: its name, how its crawl went, and its own tree."""

from webdir.directory.graph import Node
from webdir.directory.model import ListedSite, SitePage, SiteStatus
from webdir.directory.pairs import super_sub_pairs
from webdir.directory.study import SiteStudy
from webdir.runs import SiteCrawl
from webdir.text.phrases import bare


def list_site(site: SiteStudy) -> ListedSite:
    graph, crawl = site.graph, site.graph.crawl
    status, note = _status(crawl)
    return ListedSite(
        id=graph.id,
        name=site.titles.site_name(),
        url=graph.starts[0].url if graph.starts else crawl.site.start[0],
        status=status,
        note=note,
        crawled=crawl.run.started[:10] if crawl.run else "",
        pages=sum(not node.page.noindex for node in graph.nodes),
        links=sum(edge.pages for edge in graph.edges if edge.target),
        pairs=len(super_sub_pairs(graph)),
        failures=sum(fetch.is_broken for fetch in crawl.fetches),
        tree=_tree(site),
    )


def _status(crawl: SiteCrawl) -> tuple[SiteStatus, str]:
    note = crawl.latest.note if crawl.latest and crawl.latest.outcome else "no complete run"
    if not crawl.run:
        return "failed", note
    if crawl.latest is not crawl.run:
        return "stale", note
    return "limit" if crawl.run.outcome == "limit" else "complete", note


def _page(node: Node, site: SiteStudy) -> SitePage:
    title = site.titles.shown(node)
    labels = [text for text in site.titles.anchors(node)[:3] if bare(text) not in bare(title)]
    return SitePage(node.url, title, labels=labels)


def _tree(site: SiteStudy) -> list[SitePage]:
    """The pages that may be published. What lay beneath one that may not moves up to its place."""
    pages = {node: _page(node, site) for node in site.parents if not node.page.noindex}
    roots: list[SitePage] = []
    for node, page in pages.items():
        parent = site.parents[node]
        while parent and parent not in pages:
            parent = site.parents[parent]
        (pages[parent].children if parent else roots).append(page)
    return roots
