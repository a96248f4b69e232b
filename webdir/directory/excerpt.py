"""The part of a page that is shown with an entry, where plain text would mislead: a table, or struck-out text."""

from dataclasses import dataclass, field
from typing import Any

from webdir.page.content import Text


@dataclass(frozen=True, slots=True)
class Excerpt:
    rows: list[list[Text]]
    """Lines have one cell each. In a table, a row with one cell spans all columns."""
    columns: list[Text] = field(default_factory=list)
    """A table's column headings, if it has any."""
    caption: str = ""
    has_more: bool = False
    """Whether the page has more of the same than is shown."""

    @property
    def is_table(self) -> bool:
        return any(len(row) > 1 for row in self.rows)

    @property
    def is_plain(self) -> bool:
        """Whether `as_text` says it all."""
        marks = [mark for row in self.rows for cell in row for mark in cell.marks]
        return not self.is_table and not any(mark.kind == "struck" for mark in marks)

    def as_text(self) -> str:
        """A line for each row, with each value beside its column's heading and struck text between `~~`."""
        lines = [self.caption] if self.caption else []
        if len(self.columns) == 2:
            lines.append(_side_by_side(self.columns))
        for row in self.rows:
            is_headed = len(row) == len(self.columns) > 2
            lines.append(self._with_headings(row) if is_headed else _side_by_side(row))
        if self.has_more:
            lines.append("…")
        return "\n".join(lines)

    def _with_headings(self, row: list[Text]) -> str:
        values = []
        for heading, cell in zip(self.columns[1:], row[1:], strict=True):
            if cell.text:
                values.append(f"{_marked(heading).rstrip(':：')}: {_marked(cell)}" if heading.text else _marked(cell))
        return " — ".join(filter(None, [_marked(row[0]), " | ".join(values)]))

    def as_json(self) -> dict[str, Any]:
        return {
            "caption": self.caption,
            "columns": [_runs(cell) for cell in self.columns],
            "rows": [list(map(_runs, row)) for row in self.rows],
            "more": self.has_more,
        }


def _side_by_side(row: list[Text]) -> str:
    """An empty cell keeps its place, so that the values after it stay in their columns."""
    if len(row) == 2 and (row[0].text.endswith((":", "：")) or not row[0].text):
        return " ".join(map(_marked, row)).strip()
    return " | ".join(map(_marked, row)).rstrip(" |").lstrip()


def _marked(text: Text) -> str:
    return "".join(f"~~{part}~~" if is_struck else part for part, is_struck in text.runs())


def _runs(text: Text) -> list[dict[str, Any]]:
    return [{"text": part, "struck": is_struck} for part, is_struck in text.runs()]
