"""Super-sub pairs: the links that lead from a page to one that details it (section III-A of the directory paper)."""

from collections import defaultdict
from collections.abc import Iterator

from webdir import urls
from webdir.analysis.graph import Node, SiteGraph
from webdir.page import Relation


def folder_relation(source_url: str, target_url: str) -> Relation:
    """Where the target's folder lies, seen from the source's.

    >>> folder_relation("http://example.org/a/", "http://example.org/a/b/c.html")
    'descendant'
    """
    source, target = urls.folder(source_url), urls.folder(target_url)
    if source == target:
        return "same"
    if target.startswith(source):
        return "descendant"
    return "ancestor" if source.startswith(target) else "other"


def is_super_sub(relation: Relation, leads_folder: bool | None) -> bool | None:
    """Whether a link within a site joins a pair. Within a folder, only the links of its leading page do.

    That is its index page or, where it has none, the page that links to the most others there. So during a crawl
    `leads_folder` may be unknown, and then the answer is too.
    """
    return leads_folder if relation == "same" else relation == "descendant"


def super_sub_pairs(graph: SiteGraph) -> list[tuple[Node, Node]]:
    """Each (super-page, sub-page) once, in URL order."""
    folders: dict[str, list[Node]] = defaultdict(list)
    for node in graph.nodes:
        if not node.page.noindex:
            folders[urls.folder(node.url)].append(node)
    descendants: dict[str, set[Node]] = defaultdict(set)
    for folder, nodes in folders.items():
        for above in _folders_above(folder):
            descendants[above].update(nodes)

    pairs = []
    for folder, nodes in folders.items():
        if len(nodes) == 1 and folder not in descendants:
            continue
        targets = {node: {edge.target for edge in node.edges} for node in nodes}
        leader = _leader(nodes, targets)
        by_relation: dict[Relation, set[Node]] = {"same": set(nodes), "descendant": descendants[folder]}
        for node in nodes:
            for relation, related in by_relation.items():
                if is_super_sub(relation, leads_folder=node is leader):
                    pairs += [(node, sub) for sub in related.intersection(targets[node]) if sub is not node]
    return sorted(pairs, key=lambda pair: (pair[0].url, pair[1].url))


def _folders_above(folder: str) -> Iterator[str]:
    """
    >>> list(_folders_above("example.org/a/b/"))
    ['example.org/a/', 'example.org/']
    """
    while folder := folder[: folder.rfind("/", 0, -1) + 1]:
        yield folder


def _leader(nodes: list[Node], targets: dict[Node, set[Node | None]]) -> Node:
    """The folder's index page or, where it has none, the first page that links to the most others in it."""
    folder_key = urls.folder(nodes[0].url).rstrip("/")
    indexes = [node for node in nodes if folder_key in node.keys or urls.is_index(node.url)]
    members = set(nodes)
    return indexes[0] if indexes else max(nodes, key=lambda node: len((targets[node] & members) - {node}))
