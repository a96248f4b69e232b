"""Parsing a document, and filling in each field of its Page."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from lxml import etree
from lxml.etree import _Element as Element

from webdir import urls
from webdir.extract.layout import Layout
from webdir.extract.links import LinkReader
from webdir.extract.markup import contains, is_within, label, lines, squeeze
from webdir.extract.parsing import MAX_NESTING as MAX_NESTING
from webdir.extract.parsing import clear, digest, parse
from webdir.extract.passages import read_passages
from webdir.extract.simplify import simplify, striking_selectors
from webdir.page import Page
from webdir.page.content import Content
from webdir.sites.selectors import compile_selector
from webdir.text.words import KANA

EXTRACTOR_VERSION = 2
"""Raise it when the same HTML would give another Page: stored pages are then fetched anew."""

MAX_TEXT_LENGTH = 2000
MAX_HEADINGS = 20
MAX_LANGUAGE_TAG_LENGTH = 35
MAX_JSON_LD_LENGTH = 50_000
MAX_JSON_LD_NESTING = 30

_CRUMB_SEPARATOR = re.compile(r"\s*[>»›→＞|]\s*|(?:^|\s)/(?:\s|$)")
_KANA = re.compile(f"[{KANA}]")
_MAX_SNIPPET = re.compile(r"max-snippet\s*:\s*([0-9]{1,9})", re.IGNORECASE)
# A comma ends the date, unless it follows the day of the week.
_UNAVAILABLE_AFTER = re.compile(r"unavailable_after\s*:\s*((?:[a-z]+,)?[^,;]+)", re.IGNORECASE)
_COUNT_WITHHELD = etree.XPath("count(//@data-nosnippet)")
_NEVER_SHOWN = ("script", "style", "template", "noframes", "noembed", etree.Comment, etree.ProcessingInstruction)
_KINDS = {tag: tag for tag in ("base", "iframe", "input", "link", "main", "meta", "textarea", "title")}
_KINDS |= dict.fromkeys(("h1", "h2", "h3", "h4"), "heading")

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
    root, too_deep = parse(html)
    page = Page(url=url, site=site, size=len(html), has_scripts=contains(root, "script"))
    ignored = sum(clear(compile_selector(selector)(root)) for selector in ignore)
    content_hash = digest(etree.tostring(root, encoding="unicode") if ignored else html)
    json_ld = _json_ld(root)
    struck_selectors = striking_selectors(root)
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
    page.content_hash = content_hash if _has_text(root) else ""
    page.has_login = any(field.get("type", "").lower() == "password" for field in _in_body(found["input"], layout))
    page.breadcrumbs = _breadcrumbs(layout)
    page.headings = _headings(found, layout)
    page.text = _main_text(root, found, layout)
    page.language = _language(root, page.text)
    page.has_form = _has_form(found, layout)

    withheld = int(_COUNT_WITHHELD(root))
    # This comes last, since it takes the tree apart.
    content = _content(root, page, layout, struck_selectors, reader.contact_links)
    content.json_ld, content.withheld = json_ld, withheld
    page.content = content
    return page


def obey_robots(page: Page, directives: str) -> None:
    """Apply the content of a robots meta tag or `X-Robots-Tag` header. Where they differ, the strictest holds."""
    # In `max-image-preview: none`, "none" is a value and no directive.
    without_values = re.sub(r"max-[\w-]+\s*:\s*\w+", "", directives.lower())
    words = set(re.split(r"[\s,;]+", without_values))
    page.noindex |= not words.isdisjoint({"noindex", "none"})
    page.nofollow |= not words.isdisjoint({"nofollow", "none"})

    # `max-snippet: -1` sets no limit, and the pattern does not match it.
    limits = [int(length) for length in _MAX_SNIPPET.findall(directives)]
    if "nosnippet" in words:
        limits.append(0)
    if page.max_snippet is not None:
        limits.append(page.max_snippet)
    page.max_snippet = min(limits, default=None)

    moments = [page.unavailable_after, *map(_moment, _UNAVAILABLE_AFTER.findall(directives))]
    page.unavailable_after = min(filter(None, moments), default="")
    page.noindex |= page.has_expired()


def _moment(written: str) -> str:
    """A date in the form of ISO 8601, RFC 822 or RFC 850 as ISO 8601 in UTC, or nothing if it cannot be read."""
    written = written.strip()
    with_time = written if ":" in written else f"{written} 00:00"
    for read, text in ((datetime.fromisoformat, written), (parsedate_to_datetime, with_time)):
        with suppress(ValueError, OverflowError):
            moment = read(text)
            return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).isoformat(timespec="seconds")
    return ""


def _json_ld(root: Element) -> list[Any]:
    values = []
    room = MAX_JSON_LD_LENGTH
    for script in root.iter("script"):
        is_json_ld = script.get("type", "").strip().lower().startswith("application/ld+json")
        if not is_json_ld or not script.text or len(script.text) > room:
            continue
        room -= len(script.text)
        # Search engines skip a script that is not JSON too. Line breaks within strings are common, and harmless.
        with suppress(ValueError, RecursionError):
            value = json.loads(script.text, strict=False)
            if _nests_within(value, MAX_JSON_LD_NESTING):
                values.append(value)
    return values


def _nests_within(value: object, depth: int) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, list):
        return True
    return depth > 0 and all(_nests_within(inner, depth - 1) for inner in value)


def _content(root: Element, page: Page, layout: Layout, struck: list[str], contact_links: list[Element]) -> Content:
    with_contact = {ancestor for link in contact_links for ancestor in link.iterancestors()}
    clear([element for element in layout.mere_navigation() if element not in with_contact])
    simplify(root, struck, contact_links)
    return read_passages(root, layout, {link.text for link in page.links})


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


def _has_form(found: _Found, layout: Layout) -> bool:
    fields = [field for field in found["input"] if field.get("type", "").lower() in ("password", "email", "tel")]
    return any(True for _ in _in_body(fields + found["textarea"], layout))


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
