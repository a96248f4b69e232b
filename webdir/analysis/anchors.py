"""What the `anchor` method needs of one site: its super-sub pairs, and the anchor texts of their pages."""

from dataclasses import dataclass

from webdir.analysis.graph import Node
from webdir.analysis.structure import SiteStructure
from webdir.analysis.super_sub import super_sub_pairs
from webdir.text.phrases import StopPhrases


@dataclass(slots=True, eq=False)
class AnchoredPage:
    url: str
    site: str
    title: str
    depth: int
    anchors: dict[str, int]
    """How many pages link to it with each text, the usual text first. Stop phrases are left out."""


AnchoredPairs = list[tuple[AnchoredPage, AnchoredPage]]
"""Each super-page with one of its sub-pages."""


def anchored_pairs(site: SiteStructure, stop: StopPhrases) -> AnchoredPairs:
    pairs = super_sub_pairs(site.graph)
    pages: dict[Node, AnchoredPage] = {}
    for pair in pairs:
        for node in pair:
            if node not in pages:
                pages[node] = _anchored(node, site, stop)
    return [(pages[super_page], pages[sub_page]) for super_page, sub_page in pairs]


def _anchored(node: Node, site: SiteStructure, stop: StopPhrases) -> AnchoredPage:
    is_start = node in site.graph.starts
    ranked = sorted(node.anchors.items(), key=lambda anchor: (-anchor[1], anchor[0]))
    anchors = {text: count for text, count in ranked if not stop.drops(text, to_start_page=is_start)}
    return AnchoredPage(node.url, site.graph.id, site.titles.shown(node), node.depth, anchors)
