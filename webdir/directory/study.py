"""What is worked out once for each site, whichever method then files its pages."""

from dataclasses import dataclass

from webdir.directory.graph import Node, SiteGraph, settle
from webdir.directory.outline import site_tree
from webdir.directory.titles import Titles
from webdir.runs import SiteCrawl
from webdir.text.phrases import StopPhrases


@dataclass(slots=True, eq=False)
class SiteStudy:
    graph: SiteGraph
    titles: Titles
    parents: dict[Node, Node | None]
    """The site's own tree."""


def study(crawl: SiteCrawl, stop: StopPhrases) -> SiteStudy:
    graph = settle(crawl)
    return SiteStudy(graph, Titles(graph, stop), site_tree(graph))
