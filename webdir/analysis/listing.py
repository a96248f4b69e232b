"""A site as the directory lists it: its name, how its crawl went, and its own tree."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from webdir.analysis.graph import Node, SiteGraph
from webdir.analysis.health import SiteStatus, crawl_status
from webdir.analysis.introduction import introduction
from webdir.analysis.structure import SiteStructure
from webdir.analysis.super_sub import super_sub_pairs
from webdir.helpers.packing import MIN_PACKED_LENGTH, PackedList
from webdir.helpers.trees import preorder
from webdir.text.language import language
from webdir.text.phrases import bare

UnreadCause = Literal["error", "robots", "login", "scripts", "file", "limit"]

MAX_EMPTY_START_LENGTH = 300


@dataclass(slots=True, eq=False)
class SitePage:
    """A page in its own site's tree."""

    url: str
    title: str
    categories: dict[str, str | None] = field(default_factory=dict)
    children: list["SitePage"] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    """What its site's links call it, where that is not its title. Visitors may search for these too."""


@dataclass(frozen=True, slots=True)
class UnreadLink:
    """A link in a site's menu, to a page that could not be read."""

    url: str
    text: str
    cause: UnreadCause


@dataclass(slots=True)
class ListedSite:
    id: str
    name: str
    url: str
    status: SiteStatus = "complete"
    note: str = ""
    """Why the status is not `complete`, or what was cut off."""
    crawled: str = ""
    """The day on which the published pages were crawled, as YYYY-MM-DD."""
    pages: int = 0
    links: int = 0
    pairs: int = 0
    failures: int = 0
    tree: Sequence[SitePage] = field(default_factory=list)
    """Every crawled page that may be published, once, filed or not."""
    language: str = ""
    """That of its start page."""
    introduction: str = ""
    """How its start page describes it."""
    description: str = ""
    """How the editor describes it. This is shown in place of the introduction."""
    sphere: str | None = None
    """Who publishes it: one of the sphere categories, or None where that is not known."""
    lacks: list[str] = field(default_factory=list)
    """The ids of the folders for which the editor has confirmed that it has no page."""
    needs_scripts: bool = False
    """Whether its pages are empty without JavaScript, so that the crawl cannot tell what it has."""
    unfiled: list[str] = field(default_factory=list)
    """The URLs of the pages in its menu that are in no folder."""
    unread: dict[str, UnreadLink] = field(default_factory=dict)
    """By the id of a folder in which it has no entry: the menu link that may lead to such a page."""


def site_pages(tree: Sequence[SitePage]) -> Iterator[SitePage]:
    """Every page of a site's tree, parents before their children."""
    return (page for page, _ in preorder(tree, lambda page: page.children))


def packed_tree(roots: Sequence[SitePage]) -> Sequence[SitePage]:
    """A large tree is packed as a flat list, since pickling a very deep one would overflow the stack."""
    rows = []
    for page, depth in preorder(roots, lambda page: page.children):
        rows.append((depth, page.url, page.title, page.categories, page.labels))
    return _PackedTree(len(roots), rows, SitePage) if len(rows) >= MIN_PACKED_LENGTH else roots


class _PackedTree(PackedList[SitePage]):
    def _items(self, rows: list[tuple[Any, ...]]) -> list[SitePage]:
        siblings_at: list[list[SitePage]] = [[]]  # by depth, on the way down to the page before
        for depth, url, title, categories, labels in rows:
            page = SitePage(url, title, categories, [], labels)
            siblings_at[depth].append(page)
            siblings_at[depth + 1 :] = [page.children]
        return siblings_at[0]


def list_site(site: SiteStructure, categories: Mapping[Node, dict[str, str | None]]) -> ListedSite:
    graph, crawl = site.graph, site.graph.crawl
    status, note, crawled = crawl_status(graph)
    start = graph.starts[0].page if graph.starts else None
    return ListedSite(
        id=graph.id,
        name=site.titles.shown_site_name,
        url=graph.starts[0].url if graph.starts else crawl.site.start[0],
        status=status,
        note=note,
        crawled=crawled,
        pages=sum(not node.page.noindex for node in graph.nodes),
        links=sum(edge.pages for edge in graph.edges if edge.target),
        pairs=len(super_sub_pairs(graph)),
        failures=sum(fetch.is_broken for fetch in crawl.fetches),
        tree=packed_tree(_tree(site, categories)),
        language=language(start.text, start.language) if start else "",
        introduction=introduction(graph, site.titles.shown_site_name),
        needs_scripts=_needs_scripts(graph),
    )


def told_apart(sites: Sequence[ListedSite]) -> list[ListedSite]:
    """Sites of one name get their addresses after it."""
    by_name = Counter(bare(site.name) for site in sites)
    return [replace(site, name=f"{site.name} ({site.id})") if by_name[bare(site.name)] > 1 else site for site in sites]


def _needs_scripts(graph: SiteGraph) -> bool:
    """Its start page has scripts and hardly any text, and leads to no other page."""
    if any(node.depth for node in graph.nodes) or any(
        edge.link.kind == "page" and not edge.target for edge in graph.edges
    ):
        return False
    return any(node.page.has_scripts and len(node.page.text) <= MAX_EMPTY_START_LENGTH for node in graph.starts)


def _tree(site: SiteStructure, categories: Mapping[Node, dict[str, str | None]]) -> list[SitePage]:
    """The pages that may be published. What lay beneath one that may not moves up to its place."""
    pages = {}
    for node in site.parents:
        if not node.page.noindex:
            title = site.titles.shown(node)
            labels = [text for text in site.titles.anchors(node)[:3] if bare(text) not in bare(title)]
            pages[node] = SitePage(node.url, title, categories[node], labels=labels)
    roots: list[SitePage] = []
    for node, page in pages.items():
        parent = site.parents[node]
        while parent and parent not in pages:
            parent = site.parents[parent]
        siblings = pages[parent].children if parent else roots
        siblings.append(page)
    return roots
