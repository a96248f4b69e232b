"""Telling a table of data from one that only lays out a page, and finding its cells."""

from collections.abc import Container

from lxml.etree import _Element as Element

from webdir.extract.markup import HEADINGS, is_within, text_length
from webdir.page.content import MAX_TABLE_COLUMNS

MAX_SHORT_CELL_LENGTH = 200
MAX_CELL_LENGTH = 1000
"""Without column headings, a cell with more text than this is a column of the page."""


def data_rows(table: Element, chrome: Container[Element]) -> list[list[Element]]:
    """The cells of each row, or nothing for a table that is there for layout."""
    if table.get("role") in ("presentation", "none") or next(table.iterdescendants("table"), None) is not None:
        return []
    rows = [list(row.iter("td", "th")) for row in table.iter("tr")]
    cells = [cell for row in rows for cell in row]
    if max(map(len, rows), default=0) < 2 or any(cell in chrome for cell in cells):
        return []
    lengths = [text_length(cell) for cell in cells]
    # Browsers show what careless markup puts between the cells, and reading only the cells would lose it.
    captions = sum(map(text_length, table.iter("caption")))
    if text_length(table) != sum(lengths) + captions:
        return []
    if sum(map(bool, lengths)) < 2:
        return []
    if max(lengths) <= MAX_SHORT_CELL_LENGTH:
        return rows
    if len(rows) < 2:
        return []
    if any(cell.tag == "th" for cell in cells):
        return rows
    has_headings = next(table.iter(*HEADINGS), None) is not None
    return [] if has_headings or max(lengths) > MAX_CELL_LENGTH else rows


def heading_cells(table: Element) -> set[Element]:
    """Those that the markup marks as such."""
    heads = [table] if is_within(table, "thead") else table.iter("thead")
    return {*table.iter("th"), *(cell for head in heads for cell in head.iter("td"))}


def colspan(cell: Element) -> int:
    return min(_span(cell, "colspan") or 1, MAX_TABLE_COLUMNS)


def rowspan(cell: Element, rows_left: int) -> int:
    """0 means all the rows that are left."""
    return min(_span(cell, "rowspan") or rows_left, rows_left)


def _span(cell: Element, attribute: str) -> int:
    value = cell.get(attribute)
    if value is None:
        return 1
    digits = value.strip()[:5]
    return int(digits) if digits.isdecimal() else 1
