"""The text that an element shows."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache

from lxml import etree
from lxml.etree import _Element as Element
from lxml.html.defs import block_tags

from webdir.helpers.conventions import MARKUP

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
MAX_LABEL_LENGTH = 300

LINE_BREAKS = block_tags.union(
    ("br", "article", "aside", "figure", "footer", "header", "main", "nav", "section", "summary")
)
# NUL never survives parsing, so it cannot be mistaken for a line break of the source.
_END_OF_BLOCK = "\0"
_CELLS = frozenset({"td", "th"})
_TEXTLESS = frozenset({"svg", "select"})
_NOT_PLAIN = LINE_BREAKS | _CELLS | _TEXTLESS
_UNSEEN = re.compile(MARKUP["unseen"])
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]")


def squeeze(text: str | None, limit: int = MAX_LABEL_LENGTH) -> str:
    """One line of at most `limit` characters, without control characters."""
    text = " ".join(text.split())[:limit] if text else ""
    return text if text.isprintable() else _CONTROLS.sub("", text).strip()


def all_text(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def text_length(element: Element) -> int:
    """The length of the text without its spaces. Counting those is several times quicker than splitting at them."""
    text = all_text(element) if len(element) else element.text
    return 0 if not text or text.isspace() else len(text) - sum(map(text.count, " \n\r\t\xa0\u3000"))


def contains(element: Element, tag: str) -> bool:
    """Whether the element, or one inside it, has this tag."""
    return next(element.iter(tag), None) is not None


def is_within(element: Element, tag: str) -> bool:
    return next(element.iterancestors(tag), None) is not None


def label(element: Element) -> str:
    """What a link or heading says: its text or, where it has none, its `alt`, `aria-label` or `title`."""
    text = squeeze(_shown_words(element) if len(element) else element.text)
    if text:
        return text
    parts = [element, *element.iterdescendants("img", "svg", "i", "span")]
    for attribute in ("alt", "aria-label", "title"):
        for part in parts:
            if text := squeeze(part.get(attribute)):
                return text
    return squeeze(all_text(element))  # words that are there only for screen readers


def _shown_words(element: Element) -> str:
    for inner in element.iterdescendants():
        if inner.tag in _NOT_PLAIN or _is_unseen(inner.get("class")):
            return _card_heading(element) or " ".join(lines(element, MAX_LABEL_LENGTH))
    return all_text(element)


def _card_heading(element: Element) -> str:
    """A link that wraps a heading and a summary is named by the heading alone."""
    heading = next(element.iter(*HEADINGS), None) if element.tag == "a" else None
    return "" if heading is None else label(heading)


def lines(element: Element, limit: int, skipped: Container[Element] = ()) -> list[str]:
    """The first `limit` characters that the element shows, as a line for each block."""
    pieces, length = [], 0
    for piece in _pieces(element, skipped):
        pieces.append(piece)
        length += len(piece.strip())
        if length >= limit:
            break
    squeezed = [squeeze(block, limit) for block in "".join(pieces).split(_END_OF_BLOCK)]
    return [line for line in squeezed if line]


def _pieces(root: Element, skipped: Container[Element]) -> Iterator[str]:
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = element.tag
        if tag in _CELLS:
            yield " "
        elif tag in LINE_BREAKS:
            yield _END_OF_BLOCK
        if event == "end":
            if element.tail and element is not root:
                yield element.tail
        elif element is not root and (element in skipped or tag in _TEXTLESS or _is_unseen(element.get("class"))):
            walk.skip_subtree()
        elif element.text:
            yield element.text


@lru_cache(maxsize=1 << 12)
def _is_unseen(classes: str | None) -> bool:
    return bool(classes and _UNSEEN.search(classes))
