"""URL lists, CSV and TSV as records."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from webdir.urltools.hits.hit import FIELD_NAMES, Warn

Lines = Iterator[tuple[int, str]]
"""Each line with its number."""
Records = Iterator[tuple[str, dict[str, object]]]

_COMMENT = re.compile(r"(?:^|\s)#(?:\s.*|$)|^\s*#.*")
_LONGER_NAMES = {
    "url": (" url", "_url", " link", "_link"),
    "title": (" title", "_title"),
    "snippet": (" snippet", "_snippet", " description", "_description"),
    "size": (" size", "_size"),
}


def find_header(line: str) -> tuple[list[str], str] | None:
    """The column names and the delimiter, if the line is a header that has a column of URLs."""
    if "://" in line:
        return None
    for delimiter in "\t;,|":
        with suppress(csv.Error):
            names = _column_names(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
            if not set(names).isdisjoint(FIELD_NAMES["url"]):
                return names, delimiter if len(names) > 1 else ""
    return None


def _column_names(cells: list[str]) -> list[str]:
    """In lower case. `Result URL` or `page_title` stands for its last word, if no other column could."""
    names = [cell.strip().lower() for cell in cells]
    if sum(map(bool, names)) > 1:  # A cell on its own is a caption, such as "Hits by URL".
        for field, spellings in FIELD_NAMES.items():
            alike = [at for at, name in enumerate(names) if name.endswith(_LONGER_NAMES[field])]
            if len(alike) == 1 and set(names).isdisjoint(spellings):
                names[alike[0]] = field
    return names


def list_records(lines: Lines) -> Records:
    """A URL on each line, and after tabs perhaps its title and snippet."""
    for number, line in lines:
        if text := (_COMMENT.sub("", line) if "#" in line else line).strip():
            url, *rest = text.split("\t")
            yield f"line {number}", dict(zip(FIELD_NAMES, [url.strip(' "<>'), *rest], strict=False))


def table_records(lines: Lines, names: list[str], delimiter: str, warn: Warn) -> Records:
    for number, cells in _rows(lines, delimiter, warn):
        is_header = _column_names(cells) == names  # Files joined end to end repeat theirs.
        if not "".join(cells).strip() or cells[0].startswith("# ") or is_header:
            continue
        if "".join(cells[len(names) :]).strip():
            warn(f"line {number}: more cells than the header has columns: quote each cell with a {delimiter!r}")
        else:
            yield f"line {number}", dict(zip(names, cells, strict=False))


def _rows(lines: Lines, delimiter: str, warn: Warn) -> Iterator[tuple[int, list[str]]]:
    """Rows with their first line's number. A stray quote costs one line: those that it swallowed are read again."""
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            yield line[1]

    while True:
        taken.clear()
        try:
            cells = next(csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True), None)
            if cells is None:
                return
            if delimiter == "\t" and len(taken) > 1 and any("\t" in cell for cell in cells):
                raise csv.Error("a quoted cell runs over other rows")
        except csv.Error as error:
            (number, line), *swallowed = taken
            again.extendleft(reversed(swallowed))
            if delimiter == "\t":  # Spreadsheets quote the cells of a TSV file; to most programs a quote is text.
                yield number, line.rstrip("\n").split("\t")
            else:
                warn(f"line {number}: not valid CSV, perhaps for a stray quote ({error})")
        else:
            yield taken[0][0], cells
