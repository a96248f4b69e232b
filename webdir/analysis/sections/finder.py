"""Finding a site's sections, with their parents and what folds beneath them."""

from collections.abc import Iterator

from webdir import urls
from webdir.analysis.graph import Edge, Node
from webdir.analysis.sections.items import find_items
from webdir.analysis.sections.labels import ANCHOR, menu_label, page_labels, translated_label, words_in
from webdir.analysis.sections.navigation import IN_MENU, Navigation
from webdir.analysis.sections.section import EntryKind, Folded, Section, SiteSections
from webdir.analysis.sections.variants import find_variants, language_of, site_language
from webdir.analysis.stages import AnalysedSite
from webdir.text.label_terms import terms
from webdir.text.phrases import StopPhrases, bare, shipped_phrases

MAX_SECTIONS = 250
OTHER_LANGUAGE = 0.85
LINK_IN_MENU, LINK_ELSEWHERE = 0.85, 0.7
"""The prominence of a link to a document, another host or a part of the home page."""
MAX_LOGIN_LENGTH = 600
MAX_TRANSLATED_LABELS = 2


def find_sections(site: AnalysedSite, stop: StopPhrases) -> SiteSections:
    finder = _Finder(site, stop)
    pages = finder.pages()
    finder.fold(pages)
    sections = [*pages.values(), *finder.links()[:MAX_SECTIONS]]
    sections += _link_parents(sections, {node: pages.get(parent) for node, parent in site.parents.items() if parent})
    own_words = terms(" ".join([site.titles.site_name(), *words_in(site.graph.id)]), finder.language).words
    return SiteSections(site.graph.id, finder.language, frozenset(own_words), sections)


class _Finder:
    def __init__(self, site: AnalysedSite, stop: StopPhrases) -> None:
        self._site, self._graph, self._titles, self._stop = site, site.graph, site.titles, stop
        self.language = site_language(site.graph)
        self._originals = find_variants(site.graph, self.language)
        self._navigation = Navigation(site, stop, self._originals)
        self._items = find_items(site, self._navigation.in_menu)
        self._logs_in_everywhere = sum(node.page.has_login for node in site.graph.nodes) * 2 > len(site.graph.nodes)

    def pages(self) -> dict[Node, Section]:
        near = (node for node in self._site.parents if self._navigation.is_near(node) and node not in self._originals)
        ranks = {node: self._rank(node) for node in near if not node.page.noindex}
        # Among equals, a short title is likelier a section's than a long one.
        chosen = set(sorted(ranks, key=lambda node: (-ranks[node][0], len(self._titles.shown(node))))[:MAX_SECTIONS])
        pages = {node: self._page(node, *rank) for node, rank in ranks.items() if node in chosen}
        return {node: section for node, section in pages.items() if not self._is_never_filed(section)}

    def _rank(self, node: Node) -> tuple[float, str]:
        prominence, place = self._navigation.prominence(node)
        if node not in self._navigation.in_menu and language_of(node, self.language) != self.language:
            prominence *= OTHER_LANGUAGE
        return prominence * self._items.get(node, 1), place

    def _page(self, node: Node, prominence: float, place: str) -> Section:
        labels = page_labels(node, self._navigation, self._titles, self._stop)
        above = next(map(self._navigation.above, self._navigation.menu_links(node)), ())
        title = self._titles.shown(node)
        return Section(node.site, self.language, node.url, title, labels, prominence, place, "page", above, node)

    def _is_never_filed(self, section: Section) -> bool:
        """Login, error, search and tag pages."""
        names = [label.text for label in section.labels if label is section.labels[0] or label.weight > ANCHOR]
        if page := section.node and section.node.page:
            folders = urls.location(page.url).removeprefix(page.site).lower().split("/")[:-1]
            is_login = page.has_login and len(page.text) < MAX_LOGIN_LENGTH and not self._logs_in_everywhere
            if is_login or not shipped_phrases("tag_folders").isdisjoint(folders):
                return True
            names.append(page.title)
        return not shipped_phrases("never_filed").isdisjoint(map(bare, names))

    def fold(self, pages: dict[Node, Section]) -> None:
        """Translations and duplicates go beneath their original, and then items beneath their index."""
        for node, original in self._originals.items():
            if (section := pages.get(original)) and not node.page.noindex:
                if (language := language_of(node, self.language)) == language_of(original, self.language):
                    section.folded.append(Folded(node.url, self._titles.shown(node), "duplicate"))
                    continue
                section.folded.append(Folded(node.url, self._titles.shown(node), "translation", language))
                if len(section.folded) <= MAX_TRANSLATED_LABELS:
                    section.labels += translated_label(node, self._titles)
        for node, parent in self._site.parents.items():
            is_item = node in self._items and node not in self._originals and not node.page.noindex
            if is_item and parent and (index := pages.get(parent)):
                index.folded.append(Folded(node.url, self._titles.shown(node), "item"))

    def links(self) -> list[Section]:
        """Menu links to documents and to other hosts, and links to parts of the home page."""
        found: dict[str, Section] = {}
        for edge in self._navigation.home_links:
            link, is_menu = edge.link, self._navigation.is_menu(edge)
            is_telling = not self._stop.drops(link.text) and bare(link.text) not in shipped_phrases("languages")
            if (kind := self._kind(edge)) and is_telling and (is_menu or kind == "section"):
                prominence = LINK_IN_MENU if is_menu and link.region != "footer" else LINK_ELSEWHERE
                url, place = urls.permalink(link.url), IN_MENU if is_menu else "linked from the home page"
                above = self._navigation.above(edge)
                section = Section(
                    self._graph.id,
                    self.language,
                    url,
                    link.text,
                    [menu_label(link.text)],
                    prominence,
                    place,
                    kind,
                    above,
                )
                if url not in found or prominence > found[url].prominence:
                    found[url] = section
        return [section for section in found.values() if not self._is_never_filed(section)]

    def _kind(self, edge: Edge) -> EntryKind | None:
        link = edge.link
        if "#" in link.url and (page := self._graph.node_of(link.url)) and page.depth == 0 and not page.page.noindex:
            return "section"
        if edge.target or link.kind not in ("document", "external"):
            return None
        return "document" if urls.is_document(link.url) else None if urls.is_file(link.url) else "external"


def _link_parents(sections: list[Section], in_tree: dict[Node, Section | None]) -> Iterator[Section]:
    """Give each section its parent, by its menu or else its site's tree. Yields the headings that are no page."""
    named = (section for section in reversed(sections) if section.labels and section.labels[0].source == "menu label")
    by_path = {(*section.above, section.labels[0].text): section for section in named}
    for section in list(sections):
        child, path = section, section.above
        while path and path not in by_path:
            labels = [menu_label(path[-1])]
            heading = Section(section.site, section.language, "", path[-1], labels, 1, IN_MENU, above=path[:-1])
            child.parent = by_path[path] = heading
            child, path = heading, path[:-1]
            yield heading
        child.parent = by_path[path] if path else in_tree.get(child.node) if child.node else None
