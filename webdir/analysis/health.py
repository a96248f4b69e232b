"""How a site's crawl went: its status and note, and what the review report says of it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from webdir import urls
from webdir.analysis.graph import Edge, Node, SiteGraph
from webdir.page import PAST_SITE_LIMIT
from webdir.store.records import Fault, Fetch, StoredRun
from webdir.store.selection import is_held_back

SiteStatus = Literal["complete", "limit", "stale", "failed"]
"""`limit`: crawled in part. `stale`: its pages, or many of them, are from an earlier crawl. `failed`: it has none."""

MIN_SHARE_KEPT = 0.1
"""With this share of its pages from an earlier crawl, a site bears that crawl's date."""
MAX_STRAY_LINKS = 2
SCRIPTED_MENU = "a script makes its menu"
"""A part of a run's note, where the crawl has found that out."""
SCRIPTS_HINT = "it seems to need JavaScript: try render = true for it in the site list"


class CrawlStatus(NamedTuple):
    status: SiteStatus
    note: str
    crawled: str
    """The day of its pages, as YYYY-MM-DD."""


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
        needs_scripts=_is_filled_by_scripts(graph) or _lacks_its_menu(graph),
        broken_links=_broken_links(graph),
    )


def crawl_status(graph: SiteGraph) -> CrawlStatus:
    crawl = graph.crawl
    note = crawl.latest.note if crawl.latest and crawl.latest.outcome else "no complete run"
    if not crawl.run:
        return CrawlStatus("failed", note, "")

    is_whole = crawl.run.outcome == "complete"
    # In a crawl of format 1, the links past the limit are dropped only when it is read.
    dropped = sum(page.skipped.get(PAST_SITE_LIMIT, 0) for page in crawl.pages)
    if dropped and PAST_SITE_LIMIT not in crawl.run.note:
        note, is_whole = _with(note, f"skipped past limits: {PAST_SITE_LIMIT} {dropped:,}"), False
    if not crawl.site.render:
        is_empty = _is_filled_by_scripts(graph)
        if is_empty or _lacks_its_menu(graph):
            note = _with(note, SCRIPTS_HINT)
        is_whole &= not is_empty

    kept = [fetch.time for fetch in crawl.fetches if fetch.page is not None and fetch.is_unchecked]
    if kept and len(kept) >= len(crawl.pages) * MIN_SHARE_KEPT:
        return CrawlStatus("stale", note, min(kept)[:10])
    if crawl.latest is not crawl.run:
        return CrawlStatus("stale", note, crawl.run.started[:10])
    return CrawlStatus("complete" if is_whole else "limit", note, crawl.run.started[:10])


def _with(note: str, more: str) -> str:
    return f"{note}; {more}" if note else more


def _is_filled_by_scripts(graph: SiteGraph) -> bool:
    """Whether most pages within a click of the start have scripts and no text."""
    # Deeper down, a photo gallery may outnumber all other pages. A frameset has no text of its own.
    front = [node for node in graph.nodes if node.depth <= 1 and not _has_frames(node)]
    empty = sum(node.page.has_scripts and not node.page.text for node in front)
    return empty * 2 > len(front)


def _has_frames(node: Node) -> bool:
    return any(edge.link.kind == "frame" and edge.target for edge in node.edges)


def _lacks_its_menu(graph: SiteGraph) -> bool:
    """Whether the start page has scripts, and its links lead to next to nothing.

    Nearly every such page still has a plain link or two: to a privacy notice in its footer, or to its own top.
    """
    if not any(node.page.has_scripts for node in graph.starts):
        return False
    if graph.relies_on_sitemap or (graph.crawl.run and SCRIPTED_MENU in graph.crawl.run.note):
        return True
    pages, sections = set(graph.starts), set()
    unread = list(graph.starts)
    while unread:
        for edge in unread.pop().edges:
            if edge.link.region == "footer":
                continue
            if edge.link.kind == "section":
                sections.add(edge.link.url.partition("#")[2])
            elif edge.target and edge.target not in pages:
                pages.add(edge.target)
                unread.append(edge.target)
        if len(pages) - len(graph.starts) > MAX_STRAY_LINKS or len(sections) > MAX_STRAY_LINKS:
            return False
    return True


def _broken_links(graph: SiteGraph) -> list[BrokenLink]:
    """For each URL that failed, the link to it that the most pages have."""
    fetches = graph.crawl.fetches
    failed = {urls.page_key(fetch.url): fetch for fetch in fetches if _fails_visitors(fetch)}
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


def _fails_visitors(fetch: Fetch) -> bool:
    return fetch.is_broken and fetch.fault not in (Fault.OUR_MACHINE, Fault.BOT_WALL, Fault.ONE_ANSWER, Fault.SIGN_IN)


def _nearest_sources(graph: SiteGraph, edges: set[Edge]) -> dict[Edge, Node]:
    sources: dict[Edge, Node] = {}
    for node in sorted(graph.nodes, key=lambda node: node.depth):
        for edge in edges.intersection(node.edges):
            sources.setdefault(edge, node)
    return sources
