"""A crawled site as a graph: one node for each page, whatever URLs reach it."""

from collections import Counter, deque
from dataclasses import dataclass, field
from itertools import chain

from webdir import urls
from webdir.analysis.identity import distinct_pages
from webdir.page import Link, Page
from webdir.sites.site import scope_of
from webdir.store.records import StoredSite

UNREACHED = 99
"""The depth of a page to which no stored link leads."""


@dataclass(slots=True, eq=False)
class Node:
    url: str
    page: Page = field(repr=False)
    keys: list[str] = field(repr=False)
    """The `page_key` of every URL that reaches it."""
    edges: list["Edge"] = field(default_factory=list, repr=False)
    """Its links, in order, each once."""
    inbound: list["Edge"] = field(default_factory=list, repr=False)
    anchors: Counter[str] = field(default_factory=Counter, repr=False)
    """For each text of a link to it, how many other pages of its site use that text."""
    depth: int = UNREACHED
    """Clicks from the start page. What a frame shows is as deep as its frameset."""

    @property
    def site(self) -> str:
        return self.page.site


@dataclass(slots=True, eq=False)
class Edge:
    """A link, shared by all the pages that have it with the same text in the same place."""

    link: Link
    target: Node | None
    """None unless the link leads to a crawled page of the site."""
    pages: int = 0
    """How many pages have it."""


@dataclass(slots=True, eq=False)
class SiteGraph:
    crawl: StoredSite
    nodes: list[Node]
    """In URL order. Pages marked `noindex` are among them, since their links count; nothing may publish them."""
    by_key: dict[str, Node]
    starts: list[Node]
    edges: list[Edge] = field(default_factory=list)
    relies_on_sitemap: bool = False
    """Whether its start page shows no menu and links reach few of its pages, as where a script makes the menu."""

    @property
    def id(self) -> str:
        return self.crawl.site.id

    def node_of(self, url: str) -> Node | None:
        return self.by_key.get(urls.page_key(url))

    def take_apart(self) -> None:
        """Without its cycles it is freed at once, and the garbage collector need not go through it."""
        for node in self.nodes:
            node.edges, node.inbound = [], []


def site_graph(crawl: StoredSite) -> SiteGraph:
    """Work out what only the end of a crawl can tell: which URLs are one page, and so where each link leads."""
    nodes, links_by_node = [], []
    by_key: dict[str, Node] = {}
    for copies in distinct_pages(crawl):
        shown = copies.pages[0]
        node = Node(urls.permalink(shown.url), shown, copies.keys)
        nodes.append(node)
        by_key.update(dict.fromkeys(node.keys, node))
        links_by_node.append(list(chain.from_iterable(page.links for page in copies.pages)))
    start_keys = [urls.page_key(url) for url in crawl.site.start]
    starts = dict.fromkeys(by_key[key] for key in start_keys if key in by_key)
    graph = SiteGraph(crawl, nodes, by_key, list(starts))
    _connect(graph, links_by_node)
    _count_anchors(graph)
    _measure_depths(graph)
    _estimate_depths(graph)
    return graph


def _connect(graph: SiteGraph, links_by_node: list[list[Link]]) -> None:
    by_value: dict[tuple[object, ...], Edge] = {}
    by_identity: dict[int, Edge] = {}  # a repeated menu is the same Link objects, so most links stop here

    def edge_of(link: Link) -> Edge:
        value = (link.url, link.text, link.kind, link.region, link.menu)
        edge = by_value.get(value)
        if edge is None:
            # Looked up even for an "external" link: a start URL's redirect may have widened the site since.
            edge = by_value[value] = Edge(link, None if link.kind == "section" else graph.node_of(link.url))
            if edge.target:
                edge.target.inbound.append(edge)
        by_identity[id(link)] = edge
        return edge

    pages: Counter[Edge] = Counter()
    for node, links in zip(graph.nodes, links_by_node, strict=True):
        node.edges = list(dict.fromkeys([by_identity.get(id(link)) or edge_of(link) for link in links]))
        pages.update(node.edges)
    for edge, count in pages.items():
        edge.pages = count
    graph.edges = list(by_value.values())


def _count_anchors(graph: SiteGraph) -> None:
    """A text counts once for each linking page, though a page may have it in both its menu and its footer."""
    # Each pair of a target and a text gets a number, since sets of numbers are much quicker to build.
    numbers: dict[tuple[Node, str], int] = {}
    number_of: dict[Edge, int] = {}
    for edge in graph.edges:
        if edge.target and edge.link.text:
            number_of[edge] = numbers.setdefault((edge.target, edge.link.text), len(numbers))
    counts: Counter[int | None] = Counter()
    for node in graph.nodes:
        used = set(map(number_of.get, node.edges))
        to_itself = map(number_of.get, node.inbound)
        counts.update(used.difference(to_itself))
    for (target, text), number in numbers.items():
        if counts[number]:
            target.anchors[text] = counts[number]


def _measure_depths(graph: SiteGraph) -> None:
    queue = deque(graph.starts)
    for start in graph.starts:
        start.depth = 0
    followed: set[Edge] = set()
    while queue:
        node = queue.popleft()
        fresh = [edge for edge in node.edges if edge not in followed]
        followed.update(fresh)
        for edge in fresh:
            is_click = edge.link.kind not in ("frame", "refresh")
            depth = min(node.depth + is_click, UNREACHED - 1)
            if edge.target is None or depth >= edge.target.depth:
                continue
            edge.target.depth = depth
            if is_click:
                queue.append(edge.target)
            else:
                queue.appendleft(edge.target)


def _estimate_depths(graph: SiteGraph) -> None:
    """On a site whose pages are known mostly from its sitemap, a page counts as a click for each step of its path.

    Elsewhere a page to which nothing links is one that the site does not put forward, and stays unreached.
    """
    unreached = [node for node in graph.nodes if node.depth == UNREACHED]
    has_menu = any(edge.target and edge.link.region == "menu" for start in graph.starts for edge in start.edges)
    if has_menu or not graph.starts or len(unreached) * 2 <= len(graph.nodes):
        return
    graph.relies_on_sitemap = True
    top = scope_of(graph.starts[0].url)
    for node in unreached:
        node.depth = urls.page_key(node.url).removeprefix(top).count("/") + 1
