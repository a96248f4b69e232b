"""The links that a browser shows on a page."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree
from lxml.etree import _Element as Element

from webdir import urls
from webdir.extract.layout import Layout
from webdir.extract.markup import MAX_LABEL_LENGTH, all_text, is_within, label, squeeze
from webdir.extract.scripted import handler_target, option_target
from webdir.page import Link, LinkKind

MAX_LINKS = 50_000
MAX_ANCHOR_LENGTH = 10_000
REDIRECT_SECONDS = 10
"""A meta refresh that waits longer leaves time to read the page, so it is an ordinary link."""

# The "shared declarative refresh steps" of the HTML standard.
_REFRESH = re.compile(
    r"""\s* (?: (?P<seconds>[0-9]++) | (?=\.) ) [0-9.]*+
        (?=[;,\s]) \s*+ [;,]?+ \s*+
        (?: url \s*+ = \s*+ )?+
        (?: '(?P<single_quoted>[^']*) | "(?P<double_quoted>[^"]*) | (?P<bare>.*) )
    """,
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_LINK_TAGS = ("a", "area", "frame", "iframe", "meta", "option", "object", "form")
# Asking for the attributes is several times quicker than testing each element for one.
_HANDLERS = etree.XPath("descendant::*/@onclick")


class _Target(NamedTuple):
    url: str
    kind: LinkKind


class LinkReader:
    def __init__(self, url: str, base: str, encoding: str, is_inside: Callable[[str], bool]) -> None:
        """`base` is the `href` of the page's `<base>`, or empty."""
        self._key, self._encoding, self._is_inside = urls.page_key(url), encoding, is_inside
        self._base = urls.resolve(url, base, encoding) or url
        self._folder = self._base.partition("?")[0].rpartition("/")[0] + "/"
        self._targets: dict[str, _Target | None] = {}
        self.skipped: Counter[str] = Counter()
        self.contact_links: list[Element] = []
        """The `tel:` and `mailto:` links that were met. They lead to no page, but are a part of what this one says."""
        self._with_handler: set[Element] = set()

    def resolve(self, href: str) -> str | None:
        # Most links resolve alike from every page of a folder, which lets the cache answer.
        href = href.strip()
        needs_page = href[:1] in ("", "?", "#") or href in ("http:", "https:")
        return urls.resolve(self._base if needs_page else self._folder, href, self._encoding)

    def links(self, root: Element, layout: Layout) -> list[Link]:
        self._with_handler = {handler.getparent() for handler in _HANDLERS(root)}
        # A tag such as <o:p> cannot be asked for by name.
        further_tags = {str(element.tag) for element in self._with_handler if str(element.tag).isalnum()}
        elements = root.iter(*_LINK_TAGS, *further_tags)
        links = list(islice(self._links(elements, layout), MAX_LINKS))
        # What is left of the iterator lay past the limit.
        self.skipped["links per page"] = sum(element.tag in ("a", "area", "frame", "iframe") for element in elements)
        return links

    def _links(self, elements: Iterator[Element], layout: Layout) -> Iterator[Link]:
        for element in elements:
            tag = element.tag
            if tag in ("a", "area"):
                link = self._anchor(element, layout)
            elif tag == "meta":
                link = self._refresh(element)
            elif tag in ("frame", "iframe"):
                link = self._frame(element)
            elif tag == "object":
                link = self._embedded_page(element) or self._scripted(element, layout)
            elif tag == "form":
                link = self._button(element, layout) or self._scripted(element, layout)
            elif tag == "option":
                link = self._labelled(option_target(element), element, layout)
            else:
                link = self._scripted(element, layout)
            if link:
                yield link

    def _anchor(self, element: Element, layout: Layout) -> Link | None:
        href = element.get("href")
        link = self._labelled(href, element, layout)
        if not link and href:
            scheme, _, rest = href.strip().partition(":")
            if scheme.lower() in ("tel", "mailto"):
                self.contact_links.append(element)
            elif scheme.lower() == "javascript":
                link = self._labelled(handler_target(unquote(rest)), element, layout)
        link = link or self._scripted(element, layout)
        relations = element.get("rel")
        if link and relations:
            link.nofollow = "nofollow" in relations.lower().replace(",", " ").split()
        return link

    def _scripted(self, element: Element, layout: Layout) -> Link | None:
        if element not in self._with_handler:
            return None
        link = self._labelled(handler_target(element.get("onclick", "")), element, layout)
        if link and element.tag == "input":
            link.text = link.text or squeeze(element.get("value"))
        return link

    def _labelled(self, href: str | None, element: Element, layout: Layout) -> Link | None:
        link = self._link(href, "page")
        if not link:
            return None
        link.region, link.menu, link.html_list = layout.place_of(element)
        link.text = label(element)
        # An <a> that was never closed holds the rest of the page. Measuring is slow, so only long labels are checked.
        if len(link.text) > MAX_LABEL_LENGTH / 2 and len(all_text(element)) > MAX_ANCHOR_LENGTH:
            link.text = ""
            self.skipped["anchor length"] += 1
        return link

    def _frame(self, element: Element) -> Link | None:
        link = self._link(element.get("src") or None, "frame")
        if link:
            link.text = squeeze(element.get("title"))
        return link

    def _embedded_page(self, element: Element) -> Link | None:
        """An `<object>` that shows a page is a frame."""
        address = element.get("data", "")
        is_page = element.get("type") == "text/html" or address.lower().endswith((".html", ".htm"))
        return self._link(address or None, "frame") if is_page else None

    def _button(self, form: Element, layout: Layout) -> Link | None:
        """A form that sends nothing is a link in the shape of a button."""
        controls = list(islice(form.iter("input", "button", "select", "textarea"), 2))
        if form.get("method", "get").lower() != "get" or len(controls) != 1 or controls[0].get("name"):
            return None
        if controls[0].tag != "button" and controls[0].get("type", "").lower() not in ("submit", "image"):
            return None
        link = self._labelled(form.get("action") or None, controls[0], layout)
        if link:
            link.text = link.text or squeeze(controls[0].get("value"))
        return link

    def _refresh(self, meta: Element) -> Link | None:
        if meta.get("http-equiv", "").lower() != "refresh" or is_within(meta, "noscript"):
            return None
        match = _REFRESH.match(meta.get("content", "")[: urls.MAX_URL_LENGTH])
        if not match:
            return None
        address = match["single_quoted"] or match["double_quoted"] or match["bare"]
        link = self._link(address or None, "page")
        if link and link.kind in ("page", "external") and float(match["seconds"] or 0) <= REDIRECT_SECONDS:
            link.kind = "refresh"
        return link

    def _link(self, href: str | None, kind: LinkKind) -> Link | None:
        """`kind` is what the link is if it leads to another page of the site."""
        if href is None:
            return None
        address, mark, fragment = href.strip().partition("#")
        if mark and not address and fragment in ("", "!"):
            return None  # "#" and "#!" are there for a script to act on
        if address not in self._targets:
            self._targets[address] = self._target(address)
        target = self._targets[address]
        if not target:
            return None
        if target.kind != "page":
            kind = target.kind
        if not fragment:
            return Link(target.url, "", kind)
        url = f"{target.url}#{squeeze(fragment).replace(' ', '%20')}"
        return Link(url, "", "section" if urls.page_key(target.url) == self._key else kind)

    def _target(self, address: str) -> _Target | None:
        url = self.resolve(address)
        if not url:
            self.skipped["URL length"] += len(address) > urls.MAX_URL_LENGTH and not address.startswith("data:")
            return None
        url = urls.without_fragment(url)
        kind: LinkKind = "page"
        if not self._is_inside(url):
            kind = "external"
        elif urls.is_file(url):
            kind = "document"
        return _Target(url, kind)
