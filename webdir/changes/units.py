"""A page as the units in which it is compared: headings, sentences and cells, each with what it stands under."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from webdir.answers.cell import with_struck_marked
from webdir.changes.noise import has_cue, has_value, is_bare_value, normalised, patterns, steady
from webdir.page.content import Cell, Line, Mark, Passage, Table, Text

MAX_LABEL_LENGTH = 60

# A full stop after a short word may end an abbreviation, as in "Mar. 15" and "Prof. Ito".
_SENTENCE_END = re.compile(r"(?<=[a-z]{4}[.!?])\s+(?=[A-Z])|(?<=\d{3}\.)\s+(?=[A-Z])|(?<=。)(?![」）)])\s*")
_AS_A_SENTENCE = re.compile(r"[.!?。！？](?:$|[\"”»」』])|^[\"“„«「『].{15}")
_ITEM_NUMBER = re.compile(r"^(?:\[\d{1,3}\]|\(?\d{1,3}[.)]) ")
_NOT_COMPARED = re.compile(r"(?<!\d)[\s.,:;!()|·•*。、\"']|[\s.,:;!()|·•*。、\"'](?!\d)")
_NUMBER_ALONE = re.compile(r"\d[\d, ]*")
_ODOMETER = re.compile(r"0\d{3,8}")


@dataclass(eq=False)
class Unit:
    text: Text
    passage: Passage
    headings: tuple[str, ...]
    labels: tuple[str, ...] = ()
    """A cell's row and column, or the line that says what a value is."""
    column: str = ""
    row: tuple[int, int] | None = None
    """For a cell, the number of its block and of its row."""
    is_name: bool = False
    """Whether other units stand under it: a heading, or the name of a row or column."""
    position: int = 0

    @cached_property
    def key(self) -> str:
        return key_of(with_struck_marked(self.text))

    @cached_property
    def place(self) -> tuple[str, ...]:
        return tuple(map(key_of, (*self.headings, *self.labels)))

    @property
    def is_sentence(self) -> bool:
        return len(self.text.text) > MAX_LABEL_LENGTH or bool(_AS_A_SENTENCE.search(self.text.text))

    @property
    def is_cued(self) -> bool:
        """Whether it is said to be a fee, a deadline, a time or a place. A sentence must say so itself."""
        headings = () if self.is_sentence else self.headings[-1:]
        return any(map(has_cue, (self.text.text, *self.labels, *headings)))

    @property
    def matters(self) -> bool:
        """Whether it is something that a visitor relies on, and that no guess may therefore pass over."""
        return has_value(self.text.text) or self.is_cued


@lru_cache(maxsize=1 << 14)
def key_of(text: str) -> str:
    """What is equal for texts that say the same. It is empty for one that is all noise."""
    text = steady(text)
    if not patterns().value.match(text):
        text = _ITEM_NUMBER.sub("", text)
    return _NOT_COMPARED.sub("", text)


def units_of(passages: Sequence[Passage]) -> list[Unit]:
    units = []
    last_heading = ""
    for passage in passages:
        heading = passage.heading.text
        if heading and is_bare_value(heading) and patterns().price.search(heading):
            # A card with a price as its heading has its name in the heading before.
            units.append(Unit(passage.heading, passage, passage.above, (last_heading,)))
        elif heading:
            units.append(Unit(passage.heading, passage, passage.above, is_name=True))
            last_heading = heading
        for number, block in enumerate(passage.blocks):
            units += _cells(block, passage, number) if isinstance(block, Table) else _sentences(block, passage, number)
    for position, unit in enumerate(units):
        unit.position = position
    return units


def is_noise(unit: Unit) -> bool:
    """Whether it is a counter, a time stamp, or text that is announced as rotating."""
    text = unit.text.text
    if not unit.key:
        return True
    if _ODOMETER.fullmatch(text) and not unit.labels:
        return True
    if any(not key_of(f"{label}: {text}") for label in unit.labels):
        # Under "Fees", "Visitors | 500" is a price.
        return not (_NUMBER_ALONE.fullmatch(text) and unit.is_cued)
    if patterns().rotating.match(normalised(text)):
        return not (patterns().price.search(text) or patterns().deadline.search(text))
    # A heading's passage runs on to the next heading, and so may take in more than the box that it heads.
    is_in_box = any(patterns().rotating.match(normalised(name)) for name in (*unit.labels, *unit.headings[-1:]))
    return is_in_box and not unit.is_cued


def _sentences(line: Line, passage: Passage, number: int) -> Iterator[Unit]:
    if _is_counter(line, passage, number):
        return
    label = _label(line, passage, number)
    start = 0
    for end in (*_SENTENCE_END.finditer(line.text), None):
        stop = end.start() if end else len(line.text)
        if stop > start:
            yield Unit(_part(line, start, stop), passage, passage.trail, (label,) if label else ())
        start = end.end() if end else stop


def _part(text: Text, start: int, stop: int) -> Text:
    marks = []
    for mark in text.marks:
        if mark.start < stop and mark.end > start:
            marks.append(Mark(mark.kind, max(mark.start, start) - start, min(mark.end, stop) - start, mark.value))
    return Text(text.text[start:stop], tuple(marks))


def _is_counter(line: Line, passage: Passage, number: int) -> bool:
    """A countdown or a visitor counter often has its number on one line and its unit on the next."""
    if not _NUMBER_ALONE.fullmatch(line.text):
        return False
    before = passage.blocks[number - 1] if number else passage.heading
    if isinstance(before, Text) and has_cue(before.text) and not patterns().counter_label.fullmatch(before.text):
        return False
    for block in (before, *passage.blocks[number + 1 : number + 2]):
        if isinstance(block, Text) and patterns().counter_label.fullmatch(block.text.rstrip(":： ")):
            return True
    return False


def _label(line: Line, passage: Passage, number: int) -> str:
    """The line above that says what this one is, where this one does not say so itself."""
    if line.role == "term" or (len(line.text) > MAX_LABEL_LENGTH and line.role != "definition"):
        return ""
    is_value = is_bare_value(line.text)
    for distance, above in enumerate(reversed(passage.blocks[max(number - 3, 0) : number])):
        if not isinstance(above, Line) or len(above.text) > MAX_LABEL_LENGTH:
            break
        if line.role == "definition":
            is_label = above.role == "term"
        elif is_value:
            is_label = any(map(str.isalpha, above.text)) and not is_bare_value(above.text)
        else:
            is_label = distance == 0 and above.text.endswith((":", "：")) and line.role == above.role
        if is_label:
            return above.text.rstrip(":： ")
    return ""


def _cells(table: Table, passage: Passage, block: int) -> Iterator[Unit]:
    headings = passage.trail
    if table.caption.text:
        yield Unit(table.caption, passage, headings, is_name=True)
        headings = (*headings, table.caption.text)
    grid, heading_rows = table.grid(), table.heading_rows
    first_texts = Counter(row[0].text for row in grid if row)
    seen: set[int] = set()
    for number, row in enumerate(grid):
        names = _row_names(row, first_texts) if number >= heading_rows else []
        for place, cell in enumerate(row):
            if not cell.text or id(cell) in seen:
                continue
            seen.add(id(cell))
            above = [_one_line(upper[place]) for upper in grid[: min(number, heading_rows)] if upper[place].text]
            column = " ".join(dict.fromkeys(above))
            is_name = number < heading_rows or any(cell is name for name in names)
            # The name of a row in a timetable is known by its time.
            beside = [row[0]] if is_name and names and row[0] is not cell else names
            labels = [_one_line(name) for name in beside if name is not cell] + [column]
            text = Text(_one_line(cell), cell.marks)
            yield Unit(text, passage, headings, tuple(filter(None, labels)), column, (block, number), is_name)


def _row_names(row: list[Cell], first_texts: Counter[str]) -> list[Cell]:
    """The first cell that is no bare value, and the next too if the first is shared with other rows."""
    filled = [cell for cell in row if cell.text]
    worded = [cell for cell in filled if not is_bare_value(cell.text)]
    if not worded:
        return filled[:1]
    is_shared = worded[0] is row[0] and first_texts[row[0].text] > 1 and len(filled) > 2
    return worded[:2] if is_shared else worded[:1]


def _one_line(cell: Cell) -> str:
    return cell.text.replace("\n", " ")
