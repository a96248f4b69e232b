"""Drafting a site list from a page that lists sites, such as a university's page of departments."""

import tomllib
from collections import Counter, defaultdict
from importlib.resources import files
from typing import NamedTuple

from lxml.etree import HTMLParser
from lxml.etree import _Element as Element

from webdir import urls
from webdir.categories import RuleBase
from webdir.categories.dimensions import main_category
from webdir.categories.url_parts import is_address
from webdir.extract.markup import HEADINGS, label, squeeze
from webdir.helpers.internals import parse_html
from webdir.page import Link
from webdir.sites.lists import Entry, sites_of
from webdir.sites.site import Site, scope_of
from webdir.sites.start_urls import is_start_url

MIN_SIBLING_FOLDERS = 3
"""Folders of the page's own host are sites only if it links to this many side by side."""
MAX_NAME_LENGTH = 120

_NOT_SITES = tomllib.loads(files(__package__).joinpath("not_sites.toml").read_text("utf-8"))


class SiteDraft(NamedTuple):
    sites: list[Site]
    left_out: int
    """How many more sites the page's other links would give."""


def draft_sites(html: str, page_url: str, links: list[Link], *, every_link: bool = False) -> SiteDraft:
    """The sites that the links in the page's body lead to or, if there are none, those in its menus."""
    links = [link for link in links if _leads_to_another_folder(link, page_url)]
    chosen = links
    if not every_link:
        in_body = [link for link in links if link.region == "body"]
        in_menus = [link for link in links if link.region == "menu"]
        chosen = _links_to_sites(in_body, page_url) or _links_to_sites(in_menus, page_url)

    first_links: dict[str, Link] = {}
    texts: defaultdict[str, list[str]] = defaultdict(list)
    for link in chosen:
        first_links.setdefault(scope_of(link.url), link)
        texts[scope_of(link.url)].append(link.text)
    names = _names(texts, html, page_url)
    entries = [Entry(urls.permalink(link.url), page_url, names[scope]) for scope, link in first_links.items()]
    all_scopes = {scope_of(link.url) for link in links}
    return SiteDraft(sites_of(entries), len(all_scopes) - len(entries))


def _leads_to_another_folder(link: Link, page_url: str) -> bool:
    if link.kind not in ("page", "external") or urls.is_file(link.url) or not is_start_url(link.url):
        return False
    return not scope_of(page_url).startswith(scope_of(link.url))


def _links_to_sites(links: list[Link], page_url: str) -> list[Link]:
    own_host = _host(page_url)
    own_sites = _sibling_folders([link.url for link in links if _host(link.url) == own_host])
    chosen = []
    for link in links:
        host = _host(link.url)
        is_site = scope_of(link.url) in own_sites if host == own_host else not _is_general_service(host)
        if is_site:
            chosen.append(link)
    return chosen


def _sibling_folders(addresses: list[str]) -> set[str]:
    """The folders that stand side by side under one parent, unless they are the posts of a blog or news section."""
    by_parent: defaultdict[str, set[str]] = defaultdict(set)
    for url in addresses:
        if not urls.is_page_file(url) or urls.is_index(url):
            folder = scope_of(url)
            by_parent[folder.rstrip("/").rpartition("/")[0]].add(folder)
    rulebase = RuleBase.load()

    def type_of(folder: str) -> str:
        return main_category(rulebase.categorize(f"//{folder}").bibliographic or "")

    found: set[str] = set()
    for parent, folders in by_parent.items():
        articles = [folder for folder in folders if type_of(folder) == "article"]
        are_posts = 2 * len(articles) > len(folders) or ("/" in parent and type_of(parent) == "listing")
        if len(folders) >= MIN_SIBLING_FOLDERS and not are_posts:
            found |= folders
    return found


def _host(url: str) -> str:
    return urls.location(url).partition("/")[0]


def _is_general_service(host: str) -> bool:
    is_listed = any(host == known or host.endswith(f".{known}") for known in _NOT_SITES["hosts"])
    return is_listed and host not in _NOT_SITES["but"]


def _names(texts: dict[str, list[str]], html: str, page_url: str) -> dict[str, str]:
    """Each site's name, by scope: the text of a link to it, or else the title of the row or card that has the link.

    A text that leads to several sites, such as "Website", names none of them.
    """
    uses: Counter[str] = Counter()
    for site_texts in texts.values():
        uses.update(set(site_texts))
    names = {}
    for scope, site_texts in texts.items():
        telling = [text for text in site_texts if uses[text] == 1 and _could_be_a_name(text)]
        names[scope] = telling[0] if telling else ""
    if all(names.values()):
        return names
    for scope, item in _items(html, page_url, set(texts)).items():
        names[scope] = names[scope] or _title_of(item, set(texts[scope]))
    return names


def _could_be_a_name(text: str) -> bool:
    is_url = " " not in text and is_address(text)
    return any(map(str.isalpha, text)) and not is_url and len(text) <= MAX_NAME_LENGTH


def _items(html: str, page_url: str, scopes: set[str]) -> dict[str, Element]:
    """For each site, the largest element around its first link that has no link to another of the sites."""
    root = parse_html(html, HTMLParser)
    anchors: dict[str, Element] = {}
    sites_within: defaultdict[Element, set[str]] = defaultdict(set)
    for anchor in root.iter("a"):
        url = urls.resolve(page_url, anchor.get("href", "").strip())
        if url and scope_of(url) in scopes:
            anchors.setdefault(scope_of(url), anchor)
            for ancestor in anchor.iterancestors():
                sites_within[ancestor].add(scope_of(url))
    items: dict[str, Element] = {}
    for scope, anchor in anchors.items():
        items[scope] = anchor
        for ancestor in anchor.iterancestors():
            if len(sites_within[ancestor]) > 1 or ancestor.tag == "body":
                break
            items[scope] = ancestor
    return items


def _title_of(item: Element, link_texts: set[str]) -> str:
    """The heading within the item, or the one just above a bare paragraph, or else the item's first text."""
    texts = [label(heading) for heading in item.iter(*HEADINGS)]
    before = item.getprevious()
    if item.tag in ("a", "p", "dd") and before is not None and before.tag in (*HEADINGS, "dt"):
        texts.append(label(before))
    texts += [squeeze(str(text)) for text in item.itertext()]
    for text in texts:
        if text not in link_texts and _could_be_a_name(text):
            return text.strip(" :：-–—|([")
    return ""
