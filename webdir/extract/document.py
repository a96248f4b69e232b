"""Parsing a document, and filling in each field of its Page."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import Any

from lxml import etree
from lxml.etree import _Element as Element
from parsel.selector import create_root_node

from webdir import urls
from webdir.extract.layout import Layout
from webdir.extract.links import LinkReader
from webdir.extract.markup import label, lines, squeeze
from webdir.page import Page
from webdir.sites.selectors import compile_selector
from webdir.text.words import KANA

EXTRACTOR_VERSION = 1
"""Raise it when the same HTML would give another Page: stored pages are then fetched anew."""

MAX_TEXT_LENGTH = 2000
MAX_HEADINGS = 20
MAX_NESTING = 512

# libxml2 drops what follows these; browsers carry on.
_EARLY_END = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)
_CRUMB_SEPARATOR = re.compile(r"\s*[>»›→＞|]\s*|(?:^|\s)/(?:\s|$)")
_KANA = re.compile(f"[{KANA}]")
_TOO_DEEP = etree.XPath("/*" * (MAX_NESTING + 1))
_STYLE_TAG = re.compile(r"</?(?:b|big|center|em|font|i|small|span|strong|tt|u)(?=[\s>])[^<>]*+>", re.IGNORECASE)
_UNSTEADY = re.compile(r"<(script|style)\b(?:[^<]++|<(?!/\1))*+(?:</\1\s*>)?", re.IGNORECASE)
_NEVER_SHOWN = ("script", "style", "template", "noframes", "noembed", etree.Comment, etree.ProcessingInstruction)
_KINDS = {tag: tag for tag in ("base", "iframe", "input", "link", "main", "meta", "title")}
_KINDS |= dict.fromkeys(("h1", "h2", "h3", "h4"), "heading")

# That of a Selector indexes every id, and runs Python code for each element touched.
_Parser: Any = partial(etree.HTMLParser, collect_ids=False)
_Found = dict[str, list[Element]]


def extract_page(
    html: str,
    url: str,
    *,
    site: str = "",
    encoding: str = "utf-8",
    ignore: Iterable[str] = (),
    is_inside: Callable[[str], bool] | None = None,
) -> Page:
    """What the page at `url` says of itself, and its links.

    `encoding` is the one that the page came in, and so the one in which its queries are sent. `is_inside` tells
    links within the site from external ones; by default the site is the page's host.
    """
    root, too_deep = _parse(_EARLY_END.sub("", html))
    page = Page(url=url, site=site, size=len(html), has_scripts=next(root.iter("script"), None) is not None)
    ignored = sum(_clear(compile_selector(selector)(root)) for selector in ignore)
    digest = _digest(etree.tostring(root, encoding="unicode") if ignored else html)
    etree.strip_elements(root, *_NEVER_SHOWN, with_tail=False)
    found = _gather(root)
    host = urls.location(url).partition("/")[0] + "/"
    base = next((href for element in found["base"] if (href := element.get("href"))), "")
    reader = LinkReader(url, base, encoding, is_inside or (lambda target: urls.location(target).startswith(host)))
    _read_head(page, found, reader)

    _hide_unshown(found)
    layout = Layout(root)
    page.links = reader.links(root, layout)
    page.skipped = dict(reader.skipped + Counter(nesting=too_deep))
    page.content_hash = digest if any(str(text).strip() for text in root.itertext()) else ""
    page.has_login = any(field.get("type", "").lower() == "password" for field in _content(found["input"], layout))
    page.breadcrumbs = _breadcrumbs(layout)
    page.headings = list(islice(filter(None, map(label, _content(found["heading"], layout))), MAX_HEADINGS))
    page.text = _main_text(root, found, layout)
    page.language = _language(root, page.text)
    return page


def obey_robots(page: Page, directives: str) -> None:
    """Apply the content of a robots meta tag or `X-Robots-Tag` header."""
    # In `max-image-preview: none`, "none" is a value and no directive.
    words = set(re.split(r"[\s,]+", re.sub(r"max-[\w-]+\s*:\s*\w+", "", directives.lower())))
    page.noindex |= not words.isdisjoint({"noindex", "none"})
    page.nofollow |= not words.isdisjoint({"nofollow", "none"})


def _parse(html: str) -> tuple[Element, int]:
    """The tree, and how many of its branches were cut for their depth."""
    root = create_root_node(html, _Parser)
    if not _TOO_DEEP(root):
        return root, 0
    # A long page that opens a <font> on each line and closes none is deep only by accident.
    root = create_root_node(_STYLE_TAG.sub("", html), _Parser)
    return root, _clear(_TOO_DEEP(root))


def _clear(found: object) -> int:
    """Empty the elements that an XPath found, and count them."""
    elements = [element for element in found if isinstance(element, Element)] if isinstance(found, list) else []
    for element in elements:
        element.clear(keep_tail=True)
    return len(elements)


def _digest(markup: str) -> str:
    """Without the scripts, where nonces hide. The ignored parts, where a user can put a clock, are gone already."""
    steady = _UNSTEADY.sub("", markup).encode(errors="replace")
    return hashlib.sha1(steady, usedforsecurity=False).hexdigest()  # the quickest that hashlib has


def _gather(root: Element) -> _Found:
    """In one walk, since each walk of a large tree costs a thirtieth of parsing it."""
    found: _Found = defaultdict(list)
    for element in root.iter(*_KINDS):
        found[_KINDS[str(element.tag)]].append(element)
    return found


def _read_head(page: Page, found: _Found, reader: LinkReader) -> None:
    titles = (title for title in found["title"] if next(title.iterancestors("svg"), None) is None)
    page.title = squeeze(next((title.text for title in titles), ""))
    for meta in found["meta"]:
        name, content = (meta.get("name") or meta.get("property") or "").lower(), meta.get("content", "")
        if name in ("robots", "webdir"):
            obey_robots(page, content)
        elif name == "description" or (name == "og:description" and not page.description):
            page.description = squeeze(content)
    for link in found["link"]:
        rel, href = link.get("rel", "").lower().split(), link.get("href")
        if href and "canonical" in rel:
            page.canonical = reader.resolve(href) or ""
        elif href and "alternate" in rel and (tag := link.get("hreflang")) and (target := reader.resolve(href)):
            page.translations[squeeze(tag, 35).lower()] = target


def _hide_unshown(found: _Found) -> None:
    """A title is no part of the text, but that of an icon may be all that its link says."""
    for title in found["title"]:
        if (icon := title.getparent()) is not None and icon.tag == "svg":
            icon.set("title", squeeze(title.text))
        title.clear(keep_tail=True)
    for frame in found["iframe"]:
        frame.text = None


def _content(elements: list[Element], layout: Layout) -> Iterable[Element]:
    return (element for element in elements if layout.place_of(element).region == "body")


def _breadcrumbs(layout: Layout) -> list[str]:
    trail = next((element for element, region in layout.chrome.items() if region == "breadcrumb"), None)
    if trail is None:
        return []
    crumbs = (squeeze(crumb) for text in trail.itertext() for crumb in _CRUMB_SEPARATOR.split(str(text)))
    return [crumb for crumb in crumbs if any(map(str.isalnum, crumb)) and not crumb.endswith(":")]


def _main_text(root: Element, found: _Found, layout: Layout) -> str:
    marked = found["main"] or (div for div in root.iter("div") if div.get("role") == "main")
    main = next(iter(marked), root)
    shown = lines(main, MAX_TEXT_LENGTH, layout.chrome) or lines(root, MAX_TEXT_LENGTH, layout.chrome)
    return "\n".join(shown)[:MAX_TEXT_LENGTH]


def _language(root: Element, text: str) -> str:
    """The declared language. Kana overrule it, since themes ship with `lang="en"` and stay that way."""
    if len(_KANA.findall(text)) * 20 > len(text):
        return "ja"
    return squeeze(root.get("lang") or root.get("xml:lang"), 35).lower().replace("_", "-")
