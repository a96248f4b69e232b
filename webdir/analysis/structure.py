"""One site's pages, links, titles and tree. It is large, so it is let go once the site's summary is made."""

from dataclasses import dataclass

from webdir.analysis.graph import Node, SiteGraph, site_graph
from webdir.analysis.outline import site_tree
from webdir.analysis.titles import Titles
from webdir.store.records import StoredSite
from webdir.text.phrases import StopPhrases


@dataclass(slots=True, eq=False)
class SiteStructure:
    graph: SiteGraph
    titles: Titles
    parents: dict[Node, Node | None]
    """The site's own tree."""


def site_structure(crawl: StoredSite, stop: StopPhrases) -> SiteStructure:
    graph = site_graph(crawl)
    return SiteStructure(graph, Titles(graph, stop), site_tree(graph))
