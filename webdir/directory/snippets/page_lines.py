"""A page as the lines from which a snippet is chosen, and cutting a line to fit."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from webdir.analysis.titles import without_anchor_mark
from webdir.directory.snippets.folder_cues import WIDE_RUN
from webdir.page.content import Line, Passage, Table, Text, joined

# Lengths are in columns, where a Japanese character takes two.
MAX_WIDTH = 260
SENTENCE_WIDTH = 70
"""A line at least this wide is taken for prose, and a narrower one for a heading, a label or an item."""
MAX_PAGE_LINES = 600
"""A snippet is chosen from this many lines of a page."""

COLONS = (":", "：")
_SENTENCE_END = re.compile(r"[.!?] |[。．！？]")


@dataclass(slots=True, eq=False)
class PageLine:
    """A heading, a line of text or a row of a table."""

    words: Text
    passage: Passage
    is_heading: bool = False
    depth: int = 0
    table: Table | None = None

    @property
    def text(self) -> str:
        return self.words.text

    @property
    def is_short(self) -> bool:
        return width(self.text) < SENTENCE_WIDTH


def page_lines(passages: Iterable[Passage]) -> list[PageLine]:
    lines = []
    for passage in passages:
        if passage.heading.text:
            heading = passage.heading if passage.heading.marks else Text(without_anchor_mark(passage.heading.text))
            lines.append(PageLine(heading, passage, is_heading=True))
        before = None
        for block in passage.blocks[:MAX_PAGE_LINES]:
            if isinstance(block, Table):
                lines += [PageLine(row, passage, table=block) for row in block.lines() if row.text]
            elif before and _is_label_of(before, block):
                separator = " " if before.text.endswith(COLONS) else ": "
                lines[-1].words = joined([before, block], separator)
                before = None
                continue
            else:
                words = block if block.marks else Text(without_anchor_mark(block.text))
                lines.append(PageLine(words, passage, depth=block.depth))
            before = block if isinstance(block, Line) else None
        if len(lines) >= MAX_PAGE_LINES:
            break
    return lines[:MAX_PAGE_LINES]


def _is_label_of(label: Line, value: Line) -> bool:
    """A label such as "Papers due:" joins the short line beneath it, so that neither is shown without the other."""
    if max(width(label.text), width(value.text)) >= SENTENCE_WIDTH:
        return False
    if label.role == "term" and value.role == "definition":
        return True
    heads_list = value.role == "item"
    return (
        label.text.endswith(COLONS) and not heads_list and not any(colon + " " in value.text + " " for colon in COLONS)
    )


def width(text: str) -> int:
    return len(text) if text.isascii() else len(text) + sum(map(len, WIDE_RUN.findall(text)))


def fitted(words: Text, room: int, start: int = 0) -> Text:
    """The text from `start`, cut at the end of a word if it is wider than the room."""
    text = words.text
    rest = width(text[start:])
    if rest <= room:
        end = len(text)
    else:
        length = (len(text) - start) * room // rest - 1
        space = text.rfind(" ", start + length * 3 // 4, start + length + 1)
        end = space if space > 0 else start + length
        # Half of a number would be another number.
        while end > start + 1 and text[end].isdigit() and (text[end - 1].isdigit() or text[end - 1] in ",."):
            end -= 1
    return words.excerpt(start, end) if start or end < len(text) else words


def fitted_around(words: Text, place: int) -> Text:
    """The line, begun late enough for that place to be seen: at its sentence, or a few words before it."""
    text = words.text
    start = 0
    if width(text[:place]) >= MAX_WIDTH // 2:
        start = max((end.end() for end in _SENTENCE_END.finditer(text, 0, place)), default=0)
    if width(text[start:place]) >= MAX_WIDTH // 2:
        start = place - MAX_WIDTH // 6
        start = text.find(" ", start, place) + 1 or start
    return fitted(words, MAX_WIDTH, start)
