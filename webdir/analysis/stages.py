"""What is worked out once for each site, whichever method then files its pages."""

from dataclasses import dataclass

from webdir.analysis.graph import Node, SiteGraph, settle
from webdir.analysis.outline import site_tree
from webdir.analysis.titles import Titles
from webdir.store.records import StoredSite
from webdir.text.phrases import StopPhrases


@dataclass(slots=True, eq=False)
class AnalysedSite:
    graph: SiteGraph
    titles: Titles
    parents: dict[Node, Node | None]
    """The site's own tree."""


def study(crawl: StoredSite, stop: StopPhrases) -> AnalysedSite:
    graph = settle(crawl)
    return AnalysedSite(graph, Titles(graph, stop), site_tree(graph))
