"""A few rows of a table, with its column headings."""

from webdir.directory.excerpt import Excerpt
from webdir.directory.snippets.page_lines import MAX_WIDTH, fitted, width
from webdir.page.content import Cell, Table, Text, joined

MAX_ROWS = 6
MAX_COLUMNS = 6
MAX_CELL_WIDTH = 90
MAX_TABLE_WIDTH = 2 * MAX_WIDTH
"""Of all cells together."""


def table_excerpt(table: Table, first_row: int = 0, caption: str = "", has_more: bool = False) -> Excerpt | None:
    """From `first_row` on. `caption` stands in where the table has none of its own."""
    grid = table.grid()
    heading_rows = table.heading_rows
    columns = _distinct_columns(grid)
    shown_columns = columns[:MAX_COLUMNS]

    # A heading across the whole table is its title, or that of a group of rows.
    titles = [row[0] for row in grid[:heading_rows] if _is_one_cell(row)]
    headings = [row for row in grid[:heading_rows] if not _is_one_cell(row)]
    body = grid[max(first_row, heading_rows) :]
    groups_before = [row for row in grid[heading_rows:first_row] if _is_one_cell(row)]
    body = [row for row in groups_before[-1:] + body if any(cell.text for cell in row)]

    rows: list[list[Text]] = []
    room = MAX_TABLE_WIDTH
    for row in body[:MAX_ROWS]:
        cells = [_shown(row[0])] if _is_one_cell(row) else _cells(row, shown_columns)
        room -= sum(width(cell.text) for cell in cells)
        if room < 0 and rows:
            break
        rows.append(cells)
    if len(rows) < len(body) and len(rows) > 1 and len(rows[-1]) == 1 < len(shown_columns):
        rows.pop()  # it announces rows that were left out
    if not rows:
        return None

    column_headings = [_column_heading(headings, column) for column in shown_columns]
    own_caption = joined([table.caption, *titles], " · ").live
    return Excerpt(
        rows,
        column_headings if any(heading.text for heading in column_headings) else [],
        _shown(Text(own_caption or caption)).text,
        has_more or len(rows) < len(body) or len(columns) > MAX_COLUMNS,
    )


def _is_one_cell(row: list[Cell]) -> bool:
    return bool(row[0].text) and all(cell is row[0] for cell in row)


def _distinct_columns(grid: list[list[Cell]]) -> list[int]:
    """The columns in which some text begins. The others only hold space, or continue a span."""
    columns = []
    for column in range(len(grid[0]) if grid else 0):
        if any(row[column].text and not (column and row[column] is row[column - 1]) for row in grid):
            columns.append(column)
    return columns


def _cells(row: list[Cell], columns: list[int]) -> list[Text]:
    """A value that spans columns holds for each of them, and is repeated. A label is not."""
    cells = []
    for column in columns:
        continues_label = column > columns[0] and row[column] is row[columns[0]]
        cells.append(Text() if continues_label else _shown(row[column]))
    return cells


def _column_heading(headings: list[list[Cell]], column: int) -> Text:
    parts: list[Text] = []
    for row in headings:
        if not parts or parts[-1] is not row[column]:
            parts.append(row[column])
    return _shown(joined(parts, " · "))


def _shown(cell: Text) -> Text:
    return fitted(Text(cell.text.replace("\n", " "), cell.marks), MAX_CELL_WIDTH)
