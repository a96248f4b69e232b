"""Joining the pieces of a line, with what the markup says of each: struck out, a time, a way to get in touch."""

from urllib.parse import unquote

from lxml.etree import _Element as Element

from webdir.extract.markup import squeeze
from webdir.extract.simplify import CONTACT
from webdir.page.content import Line, Mark, MarkKind


class LineBuffer:
    """The pieces of the line that is being read, each with the marks that were open at it."""

    def __init__(self, max_length: int) -> None:
        self._max_length = max_length
        self.pieces: list[str] = []
        self.open_marks: tuple[tuple[MarkKind, str], ...] = ()
        self.bold_depth = 0
        self.is_all_bold = True
        self._marks_by_piece: dict[int, tuple[tuple[MarkKind, str], ...]] = {}

    def add(self, piece: str) -> None:
        if piece.isspace():
            if self.pieces:
                self.pieces.append(piece)
            return
        if self.open_marks:
            self._marks_by_piece[len(self.pieces)] = self.open_marks
        if not self.bold_depth:
            self.is_all_bold = False
        self.pieces.append(piece)

    def take(self) -> Line:
        """The line so far. The buffer is then empty."""
        if self._marks_by_piece:
            line = self._marked_line()
            self._marks_by_piece = {}
        else:
            line = Line(squeeze("".join(self.pieces), self._max_length))
        self.pieces = []
        self.is_all_bold = True
        return line

    def _marked_line(self) -> Line:
        text = ""
        marks: list[Mark] = []
        running: dict[tuple[MarkKind, str], int] = {}  # the marks of the last piece, by their place in `marks`
        space_is_due = False
        for number, piece in enumerate(self.pieces):
            words = squeeze(piece, self._max_length)
            if not words:
                space_is_due = space_is_due or piece.isspace()
                continue
            if text and (space_is_due or piece[0].isspace()):
                text += " "
            start = len(text)
            text += words
            space_is_due = piece[-1].isspace()

            earlier, running = running, {}
            for kind, value in self._marks_by_piece.get(number, ()):
                place = earlier.get((kind, value), len(marks))
                if place == len(marks):
                    marks.append(Mark(kind, start, len(text), value))
                else:
                    marks[place] = marks[place]._replace(end=len(text))
                running[kind, value] = place
        return Line(text, tuple(marks))


def mark_of(element: Element) -> tuple[MarkKind, str]:
    if element.tag == "time":
        return "time", squeeze(element.get("datetime"))
    if element.tag == CONTACT:
        scheme, _, rest = element.get("href", "").strip().partition(":")
        value = squeeze(unquote(rest.partition("?")[0]).lstrip("/"))
        return ("tel" if scheme.lower() == "tel" else "mailto"), value
    return "struck", ""
