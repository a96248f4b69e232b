"""One site's summary: all that the work across sites may know of it.

A summary holds no stored page and no graph, so a build can let go of each site before it reads the next. Its lists of
all pages and links are packed, so a stage that needs them goes site by site, and keeps only what it looks for.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from webdir import urls
from webdir.analysis.anchors import AnchoredPairs, anchored_pairs
from webdir.analysis.fingerprints import SiteFingerprints
from webdir.analysis.graph import Node, SiteGraph
from webdir.analysis.health import SiteHealth, site_health
from webdir.analysis.listing import ListedSite, UnreadLink, list_site
from webdir.analysis.menus import menu_edges, unread_links
from webdir.analysis.page_categories import PageCategories, categorize_site
from webdir.analysis.sections.finder import find_sections
from webdir.analysis.sections.section import SiteSections
from webdir.analysis.structure import SiteStructure, site_structure
from webdir.categories import RuleBase
from webdir.helpers.packing import packed
from webdir.helpers.user_files import read_text
from webdir.options import Options
from webdir.page import LinkKind
from webdir.sites.site import Site
from webdir.store.records import StoredSite
from webdir.text.phrases import StopPhrases, is_removal_notice


@dataclass(frozen=True, slots=True)
class AnalysisSettings:
    """All that a summary depends on, beside the site's stored run."""

    method: str
    stop: StopPhrases
    rules: RuleBase
    identity: str = ""
    """Differs between settings that may give different summaries."""

    @classmethod
    def of(cls, options: Options) -> Self:
        identity = ascii([options.method, sorted(options.stop_words), [read_text(path) for path in options.rules]])
        return cls(options.method, StopPhrases.load(options.stop_words), RuleBase.load(options.rules), identity)


@dataclass(slots=True, eq=False)
class PageSummary:
    url: str
    site: str
    title: str
    """The title to publish."""
    keys: list[str]
    """The `page_key` of every URL that reaches it."""
    noindex: bool
    categories: dict[str, str | None]
    stored_id: int
    """By which a `PageReader` finds what it says."""

    @property
    def key(self) -> str:
        return self.keys[0] if len(self.keys) == 1 else urls.page_key(self.url)


@dataclass(frozen=True, slots=True)
class LinkSummary:
    """A link to a document, another host, a part of a page, or an unread page. An editor may file these too."""

    url: str
    text: str
    kind: LinkKind
    pages: int
    """How many of the site's pages have it."""


@dataclass(frozen=True, slots=True)
class MenuPage:
    page: PageSummary
    trail: tuple[str, ...]
    """The menu labels that lead to it, its own last."""


@dataclass(slots=True, eq=False)
class SiteSummary:
    site: Site
    store: Path | None
    """The store that holds its pages."""
    listing: ListedSite
    health: SiteHealth
    pages: Sequence[PageSummary]
    """In URL order. Those marked `noindex` are among them, so that a rule that names one can be told why it fails."""
    links: Sequence[LinkSummary]
    fingerprints: SiteFingerprints
    """By which an address is found among all sites without unpacking their pages and links."""
    menu: list[MenuPage]
    """The pages in the menus of the start page."""
    unread: list[UnreadLink]
    """The links in those menus whose pages could not be read."""
    boilerplate: frozenset[str]
    """Lines of text that the site repeats, and that therefore say nothing of one page."""
    sections: SiteSections | None
    """For the `purpose` method. None for a site without pages."""
    anchors: AnchoredPairs | None
    """For the `anchor` method."""
    run_id: int | None = None
    """Of the run in `store` that it summarises."""
    expires: str = ""
    """The moment at which the first of its pages asks to be listed no longer, if any does."""
    cache_key: str = ""
    """It changes with anything that the summary depends on, but for `expires`."""

    @property
    def id(self) -> str:
        return self.site.id

    def for_reading(self) -> Self:
        """Without what only the methods and the editor's rules need, since another process is to get it."""
        nothing = SiteFingerprints.of(set(), set(), set())
        return replace(self, links=(), fingerprints=nothing, menu=[], sections=None, anchors=None)

    def has_expired(self) -> bool:
        return bool(self.expires) and datetime.fromisoformat(self.expires) <= datetime.now(UTC)


def summarise(stored: StoredSite, settings: AnalysisSettings) -> SiteSummary:
    structure = site_structure(stored, settings.stop)
    graph = structure.graph
    sphere, categories = categorize_site(graph, settings.rules)
    pages = _pages(structure, categories)
    unread = unread_links(graph)
    links = _links(graph, unread)
    expiries = [page.unavailable_after for page in stored.pages if page.unavailable_after and not page.noindex]
    summary = SiteSummary(
        site=stored.site,
        store=stored.store,
        listing=replace(list_site(structure, categories), sphere=sphere),
        health=site_health(graph),
        pages=packed(pages.values()),
        links=packed(links),
        fingerprints=_fingerprints(list(pages.values()), links),
        menu=_menu(graph, pages),
        unread=unread,
        boilerplate=_boilerplate(graph),
        sections=find_sections(structure, settings.stop) if settings.method == "purpose" and pages else None,
        anchors=anchored_pairs(structure, settings.stop) if settings.method == "anchor" else None,
        run_id=stored.run.id if stored.run else None,
        expires=min(expiries, default=""),
    )
    graph.take_apart()
    return summary


def _pages(structure: SiteStructure, categorized: dict[Node, PageCategories]) -> dict[Node, PageSummary]:
    stored_ids = {fetch.url: fetch.page for fetch in structure.graph.crawl.fetches if fetch.page is not None}
    pages = {}
    for node in structure.graph.nodes:
        page = node.page
        categories = categorized[node]
        title = structure.titles.shown(node)
        pages[node] = PageSummary(node.url, node.site, title, node.keys, page.noindex, categories, stored_ids[page.url])
    return pages


def _links(graph: SiteGraph, unread: list[UnreadLink]) -> list[LinkSummary]:
    links = [LinkSummary(link.url, link.text, "page", 1) for link in unread]
    for edge in graph.edges:
        link = edge.link
        if link.kind in ("document", "external") or "#" in link.url:
            links.append(LinkSummary(link.url, link.text, link.kind, edge.pages))
    return links


def _fingerprints(pages: list[PageSummary], links: list[LinkSummary]) -> SiteFingerprints:
    own = {page.key for page in pages}
    aliases = {key for page in pages for key in page.keys} - own
    return SiteFingerprints.of(own, aliases, {urls.page_key(link.url) for link in links})


def _menu(graph: SiteGraph, pages: dict[Node, PageSummary]) -> list[MenuPage]:
    found: dict[Node, MenuPage] = {}
    for edge in menu_edges(graph):
        target = edge.target
        if target is None or target.depth == 0:
            continue
        if not target.page.noindex and not target.page.has_login and not is_removal_notice(target.page.text):
            found.setdefault(target, MenuPage(pages[target], (*edge.link.menu, edge.link.text)))
    return list(found.values())


def _boilerplate(graph: SiteGraph) -> frozenset[str]:
    """The lines that many pages have, and the texts of links in menus and back to the start page."""
    counts: Counter[str] = Counter()
    for node in graph.nodes:
        counts.update({*node.page.text.split("\n"), node.page.description})
    often = max(3, min(len(graph.nodes) // 4, 10))
    lines = {line for line, count in counts.items() if count >= often}
    for edge in graph.edges:
        if edge.link.region != "body" or edge.target in graph.starts:
            lines.add(edge.link.text)
    return frozenset(lines)
