"""Reducing a page's tree to the few elements that give its text a meaning.

What attributes and styles say is turned into tags here, and lxml then takes out all other inline tags, which leaves
far less for the passage reader to walk. The tree is changed in place.
"""

import re
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache
from itertools import islice

from cssselect import SelectorError
from lxml import etree
from lxml.etree import _Element as Element
from parsel.csstranslator import css2xpath

from webdir.extract.markup import HEADINGS, all_text, contains, label
from webdir.extract.parsing import elements_of
from webdir.helpers.conventions import MARKUP

CONTACT = "webdir-contact"
"""The tag that a `tel:` or `mailto:` link is given."""
MAX_STRIKING_RULES = 20

_DROPPED = "webdir-dropped"
_NO_TEXT = ("audio", "canvas", "datalist", "iframe", "rp", "rt", "select", "svg", "textarea", "title", "video")
_PLAIN_INLINE = frozenset(
    {"a", "abbr", "big", "cite", "code", "em", "font", "i", "img", "input", "ins", "kbd", "label", "link", "mark"}
    | {"meta", "nobr", "q", "ruby", "samp", "small", "span", "sub", "tt", "u", "var", "wbr"}
)
_PANELS = frozenset({"html", "body", "main", "div", "section", "article", "dd", "ul", "ol", "table", "tbody", "tr"})
_TABLE_PARTS = frozenset({"table", "thead", "tbody", "tfoot", "tr"})

_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_STRIKING_STYLE = re.compile(r"text-decoration(?:-line)?\s*:[^;]*line-through")
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|$)", re.DOTALL)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_MEANINGFUL_ATTRIBUTES = frozenset({"class", "data-nosnippet", "hidden", "style"})


class _Meaning(Enum):
    NOT_TO_QUOTE = auto()
    HIDDEN = auto()
    FOR_SCREEN_READERS = auto()
    STRUCK = auto()
    TITLE = auto()


_BY_STYLE = [(_STRIKING_STYLE, _Meaning.STRUCK), (_HIDING_STYLE, _Meaning.HIDDEN)]
_BY_CLASS = [
    (re.compile(MARKUP["unseen"]), _Meaning.FOR_SCREEN_READERS),
    (re.compile(MARKUP["struck"]), _Meaning.STRUCK),
    (re.compile(MARKUP["box_title"]), _Meaning.TITLE),
]


def striking_selectors(root: Element) -> list[str]:
    """The selectors to which the page's own `<style>` gives a line through the text."""
    selectors = []
    for style in root.iter("style"):
        if not style.text or "line-through" not in style.text:
            continue
        for rule in _CSS_COMMENT.sub("", style.text).split("}"):
            before, _, declarations = rule.rpartition("{")
            # A rule with a second brace stands in a condition, such as "@media print".
            if "{" not in before and _STRIKING_STYLE.search(declarations):
                selectors += before.split(",")
    return [selector.strip() for selector in selectors[:MAX_STRIKING_RULES]]


def simplify(root: Element, struck_selectors: Iterable[str], contact_links: Iterable[Element]) -> None:
    for link in contact_links:
        link.tag = CONTACT
    for heading in root.iter(*HEADINGS):
        _prepare_heading(heading)
    for cell_image in root.iter("img"):
        _show_image_in_empty_cell(cell_image)

    for selector in struck_selectors:
        for element in _selected(root, selector):
            _strike(element)
    _apply_attributes(root)

    if root.tag == _DROPPED:
        root.clear()
    etree.strip_elements(root, _DROPPED, *_NO_TEXT, with_tail=False)
    etree.strip_tags(root, *_PLAIN_INLINE)


def _selected(root: Element, selector: str) -> list[Element]:
    try:
        return elements_of(root.xpath(css2xpath(selector)))
    except (SelectorError, etree.XPathError, ValueError):
        return []  # a browser too ignores a rule that it cannot read


def _apply_attributes(root: Element) -> None:
    # The tree must not change while it is walked.
    found = []
    for element in root.iter():
        for name, value in element.items():
            if name in _MEANINGFUL_ATTRIBUTES and (meaning := _meaning(name, value)):
                found.append((element, meaning))

    for element, meaning in found:
        tag = element.tag
        if meaning is _Meaning.STRUCK:
            _strike(element)
        elif meaning is _Meaning.TITLE:
            if tag in ("div", "p") and len(element) <= 1:
                _wrap_content(element, "b")
        elif tag in ("td", "th"):
            element.text, element[:] = None, []  # the cell stays, so that those after it keep their columns
        elif not _is_shown_anyway(element, meaning):
            element.tag = _DROPPED


def _is_shown_anyway(element: Element, meaning: _Meaning) -> bool:
    if meaning is _Meaning.FOR_SCREEN_READERS:
        return element.tag in HEADINGS  # it still says what follows it
    # A tab or an accordion is hidden only until a script, which needs a name for it, shows it.
    has_name = bool(element.get("id") or element.get("class")) or element.tag in ("html", "body")
    return meaning is _Meaning.HIDDEN and element.tag in _PANELS and has_name


@lru_cache(maxsize=1 << 12)
def _meaning(attribute: str, value: str) -> _Meaning | None:
    value = value.lower()
    if attribute == "data-nosnippet":
        return _Meaning.NOT_TO_QUOTE
    if attribute == "hidden":
        return _Meaning.HIDDEN
    for pattern, meaning in _BY_STYLE if attribute == "style" else _BY_CLASS:
        if pattern.search(value):
            return meaning
    return None


def _strike(element: Element) -> None:
    parts = list(element.iter("td", "th")) if element.tag in _TABLE_PARTS else [element]
    for part in parts:
        _wrap_content(part, "s")


def _wrap_content(element: Element, tag: str) -> None:
    wrapper = element.makeelement(tag)
    wrapper.text = _settable(element.text)
    wrapper.extend(list(element))
    element.text = None
    element.append(wrapper)


def _settable(text: str | None) -> str | None:
    """lxml reads control characters, but refuses to write them."""
    return text and _NOT_XML.sub(" ", text)


def _prepare_heading(heading: Element) -> None:
    """Give it the anchor that stands in or beside it, and the `alt` of an image that stands for its words."""
    if not heading.get("id"):
        heading.set("id", _settable(_anchor_near(heading)) or "")
    if contains(heading, "img") and not all_text(heading).strip():
        heading.text = _settable(label(heading))


def _anchor_near(heading: Element) -> str:
    for inner in heading.iterdescendants("a", "span"):
        if anchor := _anchor_of(inner):
            return anchor
    # Go back and outwards for as long as no text stands between.
    element = heading
    for parent in islice(heading.iterancestors(), 4):
        for before in islice(element.itersiblings(preceding=True), 3):
            if (before.tail or "").strip() or len(before) or (before.text or "").strip():
                return ""
            if anchor := _anchor_of(before):
                return anchor
        if (parent.text or "").strip() or parent.index(element) > 3 or parent.tag in ("body", "html"):
            return ""
        if anchor := _anchor_of(parent):
            return anchor
        element = parent
    return ""


def _anchor_of(element: Element) -> str:
    return element.get("id") or (element.get("name", "") if element.tag == "a" else "")


def _show_image_in_empty_cell(image: Element) -> None:
    """A tick in a table of prices is often an image."""
    cell = image.getparent()
    if cell is not None and cell.tag in ("td", "th") and len(cell) == 1 and not all_text(cell).strip():
        cell.text = _settable(image.get("alt"))
