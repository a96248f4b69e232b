"""Everything that a rule can name: crawled pages, and the documents, other sites and sections that they link to."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import islice, takewhile
from urllib.parse import unquote

from webdir import urls
from webdir.analysis.graph import Edge, Node, SiteGraph
from webdir.analysis.sections.section import EntryKind
from webdir.analysis.stages import AnalysedSite
from webdir.analysis.titles import MAX_TITLE_LENGTH, shortened
from webdir.directory.curation.addresses import Pattern
from webdir.directory.model import Entry

NEIGHBOURS = 20

_ELSEWHERE: dict[str, EntryKind] = {"document": "document", "external": "external"}


class RuleTargets:
    """A thing's key is the same whichever of its URLs is given. A section's is its page's, with the `#fragment`."""

    def __init__(self, sites: list[AnalysedSite]) -> None:
        self._studies = {site.graph.id: site for site in sites}
        self.graphs: list[SiteGraph] = [site.graph for site in sites]
        self._nodes: dict[str, Node] = {}
        for graph in self.graphs:
            self._nodes |= graph.by_key
        nodes = [node for graph in self.graphs for node in graph.nodes]
        self._keys = {node.url: node.keys[0] if len(node.keys) == 1 else urls.page_key(node.url) for node in nodes}
        # A redirect from another site must not take a page's own address from it.
        self._nodes |= {self._keys[node.url]: node for node in nodes}

    def _node(self, url: str) -> Node | None:
        return self._nodes.get(urls.page_key(url))

    def key(self, url: str) -> str:
        if url in self._keys:
            return self._keys[url]
        node, fragment = self._node(url), url.partition("#")[2]
        return urls.page_key(node.url if node else url) + (f"#{unquote(fragment)}" if fragment else "")

    def find(self, address: str | Pattern) -> list[str]:
        """The keys of what a rule's address names."""
        if isinstance(address, Pattern):
            return list(dict.fromkeys(self._matching(address)))
        # A rule for a section that is gone must not fall on its whole page.
        key = self.key(address)
        return [key] if key in self._nodes or key in self._links else []

    def near(self, key: str) -> list[str]:
        """The keys that sort beside one that is not there, and so begin most like it."""
        place = bisect_left(self._spellings, key)
        return self._spellings[max(0, place - NEIGHBOURS) : place + NEIGHBOURS]

    def entry(self, key: str) -> Entry | None:
        """None for what asks not to be listed."""
        if node := self._nodes.get(key):
            return None if node.page.noindex else Entry(node.url, node.site, self.title(node))
        site, edge = self._links[key]
        url = urls.permalink(edge.link.url if "#" in key else urls.without_fragment(edge.link.url))
        if (node := self._node(url)) and node.page.noindex:
            return None
        kind = _ELSEWHERE.get(edge.link.kind, "section")
        return Entry(url, site, shortened(edge.link.text or url, MAX_TITLE_LENGTH), kind)

    def title(self, node: Node) -> str:
        return self._studies[node.site].titles.shown(node)

    def _matching(self, pattern: Pattern) -> Iterator[str]:
        onward = islice(self._spellings, bisect_left(self._spellings, pattern.prefix), None)
        for key in takewhile(lambda key: key.startswith(pattern.prefix), onward):
            if pattern.matches(key):
                yield self._keys[self._nodes[key].url] if key in self._nodes else key

    @cached_property
    def _spellings(self) -> list[str]:
        return sorted({*self._nodes, *self._links})

    @cached_property
    def _links(self) -> dict[str, tuple[str, Edge]]:
        """Each with the site and the link that have it on the most pages."""
        links: dict[str, tuple[str, Edge]] = {}
        for graph in self.graphs:
            for edge in graph.edges:
                url = edge.link.url
                whole = [urls.without_fragment(url)] if edge.link.kind in _ELSEWHERE else []
                for key in map(self.key, [*whole, url] if "#" in url else whole):
                    if key not in links or edge.pages > links[key][1].pages:
                        links[key] = graph.id, edge
        return links
