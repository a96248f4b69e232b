"""One site's own tree: the maximum spanning arborescence of its links (after Yang and Liu, 2009)."""

from webdir.directory.graph import Node, SiteGraph


def site_tree(graph: SiteGraph) -> dict[Node, Node | None]:
    """Each page's parent, in the order in which the site presents its pages. A start page has none."""
    parents: dict[Node, Node | None] = dict.fromkeys(graph.starts)
    for node in sorted(graph.nodes, key=lambda node: node.depth):
        parents.setdefault(node, None)
        for edge in node.edges:
            if edge.target:
                parents.setdefault(edge.target, node)
    return parents
