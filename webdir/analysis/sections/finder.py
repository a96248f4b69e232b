"""Finding a site's sections, with their parents and what folds beneath them."""

from collections import defaultdict

from webdir import urls
from webdir.analysis.graph import Edge, Node
from webdir.analysis.sections.items import find_items
from webdir.analysis.sections.labels import ANCHOR, menu_label, page_labels, translated_label, words_in
from webdir.analysis.sections.navigation import Navigation
from webdir.analysis.sections.section import (
    Content,
    EntryKind,
    Folded,
    FoldReason,
    LabelSource,
    Position,
    Section,
    SiteSections,
)
from webdir.analysis.sections.variants import find_variants, language_of, site_language
from webdir.analysis.structure import SiteStructure
from webdir.helpers.packing import packed
from webdir.page import Page
from webdir.text.label_terms import terms
from webdir.text.phrases import StopPhrases, bare, is_removal_notice, names_a_language, shipped_phrases

MAX_SECTIONS = 120
OTHER_LANGUAGE = 0.85
LINK_IN_MENU, LINK_ELSEWHERE = 0.85, 0.7
"""The prominence of a link to a document, another host or a part of the home page."""
MAX_LOGIN_LENGTH = 600
MAX_TRANSLATED_LABELS = 2
MAX_LINK_KINDS = 30


def find_sections(site: SiteStructure, stop: StopPhrases) -> SiteSections:
    finder = _SectionFinder(site, stop)
    pages = finder.pages()
    finder.fold(pages)
    for node, section in pages.items():
        parent = site.parents[node]
        section.parent = pages.get(parent) if parent else None
    sections = [*pages.values(), *finder.links()[:MAX_SECTIONS]]
    sections += _follow_menus(sections)
    own_words = terms(" ".join([site.titles.site_name(), *words_in(site.graph.id)]), finder.language).words
    return SiteSections(site.graph.id, finder.language, frozenset(own_words), sections, packed(map(_content, pages)))


class _SectionFinder:
    def __init__(self, site: SiteStructure, stop: StopPhrases) -> None:
        self._site, self._graph, self._titles, self._stop = site, site.graph, site.titles, stop
        self.language = site_language(site.graph)
        self._originals = find_variants(site.graph, self.language)
        self._navigation = Navigation(site, stop, self._originals)
        self._items = find_items(site, self._navigation.in_menu)
        self._logs_in_everywhere = sum(node.page.has_login for node in site.graph.nodes) * 2 > len(site.graph.nodes)

    def pages(self) -> dict[Node, Section]:
        """The most prominent pages near the home page, in the order in which the site presents them."""
        ranks = {}
        for node in self._site.parents:
            if self._navigation.is_near(node) and node not in self._originals and not node.page.noindex:
                ranks[node] = self._rank(node)
        # Among equals, a short title is likelier a section's than a long one.
        ranked = sorted(ranks, key=lambda node: (-ranks[node][0], len(self._titles.shown(node))))
        chosen = set(ranked[:MAX_SECTIONS])
        pages = {}
        for node, (prominence, position) in ranks.items():
            if node in chosen:
                section = self._page(node, prominence, position)
                if not _has_utility_label(section) and not self._is_utility_page(node.page):
                    pages[node] = section
        return pages

    def _rank(self, node: Node) -> tuple[float, Position]:
        prominence, position = self._navigation.prominence(node)
        if node not in self._navigation.in_menu and language_of(node, self.language) != self.language:
            prominence *= OTHER_LANGUAGE
        return prominence * self._items.get(node, 1), position

    def _page(self, node: Node, prominence: float, position: Position) -> Section:
        menu_links = self._navigation.menu_links(node)
        return Section(
            site=node.site,
            language=self.language,
            url=node.url,
            title=self._titles.shown(node),
            labels=page_labels(node, self._navigation, self._titles, self._stop),
            prominence=prominence,
            position=position,
            clicks=self._navigation.clicks(node),
            above=self._navigation.above(menu_links[0]) if menu_links else (),
            is_crawled=True,
        )

    def _is_utility_page(self, page: Page) -> bool:
        """Login, error, search and tag pages, which no editor files."""
        if page.has_login and len(page.text) < MAX_LOGIN_LENGTH and not self._logs_in_everywhere:
            return True
        folders = urls.location(page.url).removeprefix(page.site).lower().split("/")[:-1]
        is_tag_page = not shipped_phrases("tag_folders").isdisjoint(folders)
        return is_tag_page or bare(page.title) in shipped_phrases("never_filed") or is_removal_notice(page.text)

    def fold(self, pages: dict[Node, Section]) -> None:
        """Translations and duplicates go beneath their original, and then items beneath their index."""
        folded: dict[Section, list[Folded]] = defaultdict(list)
        for node, original in self._originals.items():
            if original not in pages or node.page.noindex:
                continue
            section, language = pages[original], language_of(node, self.language)
            if language == language_of(original, self.language):
                folded[section].append(self._folded(node, "duplicate"))
                continue
            folded[section].append(self._folded(node, "translation", language))
            if len(folded[section]) <= MAX_TRANSLATED_LABELS:
                section.labels += translated_label(node, self._titles)
        for node, parent in self._site.parents.items():
            is_item = node in self._items and node not in self._originals and not node.page.noindex
            if is_item and parent and parent in pages:
                folded[pages[parent]].append(self._folded(node, "item"))
                if node in pages:
                    pages[node].is_item = True
        for section, beneath in folded.items():
            section.folded = packed(beneath)

    def _folded(self, node: Node, reason: FoldReason, language: str = "") -> Folded:
        aliases = [key for key in node.keys if key != urls.page_key(node.url)] if len(node.keys) > 1 else ()
        return Folded(node.url, self._titles.shown(node), reason, language, aliases)

    def links(self) -> list[Section]:
        """Menu links to documents and to other hosts, and links to parts of the home page."""
        found: dict[str, Section] = {}
        for edge in self._navigation.home_links:
            section = self._link(edge)
            if section and (section.url not in found or section.prominence > found[section.url].prominence):
                found[section.url] = section
        return [section for section in found.values() if not _has_utility_label(section)]

    def _link(self, edge: Edge) -> Section | None:
        link, kind, is_menu = edge.link, self._kind(edge), self._navigation.is_menu(edge)
        if kind is None or not (is_menu or kind == "section"):
            return None
        if self._stop.drops(link.text) or names_a_language(link.text):
            return None
        return Section(
            site=self._graph.id,
            language=self.language,
            url=urls.permalink(link.url),
            title=link.text,
            labels=[menu_label(link.text)],
            prominence=LINK_IN_MENU if is_menu and link.region != "footer" else LINK_ELSEWHERE,
            position=Position.MENU if is_menu else Position.HOME_PAGE,
            kind=kind,
            above=self._navigation.above(edge),
        )

    def _kind(self, edge: Edge) -> EntryKind | None:
        link = edge.link
        whole = self._graph.node_of(link.url) if "#" in link.url else None
        if whole and whole.depth == 0 and not whole.page.noindex:
            return "section"
        if edge.target or link.kind not in ("document", "external"):
            return None
        if urls.is_document(link.url):
            return "document"
        return None if urls.is_file(link.url) else "external"


def _has_utility_label(section: Section) -> bool:
    """Whether its first label, or another that is trusted, is one such as "Log in"."""
    trusted = section.labels[:1] + [label for label in section.labels if label.weight > ANCHOR]
    return any(bare(label.text) in shipped_phrases("never_filed") for label in trusted)


def _content(node: Node) -> Content:
    """A link counts as the page's own if it is in the body and few other pages have it."""
    kinds = [edge.link.kind for edge in node.edges if edge.pages <= 2 and edge.link.region == "body"]
    return Content(node.url, node.page.headings, node.page.text, tuple(kinds[:MAX_LINK_KINDS]))


def _follow_menus(sections: list[Section]) -> list[Section]:
    """Put each section that has a heading above it in its menu beneath that. Returns the headings that are no page."""
    by_trail: dict[tuple[str, ...], Section] = {}
    for section in sections:
        if section.labels and section.labels[0].source is LabelSource.MENU:
            by_trail.setdefault((*section.above, section.labels[0].text), section)
    headings = []
    for section in sections:
        child, trail = section, section.above
        while trail and trail not in by_trail:
            text = trail[-1]
            heading = Section(section.site, section.language, "", text, [menu_label(text)], 1, Position.MENU)
            heading.above = trail[:-1]
            headings.append(heading)
            child.parent = by_trail[trail] = heading
            child, trail = heading, heading.above
        if trail:
            child.parent = by_trail[trail]
    return headings
