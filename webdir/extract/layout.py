"""Where on its page a link stands: in which region, under which menu labels, in which list."""

import re
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from lxml.etree import _Element as Element

from webdir.extract.markup import HEADINGS, all_text, label, squeeze
from webdir.helpers.conventions import MARKUP
from webdir.page import Region

MAX_MENU_DEPTH = 6
MAX_MENU_LABEL_LENGTH = 60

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
_DROP_DOWN = re.compile(MARKUP["drop_down"])
_LISTS = frozenset({"ul", "ol", "dl", "menu"})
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

    @cached_property
    def _page_length(self) -> int:
        return _text_length(self._root)

    def place_of(self, element: Element) -> Place:
        places, unplaced = self._places, []
        ancestor = element.getparent()
        while not (place := places.get(ancestor)):
            assert ancestor is not None
            unplaced.append(ancestor)
            ancestor = ancestor.getparent()
        while unplaced:
            inner = unplaced.pop()
            place = places[inner] = self._enter(place, inner)
        return place if place.region == "body" and element.tag == "a" else self._enter(place, element)

    def _enter(self, outer: Place, element: Element) -> Place:
        tag = element.tag
        if outer.region == "body":
            if tag != "a" and (region := self._region(element)):
                self.chrome[element] = region
                return Place(region, self._under((), self._opener(element)) if tag in _LISTS else ())
            if tag in _LISTS:
                self._lists += 1
                # Older sites mark no menu, but still nest its lists.
                nested = outer.html_list is not None
                return Place("body", self._under(outer.menu, self._opener(element)) if nested else (), self._lists)
            return outer
        if outer.region == "menu" and tag != "a" and _named_region(element) == "breadcrumb":
            self.chrome[element] = "breadcrumb"
            return Place("breadcrumb")
        if outer.region == "breadcrumb":
            return outer
        above = (tag in _GROUPS and self._opener(element)) or self._heading_above(element)
        return Place(outer.region, self._under(outer.menu, above)) if above else outer

    def _region(self, element: Element) -> Region | None:
        """The region that the element is marked as, if its content agrees: `has-sidebar` may wrap a whole page."""
        if not (region := _named_region(element)):
            return None
        length = _text_length(element)
        if region == "breadcrumb":
            return region if length < 400 else None
        linked = sum(map(_text_length, element.iter("a")))
        is_most_of_page = length - linked > 200 and length - linked > self._page_length * 0.6
        if is_most_of_page or next(element.iterdescendants("main"), None) is not None:
            return None
        if region == "footer" or element.tag == "nav":
            return region
        return region if linked >= length * 0.5 else None

    @staticmethod
    def _under(menu: tuple[str, ...], above: str) -> tuple[str, ...]:
        return (*menu, above) if above and menu[-1:] != (above,) and len(menu) < MAX_MENU_DEPTH else menu

    @staticmethod
    def _opener(group: Element) -> str:
        """The label just before a group of links, such as the link or button that drops it down."""
        for sibling in group.itersiblings(preceding=True):
            if sibling.tag in _LISTS or (sibling.tag == group.tag and not _opens(sibling, group)):
                return ""
            if sibling.tag in ("button", "label", "span") and sibling.getprevious() is not None:
                before = sibling.getprevious()
                if before is not None and before.tag == "a":
                    continue  # the arrow beside a link
            if all_text(sibling).strip() or (sibling.tag == "a" and len(sibling)):
                return _short_label(sibling) if _opens(sibling, group) else ""
        parent = group.getparent()
        return "" if parent is None or parent.tag != "li" else squeeze(parent.text, MAX_MENU_LABEL_LENGTH)

    def _heading_above(self, element: Element) -> str:
        """The heading in force in a flat menu, where headings and links are siblings."""
        heading = ""
        if not _is_heading(element):
            for sibling in element.itersiblings(preceding=True):
                if _is_heading(sibling):
                    heading = _short_label(sibling)
                    break
                if sibling in self._headings:
                    heading = self._headings[sibling]
                    break
        self._headings[element] = heading
        return heading


def _text_length(element: Element) -> int:
    """Without the spaces. Counting those is several times quicker than splitting at them."""
    text = all_text(element)
    return 0 if text.isspace() else len(text) - sum(map(text.count, " \n\r\t\xa0\u3000"))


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
    named = next((region for region, pattern in _NAMED_REGIONS if pattern.search(name)), None)
    return named if named in ("breadcrumb", "footer") else _ROLES.get(role or tag, named)


def _opens(sibling: Element, group: Element) -> bool:
    """Whether the sibling is the group's label, and not merely the item before it."""
    links = list(islice(sibling.iter("a"), 2))
    if not links or _is_heading(sibling):
        return len(links) <= 1
    parent = group.getparent()
    classes = f"{group.get('class')} {parent is not None and parent.get('class')}"
    in_item = (parent is not None and parent.tag in ("li", "details", *_LISTS)) or bool(_DROP_DOWN.search(classes))
    return len(links) == 1 and (in_item or links[0].get("href", "#").startswith(("#", "javascript:")))


def _is_heading(element: Element) -> bool:
    if element.tag in HEADINGS or element.tag in ("dt", "summary"):
        return True
    classes = element.get("class")
    return bool(classes and _MENU_HEADING.search(classes)) and next(element.iter("a"), None) is None


def _short_label(element: Element) -> str:
    text = label(element)
    return text if len(text) <= MAX_MENU_LABEL_LENGTH else ""
