"""The super-sub pairs of a site, settled now that its folders are known whole."""

from collections import defaultdict

from webdir import urls
from webdir.directory.graph import Node, SiteGraph
from webdir.pairs import folder_relation, is_super_sub


def super_sub_pairs(graph: SiteGraph) -> list[tuple[Node, Node]]:
    """Each (super-page, sub-page) once, in URL order."""
    folder_of = {node: urls.folder(node.url) for node in graph.nodes if not node.page.noindex}
    folders: dict[str, list[Node]] = defaultdict(list)
    for node, folder in folder_of.items():
        folders[folder].append(node)
    pairs = []
    for folder, nodes in folders.items():
        targets = {node: {edge.target for edge in node.edges} for node in nodes}
        leader = _leader(nodes, targets)
        # A link's relation depends on the source's folder alone, so each target is judged once for the folder.
        within = [t for t in set().union(*targets.values()) if t and folder_of.get(t, "").startswith(folder)]
        relations = {target: folder_relation(leader.url, target.url) for target in within}
        subs = {
            leads: {target for target, relation in relations.items() if is_super_sub(relation, leads)}
            for leads in (True, False)
        }
        pairs += [
            (node, sub) for node in nodes for sub in subs[node is leader] & targets[node] if sub and sub is not node
        ]
    return sorted(pairs, key=lambda pair: (pair[0].url, pair[1].url))


def _leader(nodes: list[Node], targets: dict[Node, set[Node | None]]) -> Node:
    """The folder's index page or, where it has none, the first page that links to the most others in it."""
    folder_key = urls.folder(nodes[0].url).rstrip("/")
    indexes = [node for node in nodes if folder_key in node.keys or urls.is_index(node.url)]
    members = set(nodes)
    return indexes[0] if indexes else max(nodes, key=lambda node: len((targets[node] & members) - {node}))
