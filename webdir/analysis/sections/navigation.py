"""What a site puts forward: its home page's links, and its menus."""

from collections import defaultdict
from collections.abc import Mapping

from webdir.analysis.graph import Edge, Node
from webdir.analysis.outline import is_sitewide
from webdir.analysis.sections.section import Position
from webdir.analysis.structure import SiteStructure
from webdir.text.phrases import StopPhrases, bare

MAX_CLICKS = 3
MENU_PROMINENCE = (1.0, 0.97, 0.82, 0.7)
"""By the number of headings above a link in its menu."""
SPLASH_LINKS, SPLASH_LENGTH = 3, 600
"""A start page with no more links and text than this only leads in: the pages after it serve as the home page."""


class Navigation:
    def __init__(self, site: SiteStructure, stop: StopPhrases, originals: Mapping[Node, Node]) -> None:
        """`originals` gives, for a translation or duplicate, the page that a link to it counts for."""
        self._graph, self._stop = site.graph, stop
        self._home_depth = int(self._starts_with_splash())
        homes = [node for node in site.parents if node.depth <= self._home_depth]
        self.home_links = list(dict.fromkeys(edge for node in homes for edge in node.edges))
        self._from_home: dict[Node, list[Edge]] = defaultdict(list)
        for edge in self.home_links:
            if edge.target:
                self._from_home[originals.get(edge.target, edge.target)].append(edge)
        self.in_menu = {node for node, edges in self._from_home.items() if any(map(self.is_menu, edges))}
        home_names = [site.titles.site_name(), *(text for start in site.graph.starts for text in start.anchors)]
        self._home_names = set(map(bare, home_names))

    def _starts_with_splash(self) -> bool:
        nodes = self._graph.nodes
        near = sum(node.depth == 1 for node in nodes)
        is_bare = all(len(start.page.text) <= SPLASH_LENGTH for start in self._graph.starts)
        return is_bare and near <= SPLASH_LINKS and len(nodes) > 3 * (near + 1)

    def is_menu(self, edge: Edge) -> bool:
        return is_sitewide(edge, self._graph) and edge.link.region != "breadcrumb"

    def is_near(self, node: Node) -> bool:
        return 0 < node.depth <= self._home_depth + MAX_CLICKS

    def above(self, edge: Edge) -> tuple[str, ...]:
        """The headings over a link. A brand or a "Menu" button before a menu is none."""
        return tuple(
            text for text in edge.link.menu if not self._stop.drops(text) and bare(text) not in self._home_names
        )

    def menu_links(self, node: Node) -> list[Edge]:
        """Its own line in the menu comes before a parent's link that merely leads to its first child."""
        return sorted(
            filter(self.is_menu, self._from_home.get(node) or node.inbound),
            key=lambda edge: (edge.link.region == "footer", "#" in edge.link.url, -len(edge.link.menu), -edge.pages),
        )

    def clicks(self, node: Node) -> int:
        return node.depth - self._home_depth

    def prominence(self, node: Node) -> tuple[float, Position]:
        """Nine in ten pages that an editor files are one click from the home page."""
        if node in self.in_menu:
            depths = [len(self.above(edge)) for edge in self.menu_links(node) if edge.link.region != "footer"]
            if not depths:
                return 0.9, Position.FOOTER
            return MENU_PROMINENCE[min(len(MENU_PROMINENCE) - 1, *depths)], Position.MENU
        if node in self._from_home:
            return 0.9, Position.HOME_PAGE
        if self.clicks(node) > 2:
            return 0.5, Position.DEEPER
        if any(edge.link.region == "menu" and edge.pages > 1 for edge in node.inbound):
            return 0.78, Position.SUB_MENU
        return 0.7, Position.DEEPER
