"""From HTML to a Page."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice

from lxml import etree
from lxml.etree import _Element as Element
from parsel import Selector

from webdir import urls
from webdir.crawl.layout import Layout, text_length
from webdir.crawl.links import LinkReader
from webdir.crawl.markup import label, lines, squeeze
from webdir.crawl.selectors import compile_selector
from webdir.page import Page

EXTRACTOR_VERSION = 1
"""Raise it when the same HTML would give another Page: stored pages are then fetched anew."""

MAX_TEXT_LENGTH = 2000
MAX_HEADINGS = 20
MAX_NESTING = 512

# libxml2 drops what follows these; browsers carry on.
_EARLY_END = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)
_CRUMB_SEPARATOR = re.compile(r"\s*[>»›→＞|]\s*|(?:^|\s)/(?:\s|$)")
_KANA = re.compile("[\u3041-\u30fa]")
_TOO_DEEP = etree.XPath("/*" * (MAX_NESTING + 1))
_MAIN = etree.XPath("(//main | //div[@role='main'])[1]")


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
    root: Element = Selector(text=_EARLY_END.sub("", html), type="html").root
    root.getroottree().parser.set_element_class_lookup()  # lxml.html would run Python code for each element touched
    page = Page(url=url, site=site, size=len(html), has_scripts=next(root.iter("script"), None) is not None)
    too_deep = _clear(_TOO_DEEP(root))
    _prune(root, ignore)
    # Without the scripts, where nonces hide, and the ignored parts, where a user can put a clock or a counter.
    digest = hashlib.blake2b(etree.tostring(root, encoding="utf-8"), digest_size=16).hexdigest()
    etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction)
    host = urls.location(url).partition("/")[0] + "/"
    reader = LinkReader(root, url, encoding, is_inside or (lambda target: urls.location(target).startswith(host)))
    _read_head(page, root, reader)

    _strip_titles(root)
    shown = text_length(root)
    layout = Layout(root, shown)
    page.links = reader.links(layout)
    page.skipped = dict(reader.skipped + Counter(nesting=too_deep))
    page.content_hash = digest if shown else ""
    page.has_login = any(field.get("type", "").lower() == "password" for field in _content(root, layout, "input"))
    page.breadcrumbs = _breadcrumbs(layout)
    headings = filter(None, map(label, _content(root, layout, "h1", "h2", "h3", "h4")))
    page.headings = list(islice(headings, MAX_HEADINGS))
    page.text = _main_text(root, layout)
    page.language = _language(root, page.text)
    return page


def obey_robots(page: Page, directives: str) -> None:
    """Apply the content of a robots meta tag or `X-Robots-Tag` header."""
    # In `max-image-preview: none`, "none" is a value and no directive.
    words = set(re.split(r"[\s,]+", re.sub(r"max-[\w-]+\s*:\s*\w+", "", directives.lower())))
    page.noindex |= not words.isdisjoint({"noindex", "none"})
    page.nofollow |= not words.isdisjoint({"nofollow", "none"})


def _clear(found: object) -> int:
    """Empty the elements that an XPath found, and count them."""
    elements = [element for element in found if isinstance(element, Element)] if isinstance(found, list) else []
    for element in elements:
        element.clear(keep_tail=True)
    return len(elements)


def _prune(root: Element, ignore: Iterable[str]) -> None:
    for selector in ignore:
        _clear(compile_selector(selector)(root))
    for frame in root.iter("iframe"):
        frame.text = None
    etree.strip_elements(root, "script", "style", "template", "noframes", "noembed", with_tail=False)


def _read_head(page: Page, root: Element, reader: LinkReader) -> None:
    titles = (title for title in root.iter("title") if next(title.iterancestors("svg"), None) is None)
    page.title = squeeze(next((title.text for title in titles), ""))
    for meta in root.iter("meta"):
        name, content = (meta.get("name") or meta.get("property") or "").lower(), meta.get("content", "")
        if name in ("robots", "webdir"):
            obey_robots(page, content)
        elif name == "description" or (name == "og:description" and not page.description):
            page.description = squeeze(content)
    for link in root.iter("link"):
        rel, href = link.get("rel", "").lower().split(), link.get("href")
        if href and "canonical" in rel:
            page.canonical = reader.resolve(href) or ""
        elif href and "alternate" in rel and (tag := link.get("hreflang")) and (target := reader.resolve(href)):
            page.translations[squeeze(tag, 35).lower()] = target


def _strip_titles(root: Element) -> None:
    """A title is no part of the text, but that of an icon may be all that its link says."""
    for title in root.iter("title"):
        if (icon := title.getparent()) is not None and icon.tag == "svg":
            icon.set("title", squeeze(title.text))
    etree.strip_elements(root, "title", with_tail=False)


def _content(root: Element, layout: Layout, *tags: str) -> Iterable[Element]:
    return (element for element in root.iter(*tags) if layout.place_of(element).region == "body")


def _breadcrumbs(layout: Layout) -> list[str]:
    trail = next((element for element, region in layout.chrome.items() if region == "breadcrumb"), None)
    if trail is None:
        return []
    crumbs = (squeeze(crumb) for text in trail.itertext() for crumb in _CRUMB_SEPARATOR.split(str(text)))
    return [crumb for crumb in crumbs if any(map(str.isalnum, crumb)) and not crumb.endswith(":")]


def _main_text(root: Element, layout: Layout) -> str:
    marked = _MAIN(root)
    main = marked[0] if isinstance(marked, list) and marked and isinstance(marked[0], Element) else root
    found = lines(main, MAX_TEXT_LENGTH, layout.chrome) or lines(root, MAX_TEXT_LENGTH, layout.chrome)
    return "\n".join(found)[:MAX_TEXT_LENGTH]


def _language(root: Element, text: str) -> str:
    """The declared language. Kana overrule it, since themes ship with `lang="en"` and stay that way."""
    if len(_KANA.findall(text)) * 20 > len(text):
        return "ja"
    return squeeze(root.get("lang") or root.get("xml:lang"), 35).lower().replace("_", "-")
