"""The candidates for a `text` question: labelled lines, the start of what a heading heads, and sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from babel import Locale
from babel.core import get_global

from webdir.answers.keywords import Query, Role
from webdir.answers.knowledge import data_file, listed
from webdir.answers.lexicon import Terms, terms_of
from webdir.answers.site_text import SourcePage
from webdir.answers.statements import (
    MAX_LABEL_LENGTH,
    PlacedLine,
    Statement,
    part_of,
    placed_lines,
    quotable_part,
    sentences,
)
from webdir.answers.values.found import DIGIT, Found, same_width
from webdir.page.content import Passage, Table, Text, joined

MAX_TEXT_LENGTH = 160
MAX_SHORT_LINE = 60
"""Lines no longer than this are parts of an address or of a person's card, and are read together."""

_LABELLED = re.compile(r"(?P<label>[^:：]{1,40}?)\s*(?:：|:(?!\d|//))\s*(?=\S)")
_WORD = r"[A-ZÀ-Þ][a-zß-ɏ]+(?:[-'’]?[A-ZÀ-Þ][a-zß-ɏ]+)?"


@dataclass(frozen=True, slots=True)
class Shape:
    patterns: tuple[re.Pattern[str], ...]
    implies: frozenset[str]
    is_answer: bool

    def find(self, text: str) -> tuple[int, int] | None:
        """The first place in the text that has the shape, by the surest pattern."""
        text = same_width(text)
        for pattern in self.patterns:
            for match in pattern.finditer(text):
                if "name" not in pattern.groupindex or _is_name(match["name"]):
                    return match.span("answer" if "answer" in pattern.groupindex else 0)
        return None


def shape_asked_by(query: Query) -> Shape | None:
    for number, shape in enumerate(data_file("shapes")["shape"]):
        if not query.terms.concepts.isdisjoint(listed(shape["asked_by"])):
            return _shape(number)
    return None


def short_passages(candidates: list[Statement], query: Query) -> Iterator[Statement]:
    """Those that have a word of the question or the shape of its answer, each with its text as its value."""
    shape = shape_asked_by(query)
    for statement in candidates:
        label = terms_of(statement.label)
        is_asked = query.is_hinted_in(label) or _has_keyword(label, query)
        if not is_asked and not shape:
            continue
        live = statement.quoted[-1].live.replace("\n", " ")
        place = shape.find(live) if shape else None
        if not place and (not is_asked or _only_repeats(live, query)):
            continue
        start, end = place or _place_of_keyword(live, query, statement.is_labelled)
        shaped = live[start:end].strip() if place else ""
        value = (
            shaped
            if shaped and shape and shape.is_answer
            else quotable_part(Text(live), start, end, MAX_TEXT_LENGTH).text
        )
        quoted = (*statement.quoted[:-1], quotable_part(statement.quoted[-1], start, end))
        yield replace(statement, found=Found(start, end, value[:MAX_TEXT_LENGTH]), quoted=quoted, shape=shaped)


def _has_keyword(terms: Terms, query: Query) -> bool:
    return any(keyword.match(terms) for keyword in query.with_role(Role.TOPIC) or query.keywords)


def _only_repeats(text: str, query: Query) -> bool:
    """A text that says no more than the question is the answer's label, and not the answer."""
    asked = query.terms
    is_known = all(term.spelling in asked.spellings or term.concepts & asked.concepts for term in terms_of(text).terms)
    return is_known and not DIGIT.search(text)


def _place_of_keyword(text: str, query: Query, is_labelled: bool) -> tuple[int, int]:
    if not is_labelled and len(text) > MAX_TEXT_LENGTH:
        for word in re.finditer(r"\w{1,30}", text):
            if _has_keyword(terms_of(word[0]), query):
                return word.span()
    return 0, 0


def pieces_of(page: SourcePage, passages: list[Passage]) -> Iterator[Statement]:
    """Every short piece of the page that might be an answer, whatever the question. They have no values yet."""

    def statement(passage: Passage, text: Text, label: Text | None, near: str, is_prose: bool = False) -> Statement:
        quoted = (label, text) if label else (text,)
        found = Found(0, 0, "")
        return Statement(
            found, page, passage, (label or text).text, near, quoted, is_prose=is_prose, is_labelled=bool(label)
        )

    lines = placed_lines(passages)
    for number, line in enumerate(lines):
        text, passage = line.text, line.passage
        if labelled := _LABELLED.match(text.text):
            label, rest = part_of(text, 0, labelled.end()), part_of(text, labelled.end(), len(text.text))
            yield statement(passage, rest, label, line.lead)
        before = lines[number - 1] if number and lines[number - 1].passage is passage else None
        if before and _is_label(before):
            yield statement(passage, _with_short_lines_after(lines, number), before.text, line.lead)
        if len(text.text) <= MAX_SHORT_LINE:
            yield statement(
                passage, text, None, f"{line.lead} ; {before.text.text[:MAX_LABEL_LENGTH] if before else ''}"
            )
            together = _with_short_lines_after(lines, number, most=2)
            if together.text != text.text:
                yield statement(passage, together, None, line.lead, is_prose=True)
            continue
        for start, end in sentences(text.text):
            yield statement(
                passage, part_of(text, start, end), None, line.lead, is_prose=end - start > MAX_LABEL_LENGTH
            )

    for passage in passages:
        for table in passage.blocks:
            if isinstance(table, Table):
                for text, cell_label in _cells(table):
                    yield statement(passage, text, cell_label, table.caption.text)


def _is_label(line: PlacedLine) -> bool:
    text = line.text.text
    is_term = getattr(line.text, "role", "") == "term"
    return len(text) <= MAX_SHORT_LINE and (line.is_heading or is_term or text.endswith((":", "：")) or len(text) < 20)


def _with_short_lines_after(lines: list[PlacedLine], number: int, most: int = 4) -> Text:
    together = [lines[number].text]
    for line in lines[number + 1 : number + most]:
        is_short = max(len(line.text.text), len(together[-1].text)) <= MAX_SHORT_LINE
        if not is_short or line.passage is not lines[number].passage or _LABELLED.match(line.text.text):
            break
        if sum(len(text.text) + 2 for text in together) + len(line.text.text) > MAX_TEXT_LENGTH:
            break
        together.append(line.text)
    return joined(together)


def _cells(table: Table) -> Iterator[tuple[Text, Text | None]]:
    """Each cell with its row's heading and with its column's, and each row as a whole."""
    grid = table.grid()
    headings = grid[table.heading_rows - 1] if table.heading_rows else None
    for row in grid[table.heading_rows :]:
        cells = list({id(cell): cell for cell in row if cell.text}.values())
        if len(cells) > 1 and len(cells[0].text) <= MAX_SHORT_LINE:
            yield joined(list(cells[1:])), cells[0]
        if cells:
            yield joined(list(cells)), None
        for cell, heading in zip(row, headings or (), strict=False):
            if cell.text and heading.text:
                yield cell, heading


@lru_cache(maxsize=1 << 14)
def _is_name(words: str) -> bool:
    """Whether some word is unknown to the dictionary, and none is a word that questions use."""
    from lemminflect import getAllLemmas

    if terms_of(words).concepts or len(terms_of(words).terms) < len(re.findall(r"\w{2,}\S*", words)):
        return False
    return any(len(word) > 2 and not getAllLemmas(word.lower()) for word in words.split())


@cache
def _shape(number: int) -> Shape:
    shapes = data_file("shapes")
    names = {name: listed(words) for name, words in shapes["parts"].items()}
    names["country"] = [name for code, name in Locale("en").territories.items() if code.isalpha()]
    cities = [zone.rpartition("/")[2].replace("_", " ") for zone in get_global("zone_territories") if "Etc" not in zone]
    names["city"] = [city for city in cities if " " in city or _is_name(city)]
    parts = {
        name: f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})" for name, words in names.items()
    }
    parts["Word"] = _WORD
    shape = shapes["shape"][number]
    patterns = []
    for pattern in shape["patterns"]:
        patterns.append(re.compile(re.sub(r"\{([A-Za-z_]+)\}", lambda part: parts[part[1]], pattern)))
    return Shape(
        tuple(patterns),
        frozenset(listed(shape["implies"])),
        shape.get("is_answer", False),
    )
