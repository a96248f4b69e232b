"""Correcting the scope that was taken from a start URL, by where that URL and its page's menu lead."""

import re
from collections import Counter
from typing import NamedTuple

from webdir import urls
from webdir.crawl.checks import Check, Probe, signs
from webdir.crawl.checks.likeness import likeness
from webdir.page import Page
from webdir.sites.site import Site, SiteIndex, scope_of

MIN_MENU_LINKS = 2
MIN_LINKS_TO_STRANGER = 4
"""A site of one page may well have a few links to its profile or repository on another host."""

_PORT = re.compile(r":\d+$")
_NUMBER = re.compile(r"\d+")


class ScopeFinding(NamedTuple):
    additions: tuple[str, ...] = ()
    """Folders that belong to the site."""
    remark: str = ""
    """Where the rest of the site may be, if that is too uncertain to go there."""


def may_move_to(url: str, target: str) -> bool:
    """Whether the folder to which a start URL redirects is the same site under another name.

    A folder that leads to one above it, or to its host's front page, has been retired: what is there is its host's.
    """
    if not _is_same_host(url, target):
        return False
    old, new = _path(scope_of(url)), _path(scope_of(target))
    if old == new:
        return True
    if old.startswith(new):
        return signs.is_front_path(old.removeprefix(new))
    return not signs.is_front_path(new) or signs.is_front_path(old)


def check_scope(site: Site, page: Page, index: SiteIndex) -> Check[ScopeFinding]:
    """Judge the scope by a start page."""
    if target := _only_target(page):
        return ScopeFinding(remark=f"its start page only leads to {target}; if that is the site, list it instead")
    if site.has_given_scope or page.nofollow:
        return ScopeFinding()
    unowned = [link.url for link in page.links if link.kind == "external" and not index.site_of(link.url)]
    if spellings := _other_cases(site, unowned):
        return ScopeFinding(spellings)

    own = scope_of(page.url)
    is_called_home = bool(_path(own)) and signs.is_home_name(own.split("/")[-2])
    leads_inside = bool(signs.inner_links(page))
    if leads_inside and not is_called_home:
        return ScopeFinding()
    menu = _menu(page)
    # Other editions of a conference are other sites.
    outside = [url for url in menu if not index.site_of(url) and not _is_other_edition(url, own)]
    for folder in _folders_above(own):
        if _is_most(sum(urls.location(url).startswith(folder) for url in outside), menu):
            if not index.has_site_under(folder, besides=site):
                is_parent = folder == _folders_above(own)[0]
                is_sibling = is_called_home and is_parent and bool(_path(folder))
                if is_sibling or (yield from _opens_with(folder, page)):
                    return ScopeFinding((folder,))
            return ScopeFinding() if leads_inside else _leads_outside(folder)
    if leads_inside or not any(link.region == "menu" for link in page.links):
        return ScopeFinding()
    return _other_hosts(own, outside, menu)


def _only_target(page: Page) -> str:
    """A domain that is forwarded "with masking", or parked, is a frame around a page of another host."""
    is_only_a_frame = not page.text and len(page.links) == 1 and page.links[0].kind == "external"
    return page.links[0].url if is_only_a_frame else ""


def _other_cases(site: Site, links: list[str]) -> tuple[str, ...]:
    """Some servers ignore case, so that links say `/meet/` where the start URL says `/Meet/`."""
    spellings: dict[str, None] = {}
    for url in links:
        for prefix in site.scope:
            spelling = f"{urls.location(url)}/"[: len(prefix)]
            if spelling != prefix and spelling.lower() == prefix.lower():
                spellings[spelling] = None
    return tuple(spellings)


def _menu(page: Page) -> list[str]:
    """Where the page's menu leads, each place once. On a page that marks no menu, any link above the footer counts."""
    links = [link for link in page.links if link.region == "menu"]
    links = links or [link for link in page.links if link.region == "body"]
    here = urls.page_key(page.url)
    places = [link.url for link in links if link.kind == "section" or urls.page_key(link.url) != here]
    return [url for url in dict.fromkeys(places) if not urls.is_file(url)]


def _is_most(count: int, menu: list[str]) -> bool:
    return count >= MIN_MENU_LINKS and count * 2 > len(menu)


def _is_other_edition(url: str, own: str) -> bool:
    return _NUMBER.sub("0", f"{urls.location(url)}/").startswith(_NUMBER.sub("0", own))


def _folders_above(prefix: str) -> list[str]:
    """
    >>> _folders_above("example.org/view/meet/")
    ['example.org/view/', 'example.org/']
    """
    names = prefix.rstrip("/").split("/")
    return ["/".join(names[:length]) + "/" for length in range(len(names) - 1, 0, -1)]


def _opens_with(folder: str, page: Page) -> Check[bool]:
    """Whether the folder's own address shows the start page, which proves that the folder is this site's."""
    origin = "/".join(page.url.split("/")[:3])
    url = urls.resolve(origin, f"/{_path(folder)}") or origin
    fetch, shown = yield Probe(url)
    if fetch.location and urls.page_key(fetch.location) == urls.page_key(url):  # it wants no final slash
        fetch, shown = yield Probe(fetch.location)
    if target := fetch.location or (shown and shown.forwards_to()):
        return urls.page_key(target) == urls.page_key(page.url)
    return shown is not None and bool(page.text) and likeness(shown) == likeness(page)


def _other_hosts(own: str, outside: list[str], menu: list[str]) -> ScopeFinding:
    host = _host(own)
    hosts = Counter(_host(urls.location(url)) for url in outside)
    hosts.pop(host, None)
    if _is_most(sum(count for other, count in hosts.items() if other.endswith(f".{host}")), menu):
        return _leads_outside(f"*.{host}")
    for other, count in hosts.items():
        if count >= MIN_LINKS_TO_STRANGER and _is_most(count, menu):
            return _leads_outside(other)
    return ScopeFinding()


def _leads_outside(place: str) -> ScopeFinding:
    return ScopeFinding(remark=f"its menu leads outside its scope; if {place} is the same site, add that to its scope")


def _host(place: str) -> str:
    return place.partition("/")[0]


def _path(place: str) -> str:
    return place.partition("/")[2]


def _is_same_host(url: str, target: str) -> bool:
    host, other = _host(urls.location(url)), _host(urls.location(target))
    is_upgrade = url.startswith("http:") and target.startswith("https:")
    return host == other or (is_upgrade and _PORT.sub("", host) == _PORT.sub("", other))
