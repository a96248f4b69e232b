"""A site's sections: the pages, and the links in its menus, that an editor would think of filing."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from webdir import urls
from webdir.directory.graph import Edge, Node
from webdir.directory.model import EntryKind, Folded
from webdir.directory.outline import is_sitewide
from webdir.directory.purpose.items import find_items
from webdir.directory.purpose.terms import terms
from webdir.directory.purpose.variants import find_variants, language_of, site_language
from webdir.directory.study import SiteStudy
from webdir.text.phrases import StopPhrases, bare, shipped_phrases

IN_MENU = "in the site's menu"
MAX_SECTIONS = 150
MAX_LABEL_LENGTH = 80
SPLASH_LINKS = 3
"""A start page with no more links than this only leads in, and the pages after it serve as the home page."""

# How far each kind of label is trusted. Any one of them fails on some site.
MENU, TITLE, HEADING, ANCHOR, ADDRESS, TRANSLATED = 1.0, 0.95, 0.85, 0.8, 0.7, 0.8

_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])")


class Label(NamedTuple):
    source: str
    text: str
    weight: float


@dataclass(slots=True, eq=False)
class Section:
    site: str
    url: str
    """Empty for a drop-down heading that is no page: it can be a parent, but not an entry."""
    title: str
    labels: list[Label]
    prominence: float
    """From 0 to 1: how much the site puts it forward."""
    place: str
    """Where the site puts it, in words."""
    kind: EntryKind = "page"
    above: tuple[str, ...] = ()
    """The labels above it in its menu."""
    node: Node | None = None
    parent: "Section | None" = field(default=None, repr=False)
    variants: list[Folded] = field(default_factory=list, repr=False)
    items: list[Folded] = field(default_factory=list, repr=False)


class SiteSections:
    def __init__(self, site: SiteStudy, stop: StopPhrases) -> None:
        self._site, self._graph, self._stop = site, site.graph, stop
        self.id = site.graph.id
        self.own_words = self._own_words()
        self.language = site_language(site.graph)
        self._variants = find_variants(site.graph, self.language)
        self._home_depth = self._find_home_depth()
        self._home_links = self._find_home_links()
        self._items = find_items(site, {edge.target for edge in self._home_links if is_sitewide(edge, site.graph)})
        self._home_labels = {bare(text) for start in site.graph.starts for text in start.anchors} | {
            bare(site.titles.site_name())
        }
        self.sections = self._sections()

    def _own_words(self) -> frozenset[str]:
        """The words of the site's name, which it may add to any label."""
        name = self._site.titles.site_name()
        return frozenset(terms(f"{name} {_words_of(self.id)}").words)

    def _find_home_depth(self) -> int:
        near = sum(node.depth == 1 for node in self._graph.nodes)
        return int(near <= SPLASH_LINKS and len(self._graph.nodes) > 3 * (near + 1))

    def _find_home_links(self) -> list[Edge]:
        homes = [node for node in self._site.parents if node.depth <= self._home_depth]
        return list(dict.fromkeys(edge for node in homes for edge in node.edges))

    def _sections(self) -> list[Section]:
        from_home: dict[Node, list[Edge]] = defaultdict(list)
        for edge in self._home_links:
            if edge.target:
                from_home[self._variants.get(edge.target, (edge.target,))[0]].append(edge)
        ranked = {
            node: self._prominence(node, from_home.get(node, []))
            for node in self._site.parents
            if 0 < node.depth <= self._home_depth + 3 and node not in self._variants
        }
        chosen = set(sorted(ranked, key=lambda node: -ranked[node][0])[:MAX_SECTIONS])
        pages = {
            node: section
            for node in ranked
            if node in chosen
            and not self._is_never_filed(section := self._page(node, from_home.get(node, []), *ranked[node]))
        }
        self._fold(pages)
        sections = [*pages.values(), *self._links(pages)]
        return sections + self._link_parents(sections, pages)

    def _prominence(self, node: Node, from_home: list[Edge]) -> tuple[float, str]:
        menus = [edge for edge in from_home if is_sitewide(edge, self._graph)]
        clicks = node.depth - self._home_depth
        if any(edge.link.region != "footer" for edge in menus):
            nesting = min(len(self._above(edge)) for edge in menus)
            value, place = max(0.7, 1 - 0.03 * nesting - 0.12 * max(0, nesting - 1)), IN_MENU
        elif from_home:
            value, place = 0.9, "in the site's footer" if menus else "linked from the home page"
        elif clicks <= 2 and any(edge.link.region == "menu" and edge.pages > 1 for edge in node.inbound):
            value, place = 0.78, "in a sub-menu"
        else:
            value, place = 0.7 if clicks <= 2 else 0.5, f"{clicks} clicks from the home page"
        if self.language != language_of(node, self.language) and not menus:
            value *= 0.85
        return value * self._items.get(node, 1), place

    def _above(self, edge: Edge) -> tuple[str, ...]:
        """A brand or a "Menu" button before a menu is no heading of it."""
        return tuple(
            text for text in edge.link.menu if not self._stop.drops(text) and bare(text) not in self._home_labels
        )

    def _page(self, node: Node, from_home: list[Edge], prominence: float, place: str) -> Section:
        menus = [
            edge
            for edge in from_home or node.inbound
            if is_sitewide(edge, self._graph) and edge.link.region != "breadcrumb"
        ]
        # Its own line in the menu says more than a parent's link that merely leads to its first child.
        menus.sort(
            key=lambda edge: (edge.link.region == "footer", "#" in edge.link.url, -len(edge.link.menu), -edge.pages)
        )
        above = self._above(menus[0]) if menus else ()
        labels = self._labels(node, menus, above)
        return Section(
            self.id, node.url, self._site.titles.shown(node), labels, prominence, place, above=above, node=node
        )

    def _labels(self, node: Node, menus: list[Edge], above: tuple[str, ...]) -> list[Label]:
        titles = self._site.titles
        named = [
            (edge, text)
            for edge in menus
            if (text := _menu_text(edge, self._above(edge))) and not self._stop.drops(text)
        ]
        named = list({text: (edge, text) for edge, text in reversed(named)}.values())[::-1][:3]
        labels = [
            Label("menu label", text, MENU if index == 0 and "#" not in edge.link.url else ANCHOR)
            for index, (edge, text) in enumerate(named)
        ]
        labels += [Label("title", titles.title(node), TITLE), Label("heading", titles.heading(node), HEADING)]
        anchors = [text for text in titles.anchors(node) if text not in (label.text for label in labels[: len(named)])]
        labels += [
            Label("link text", text, weight)
            for text, weight in zip(anchors, () if named else (TITLE, ANCHOR), strict=False)
        ]
        labels.append(Label("URL", _slug(node.url, self.id), ADDRESS))
        return [
            label
            for label in labels
            if 0 < len(label.text) <= MAX_LABEL_LENGTH or (label.source == "title" and label.text)
        ]

    def _is_never_filed(self, section: Section) -> bool:
        never, node = shipped_phrases("never_filed"), section.node
        if node and (node.page.noindex or (node.page.has_login and len(node.page.text) < 600)):
            return True
        folders = urls.location(section.url)[len(self.id) :].lower().split("/")[:-1]
        is_tag = not shipped_phrases("tag_folders").isdisjoint(folders) and section.prominence < 0.95
        return is_tag or any(bare(label.text) in never for label in section.labels)

    def _fold(self, pages: dict[Node, Section]) -> None:
        titles = self._site.titles
        for node, parent in self._site.parents.items():
            if node.page.noindex:
                continue
            if node in self._variants and (section := pages.get(self._variants[node][0])):
                reason = self._variants[node][1]
                section.variants.append(
                    Folded(
                        node.url,
                        titles.shown(node),
                        reason,
                        language_of(node, self.language) if reason == "translation" else "",
                    )
                )
                if (
                    reason == "translation"
                    and len(section.variants) <= 2
                    and (text := titles.title(node) or titles.heading(node))
                ):
                    section.labels.append(Label("translated title", text, TRANSLATED))
            elif node in self._items and node not in self._variants and parent and (section := pages.get(parent)):
                section.items.append(Folded(node.url, titles.shown(node), "item"))

    def _links(self, pages: dict[Node, Section]) -> Iterator[Section]:
        """Menu links to documents, to other hosts and to parts of the home page."""
        seen = set()
        home_keys = {key for start in self._graph.starts for key in start.keys}
        for edge in self._home_links:
            link = edge.link
            is_part = "#" in link.url and urls.page_key(link.url) in home_keys
            kind: EntryKind | None = (
                "section"
                if is_part
                else link.kind
                if link.kind in ("document", "external") and not edge.target
                else None
            )
            if not kind or link.url in seen or not is_sitewide(edge, self._graph) or self._stop.drops(link.text):
                continue
            if (kind == "document" and not urls.is_document(link.url)) or bare(link.text) in shipped_phrases(
                "languages"
            ):
                continue
            seen.add(link.url)
            labels = [Label("menu label", link.text[:MAX_LABEL_LENGTH], MENU)]
            prominence = 0.7 if link.region == "footer" else 0.85
            section = Section(
                self.id,
                urls.permalink(link.url),
                link.text,
                labels,
                prominence,
                IN_MENU,
                kind,
                self._above(edge),
            )
            if len(seen) <= MAX_SECTIONS and not self._is_never_filed(section):
                yield section

    def _link_parents(self, sections: list[Section], pages: dict[Node, Section]) -> list[Section]:
        """Give each section its parent. Returns the drop-down headings that had to be made for that."""
        by_path = {
            (*s.above, s.labels[0].text): s
            for s in reversed(sections)
            if s.labels and s.labels[0].source == "menu label"
        }
        headings: list[Section] = []
        for section in sections:
            child, path = section, section.above
            while path and path not in by_path:
                heading = Section(self.id, "", path[-1], [Label("menu label", path[-1], MENU)], 1, "", above=path[:-1])
                child.parent = by_path[path] = heading
                headings.append(heading)
                child, path = heading, path[:-1]
            if path:
                child.parent = by_path[path]
            elif child.node and (parent := self._site.parents[child.node]):
                child.parent = pages.get(parent)
        return headings


def _menu_text(edge: Edge, above: tuple[str, ...]) -> str:
    """A menu's "Overview" is the page of the heading above it."""
    return above[-1] if above and bare(edge.link.text) in shipped_phrases("overviews") else edge.link.text


def _slug(url: str, site_id: str) -> str:
    """The words of the last telling part of a URL."""
    path, _, query = urls.page_key(url).removeprefix(site_id).partition("?")
    parts = [*path.split("/"), *(parameter.partition("=")[2] for parameter in query.split("&")[:1])]
    silent = shipped_phrases("home") | shipped_phrases("languages") | {"e", "j", "default"}
    for part in reversed(parts):
        words = [word for word in _words_of(re.sub(r"\.\w{2,5}$", "", part)).split() if word.lower() not in silent]
        if words:
            return " ".join(words)
    return ""


def _words_of(text: str) -> str:
    return " ".join(filter(None, _WORD_BREAK.split(text)))
