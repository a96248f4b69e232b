"""What went wrong on the sites."""

from collections.abc import Iterator

from webdir import urls
from webdir.analysis.graph import Edge, Node, SiteGraph
from webdir.analysis.listing import ListedSite
from webdir.directory.curation.file_format import lines
from webdir.publish.report.findings import Finding, Review, Section
from webdir.store.records import BLOCKED
from webdir.store.selection import is_held_back

_ADVICE: dict[str | None, str] = {
    None: "Crawl it again.",
    "down": "Crawl it again later, or take it off the list.",
    "blocked": "Ask its owner to let the crawler in, or take it off the list.",
    "moved": "Put its new address on the list.",
    "limit": "To see the rest, raise its max_pages in the site list, or exclude what you do not need.",
}


def troubled_sites(review: Review) -> Section:
    sites = zip(review.directory.sites, review.catalogue.graphs, strict=True)
    findings = (
        Finding("", review.site_names[site.id], site.url, detail, fixes)
        for site, graph in sites
        for detail, fixes in _troubles(site, graph)
    )
    return Section("sites", "Sites that need attention", "Down, blocked, cut off, or hard to read.", findings)


def _troubles(site: ListedSite, graph: SiteGraph) -> Iterator[tuple[str, dict[str, str]]]:
    latest = graph.crawl.latest
    state = {"stale": f"Its pages of {site.crawled} stay published.", "failed": "It has no pages."}.get(site.status, "")
    if latest and is_held_back(graph.crawl):
        accept = lines("site", id=site.id, accept=latest.started)
        yield f"Held back: {site.note}. {state}", {"Accept the smaller site": accept}
    elif site.note:
        yield f"Not crawled whole: {site.note}. {state} {_ADVICE.get(latest.outcome if latest else None, '')}", {}
    if blocked := sum(fetch.error.startswith(BLOCKED) for fetch in graph.crawl.fetches):
        yield f"Linked pages that its robots.txt forbids: {blocked:,}.", {}
    if _needs_scripts(graph) and not graph.crawl.site.render:
        yield "It seems to need JavaScript. Try render = true for it in the site list.", {}


def _needs_scripts(graph: SiteGraph) -> bool:
    """Its start page has scripts and leads nowhere, or most pages within a click of it have scripts and no text."""
    leads_on = any(node.depth for node in graph.nodes) or any(edge.link.kind == "section" for edge in graph.edges)
    # Deeper down, a photo gallery may outnumber all other pages.
    front = [node.page for node in graph.nodes if node.depth <= 1]
    shells = sum(page.has_scripts and not page.text for page in front)
    return (not leads_on and any(node.page.has_scripts for node in graph.starts)) or shells * 2 > len(front)


def broken_links(review: Review) -> Section:
    findings = (finding for graph in review.catalogue.graphs for finding in _broken(graph, review.site_names[graph.id]))
    advice = "For the sites' owners, the most widespread first. Documents and links to other sites are not checked."
    return Section("broken", "Broken links", advice, findings)


def _broken(graph: SiteGraph, site: str) -> Iterator[Finding]:
    fetches = graph.crawl.fetches
    faults = {urls.page_key(fetch.url): fetch.error or f"HTTP {fetch.status}" for fetch in fetches if fetch.is_broken}
    if not faults:
        return
    redirects = {urls.page_key(fetch.url): urls.page_key(fetch.location) for fetch in fetches if fetch.location}
    widest: dict[str, Edge] = {}
    for edge in sorted((edge for edge in graph.edges if not edge.target), key=lambda edge: -edge.pages):
        key, seen = urls.page_key(edge.link.url), set()
        while key not in faults and key in redirects and key not in seen:
            seen.add(key)
            key = redirects[key]
        if key in faults and edge.link.kind != "section":
            widest.setdefault(key, edge)
    sources: dict[Edge, Node] = {}
    wanted = set(widest.values())
    for node in sorted(graph.nodes, key=lambda node: node.depth):
        sources |= dict.fromkeys(found := wanted.intersection(node.edges), node)
        wanted -= found
    for key, edge in widest.items():
        text = f" as “{edge.link.text}”" if edge.link.text else ""
        others = f" and {edge.pages - 1:,} more" if edge.pages > 1 else ""
        yield Finding(
            site, edge.link.url, edge.link.url, f"{faults[key]}. Linked{text} from {sources[edge].url}{others}."
        )
