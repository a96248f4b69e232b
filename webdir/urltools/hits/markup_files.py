"""The hits in HTML and XML: a saved page's links, a browser's bookmarks, or a sitemap's pages."""

import base64
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO
from urllib.parse import parse_qs, unquote, urlsplit

from lxml import etree

from webdir import urls
from webdir.categories.url_parts import is_address
from webdir.errors import WebdirError
from webdir.extract.document import extract_page
from webdir.page import Link, Page
from webdir.sites.url_tables import Records, Warn
from webdir.urltools.hits.hit import Hit

_NOWHERE = "http://saved-page.invalid/"
_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(https?://\S+)")  # Left by Chrome and Edge.
# The paths through which Google and DuckDuckGo send a click, with the parameters that hold its target.
_TARGET_PARAMETERS = {"/url": ("q", "url"), "/l/": ("uddg",)}
_BING_PATH = "/ck/a"
_YAHOO_TARGET = re.compile(r"/RU=([^/]+)/R[KS]=")


def saved_page(html: str, page_url: str) -> Page:
    """The page, at its address as given, or else as it states it."""
    saved_from = _SAVED_FROM.search(html)
    page = extract_page(html, page_url or (saved_from[1] if saved_from else _NOWHERE))
    if page.url == _NOWHERE and page.canonical and not page.canonical.startswith(_NOWHERE):
        return extract_page(html, page.canonical)
    return page


def outgoing_links(page: Page, warn: Warn) -> list[Link]:
    """The links that leave the page, each with the URL at which a click ends."""
    links = [replace(link, url=click_target(link.url)) for link in page.links if link.kind != "section"]
    relative = sum(link.url.startswith(_NOWHERE) for link in links)
    if relative:
        warn(f"{relative} of its links are relative, and need the page's address: give it with --base-url")
    for limit, count in page.skipped.items():
        if count:
            warn(f"{count} of its parts were left out, past the limit on {limit}")
    return [link for link in links if not link.url.startswith(_NOWHERE) and is_address(link.url)]


def link_hits(html: str, page_url: str, warn: Warn) -> Iterator[Hit]:
    for link in outgoing_links(saved_page(html, page_url), warn):
        yield Hit(link.url, link.text, link=link)


def click_target(url: str) -> str:
    """The URL inside a search engine's wrapper, or else the URL itself.

    >>> click_target("https://www.google.com/url?q=https://example.org/a%3Fb%3D1&sa=U")
    'https://example.org/a?b=1'
    """
    for target in _wrapped_in(url):
        if target.startswith(("http://", "https://")):
            return urls.resolve(target, target) or url
    return url


def _wrapped_in(url: str) -> list[str]:
    parts = urlsplit(url)
    parameters = parse_qs(parts.query)
    if parts.path == _BING_PATH:
        return [_from_base64(value.removeprefix("a1")) for value in parameters.get("u", ())]
    targets = [unquote(target) for target in _YAHOO_TARGET.findall(parts.path)]
    for name in _TARGET_PARAMETERS.get(parts.path, ()):
        targets += parameters.get(name, ())
    return targets


def _from_base64(text: str) -> str:
    try:
        return base64.urlsafe_b64decode(text + "==").decode()
    except ValueError:
        return ""


def sitemap_records(file: IO[bytes]) -> Records:
    """Read as a stream, since a sitemap may be 50 MB."""
    try:
        for _, entry in etree.iterparse(file, tag="{*}url", resolve_entities=False):
            yield f"line {entry.sourceline}", {"url": entry.findtext("{*}loc") or ""}
            entry.clear()
    except etree.XMLSyntaxError as error:
        raise WebdirError(f"the sitemap is not valid XML: {error.msg}") from error
