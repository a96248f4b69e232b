"""A sentence or two in which a site says what it is."""

import re

from webdir.analysis.graph import SiteGraph
from webdir.analysis.titles import shortened
from webdir.page import Page
from webdir.text.phrases import bare
from webdir.text.words import morphemes, tidy

MAX_INTRODUCTION_LENGTH = 300
MIN_PROSE_BYTES = 80  # a Japanese character takes three, and says about that much more

_NUMBER = re.compile(r"\d{2,}")


def introduction(graph: SiteGraph, name: str) -> str:
    """The description that the start page declares, or else its first paragraph that speaks of the site by name."""
    if not graph.starts or graph.starts[0].page.noindex:
        return ""
    start = graph.starts[0].page
    description = shortened(start.quotable(start.description), MAX_INTRODUCTION_LENGTH)
    if description and bare(start.description) != bare(start.title) and not _is_left_over(description, graph):
        return description
    for line in start.quotable(start.text).split("\n"):
        is_prose = len(line.encode()) >= MIN_PROSE_BYTES and line.endswith((".", "!", "。", "．"))
        if is_prose and _mentions(line, name):
            return shortened(line, MAX_INTRODUCTION_LENGTH)
    return ""


def _is_left_over(description: str, graph: SiteGraph) -> bool:
    """No visitor sees a description, so one that came with a theme, or from an earlier year's site, stays for good.

    It then has a number that the start page lacks, or mostly words that the front pages lack.
    """
    start = graph.starts[0].page
    if len(start.text.encode()) < MIN_PROSE_BYTES:
        return False  # scripts or pictures fill the page, so there is nothing to check it against
    description = tidy(description).casefold()
    if not set(_NUMBER.findall(description)) <= set(_NUMBER.findall(tidy(_visible(start)))):
        return True
    front = "\n".join(_visible(node.page) for node in graph.nodes if node.depth <= 1).casefold()
    words = {description[word.start : word.end] for word in morphemes(description) if word.is_content}
    return sum(word in front for word in words) < len(words) / 2


def _visible(page: Page) -> str:
    return "\n".join([page.title, *page.headings, page.text])


def _mentions(line: str, name: str) -> bool:
    """Whether the line has the name, or its first word if that is an abbreviation."""
    first = name.partition(" ")[0]
    is_abbreviation = sum(map(str.isupper, first)) > 1
    return bare(name) in bare(line) or (is_abbreviation and bare(first) in map(bare, line.split()))
