"""What went wrong on one site, for the review report."""

from dataclasses import dataclass

from webdir import urls
from webdir.analysis.graph import Edge, Node, SiteGraph
from webdir.store.records import Fault, Fetch, StoredRun
from webdir.store.selection import is_held_back


@dataclass(frozen=True, slots=True)
class BrokenLink:
    url: str
    text: str
    fetch: Fetch
    """The request that failed, which may have followed redirects."""
    source: str
    """The URL of the page nearest the start that has the link."""
    pages: int
    """How many pages have it."""


@dataclass(frozen=True, slots=True)
class SiteHealth:
    latest: StoredRun | None
    """The site's newest run, whatever came of it."""
    is_held_back: bool
    forbidden: int
    """How many linked pages its robots.txt forbids."""
    needs_scripts: bool
    broken_links: list[BrokenLink]
    """The most widespread first."""


def site_health(graph: SiteGraph) -> SiteHealth:
    stored = graph.crawl
    return SiteHealth(
        latest=stored.latest,
        is_held_back=is_held_back(stored),
        forbidden=sum(fetch.fault is Fault.ROBOTS for fetch in stored.fetches),
        needs_scripts=_needs_scripts(graph),
        broken_links=_broken_links(graph),
    )


def _needs_scripts(graph: SiteGraph) -> bool:
    """Its start page has scripts and leads nowhere, or most pages within a click of it have scripts and no text."""
    leads_on = any(node.depth for node in graph.nodes) or any(edge.link.kind == "section" for edge in graph.edges)
    if not leads_on and any(node.page.has_scripts for node in graph.starts):
        return True
    # Deeper down, a photo gallery may outnumber all other pages.
    front = [node.page for node in graph.nodes if node.depth <= 1]
    empty = sum(page.has_scripts and not page.text for page in front)
    return empty * 2 > len(front)


def _broken_links(graph: SiteGraph) -> list[BrokenLink]:
    """For each URL that failed, the link to it that the most pages have."""
    fetches = graph.crawl.fetches
    failed = {urls.page_key(fetch.url): fetch for fetch in fetches if fetch.is_broken}
    if not failed:
        return []
    redirects = {urls.page_key(fetch.url): urls.page_key(fetch.location) for fetch in fetches if fetch.location}
    dead_ends = [edge for edge in graph.edges if not edge.target and edge.link.kind != "section"]
    widest: dict[str, Edge] = {}
    for edge in sorted(dead_ends, key=lambda edge: -edge.pages):
        key = urls.page_key(edge.link.url)
        seen = set()
        while key not in failed and key in redirects and key not in seen:
            seen.add(key)
            key = redirects[key]
        if key in failed:
            widest.setdefault(key, edge)

    sources = _nearest_sources(graph, set(widest.values()))
    links = []
    for key, edge in widest.items():
        links.append(BrokenLink(edge.link.url, edge.link.text, failed[key], sources[edge].url, edge.pages))
    return links


def _nearest_sources(graph: SiteGraph, edges: set[Edge]) -> dict[Edge, Node]:
    sources: dict[Edge, Node] = {}
    for node in sorted(graph.nodes, key=lambda node: node.depth):
        for edge in edges.intersection(node.edges):
            sources.setdefault(edge, node)
    return sources
