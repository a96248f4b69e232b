"""Where on its page a link stands: in which region, under which menu labels, in which list."""

import re
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from lxml.etree import _Element as Element

from webdir.extract.markup import HEADINGS, all_text, contains, is_within, label, squeeze, text_length
from webdir.helpers.conventions import MARKUP
from webdir.page import Region
from webdir.page.content import Area

MAX_MENU_DEPTH = 6
MAX_MENU_LABEL_LENGTH = 60
MAX_BREADCRUMB_LENGTH = 400
MIN_TEXT_IN_MENU = 8

_NAMED_REGIONS: list[tuple[Region, re.Pattern[str]]] = [
    ("breadcrumb", re.compile(MARKUP["breadcrumb"])),
    ("footer", re.compile(MARKUP["footer"])),
    ("menu", re.compile(MARKUP["menu"])),
]
_ROLES: dict[str, Region] = {
    **dict.fromkeys(("nav", "navigation", "menu", "menubar", "header", "banner", "aside"), "menu"),
    **dict.fromkeys(("footer", "contentinfo"), "footer"),
}
_MENU_HEADING = re.compile(MARKUP["menu_heading"])
_SIDEBAR = re.compile(MARKUP["sidebar"])
_DROP_DOWN = re.compile(MARKUP["drop_down"])
_LISTS = frozenset({"ul", "ol", "dl", "menu"})
_HEADING_TAGS = frozenset({*HEADINGS, "dt", "summary"})
_GROUPS = _LISTS | {"div", "nav", "dd", "section"}


class Place(NamedTuple):
    region: Region = "body"
    menu: tuple[str, ...] = ()
    html_list: int | None = None


class Layout:
    """The places of one page. Each is worked out from its parent's, and only for elements that hold a link."""

    def __init__(self, root: Element) -> None:
        self.chrome: dict[Element, Region] = {}
        """The outermost elements of the menus, footers and breadcrumbs met so far."""
        self._root = root
        self._places = dict.fromkeys([None, root, *root.iterchildren("body")], Place())
        self._headings: dict[Element, str] = {}
        self._lists = 0
        self._unlinked_lengths: dict[Element, int] = {}

    @cached_property
    def _page_length(self) -> int:
        return text_length(self._root)

    def place_of(self, element: Element) -> Place:
        # Climb to the nearest ancestor whose place is known, and then work out those on the way back down.
        places = self._places
        unplaced = []
        ancestor = element.getparent()
        while ancestor not in places:
            assert ancestor is not None
            unplaced.append(ancestor)
            ancestor = ancestor.getparent()
        place = places[ancestor]
        for inner in reversed(unplaced):
            place = places[inner] = self._enter(place, inner)
        if place.region == "body" and element.tag == "a":
            return place
        return self._enter(place, element)

    def _enter(self, outer: Place, element: Element) -> Place:
        """The place of an element, given its parent's."""
        region = outer.region
        if region == "body":
            return self._enter_from_body(outer, element)
        if region == "breadcrumb":
            return outer
        tag = element.tag
        if region == "menu" and tag != "a" and _named_region(element) == "breadcrumb":
            self.chrome[element] = "breadcrumb"
            return Place("breadcrumb")
        above = _group_label(element) if tag in _GROUPS else ""
        above = above or self._heading_above(element)
        return Place(outer.region, _extended(outer.menu, above)) if above else outer

    def _enter_from_body(self, outer: Place, element: Element) -> Place:
        tag = element.tag
        is_unmarked = tag == "a" or (tag not in _ROLES and not element.keys())
        region = None if is_unmarked else self._region(element)
        if region:
            self.chrome[element] = region
            above = _group_label(element) if tag in _LISTS else ""
            return Place(region, _extended((), above))
        if tag not in _LISTS:
            return outer
        self._lists += 1
        if outer.html_list is None:
            return Place("body", (), self._lists)
        # Older sites mark no menu, but still nest its lists.
        return Place("body", _extended(outer.menu, _group_label(element)), self._lists)

    def _region(self, element: Element) -> Region | None:
        """The region that the element is marked as, if its content agrees: `has-sidebar` may wrap a whole page."""
        region = _named_region(element)
        if not region:
            return None
        length = text_length(element)
        if region == "breadcrumb":
            return region if length < MAX_BREADCRUMB_LENGTH else None
        linked = sum(map(text_length, element.iter("a")))
        unlinked = self._unlinked_lengths[element] = length - linked
        if self._wraps_page(element, unlinked):
            return None
        if region == "footer" or element.tag == "nav":
            return region
        return region if linked >= unlinked else None

    def _wraps_page(self, element: Element, length: int) -> bool:
        is_most_of_page = length > 200 and length > self._page_length * 0.6
        return is_most_of_page or next(element.iterdescendants("main"), None) is not None

    def mere_navigation(self) -> list[Element]:
        """The breadcrumbs, and the menus that have next to no text beside their links."""
        found = []
        for element, region in self.chrome.items():
            has_only_links = region == "menu" and self._unlinked_lengths[element] < MIN_TEXT_IN_MENU
            if region == "breadcrumb" or (has_only_links and not _is_article_header(element)):
                found.append(element)
        return found

    def area_of(self, element: Element) -> Area | None:
        """The area that begins with this element of the body, if one does. Ask only once all links are placed."""
        get = element.get
        named = _area_named(str(element.tag), get("role"), get("class"), get("id"))
        if named == "sidebar":
            wraps_content = contains(element, "h1") or self._wraps_page(element, text_length(element))
            if element in self.chrome or not wraps_content:
                return "sidebar"
        region = self.chrome.get(element)
        if region == "menu":
            return None if _is_article_header(element) else "menu"
        # A footer without links is not among the chrome.
        if region == "footer" or (named == "footer" and self._region(element)):
            return "footer"
        return None

    def _heading_above(self, element: Element) -> str:
        """The heading in force in a flat menu, where headings and links are siblings."""
        if _is_heading(element):
            return ""
        heading = ""
        sibling = element.getprevious()
        while sibling is not None:
            if sibling in self._headings:
                heading = self._headings[sibling]
                break
            if _is_heading(sibling):
                heading = _short_label(sibling)
                break
            sibling = sibling.getprevious()
        self._headings[element] = heading
        return heading


def _extended(menu: tuple[str, ...], above: str) -> tuple[str, ...]:
    """The menu's labels with one more, unless that is empty, repeats the last or is one too many."""
    if not above or menu[-1:] == (above,) or len(menu) >= MAX_MENU_DEPTH:
        return menu
    return (*menu, above)


def _group_label(group: Element) -> str:
    """The label just before a group of links, such as the link or button that drops it down."""
    for sibling in group.itersiblings(preceding=True):
        if sibling.tag in _LISTS or (sibling.tag == group.tag and not _is_label_of(sibling, group)):
            return ""
        if _is_arrow_beside_link(sibling):
            continue
        is_image_link = sibling.tag == "a" and len(sibling) > 0
        if is_image_link or all_text(sibling).strip():
            return _short_label(sibling) if _is_label_of(sibling, group) else ""
    parent = group.getparent()
    if parent is None or parent.tag != "li":
        return ""
    return squeeze(parent.text, MAX_MENU_LABEL_LENGTH)


def _is_arrow_beside_link(element: Element) -> bool:
    if element.tag not in ("button", "label", "span"):
        return False
    before = element.getprevious()
    return before is not None and before.tag == "a"


def _is_article_header(element: Element) -> bool:
    """An article's title and date are often links, which makes its header look like a menu."""
    return element.tag == "header" and is_within(element, "article")


@lru_cache(maxsize=1 << 12)
def _area_named(tag: str, role: str | None, classes: str | None, id_: str | None) -> Area | None:
    if _region_named(tag, role, classes, id_) == "footer":
        return "footer"
    is_sidebar = tag == "aside" or role == "complementary" or _SIDEBAR.search(f"{classes} {id_}".lower())
    return "sidebar" if is_sidebar else None


def _named_region(element: Element) -> Region | None:
    if not element.keys():
        return _ROLES.get(str(element.tag))
    get = element.get
    return _region_named(str(element.tag), get("role"), get("class"), get("id"), get("aria-label"))


@lru_cache(maxsize=1 << 14)
def _region_named(tag: str, role: str | None, *names: str | None) -> Region | None:
    if tag in ("main", "article", "span", "p", "li", *HEADINGS) and "crumb" not in str(names):
        return None
    name = " ".join(filter(None, names)).lower()
    for region, pattern in _NAMED_REGIONS:
        if pattern.search(name):
            # A footer or a breadcrumb trail is often a <nav>, so its name counts for more than its role.
            return _ROLES.get(role or tag, region) if region == "menu" else region
    return _ROLES.get(role or tag)


def _is_label_of(sibling: Element, group: Element) -> bool:
    """Whether the sibling is the group's label, and not merely the item before it."""
    links = list(islice(sibling.iter("a"), 2))
    if len(links) > 1:
        return False
    if not links or _is_heading(sibling):
        return True
    leads_nowhere = links[0].get("href", "#").startswith(("#", "javascript:"))
    return leads_nowhere or _is_submenu(group)


def _is_submenu(group: Element) -> bool:
    parent = group.getparent()
    if parent is None:
        return False
    if parent.tag in ("li", "details") or parent.tag in _LISTS:
        return True
    return bool(_DROP_DOWN.search(f"{group.get('class', '')} {parent.get('class', '')}"))


def _is_heading(element: Element) -> bool:
    if element.tag in _HEADING_TAGS:
        return True
    return _names_heading(element.get("class")) and not contains(element, "a")


@lru_cache(maxsize=1 << 12)
def _names_heading(classes: str | None) -> bool:
    return bool(classes and _MENU_HEADING.search(classes))


def _short_label(element: Element) -> str:
    text = label(element)
    return text if len(text) <= MAX_MENU_LABEL_LENGTH else ""
