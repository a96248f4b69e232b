"""Reading a page's text as passages under their headings."""

from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from typing import ClassVar, NamedTuple

from lxml.etree import _Element as Element

from webdir.extract import tables
from webdir.extract.layout import Layout
from webdir.extract.line_buffer import LineBuffer, mark_of
from webdir.extract.markup import HEADINGS, LINE_BREAKS, MAX_LABEL_LENGTH, squeeze
from webdir.extract.simplify import CONTACT
from webdir.page.content import Area, Cell, Content, Line, LineRole, Passage, Table, Text, joined

MAX_CONTENT_LENGTH = 100_000
"""In characters of one page. Each line and each cell counts for one more, so empty cells are bounded too."""
MAX_BOLD_HEADING_LENGTH = 60
MIN_ADDRESS_LENGTH = 16

_BOLD_LEVEL = 7
"""A short line that is all bold is a heading below `<h6>`."""
_CONTAINERS = frozenset({"div", "section", "article", "aside", "header", "footer", "nav", "ul", "table", "td"})
_BOXES = frozenset({"section", "article", "aside", "td", "details", "fieldset", "li"})
_LISTS = frozenset({"ul", "ol", "dl", "menu"})
_BLOCKS = LINE_BREAKS | _BOXES | _LISTS | {"th", "button", "figcaption", "legend", "body"}
_SIMPLE_BLOCKS = frozenset({"p", "li", "dt", "dd", "br"})
_ROLES: dict[str, LineRole] = {"li": "item", "dt": "term", "dd": "definition"}
_PERMALINK_SIGNS = " ¶§🔗"


class _LimitReachedError(Exception):
    pass


class _Heading(NamedTuple):
    level: int
    text: Text
    anchor: str = ""


def read_passages(root: Element, layout: Layout, link_texts: Container[str]) -> Content:
    """`root` has been through `simplify`. Outside the body, a line that is one of `link_texts` is mere navigation."""
    reader = _PassageReader(layout, link_texts)
    try:
        for _ in reader.box():
            reader.read(root)
    except _LimitReachedError:
        return Content(reader.passages(), is_cut=True)
    return Content(reader.passages())


class _PassageReader:
    """Walks the tree once. Each kind of element is a context in which the element's content is read.

    A context is a generator that yields once. `contextmanager` would be several times slower to enter.
    """

    def __init__(self, layout: Layout, link_texts: Container[str]) -> None:
        self._layout = layout
        self._link_texts = link_texts
        self._line = LineBuffer(MAX_CONTENT_LENGTH)
        self._room = MAX_CONTENT_LENGTH

        self._passages: list[Passage] = []
        self._current: Passage | None = None
        self._headings: list[_Heading] = []
        self._anchors: set[str] = set()
        self._area: Area = "body"
        self._role: LineRole = "text"
        self._list_depth = 0
        self._in_pre = False
        self._collected: list[tuple[Line, bool]] | None = None
        """In a heading or a cell, its lines so far, each with whether it is all bold."""

    def passages(self) -> list[Passage]:
        """Outside the body, a heading with nothing under it was only that of some links."""
        return [passage for passage in self._passages if passage.blocks or passage.area == "body"]

    def read(self, parent: Element) -> None:
        """Read the element's content. This is the only method that recurses, so a deep page needs few frames."""
        line = self._line
        text = parent.text
        if text and (line.pieces or not text.isspace()):
            self._add(text)
        for element in parent:
            tag = element.tag
            assert isinstance(tag, str)
            if tag in _SIMPLE_BLOCKS and not len(element) and self._is_plain():
                # Most elements are of this kind, so they are spared the contexts and the buffer.
                if line.pieces:
                    self._end_line()
                self._add_plain_line(element.text, _ROLES.get(tag, self._role))
            elif tag in _CONTAINERS and (area := self._area_of(element)):
                for _ in self.box(element, area):
                    if not (tag == "table" and self._read_data_table(element)):
                        self.read(element)
            elif tag == "table" and self._read_data_table(element):
                pass
            elif tag in self._CONTEXTS:
                for _ in self._CONTEXTS[tag](self, element):
                    self.read(element)
            elif tag in _BLOCKS:
                self._end_line()
                self.read(element)
                self._end_line()
            else:
                self.read(element)
            tail = element.tail
            if tail and (line.pieces or not tail.isspace()):
                self._add(tail)

    def _area_of(self, element: Element) -> Area | None:
        if self._area != "body" or self._collected is not None:
            return None
        return self._layout.area_of(element)

    # Lines and passages

    def _is_plain(self) -> bool:
        """Whether text that comes now is neither bold nor marked, nor a part of a heading or a cell."""
        return not self._line.bold_depth and not self._line.open_marks and self._collected is None

    def _add(self, text: str) -> None:
        if not self._in_pre or "\n" not in text:
            self._line.add(text)
            return
        first, *whole_lines, last = text.split("\n")
        self._line.add(first or " ")
        self._end_line()
        is_plain = self._is_plain()
        for whole in whole_lines:
            if is_plain:
                self._add_plain_line(whole, self._role)
            else:
                self._line.add(whole or " ")
                self._end_line()
        self._line.add(last or " ")

    def _add_plain_line(self, text: str | None, role: LineRole) -> None:
        if text and (words := squeeze(text, MAX_CONTENT_LENGTH)):
            self._add_line(Line(words, (), role))

    def _end_line(self) -> None:
        if not self._line.pieces:
            return
        is_all_bold = self._line.is_all_bold
        line = self._line.take()
        if not line.text:
            return
        if self._collected is not None:
            self._spend(len(line.text))
            self._collected.append((line, is_all_bold))
        elif is_all_bold and not self._list_depth and _could_be_heading(line) and line.text not in self._link_texts:
            self._spend(len(line.text))
            self._start_passage(_Heading(_BOLD_LEVEL, Text(line.text)))
        else:
            line.role = self._role
            self._add_line(line)

    def _add_line(self, line: Line) -> None:
        if self._area != "body" and not line.marks and self._is_navigation(line.text):
            return
        line.depth = self._list_depth
        if self._role == "item":
            self._role = "text"
        if len(line.text) > self._room:
            start = line.excerpt(0, max(self._room - 1, 0))
            line.text, line.marks, self._room = start.text, start.marks, 0
        (self._current or self._resume_passage()).blocks.append(line)
        self._spend(len(line.text))

    def _is_navigation(self, text: str) -> bool:
        has_number = any(map(str.isdigit, text))
        if text in self._link_texts:
            # An address in the footer is often a link to a map.
            return not (self._area == "footer" and has_number and len(text) >= MIN_ADDRESS_LENGTH)
        # In a menu, a few words without a number are the label of a group or a button.
        return self._area == "menu" and len(text) < MAX_BOLD_HEADING_LENGTH and not has_number and "@" not in text

    def _resume_passage(self) -> Passage:
        """Start a passage for text that has no heading of its own."""
        above = tuple(heading.text.text for heading in self._headings)
        self._current = Passage(above=above, area=self._area)
        self._passages.append(self._current)
        return self._current

    def _start_passage(self, heading: _Heading) -> None:
        outer = [earlier for earlier in self._headings if earlier.level < heading.level]
        self._headings = [*outer, heading]
        above = tuple(earlier.text.text for earlier in outer)
        # An id that a page uses twice scrolls to its first use.
        anchor = "" if heading.anchor in self._anchors else heading.anchor
        self._anchors.add(anchor)
        self._current = Passage(heading.text, [], above, anchor, self._area)
        self._passages.append(self._current)

    def _spend(self, length: int) -> None:
        self._room -= length + 1
        if self._room <= 0:
            raise _LimitReachedError

    # Inline elements

    def _bold(self, element: Element) -> Iterator[None]:
        self._line.bold_depth += 1
        yield
        self._line.bold_depth -= 1

    def _marked(self, element: Element) -> Iterator[None]:
        outer = self._line.open_marks
        mark = mark_of(element)
        if mark not in outer:
            self._line.open_marks = (*outer, mark)
        if mark[0] in ("tel", "mailto") and not len(element) and not (element.text or "").strip():
            self._line.add(f" {mark[1]} ")  # the link is only an icon
        yield
        self._line.open_marks = outer

    def _superscript(self, element: Element) -> Iterator[None]:
        """A footnote's number would otherwise make $5001 of $500."""
        if (element.text or "")[:1].isdigit():
            self._line.add("^")
        yield

    # Blocks

    def box(self, element: Element | None = None, area: Area | None = None) -> Iterator[None]:
        """A part of the page whose headings end with it."""
        self._end_line()
        outer_area, outer_headings, outer_passage = self._area, self._headings, self._current
        if area:
            self._area, self._headings, self._current = area, [], None
        yield
        self._end_line()
        if area:
            self._area, self._headings = outer_area, outer_headings
            is_interrupted = self._passages and self._passages[-1] is not outer_passage
            self._current = None if is_interrupted else outer_passage
        elif self._headings is not outer_headings and self._current and self._current.blocks:
            # A box with only a heading is the title of what follows it, and so is the page's own title.
            titles = [heading for heading in self._headings if heading.level == 1]
            self._headings = outer_headings or titles
            self._current = None

    def _heading(self, element: Element) -> Iterator[None]:
        self._end_line()
        if self._collected is not None:
            yield from self._bold_line(element)
            return
        with self._collecting() as collected:
            yield
        lines = [line for line, _ in collected]
        text = joined(list(lines))
        if len(text.text) > MAX_LABEL_LENGTH:
            # A heading tag that was never closed, or is used for its large type.
            for line in lines:
                self._room += len(line.text) + 1
                self._add_line(line)
            return
        if not text.marks:
            text.text = text.text.rstrip(_PERMALINK_SIGNS).removesuffix(" #")
        if text.text:
            self._start_passage(_Heading(int(str(element.tag)[1]), text, squeeze(element.get("id"))))

    def _bold_line(self, element: Element) -> Iterator[None]:
        self._end_line()
        yield from self._bold(element)
        self._end_line()

    def _list(self, element: Element) -> Iterator[None]:
        self._end_line()
        self._list_depth += 1
        yield
        self._end_line()
        self._list_depth -= 1

    def _list_item(self, element: Element) -> Iterator[None]:
        self._end_line()
        self._role = _ROLES[str(element.tag)]
        yield
        self._end_line()
        self._role = "text"

    def _preformatted(self, element: Element) -> Iterator[None]:
        self._end_line()
        outer, self._in_pre = self._in_pre, True
        yield
        self._end_line()
        self._in_pre = outer

    @contextmanager
    def _collecting(self) -> Iterator[list[tuple[Line, bool]]]:
        self._collected = []
        try:
            yield self._collected
            self._end_line()
        finally:
            self._collected = None

    # Bound methods here would be a cycle, which keeps each page's tree until the garbage is collected.
    _CONTEXTS: ClassVar[dict[str, Callable[["_PassageReader", Element], Iterator[None]]]] = {
        **dict.fromkeys(("b", "strong"), _bold),
        **dict.fromkeys(("s", "del", "strike", "time", CONTACT), _marked),
        **dict.fromkeys(("summary", "legend"), _bold_line),
        **dict.fromkeys(HEADINGS, _heading),
        **dict.fromkeys(_LISTS, _list),
        **dict.fromkeys(_ROLES, _list_item),
        **dict.fromkeys(("section", "article", "aside", "td", "details", "fieldset"), box),
        "pre": _preformatted,
        "sup": _superscript,
    }

    # Tables

    def _read_data_table(self, element: Element) -> bool:
        """Read the table if it is one of data, and say whether it was."""
        if self._collected is not None:
            return False
        rows = tables.data_rows(element, self._layout.chrome)
        if not rows:
            return False
        self._end_line()
        table = Table([])
        for caption in element.iter("caption"):
            cell = self._cell(caption)
            table.caption = joined([table.caption, cell])
        (self._current or self._resume_passage()).blocks.append(table)
        headings = tables.heading_cells(element)
        for number, row in enumerate(rows):
            cells = [self._table_cell(cell, len(rows) - number, is_heading=cell in headings) for cell in row]
            table.rows.append(cells or [Cell()])
        return True

    def _table_cell(self, element: Element, rows_left: int, *, is_heading: bool) -> Cell:
        cell = self._cell(element)
        if element.keys():
            cell.colspan, cell.rowspan = tables.colspan(element), tables.rowspan(element, rows_left)
        cell.is_heading = cell.is_heading or is_heading
        return cell

    def _cell(self, element: Element) -> Cell:
        self._spend(0)
        if not len(element) and self._is_plain():
            words = squeeze(element.text, MAX_CONTENT_LENGTH)
            self._spend(len(words))
            return Cell(words)
        with self._collecting() as collected:
            self.read(element)
        if len(collected) == 1:
            line, is_bold = collected[0]
            return Cell(line.text, line.marks, is_bold)
        text = joined([line for line, _ in collected], "\n")
        return Cell(text.text, text.marks, bool(collected) and all(is_bold for _, is_bold in collected))


def _could_be_heading(line: Line) -> bool:
    """Bold is also used for a label ("Papers due:"), for a value ("3 March") and to stress a sentence."""
    text = line.text
    if line.marks or len(text) > MAX_BOLD_HEADING_LENGTH or text.endswith((":", "：", ".", "。", "!", "！")):
        return False
    return any(map(str.isalpha, text)) and not any(map(str.isdigit, text))
