"""From markup to the tree that a browser would show."""

import hashlib
import re
from functools import partial
from typing import Any

from lxml import etree
from lxml.etree import _Element as Element

from webdir.helpers.internals import parse_html

MAX_NESTING = 512
MAX_SRCDOC_NESTING = 3

# libxml2 drops what follows these; browsers carry on.
_EARLY_END = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)
_TOO_DEEP = etree.XPath("/*" * (MAX_NESTING + 1))
_STYLE_TAG = re.compile(r"</?(?:b|big|center|em|font|i|small|span|strong|tt|u)(?=[\s>])[^<>]*+>", re.IGNORECASE)
_SCRIPT_OR_STYLE = re.compile(
    r"""<(script|style)\b
        (?: [^<>]*+ (?<=/) >                            # closed at once, as XHTML allows
          | (?: [^<]++ | <(?!/\1) )*+ (?:</\1\s*>)? )   # or up to its end tag
    """,
    re.IGNORECASE | re.VERBOSE,
)

# A Selector's parser is slower: it indexes every id, and runs Python code for each element that is touched.
_Parser: Any = partial(etree.HTMLParser, collect_ids=False)


def parse(html: str) -> tuple[Element, int]:
    """The tree, and how many of its branches were cut for their depth."""
    root = _tree(html)
    if not _TOO_DEEP(root):
        return root, 0
    # A long page that opens a <font> on each line and closes none is deep only by accident.
    root = _tree(_STYLE_TAG.sub("", html))
    return root, clear(_TOO_DEEP(root))


def _tree(html: str, frames_left: int = MAX_SRCDOC_NESTING) -> Element:
    root = parse_html(_EARLY_END.sub("", html), _Parser)
    for frame in list(root.iter("iframe")):
        document = frame.get("srcdoc")
        if document is not None and frames_left:
            _show_in_place(frame, _tree(document, frames_left - 1))
    return root


def _show_in_place(frame: Element, document: Element) -> None:
    """A frame's `srcdoc` has no address of its own, so it is read as a part of the page. Its `src` is not shown."""
    etree.strip_elements(document, "base", "link", "meta", "title", with_tail=False)
    frame.tag = document.tag = "div"
    frame.text = None
    frame[:] = [document]


def clear(found: object) -> int:
    """Empty the elements that an XPath found, and count them."""
    cleared = elements_of(found)
    for element in cleared:
        element.clear(keep_tail=True)
    return len(cleared)


def elements_of(found: object) -> list[Element]:
    """The elements that an XPath found. It may also give a number or strings."""
    if not isinstance(found, list):
        return []
    return [element for element in found if isinstance(element, Element)]


def digest(markup: str) -> str:
    """A hash of the markup. Scripts and styles are left out, since they hold tokens that differ on each request."""
    steady = _SCRIPT_OR_STYLE.sub("", markup).encode(errors="replace")
    return hashlib.sha1(steady, usedforsecurity=False).hexdigest()  # the quickest that hashlib has
