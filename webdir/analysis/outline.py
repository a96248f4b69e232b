"""One site's own tree: the maximum spanning arborescence of its weighted links (after Yang and Liu, 2009)."""

from collections import Counter, defaultdict
from itertools import filterfalse

import networkx as nx

from webdir import urls
from webdir.analysis.graph import Edge, Node, SiteGraph

# What each sign that one page is the parent of another weighs. They add up.
BREADCRUMB = 4.0
MENU_NESTING = 4.0
URL_FOLDER = 3.0
HOME_MENU = 3.5
INDEX_OF_RUN = 2.0
LINK = 1.0

MIN_RUN = 4
KEPT_CANDIDATES = 3

Parents = dict[Node, Node | None]


def site_tree(graph: SiteGraph) -> Parents:
    """Each page's parent, in the order in which the site presents its pages. A start page has none."""
    weights: dict[Node, dict[Node | None, float]] = {}
    for node in graph.starts:
        weights[node] = defaultdict(float)
    _weigh_links(graph, weights)
    for node in graph.nodes:
        weights.setdefault(node, defaultdict(float))
    _weigh_menus(graph, weights)
    _weigh_addresses(graph, weights)

    candidates = {}
    for node, weighed in weights.items():
        weighed.pop(node, None)
        ranked = sorted(weighed, key=weighed.__getitem__, reverse=True)
        best = [] if node in graph.starts else ranked[:KEPT_CANDIDATES]
        candidates[node] = {parent: weighed[parent] for parent in best} | {None: 0.0}
    return _arborescence(candidates)


def is_sitewide(edge: Edge, graph: SiteGraph) -> bool:
    """Whether the link is navigation, marked as such or not."""
    if edge.link.region in ("menu", "footer"):
        return True
    return edge.pages >= 4 and edge.pages >= min(len(graph.nodes) * 0.25, 15)


def _weigh_links(graph: SiteGraph, weights: dict[Node, dict[Node | None, float]]) -> None:
    sitewide = {edge for edge in graph.edges if is_sitewide(edge, graph)}
    used: set[Edge] = set()  # a menu's links count once, for the page nearest the start that has them
    folders = {node: _run_of(node) for node in graph.nodes}
    for node in sorted(graph.nodes, key=lambda node: node.depth):
        own = list(filterfalse(used.__contains__, node.edges))
        used |= sitewide.intersection(own)
        listed = {edge.target for edge in own if edge.target and edge not in sitewide}
        runs = Counter(folders[target] for target in listed)
        for target in dict.fromkeys(edge.target for edge in own if edge.target):
            weight = 0.0
            if target.depth > node.depth:
                is_in_home_menu = node.depth == 0 and target not in listed
                weight = HOME_MENU if is_in_home_menu else LINK
            run = folders[target]
            if target in listed and node.depth > 0 and runs[run] >= MIN_RUN and run != folders[node]:
                # Of several lists that name it, the longest is its index.
                weight += INDEX_OF_RUN - 1 / runs[run]
            if weight:
                weights.setdefault(target, defaultdict(float))[node] += weight
        above = _last_breadcrumb(node)
        if above and above not in graph.starts:
            weights.setdefault(node, defaultdict(float))[above] += BREADCRUMB


def _last_breadcrumb(node: Node) -> Node | None:
    """The nearest page above it in its trail of breadcrumbs."""
    if node.page.breadcrumbs:
        for edge in reversed(node.edges):
            if edge.link.region == "breadcrumb" and edge.target not in (None, node):
                return edge.target
    return None


def _run_of(node: Node) -> str:
    """The folder that holds the page, a folder's own page counting as held by the folder above. Years do not count."""
    folder = urls.location(node.url).removesuffix("index.html").rstrip("/").rpartition("/")[0]
    return folder.rstrip("0123456789/")


def _weigh_menus(graph: SiteGraph, weights: dict[Node, dict[Node | None, float]]) -> None:
    at: dict[tuple[str, ...], Node] = {}
    for edge in graph.edges:
        if edge.target:
            at.setdefault((*edge.link.menu, edge.link.text), edge.target)
    nested = dict.fromkeys((at.get(edge.link.menu), edge.target) for edge in graph.edges if edge.link.menu)
    for parent, child in nested:
        if parent and child and parent not in graph.starts:
            weights[child][parent] += MENU_NESTING


def _weigh_addresses(graph: SiteGraph, weights: dict[Node, dict[Node | None, float]]) -> None:
    for node in graph.nodes:
        path = urls.page_key(node.url).partition("?")[0]
        if "?" not in node.url:
            path = path.rpartition("/")[0]
        while len(path) > len(graph.id):
            parent = graph.by_key.get(path) or graph.by_key.get(f"{path}.html")
            if parent:
                weights[node][parent] += URL_FOLDER
                break
            path = path.rpartition("/")[0]


def _arborescence(candidates: dict[Node, dict[Node | None, float]]) -> Parents:
    """Each page takes its best parent. Edmonds' algorithm is slow, so it runs only where those form a cycle."""
    parents = {node: next(iter(weighed)) for node, weighed in candidates.items()}
    cyclic = _on_cycles(parents)
    if not cyclic:
        return parents
    order = list(candidates)
    number: dict[Node | None, int] = {node: index for index, node in enumerate(order)}
    links = nx.DiGraph((number[parent], number[node]) for node in order for parent in candidates[node] if parent)
    for component in nx.strongly_connected_components(links):
        if not any(order[index] in cyclic for index in component):
            continue
        # All that lies outside the component is one root, -1, since no choice there can close a cycle.
        local = nx.DiGraph()
        for index in sorted(component):
            for parent, weight in reversed(candidates[order[index]].items()):
                source = number[parent] if parent and number[parent] in component else -1
                local.add_edge(source, index, weight=round(weight * 1000) + 1, parent=parent)
        for source, index in nx.maximum_spanning_arborescence(local).edges:
            parents[order[index]] = local.edges[source, index]["parent"]
    return parents


def _on_cycles(parents: Parents) -> set[Node]:
    """One page of each cycle."""
    reached_from: dict[Node, Node] = {}
    found = set()
    for start in parents:
        node: Node | None = start
        while node and node not in reached_from:
            reached_from[node] = start
            node = parents[node]
            if node and reached_from.get(node) is start:
                found.add(node)
    return found
