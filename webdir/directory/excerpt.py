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
        lines += map(self._row_as_text, self.rows)
        if self.has_more:
            lines.append("…")
        return "\n".join(lines)

    def _row_as_text(self, row: list[Text]) -> str:
        label, *values = map(_marked, row)
        if self.columns and values:
            headed = zip(map(_marked, self.columns[1:]), values, strict=True)
            values = [f"{heading} {value}".lstrip() for heading, value in headed if value]
        rest = " | ".join(filter(None, values))
        if not label or not rest:
            return label or rest
        return f"{label} {rest}" if label.rstrip("~").endswith((":", "：")) else f"{label}: {rest}"

    def as_json(self) -> dict[str, Any]:
        return {
            "caption": self.caption,
            "columns": [_runs(cell) for cell in self.columns],
            "rows": [list(map(_runs, row)) for row in self.rows],
            "more": self.has_more,
        }


def _marked(text: Text) -> str:
    return "".join(f"~~{part}~~" if is_struck else part for part, is_struck in text.runs())


def _runs(text: Text) -> list[dict[str, Any]]:
    return [{"text": part, "struck": is_struck} for part, is_struck in text.runs()]
