"""The links that a browser shows on a page."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice

from lxml.etree import _Element as Element

from webdir import urls
from webdir.extract.layout import Layout
from webdir.extract.markup import MAX_LABEL_LENGTH, all_text, label, squeeze
from webdir.page import Link, LinkKind

MAX_LINKS = 50_000
MAX_ANCHOR_LENGTH = 10_000
REDIRECT_SECONDS = 10
"""A meta refresh that waits longer leaves time to read the page, so it is an ordinary link."""

_REFRESH = re.compile(r"""\s*(\d{1,9})[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(["']?)(.+?)\2?\s*$""", re.I | re.S)


class LinkReader:
    def __init__(self, url: str, base: str, encoding: str, is_inside: Callable[[str], bool]) -> None:
        """`base` is the `href` of the page's `<base>`, or empty."""
        self._key, self._encoding, self._is_inside = urls.page_key(url), encoding, is_inside
        self._base = urls.resolve(url, base, encoding) or url
        self._folder = self._base.partition("?")[0].rpartition("/")[0] + "/"
        self._targets: dict[str, tuple[str, LinkKind, bool] | None] = {}
        self.skipped: Counter[str] = Counter()

    def resolve(self, href: str) -> str | None:
        # Most links resolve alike from every page of a folder, which lets the cache answer.
        href = href.strip()
        needs_page = href[:1] in ("", "?", "#") or href in ("http:", "https:")
        return urls.resolve(self._base if needs_page else self._folder, href, self._encoding)

    def links(self, root: Element, layout: Layout) -> list[Link]:
        elements = root.iter("a", "area", "frame", "iframe", "meta")
        links = list(islice(self._links(elements, layout), MAX_LINKS))
        self.skipped["links per page"] = sum(element.tag != "meta" for element in elements)
        return links

    def _links(self, elements: Iterator[Element], layout: Layout) -> Iterator[Link]:
        for element in elements:
            if (tag := element.tag) == "meta":
                if link := self._refresh(element):
                    yield link
            elif tag in ("frame", "iframe"):
                if link := self._link(element.get("src") or None, "frame"):
                    link.text = squeeze(element.get("title"))
                    yield link
            elif link := self._link(element.get("href"), "page"):
                link.region, link.menu, link.html_list = layout.place_of(element)
                link.text = label(element)
                if len(link.text) > MAX_LABEL_LENGTH / 2 and len(all_text(element)) > MAX_ANCHOR_LENGTH:
                    link.text = ""
                    self.skipped["anchor length"] += 1
                yield link

    def _refresh(self, meta: Element) -> Link | None:
        if meta.get("http-equiv", "").lower() != "refresh" or next(meta.iterancestors("noscript"), None) is not None:
            return None
        match = _REFRESH.match(meta.get("content", "")[: urls.MAX_URL_LENGTH])
        link = self._link(match[3], "page") if match else None
        if match and link and int(match[1]) <= REDIRECT_SECONDS and link.kind in ("page", "external"):
            link.kind = "refresh"
        return link

    def _link(self, href: str | None, kind: LinkKind) -> Link | None:
        if href is None:
            return None
        address, mark, fragment = href.strip().partition("#")
        if mark and not address and fragment in ("", "!"):
            return None  # a hook for a script
        if address not in self._targets:
            self._targets[address] = self._target(address)
        if not (target := self._targets[address]):
            return None
        url, target_kind, is_here = target
        if fragment:
            url = f"{url}#{squeeze(fragment).replace(' ', '%20')}"
        return Link(url, "", "section" if fragment and is_here else kind if target_kind == "page" else target_kind)

    def _target(self, address: str) -> tuple[str, LinkKind, bool] | None:
        if not (url := self.resolve(address)):
            self.skipped["URL length"] += len(address) > urls.MAX_URL_LENGTH and not address.startswith("data:")
            return None
        url = urls.without_fragment(url)
        kind: LinkKind = "external" if not self._is_inside(url) else "document" if urls.is_file(url) else "page"
        return url, kind, urls.page_key(url) == self._key
