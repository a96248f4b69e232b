"""The parts of a site that are likeliest to answer a question, for a language model to choose among."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from webdir.answers.cell import with_struck_marked
from webdir.answers.choice import scored_statements
from webdir.answers.keywords import Query, query_of
from webdir.answers.lexicon import terms_of
from webdir.answers.questions import Question
from webdir.answers.site_reading import SiteReading
from webdir.answers.site_text import SiteText, SourcePage
from webdir.answers.statements import Statement, quotable_part
from webdir.page.content import Passage, Table, Text, joined

LENGTH_BEFORE, LENGTH_AFTER = 350, 550
"""How many characters an excerpt shows on each side of the line that it was chosen for."""
MAX_LINE_LENGTH = 700
MAX_OF_ONE_PAGE = 3
MAX_STATEMENTS = 300
BY_WORDS_EVERY = 4
"""Every so many excerpts, one is chosen by the question's words alone, in case its value is written in an odd way."""

_reading_of = lru_cache(maxsize=1)(SiteReading)  # the questions about one site are asked one after another


@dataclass(frozen=True, slots=True)
class Excerpt:
    url: str
    title: str
    trail: tuple[str, ...]
    """The headings above its first line."""
    text: str
    """Headings begin with "## ", a table's cells are divided by " | ", and struck text stands between "~~"."""


@dataclass(frozen=True, slots=True)
class PageLine:
    """A heading, a line or a table's row."""

    text: Text
    passage: Passage
    table_headings: tuple[int, ...] | None = None
    """For a row, the numbers of the lines that are its table's column headings."""


def page_lines(page: SourcePage) -> list[PageLine]:
    lines: list[PageLine] = []
    for passage in page.passages:
        if passage.heading.text:
            lines.append(PageLine(passage.heading, passage))
        for block in passage.blocks:
            if not isinstance(block, Table):
                lines.append(PageLine(block, passage))
                continue
            if block.caption.text:
                lines.append(PageLine(block.caption, passage))
            headings = tuple(range(len(lines), len(lines) + max(block.heading_rows, 1)))
            for row in block.grid():
                # An empty or spanned place is kept, or the values would stand under the wrong headings.
                cells = [
                    cell if cell.text and cell is not left else Text("·")
                    for left, cell in zip([None, *row], row, strict=False)
                ]
                text = joined(cells, " | ")
                lines.append(PageLine(Text(text.text.replace("\n", " "), text.marks), passage, headings))
    return lines


def best_passages(site: SiteText, question: Question, count: int) -> list[Excerpt]:
    """The best first. No line is shown twice."""
    reading = _reading_of(site)
    lines_of = lru_cache(maxsize=None)(page_lines)
    statements = scored_statements(reading, question)[:MAX_STATEMENTS]
    by_value = ((one.page, _line_of(one, lines_of(one.page))) for one in statements)
    by_words = _lines_by_words(reading, query_of(question))

    excerpts: list[Excerpt] = []
    shown: dict[SourcePage, list[range]] = {}
    while len(excerpts) < count:
        is_turn_of_words = len(excerpts) % BY_WORDS_EVERY == BY_WORDS_EVERY - 1
        first, second = (by_words, by_value) if is_turn_of_words else (by_value, by_words)
        place = _next_unshown(first, shown) or _next_unshown(second, shown)
        if place is None:
            break
        page, number = place
        window = _window(lines_of(page), number, shown.setdefault(page, []))
        shown[page].append(window)
        excerpts.append(_excerpt(page, lines_of(page), window, query_of(question)))
    return excerpts


def _next_unshown(
    places: Iterator[tuple[SourcePage, int]], shown: dict[SourcePage, list[range]]
) -> tuple[SourcePage, int] | None:
    for page, number in places:
        windows = shown.get(page, [])
        if len(windows) < MAX_OF_ONE_PAGE and not any(number in window for window in windows):
            return page, number
    return None


def _line_of(statement: Statement, lines: list[PageLine]) -> int:
    """The line of its passage that has the most of its quotation."""
    pieces = [piece.text.strip("…").replace("\n", " ") for piece in statement.quoted]
    own = [number for number, line in enumerate(lines) if line.passage is statement.passage]
    return max(
        own, key=lambda number: sum(len(piece) for piece in pieces if piece in lines[number].text.text), default=0
    )


def _lines_by_words(reading: SiteReading, query: Query) -> Iterator[tuple[SourcePage, int]]:
    scored = []
    for page in reading.site.pages:
        names = terms_of(f"{page.title} ; {page.names}")
        unseen = set(map(id, reading.passages[page]))
        for number, line in enumerate(page_lines(page)):
            if id(line.passage) in unseen:
                terms = terms_of(line.text.text[:MAX_LINE_LENGTH])
                fit = 2 * query.share_in(terms) + query.share_in(names)
                fit += query.is_hinted_in(terms) + 0.3 * (not query.cues.isdisjoint(names.concepts))
                scored.append((fit + 0.5 / (1 + page.depth) - len(terms.terms) / 100, page, number))
    scored.sort(key=lambda one: -one[0])
    yield from ((page, number) for _, page, number in scored)


def _window(lines: list[PageLine], number: int, shown: list[range]) -> range:
    def reach(step: int, room: int) -> int:
        place = number
        while 0 <= place + step < len(lines) and not any(place + step in window for window in shown):
            room -= len(lines[place + step].text.text) + 1
            if room < 0:
                break
            place += step
        return place

    return range(reach(-1, LENGTH_BEFORE), reach(1, LENGTH_AFTER) + 1)


def _excerpt(page: SourcePage, lines: list[PageLine], window: range, query: Query) -> Excerpt:
    first = lines[window.start]
    headings = [number for number in first.table_headings or () if number < window.start]
    shown = []
    for number in [*headings, *window]:
        line = lines[number]
        if number == window.start and headings and headings[-1] + 1 < number:
            shown.append("…")
        text = with_struck_marked(_likeliest_part(line.text, query))
        shown.append(f"## {text}" if line.text is line.passage.heading else text)
    trail = first.passage.above if first.text is first.passage.heading else first.passage.trail
    return Excerpt(page.url, page.title, trail, "\n".join(shown))


def _likeliest_part(text: Text, query: Query) -> Text:
    """Of a long paragraph, the stretch that has the most of the question's words."""

    def fit(part: Text) -> float:
        return query.share_in(terms_of(part.text))

    starts = range(0, len(text.text) or 1, MAX_LINE_LENGTH // 2)
    return max((quotable_part(text, start, start, MAX_LINE_LENGTH) for start in starts), key=fit)
