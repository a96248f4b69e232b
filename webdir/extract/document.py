"""Parsing a document, and filling in each field of its Page."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from lxml import etree
from lxml.etree import _Element as Element

from webdir import urls
from webdir.extract.layout import Layout
from webdir.extract.links import LinkReader
from webdir.extract.markup import contains, is_within, label, lines, squeeze
from webdir.helpers.internals import parse_html
from webdir.page import Page
from webdir.sites.selectors import compile_selector
from webdir.text.words import KANA

EXTRACTOR_VERSION = 1
"""Raise it when the same HTML would give another Page: stored pages are then fetched anew."""

MAX_TEXT_LENGTH = 2000
MAX_HEADINGS = 20
MAX_NESTING = 512
MAX_LANGUAGE_TAG_LENGTH = 35

# libxml2 drops what follows these; browsers carry on.
_EARLY_END = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)
_CRUMB_SEPARATOR = re.compile(r"\s*[>»›→＞|]\s*|(?:^|\s)/(?:\s|$)")
_KANA = re.compile(f"[{KANA}]")
_TOO_DEEP = etree.XPath("/*" * (MAX_NESTING + 1))
_STYLE_TAG = re.compile(r"</?(?:b|big|center|em|font|i|small|span|strong|tt|u)(?=[\s>])[^<>]*+>", re.IGNORECASE)
_SCRIPT_OR_STYLE = re.compile(r"<(script|style)\b(?:[^<]++|<(?!/\1))*+(?:</\1\s*>)?", re.IGNORECASE)
_NEVER_SHOWN = ("script", "style", "template", "noframes", "noembed", etree.Comment, etree.ProcessingInstruction)
_KINDS = {tag: tag for tag in ("base", "iframe", "input", "link", "main", "meta", "title")}
_KINDS |= dict.fromkeys(("h1", "h2", "h3", "h4"), "heading")

# A Selector's parser is slower: it indexes every id, and runs Python code for each element that is touched.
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
    page = Page(url=url, site=site, size=len(html), has_scripts=contains(root, "script"))
    ignored = sum(_clear(compile_selector(selector)(root)) for selector in ignore)
    digest = _digest(etree.tostring(root, encoding="unicode") if ignored else html)
    etree.strip_elements(root, *_NEVER_SHOWN, with_tail=False)

    found = _gather(root)
    reader = LinkReader(url, _base_href(found), encoding, is_inside or _on_host_of(url))
    page.title = _title(found)
    _read_meta_tags(page, found)
    _read_link_tags(page, found, reader)

    _hide_unshown(found)
    layout = Layout(root)
    page.links = reader.links(root, layout)
    page.skipped = dict(reader.skipped + Counter(nesting=too_deep))
    page.content_hash = digest if _has_text(root) else ""
    page.has_login = any(field.get("type", "").lower() == "password" for field in _in_body(found["input"], layout))
    page.breadcrumbs = _breadcrumbs(layout)
    page.headings = _headings(found, layout)
    page.text = _main_text(root, found, layout)
    page.language = _language(root, page.text)
    return page


def obey_robots(page: Page, directives: str) -> None:
    """Apply the content of a robots meta tag or `X-Robots-Tag` header."""
    # In `max-image-preview: none`, "none" is a value and no directive.
    without_values = re.sub(r"max-[\w-]+\s*:\s*\w+", "", directives.lower())
    words = set(re.split(r"[\s,]+", without_values))
    page.noindex |= not words.isdisjoint({"noindex", "none"})
    page.nofollow |= not words.isdisjoint({"nofollow", "none"})


def _parse(html: str) -> tuple[Element, int]:
    """The tree, and how many of its branches were cut for their depth."""
    root = parse_html(html, _Parser)
    if not _TOO_DEEP(root):
        return root, 0
    # A long page that opens a <font> on each line and closes none is deep only by accident.
    root = parse_html(_STYLE_TAG.sub("", html), _Parser)
    return root, _clear(_TOO_DEEP(root))


def _clear(found: object) -> int:
    """Empty the elements that an XPath found, and count them. An XPath may also give a number or strings."""
    if not isinstance(found, list):
        return 0
    elements = [element for element in found if isinstance(element, Element)]
    for element in elements:
        element.clear(keep_tail=True)
    return len(elements)


def _digest(markup: str) -> str:
    """A hash of the markup. Scripts and styles are left out, since they hold tokens that differ on each request."""
    steady = _SCRIPT_OR_STYLE.sub("", markup).encode(errors="replace")
    return hashlib.sha1(steady, usedforsecurity=False).hexdigest()  # the quickest that hashlib has


def _gather(root: Element) -> _Found:
    """The elements that the fields are read from, by kind. One walk finds all, since a large tree is slow to walk."""
    found: _Found = defaultdict(list)
    for element in root.iter(*_KINDS):
        found[_KINDS[str(element.tag)]].append(element)
    return found


def _on_host_of(url: str) -> Callable[[str], bool]:
    host = urls.location(url).partition("/")[0] + "/"
    return lambda target: urls.location(target).startswith(host)


def _base_href(found: _Found) -> str:
    for base in found["base"]:
        if href := base.get("href"):
            return href
    return ""


def _title(found: _Found) -> str:
    for title in found["title"]:
        if not is_within(title, "svg"):
            return squeeze(title.text)
    return ""


def _read_meta_tags(page: Page, found: _Found) -> None:
    for meta in found["meta"]:
        name = (meta.get("name") or meta.get("property") or "").lower()
        content = meta.get("content", "")
        if name in ("robots", "webdir"):
            obey_robots(page, content)
        elif name == "description" or (name == "og:description" and not page.description):
            page.description = squeeze(content)


def _read_link_tags(page: Page, found: _Found, reader: LinkReader) -> None:
    for link in found["link"]:
        href = link.get("href")
        if not href:
            continue
        relations = link.get("rel", "").lower().split()
        language = link.get("hreflang")
        if "canonical" in relations:
            page.canonical = reader.resolve(href) or ""
        elif "alternate" in relations and language:
            target = reader.resolve(href)
            if target:
                page.translations[squeeze(language, MAX_LANGUAGE_TAG_LENGTH).lower()] = target


def _hide_unshown(found: _Found) -> None:
    """Empty the titles and inline frames, whose content browsers do not show."""
    for title in found["title"]:
        parent = title.getparent()
        if parent is not None and parent.tag == "svg":
            # An icon's title may be the only label of its link, so it is kept as an attribute.
            parent.set("title", squeeze(title.text))
        title.clear(keep_tail=True)
    for frame in found["iframe"]:
        frame.text = None


def _has_text(root: Element) -> bool:
    return any(str(text).strip() for text in root.itertext())


def _in_body(elements: list[Element], layout: Layout) -> Iterable[Element]:
    return (element for element in elements if layout.place_of(element).region == "body")


def _headings(found: _Found, layout: Layout) -> list[str]:
    headings: list[str] = []
    for element in _in_body(found["heading"], layout):
        if text := label(element):
            headings.append(text)
        if len(headings) == MAX_HEADINGS:
            break
    return headings


def _breadcrumbs(layout: Layout) -> list[str]:
    trails = [element for element, region in layout.chrome.items() if region == "breadcrumb"]
    if not trails:
        return []
    crumbs = []
    for text in trails[0].itertext():
        for part in _CRUMB_SEPARATOR.split(str(text)):
            crumb = squeeze(part)
            is_lead_in = crumb.endswith(":")  # "You are here:"
            if any(map(str.isalnum, crumb)) and not is_lead_in:
                crumbs.append(crumb)
    return crumbs


def _main_element(root: Element, found: _Found) -> Element:
    if found["main"]:
        return found["main"][0]
    for div in root.iter("div"):
        if div.get("role") == "main":
            return div
    return root


def _main_text(root: Element, found: _Found, layout: Layout) -> str:
    main = _main_element(root, found)
    shown = lines(main, MAX_TEXT_LENGTH, layout.chrome) or lines(root, MAX_TEXT_LENGTH, layout.chrome)
    return "\n".join(shown)[:MAX_TEXT_LENGTH]


def _language(root: Element, text: str) -> str:
    """The declared language, or Japanese if the text has many kana: themes come with `lang="en"`, and few change it."""
    if len(_KANA.findall(text)) * 20 > len(text):
        return "ja"
    declared = root.get("lang") or root.get("xml:lang")
    return squeeze(declared, MAX_LANGUAGE_TAG_LENGTH).lower().replace("_", "-")
