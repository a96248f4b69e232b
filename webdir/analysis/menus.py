"""The links in a site's main menu, and those of them whose pages could not be read."""

from webdir import urls
from webdir.analysis.graph import Edge, SiteGraph
from webdir.analysis.listing import UnreadCause, UnreadLink
from webdir.analysis.outline import is_sitewide
from webdir.page import Page
from webdir.store.records import Fault, Fetch
from webdir.text.phrases import bare, names_a_language, shipped_phrases

MAX_SHELL_LENGTH = 200

_GONE = (404, 410)
_REFUSED = (401, 403)


def menu_edges(graph: SiteGraph) -> list[Edge]:
    """Those on the start page, marked as a menu or not. If it has none, it only leads in: then those a click away."""
    for depth in (0, 1):
        edges: dict[Edge, None] = {}
        for node in graph.nodes:
            if node.depth == depth:
                edges.update(dict.fromkeys(edge for edge in node.edges if _is_in_menu(edge, graph)))
        if edges:
            return list(edges)
    return []


def _is_in_menu(edge: Edge, graph: SiteGraph) -> bool:
    link = edge.link
    if link.kind != "page" or link.region in ("footer", "breadcrumb") or not is_sitewide(edge, graph):
        return False
    return bare(link.text) not in shipped_phrases("never_filed") and not names_a_language(link.text)


def unread_links(graph: SiteGraph) -> list[UnreadLink]:
    """Any labelled link of the start page counts too, since a site with few readable pages shows no menu as such."""
    edges = menu_edges(graph)
    for start in graph.starts:
        edges += [edge for edge in start.edges if edge.link.kind == "page"]
    fetches = {urls.page_key(fetch.url): fetch for fetch in graph.crawl.fetches}
    found: dict[str, UnreadLink] = {}
    for edge in edges:
        cause = _cause(edge, graph, fetches) if edge.link.text else None
        if cause:
            found.setdefault(edge.link.url, UnreadLink(urls.permalink(edge.link.url), edge.link.text, cause))
    return list(found.values())


def _cause(edge: Edge, graph: SiteGraph, fetches: dict[str, Fetch]) -> UnreadCause | None:
    """None if the page was read, if the site says that there is no such page, or if it was left out on purpose."""
    if edge.target:
        return "scripts" if _is_shell(edge.target.page) and not edge.target.page.noindex else None
    fetch = _last_fetch(edge.link.url, fetches)
    if fetch is None:
        was_cut_off = graph.crawl.run is not None and graph.crawl.run.outcome == "limit"
        return "limit" if was_cut_off and graph.crawl.site.admits(edge.link.url) else None
    if fetch.fault is Fault.ROBOTS:
        return "robots"
    if fetch.fault is Fault.NOT_HTML:
        return "file"
    if fetch.status in _REFUSED:
        return "login"
    if fetch.status in _GONE or not (fetch.is_broken or fetch.fault):
        return None
    return "error"


def _last_fetch(url: str, fetches: dict[str, Fetch]) -> Fetch | None:
    """The one at which the URL's redirects end."""
    fetch = fetches.get(urls.page_key(url))
    seen = set()
    while fetch and fetch.location and fetch.url not in seen:
        seen.add(fetch.url)
        fetch = fetches.get(urls.page_key(fetch.location), fetch)
    return fetch


def _is_shell(page: Page) -> bool:
    """Whether it has scripts, and either no text or only a request to turn them on."""
    if not page.has_scripts or len(page.text) > MAX_SHELL_LENGTH:
        return False
    return not page.text or "javascript" in page.text.lower()
