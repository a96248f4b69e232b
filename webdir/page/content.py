"""What a page says: passages under their headings, each made of lines and tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

Area = Literal["body", "sidebar", "menu", "footer"]
MarkKind = Literal["struck", "time", "tel", "mailto"]
LineRole = Literal["text", "item", "term", "definition"]

MAX_TABLE_COLUMNS = 100
MAX_UNMARKED_HEADING_ROWS = 2


class Mark(NamedTuple):
    """What the markup says of the characters from `start` up to `end`."""

    kind: MarkKind
    start: int
    end: int
    value: str = ""
    """The `datetime` of a `<time>`, or the number or address of a link."""


@dataclass(slots=True)
class Text:
    text: str = ""
    """All that is shown, struck out or not."""
    marks: tuple[Mark, ...] = ()

    def runs(self) -> Iterator[tuple[str, bool]]:
        """The text in parts, each with whether it is struck out."""
        position = 0
        for mark in self.marks:
            if mark.kind == "struck":
                if mark.start > position:
                    yield self.text[position : mark.start], False
                yield self.text[mark.start : mark.end], True
                position = mark.end
        if position < len(self.text):
            yield self.text[position:], False

    @property
    def live(self) -> str:
        """The text without what is struck out. Some sites strike each date as it passes, so it may be empty."""
        if not self.marks:
            return self.text
        kept = [part for part, is_struck in self.runs() if not is_struck]
        return " ".join(" ".join(kept).split())

    def excerpt(self, start: int, end: int) -> "Text":
        """A part of the text with its marks, and with an ellipsis on each side where something is left out."""
        before = "…" if start > 0 else ""
        after = "…" if end < len(self.text) else ""
        shift = len(before) - start
        marks = []
        for mark in self.marks:
            if mark.start < end and mark.end > start:
                marks.append(mark._replace(start=max(mark.start, start) + shift, end=min(mark.end, end) + shift))
        return Text(before + self.text[start:end] + after, tuple(marks))


def joined(texts: list[Text], separator: str = " ") -> Text:
    """The texts that are not empty as one, with their marks."""
    whole = ""
    marks: list[Mark] = []
    for part in texts:
        if not part.text:
            continue
        if whole:
            whole += separator
        marks += [mark._replace(start=mark.start + len(whole), end=mark.end + len(whole)) for mark in part.marks]
        whole += part.text
    return Text(whole, tuple(marks))


@dataclass(slots=True)
class Line(Text):
    """A paragraph or a list item, or its part between two `<br>`. Only an item's first line has the role `item`."""

    role: LineRole = "text"
    depth: int = 0
    """How many lists it stands in."""


@dataclass(slots=True)
class Cell(Text):
    """Its text may be empty, and has a newline between its lines."""

    is_heading: bool = False
    """Whether it is a `<th>`, stands in a `<thead>`, or is all bold."""
    colspan: int = 1
    rowspan: int = 1


@dataclass(slots=True)
class Table:
    """A table of data. What a table only lays out is read as if the table were not there."""

    rows: list[list[Cell]]
    """As written: a cell that spans rows or columns stands here once."""
    caption: Text = field(default_factory=Text)

    def grid(self) -> list[list[Cell]]:
        """The rows, all of one length. A cell stands, as the same object, in every place that it spans."""
        places: list[dict[int, Cell]] = [{} for _ in self.rows]
        for number, row in enumerate(self.rows):
            column = 0
            for cell in row:
                while column in places[number]:
                    column += 1
                spanned = dict.fromkeys(range(column, min(column + cell.colspan, MAX_TABLE_COLUMNS)), cell)
                for covered in places[number : number + cell.rowspan]:
                    covered.update(spanned)
                column += cell.colspan
        width = 1 + max((max(row) for row in places if row), default=-1)
        grid = []
        for row_places in places:
            grid.append([row_places.get(column) or Cell() for column in range(width)])
        return grid

    @property
    def heading_rows(self) -> int:
        """How many of the first rows are the table's title and its column headings."""
        count = 0
        for row in self.rows[:-1]:
            if not all(cell.is_heading or not cell.text for cell in row):
                break
            count += 1
        if any(len(row) > 1 for row in self.rows[:count]):
            return count
        # Many tables mark no headings. They leave the corner empty, or have words over columns of numbers.
        has_title = len(self.rows) > 2 and len(self.rows[0]) == 1
        skipped = max(count, int(has_title))
        first_rows = Table(self.rows[: skipped + MAX_UNMARKED_HEADING_ROWS + 1]).grid()[skipped:]
        for number, row in enumerate(first_rows):
            if row[0].text and number > 0:
                if not first_rows[0][0].text or _heads_numbers(first_rows[0], row):
                    return skipped + number
                break
        return count

    def lines(self) -> list[Text]:
        """The caption and each row as one line, for uses that need no columns."""
        lines = [self.caption] if self.caption.text else []
        for row in self.rows:
            line = joined(list(row), " | ")
            lines.append(replace(line, text=line.text.replace("\n", " ")))
        return lines


def _heads_numbers(first: list[Cell], second: list[Cell]) -> bool:
    if len(first) < 3 or not first[-1].text:
        return False
    return not any(map(_is_number, first)) and sum(map(_is_number, second[1:])) >= min(2, len(first) - 2)


def _is_number(cell: Cell) -> bool:
    """With at most a short unit, as in "90 EUR". A date such as "3 May" is one too."""
    return any(map(str.isdigit, cell.text)) and sum(map(str.isalpha, cell.text)) <= 3


Block = Line | Table


@dataclass(slots=True)
class Passage:
    """A heading and what follows it up to the next heading. Either may be empty."""

    heading: Text = field(default_factory=Text)
    blocks: list[Block] = field(default_factory=list)
    above: tuple[str, ...] = ()
    """The headings that this one stands under, outermost first."""
    anchor: str = ""
    """The `id` that scrolls to the heading, where the page has one."""
    area: Area = "body"

    @property
    def trail(self) -> tuple[str, ...]:
        """All its headings, its own last."""
        return (*self.above, self.heading.text) if self.heading.text else self.above

    def lines(self) -> list[Text]:
        """All that stands under the heading, with a line for each row of a table."""
        lines: list[Text] = []
        for block in self.blocks:
            lines += block.lines() if isinstance(block, Table) else [block]
        return lines

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines())

    def link(self, page_url: str) -> str:
        """An address that scrolls to the passage: by its anchor, or else by the words of its heading."""
        if "#" in page_url:
            return page_url  # its fragment is a script's route, and an address has only one
        if self.anchor:
            return f"{page_url}#{quote(self.anchor, safe=':')}"
        return text_link(page_url, self.heading.text) if self.heading.text else page_url


def with_those_beneath(passages: Sequence[Passage], number: int) -> list[Passage]:
    """One of a page's passages, and those that stand under its heading."""
    first = passages[number]
    section = [first]
    for passage in passages[number + 1 :]:
        if passage.area != first.area or passage.above[: len(first.trail)] != first.trail:
            break
        section.append(passage)
    return section


def text_link(page_url: str, words: str, followed_by: str = "") -> str:
    """A text fragment. A browser scrolls to the first place with these words, or stays at the top if it finds none."""
    # `quote` leaves a hyphen alone, but in a text fragment it is syntax.
    start, suffix = (quote(part, safe="").replace("-", "%2D") for part in (words, followed_by))
    return f"{page_url}#:~:text={start},-{suffix}" if suffix else f"{page_url}#:~:text={start}"


@dataclass(slots=True)
class Content:
    passages: list[Passage] = field(default_factory=list)
    """In the page's order."""
    json_ld: list[Any] = field(default_factory=list)
    """The value of each JSON-LD script. It is the site's own data, and may have any shape."""
    is_cut: bool = False
    """Whether the page says more, past webdir's limit or the page's own `max-snippet`."""
    withheld: int = 0
    """How many of its parts are marked `data-nosnippet`, and so left out."""

    def limited_to(self, length: int) -> "Content":
        """Only the first `length` characters, headings included, as plain lines."""
        passages: list[Passage] = []
        for passage in self.passages:
            length -= len(passage.heading.text)
            if length <= 0:
                return Content(passages, is_cut=True, withheld=self.withheld)
            lines: list[Block] = []
            passages.append(replace(passage, blocks=lines))
            for line in passage.lines():
                if len(line.text) > length:
                    # Cut between words only: half of a price or a date is another price or date.
                    end = line.text.rfind(" ", 0, length)
                    if end > 0:
                        start = line.excerpt(0, end)
                        lines.append(Line(start.text, start.marks))
                    return Content(passages, is_cut=True, withheld=self.withheld)
                lines.append(Line(line.text, line.marks))
                length -= len(line.text)
        return self
