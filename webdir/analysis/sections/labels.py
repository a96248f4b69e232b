"""All that a page is called. Each kind of label fails on some site, so none is trusted alone."""

import re

from webdir import urls
from webdir.analysis.graph import Node
from webdir.analysis.sections.navigation import Navigation
from webdir.analysis.sections.section import Label, LabelSource
from webdir.analysis.titles import Titles
from webdir.text.phrases import StopPhrases, bare, shipped_phrases

MENU, TITLE, HEADING, ANCHOR, TRANSLATED, ADDRESS = 1.0, 0.95, 0.85, 0.8, 0.8, 0.7
MAX_MENU_LABELS = 3

_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z][a-z])|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])")
_EXTENSION = re.compile(r"\.\w{2,5}$")


def menu_label(text: str, weight: float = MENU) -> Label:
    return Label(LabelSource.MENU, text, weight)


def page_labels(node: Node, navigation: Navigation, titles: Titles, stop: StopPhrases) -> list[Label]:
    in_menus: dict[str, float] = {}
    for edge in navigation.menu_links(node):
        text, above = edge.link.text, navigation.above(edge)
        # A menu's "Overview" is the page of the heading above it.
        text = above[-1] if above and bare(text) in shipped_phrases("overviews") else text
        if not stop.drops(text) and len(in_menus) < MAX_MENU_LABELS:
            in_menus.setdefault(text, ANCHOR if in_menus or "#" in edge.link.url else MENU)
    anchors = [] if in_menus else titles.anchors(node)
    labels = [
        *(menu_label(text, weight) for text, weight in in_menus.items()),
        Label(LabelSource.TITLE, titles.title(node), TITLE),
        Label(LabelSource.HEADING, titles.heading(node), HEADING),
        *(Label(LabelSource.LINK_TEXT, text, weight) for text, weight in zip(anchors, (TITLE, ANCHOR), strict=False)),
        Label(LabelSource.URL, _slug(node), ADDRESS),
    ]
    return [label for label in labels if label.text]


def translated_label(translation: Node, titles: Titles) -> list[Label]:
    text = titles.title(translation) or titles.heading(translation)
    return [Label(LabelSource.TRANSLATED_TITLE, text, TRANSLATED)] if text else []


def _slug(node: Node) -> str:
    """The words of the last telling part of the URL."""
    path, _, query = urls.page_key(node.url).removeprefix(node.site).partition("?")
    for part in [query.split("&")[0].partition("=")[2], *reversed(path.split("/"))]:
        words = [word for word in words_in(_EXTENSION.sub("", part)) if not _is_silent(word.lower())]
        if not all(map(str.isdigit, words)):
            return " ".join(words)
    return ""


def _is_silent(word: str) -> bool:
    is_letter = len(word) == 1 and word.isascii()
    return is_letter or word in shipped_phrases("silent_in_urls") or word in shipped_phrases("languages")


def words_in(address: str) -> list[str]:
    return [word for word in _WORD_BREAK.split(address) if word]
