"""Each value on a page, with the words that say what it is the value of."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from webdir.answers.knowledge import listed
from webdir.answers.lexicon import ROLES, terms_of
from webdir.answers.site_text import SourcePage
from webdir.answers.values.found import NOTATION, Found, any_of
from webdir.page.content import Line, Passage, Text, joined

MAX_LABEL_LENGTH = 100
"""A longer line is prose, and no label of the value on the next one."""
LABEL_REACH = 120
"""How many characters on each side of a value may belong to its label."""
MAX_CARD_LINE = 50
MAX_QUOTE_LENGTH = 300

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-ZÀ-Þ(\"“])|(?<=[。！？])")
_LAST_WORD = re.compile(r"[\w.]+$")
_ABBREVIATIONS = frozenset(listed(NOTATION["text"]["abbreviations"]))
_COLON = re.compile(r"(?<!\d)[:：]|[:：](?!\d)")
_CLAUSE_BREAK = re.compile(r"[,;|、，；•·]|(?<=\w)\s/\s|\)\s")
_LABEL_FOLLOWS = re.compile(rf"%?\s*{any_of(NOTATION['text']['before_label'])}", re.IGNORECASE)
_ASIDE = re.compile(r"\s*[(（][^()（）\d]*[)）]")

Finder = Callable[[Text, str], list[Found]]
"""Gives the values in a text. The second argument is what stands around a table's cell, and may name a currency."""


@dataclass(slots=True, eq=False)
class Statement:
    found: Found
    page: SourcePage
    passage: Passage
    label: str
    """The words that belong to this value and no other: the start of its line, or its row and column headings."""
    near: str
    """What it shares with its neighbours: the rest of its sentence, or the line that leads in to its list."""
    quoted: tuple[Text, ...]
    column: str = ""
    following: str = ""
    """The words right after it, which may be its unit."""
    is_struck: bool = False
    is_replaced: bool = False
    """Whether a newer value follows it, as in "extended from 1 May to 8 May"."""
    is_prose: bool = False
    is_labelled: bool = True
    """False for a piece of text that is its own label."""
    shape: str = ""
    """The part of a piece of text that has the shape which the question asks for, such as a person's name."""

    @property
    def quote(self) -> Text:
        return joined(list(self.quoted), " | ")


@dataclass(frozen=True, slots=True)
class PlacedLine:
    """A heading or a line, in the order of the page."""

    text: Text
    passage: Passage
    lead: str = ""
    """The line that leads in to it: the item that its list is in, or a line that ends in a colon."""

    @property
    def is_heading(self) -> bool:
        return self.text is self.passage.heading


def placed_lines(passages: list[Passage]) -> list[PlacedLine]:
    placed = []
    for passage in passages:
        if passage.heading.text:
            placed.append(PlacedLine(passage.heading, passage))
        leads: dict[int, str] = {}  # by the depth of the list
        for block in passage.blocks:
            if not isinstance(block, Line):
                continue
            leads = {depth: lead for depth, lead in leads.items() if depth <= block.depth}
            outer = [lead for depth, lead in leads.items() if depth < block.depth or lead.endswith((":", "："))]
            placed.append(PlacedLine(block, passage, outer[-1] if outer else ""))
            if block.depth or block.text.endswith((":", "：")) or len(block.text) <= MAX_LABEL_LENGTH:
                leads[block.depth] = block.text[-LABEL_REACH:]
            else:
                leads.pop(block.depth, None)
    return placed


def sentences(text: str) -> Iterator[tuple[int, int]]:
    """Where each begins and ends."""
    start = 0
    for gap in _SENTENCE_END.finditer(text):
        word = _LAST_WORD.search(text, max(0, gap.start() - 12), gap.start())
        before_stop = word[0].rstrip(".").lower() if word else "--"
        if (
            len(before_stop) > 1
            and before_stop not in _ABBREVIATIONS
            and not (before_stop.isdigit() and len(before_stop) < 3)
        ):
            yield start, gap.start()
            start = gap.end()
    if start < len(text):
        yield start, len(text)


def part_of(text: Text, start: int, end: int) -> Text:
    """A part that is whole in itself, and so needs no ellipsis."""
    marks = []
    for mark in text.marks:
        if mark.start < end and mark.end > start:
            marks.append(mark._replace(start=max(mark.start, start) - start, end=min(mark.end, end) - start))
    return Text(text.text[start:end], tuple(marks))


def quotable_part(text: Text, start: int, end: int, length: int = MAX_QUOTE_LENGTH) -> Text:
    """The text, or as much of it around the given place as fits. It is cut between words, where it has spaces."""
    if len(text.text) <= length:
        return text
    left = max(0, min(start - (length - (end - start)) // 2, len(text.text) - length))
    right = left + length - 2
    if left and " " in text.text[left:start]:
        left = text.text.index(" ", left) + 1
    if " " in text.text[end:right] and right < len(text.text):
        right = text.text.rindex(" ", end, right)
    return text.excerpt(left, min(max(right, end), len(text.text)))


def is_struck(text: Text, found: Found) -> bool:
    """Whether the value, or the figure in it that matters, is struck out."""
    struck = sum(
        min(mark.end, found.end) - max(mark.start, found.start)
        for mark in text.marks
        if mark.kind == "struck" and mark.start < found.end and found.start < mark.end
    )
    return struck * 2 > found.end - found.start


def line_statements(page: SourcePage, lines: list[PlacedLine], find: Finder) -> Iterator[Statement]:
    found = [find(line.text, "") for line in lines]
    is_bare = [bool(values) and has_no_label(line.text.text, values) for line, values in zip(lines, found, strict=True)]
    previous: Statement | None = None
    for number, line in enumerate(lines):
        if not found[number]:
            previous = None
            continue
        own = list(labelled_values(page, line.passage, line.text, found[number]))
        if is_bare[number]:
            _label_from_neighbours(own, number, lines, found, is_bare)
        elif len(line.text.text) <= MAX_CARD_LINE:
            for statement in own:
                statement.near += f" ; {_rest_of_card(number, lines, found)}"
        if previous and _is_update(own[0], previous, is_bare[number]):
            previous.is_replaced = True
            own[0].label = f"{previous.label} {own[0].label}"
            own[0].quoted = (*previous.quoted, line.text)
        for statement in own:
            statement.near += f" ; {line.lead}"
        yield from own
        previous = own[-1]


def _rest_of_card(number: int, lines: list[PlacedLine], found: list[list[Found]]) -> str:
    """The short line that a short one belongs with: that after it if it begins with its value, or else that before."""
    other = number + 1 if found[number][0].start == 0 else number - 1
    if not 0 <= other < len(lines) or found[other] or lines[other].passage is not lines[number].passage:
        return ""
    return lines[other].text.text if len(lines[other].text.text) <= MAX_CARD_LINE else ""


def _is_update(statement: Statement, previous: Statement, is_bare: bool) -> bool:
    """Whether a line only gives a new value for the line before it."""
    if statement.is_struck or not is_bare:
        return False
    return previous.is_struck or "extended" in terms_of(statement.label).concepts


def has_no_label(text: str, values: list[Found]) -> bool:
    """Whether a line says nothing of its values but their type, or that they are new."""
    if len(text) > MAX_LABEL_LENGTH:
        return False
    for value in reversed(values):
        text = text[: value.start] + " " * (value.end - value.start) + text[value.end :]
    return _says_nothing(_ASIDE.sub(" ", text))


def _says_nothing(text: str) -> bool:
    return all(term.spelling.isdigit() or term.concepts & ROLES["silent"] for term in terms_of(text).terms)


def _label_from_neighbours(
    own: list[Statement], number: int, lines: list[PlacedLine], found: list[list[Found]], is_bare: list[bool]
) -> None:
    """Give a value that stands alone the line before it as its label, or the line after it."""

    def is_label(place: int) -> bool:
        return 0 <= place < len(lines) and not found[place] and len(lines[place].text.text) <= MAX_LABEL_LENGTH

    def is_pair(label: int, value: int) -> bool:
        """A heading belongs to what follows it."""
        if not is_label(label) or not 0 <= value < len(lines) or not is_bare[value]:
            return False
        return lines[label].passage is lines[value].passage or (label > value and not lines[value].passage.heading.text)

    # In a list of labels and values in turn, what the list begins with shows which comes first.
    first = last = number
    while is_label(first - 1) and first >= 2 and is_bare[first - 2]:
        first -= 2
    while is_label(last + 1) and last + 2 < len(lines) and is_bare[last + 2]:
        last += 2
    before, after = is_pair(number - 1, number), is_pair(number + 1, number)
    if before and after and not lines[number - 1].text.text.endswith((":", "：")):
        begins_with_value = not is_label(first - 1) or (lines[first - 1].is_heading and is_pair(last + 1, last))
        is_under_own_heading = lines[number - 1].is_heading and first == last
        before = is_under_own_heading or not begins_with_value
    for statement in own:
        if before:
            statement.label += f" ; {lines[number - 1].text.text}"
            statement.quoted = (lines[number - 1].text, *statement.quoted)
        elif after:
            statement.label += f" ; {lines[number + 1].text.text}"
            statement.quoted = (*statement.quoted, lines[number + 1].text)
        elif number and found[number - 1]:
            statement.near += f" ; {lines[number - 1].text.text[:LABEL_REACH]}"


def labelled_values(page: SourcePage, passage: Passage, text: Text, values: list[Found]) -> Iterator[Statement]:
    """Share out the words of each sentence among its values."""
    start = 0
    for _, end in sentences(text.text):
        if any(value.start < end < value.end for value in values):
            continue
        inside = [value for value in values if start <= value.start < end]
        if inside:
            start += len(text.text[start:end]) - len(text.text[start:end].lstrip())
            shifted = [replace(value, start=value.start - start, end=value.end - start) for value in inside]
            before = text.text[max(0, start - LABEL_REACH) : start]
            yield from _sentence_statements(page, passage, part_of(text, start, end), shifted, before)
        start = end


def _sentence_statements(
    page: SourcePage, passage: Passage, sentence: Text, values: list[Found], sentence_before: str
) -> list[Statement]:
    places = [list(same) for _, same in groupby(values, lambda value: (value.start, value.end))]
    edges = [0, *(edge for place in places for edge in (place[0].start, place[0].end)), len(sentence.text)]
    gaps = [sentence.text[edges[number] : edges[number + 1]] for number in range(0, len(edges), 2)]
    labels = _labels(gaps)
    is_prose = len(sentence.text) > MAX_LABEL_LENGTH or (len(sentence.text) > 50 and sentence.text[-1] in ".。!！")

    statements: list[Statement] = []
    earlier: list[Statement] = []
    for number, place in enumerate(places):
        struck = is_struck(sentence, place[0])
        if earlier and not struck and _replaces(gaps[number], labels[number - 1], earlier[0].is_struck):
            labels[number] = f"{labels[number - 1]} {labels[number]}"
            for statement in earlier:
                statement.is_replaced = True
        shared = [gap[-LABEL_REACH:] for gap in (gaps[0], gaps[-1][:LABEL_REACH])]
        near = " ; ".join([*shared, sentence_before])
        quoted = (quotable_part(sentence, place[0].start, place[0].end),)
        following = gaps[number + 1][:24]
        earlier = [
            Statement(value, page, passage, labels[number], near, quoted, "", following, struck, is_prose=is_prose)
            for value in place
        ]
        statements += earlier
    return statements


def _replaces(gap: str, earlier_label: str, follows_struck: bool) -> bool:
    if not _says_nothing(gap):
        return False
    is_extension = "extended" in terms_of(f"{earlier_label} {gap}").concepts
    return follows_struck or is_extension or any(arrow in gap for arrow in ("→", "->", "⇒", "=>"))


def _labels(gaps: list[str]) -> list[str]:
    """The label of each value, from the texts before, between and after the values."""
    count = len(gaps) - 1
    if count == 1:
        return [f"{gaps[0][-LABEL_REACH:]} ; {gaps[1][:LABEL_REACH]}"]
    opening = _COLON.split(gaps[0])[-1]
    labels_follow = not terms_of(opening).terms and bool(terms_of(_ASIDE.sub("", gaps[-1])).terms)
    labels_follow |= all(_LABEL_FOLLOWS.match(gap) for gap in gaps[1:])
    labels_follow &= not any(_COLON.search(gap[-3:]) for gap in gaps[1:-1])

    labels = [gaps[0][-LABEL_REACH:], *[""] * (count - 1)]
    for number, gap in enumerate(gaps[1:-1]):
        # In "$10 for adults, and for children $5" the comma divides the words between the two.
        pause = _CLAUSE_BREAK.search(gap)
        if pause and not gap.rstrip().endswith((":", "：")):
            cut = pause.end()
        elif aside := _ASIDE.match(gap):
            cut = aside.end()
        else:
            cut = len(gap) if labels_follow or _LABEL_FOLLOWS.match(gap) else 0
        labels[number] += f" ; {gap[:cut][:LABEL_REACH]}"
        labels[number + 1] = gap[cut:][-LABEL_REACH:]
    labels[-1] += f" ; {gaps[-1][:LABEL_REACH]}"
    for number in range(1, count):
        if not terms_of(labels[number]).terms:
            labels[number] = labels[number - 1]  # "¥5000 or $700"
    return labels
