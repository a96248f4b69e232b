"""Pages that repeat another: its translations and its duplicates."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

from networkx.utils import UnionFind

from webdir.analysis.graph import Node, SiteGraph
from webdir.analysis.identity import shows_the_same
from webdir.text.language import HAN, evident_language, language
from webdir.text.phrases import names_a_language, shipped_phrases

MIN_DUPLICATE_LENGTH = 80
SAMPLED_PAGES = 9

_PAGE_ENDING = re.compile(r"(?:/index)?(?:\.\w+)?/?$")


def find_variants(graph: SiteGraph, home_language: str) -> dict[Node, Node]:
    """For each page that repeats another, that other: the one nearest the start page, in the start page's language."""
    groups = UnionFind()
    for one, other in (*_declared(graph), *_switched(graph), *_marked(graph), *_duplicates(graph)):
        groups.union(one, other)

    def preference(node: Node) -> tuple[object, ...]:
        return (
            node.page.noindex,
            min(node.depth, 2),
            language_of(node, home_language) != home_language,
            node.depth,
            -node.anchors.total(),
            len(node.url),
            node.url,
        )

    originals: dict[Node, Node] = {}
    for group in groups.to_sets():
        if len(group) > 1:
            first, *rest = sorted(group, key=preference)
            originals |= dict.fromkeys(rest, first)
    return originals


def language_of(node: Node, site_language: str = "") -> str:
    code = language(node.page.text, node.page.language)
    if code != HAN:
        return code
    return site_language if site_language in ("ja", "ko") else "zh"


def site_language(graph: SiteGraph) -> str:
    """That of the pages nearest the start. The start page itself may be a bare frameset or a choice of languages."""
    nearest = sorted((node for node in graph.nodes if node.page.text), key=lambda node: node.depth)[:SAMPLED_PAGES]
    telling = [node for node in nearest if evident_language(node.page.text)]
    codes = Counter(language(node.page.text, node.page.language) for node in telling or nearest)
    codes["ja" if codes["ja"] else "zh"] += codes.pop(HAN, 0)
    return max(+codes, key=codes.__getitem__, default="en")


def _declared(graph: SiteGraph) -> Iterator[tuple[Node, Node]]:
    """By `hreflang`, where both pages say so. A template may point every page at the other language's start page."""
    claims = set()
    for node in graph.nodes:
        for url in node.page.translations.values():
            other = graph.node_of(url)
            if other:
                claims.add((node, other))
    return ((node, other) for node, other in claims if (other, node) in claims)


def _switched(graph: SiteGraph) -> Iterator[tuple[Node, Node]]:
    """By a language switch that belongs to one page alone."""
    switches = {edge for edge in graph.edges if edge.pages == 1 and names_a_language(edge.link.text)}
    if not switches:
        return
    for node in graph.nodes:
        for edge in switches.intersection(node.edges):
            target = edge.target
            if target is None or node.depth == 0 or target.depth < node.depth:
                continue
            is_other_start_page = len(target.keys[0]) <= len(graph.id) + len("/en/")
            if not is_other_start_page and language_of(node) != language_of(target):
                yield node, target


@cache
def _language_mark() -> re.Pattern[str]:
    codes = "|".join(sorted(name for name in shipped_phrases("languages") if name.isascii()))
    folder = rf"/(?:{codes})(?:[-_][a-z]{{2,4}})?(?=/|$)"
    suffix = rf"[-_.](?:{codes}|e|j)(?=\.\w+$|/|$)"
    prefix = rf"(?<=/)(?:{codes}|e|j)[-_]"
    parameter = r"[?&](?:lang|hl|locale)=[\w-]+"
    return re.compile("|".join([folder, suffix, prefix, parameter]))


def _marked(graph: SiteGraph) -> Iterator[tuple[Node, Node]]:
    """By URLs that differ in nothing but a mark of language: `/en/about`, `about-e.html`, `?lang=en`."""
    alike: dict[str, list[Node]] = defaultdict(list)
    for node in graph.nodes:
        for path in dict.fromkeys("/" + key.partition("/")[2].lower() for key in node.keys):
            unmarked = _language_mark().sub("", path)
            alike[_PAGE_ENDING.sub("", unmarked, count=1)].append(node)
    for first, *rest in alike.values():
        for node in rest:
            if language_of(node) != language_of(first) or _has_language_folder(node) or _has_language_folder(first):
                yield first, node


def _has_language_folder(node: Node) -> bool:
    return not shipped_phrases("languages").isdisjoint(node.url.lower().split("/")[3:])


def _duplicates(graph: SiteGraph) -> Iterator[tuple[Node, Node]]:
    first: dict[tuple[str, str], Node] = {}
    for node in graph.nodes:
        page = node.page
        # Text that fills its bound may go on to differ, unless the headings agree too; short text proves nothing.
        if len(page.text) >= MIN_DUPLICATE_LENGTH:
            twin = first.setdefault((page.title, page.text), node)
            has_its_size = abs(twin.page.size - page.size) < page.size / 20
            if twin is not node and twin.page.headings == page.headings and has_its_size:
                yield twin, node
        canonical = graph.node_of(page.canonical) if page.canonical else None
        if canonical and canonical is not node and shows_the_same(page, canonical.page):
            yield canonical, node
