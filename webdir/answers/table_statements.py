"""The values in a page's tables, each labelled by its row and its column."""

from collections.abc import Iterator
from dataclasses import replace

from webdir.answers.site_text import SourcePage
from webdir.answers.statements import (
    LABEL_REACH,
    MAX_LABEL_LENGTH,
    Finder,
    Statement,
    has_no_label,
    labelled_values,
    part_of,
    quotable_part,
)
from webdir.answers.values.found import Found
from webdir.page.content import Cell, Passage, Table

MAX_LABELS_IN_ROW = 12


def table_statements(page: SourcePage, passage: Passage, table: Table, lead: str, find: Finder) -> Iterator[Statement]:
    grid = table.grid()
    headings, section = grid[: table.heading_rows], ""
    around = " ".join([*passage.trail[-1:], lead, *(cell.text for row in table.rows[:3] for cell in row), "|"])
    follows_headings = True
    for number, row in enumerate(grid):
        cells = list({id(cell): cell for cell in row if cell.text}.values())
        found = {id(cell): find(cell, around) for cell in cells}
        if any(found.values()):
            above = headings if number >= table.heading_rows else []
            for statement in _row_statements(page, passage, row, found, above):
                statement.near += f" ; {section} ; {lead}"
                yield statement
        if number < table.heading_rows:
            continue
        if (
            len(cells) == 1
            and len(cells[0].text) <= MAX_LABEL_LENGTH
            and not has_no_label(cells[0].text, found[id(cells[0])])
        ):
            section = cells[0].text
        elif len(cells) == 1 and not found[id(cells[0])]:
            section = cells[0].text[:MAX_LABEL_LENGTH]
        elif (
            len(cells) > 1
            and not any(found.values())
            and (all(cell.is_heading for cell in cells) or (not headings and not number) or not row[0].text)
        ):
            headings = [*headings, row] if follows_headings else [row]
            follows_headings = True
            continue
        follows_headings &= not any(found.values())


def _row_statements(
    page: SourcePage, passage: Passage, row: list[Cell], found: dict[int, list[Found]], headings: list[list[Cell]]
) -> Iterator[Statement]:
    columns: dict[int, tuple[Cell, str]] = {}
    for number, cell in enumerate(row):
        if cell.text and id(cell) not in columns:
            above = dict.fromkeys(heading[number].text for heading in headings if heading[number] is not cell)
            columns[id(cell)] = cell, " ".join(" ".join(above).split())[:LABEL_REACH]
    bare = [cell for cell, _ in columns.values() if found[id(cell)] and has_no_label(cell.text, found[id(cell)])]
    worded = [(cell, column) for cell, column in columns.values() if not any(cell is other for other in bare)]
    whole_row = tuple(quotable_part(cell, 0, 0, MAX_LABEL_LENGTH) for cell, _ in columns.values())

    earlier: list[Statement] = []
    for cell, column in columns.values():
        if not found[id(cell)]:
            continue
        others = [(other, its_column) for other, its_column in worded if other is not cell]
        row_label = " ; ".join(other.text[:LABEL_REACH] for other, _ in others[:2])
        own = list(_cell_statements(page, passage, cell, found[id(cell)]))
        if earlier and earlier[-1].is_struck and not own[0].is_struck and not column:
            earlier[-1].is_replaced = True
        earlier = own
        for statement in own:
            statement.column = column
            if len(columns) > 3 and not any(cell is other for other in bare):
                # A cell of a wide table that has words of its own is about them, and not about its row.
                statement.near += f" ; {row_label} ; {column}"
                yield statement
            elif len(bare) == 1 and cell is bare[0] and sum(other.text.count("\n") + 1 for other, _ in others) > 1:
                yield from _for_each_label(statement, cell, others, found, is_first=cell is row[0])
            else:
                statement.label += f" ; {row_label} ; {column}"
                is_short = len(cell.text) <= MAX_LABEL_LENGTH and len(whole_row) <= MAX_LABELS_IN_ROW
                statement.quoted = whole_row if is_short else (*whole_row[: cell is not row[0]], *statement.quoted)
                yield statement


def _cell_statements(page: SourcePage, passage: Passage, cell: Cell, values: list[Found]) -> Iterator[Statement]:
    start, line_before = 0, ""
    previous: Statement | None = None
    for line in cell.text.split("\n"):
        end = start + len(line)
        inside = [
            replace(value, start=value.start - start, end=min(value.end, end) - start)
            for value in values
            if start <= value.start < end
        ]
        for statement in labelled_values(page, passage, part_of(cell, start, end), inside):
            if previous and previous.is_struck and not statement.is_struck:
                previous.is_replaced = True
            if len(cell.text) <= MAX_LABEL_LENGTH and len({value.start for value in values}) == 1:
                statement.label += " ; " + cell.text[:start] + cell.text[end:]
            else:
                statement.near += f" ; {line_before}"
            previous = statement
            yield statement
        start, line_before = end + 1, line[:LABEL_REACH]


def _for_each_label(
    statement: Statement, cell: Cell, others: list[tuple[Cell, str]], found: dict[int, list[Found]], is_first: bool
) -> Iterator[Statement]:
    """In a schedule one day or time holds for several things, each of which is a label of its own."""
    labels = []
    for other, column in others:
        start = 0
        for line in other.text.split("\n"):
            has_own_value = any(start <= value.start < start + len(line) for value in found[id(other)])
            if line and (not has_own_value or len(others) == 1):
                labels.append((quotable_part(part_of(other, start, start + len(line)), 0, 0, LABEL_REACH), column))
            start += len(line) + 1
    shared = " ; ".join(other.text[:LABEL_REACH] for other, _ in others[:2])
    for label, column in labels[:MAX_LABELS_IN_ROW]:
        yield replace(
            statement,
            label=f"{statement.label} ; {label.text} ; {column} ; {statement.column}",
            near=f"{statement.near} ; {shared}",
            quoted=(cell, label) if is_first else (label, cell),
        )
