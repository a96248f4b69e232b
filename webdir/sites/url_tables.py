"""CSV and TSV tables with a column of URLs, as spreadsheets and people write them. Site lists and hit files use it."""

import csv
import re
import tomllib
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib.resources import files
from typing import NamedTuple

_NAMES = tomllib.loads(files(__package__).joinpath("column_names.toml").read_text("utf-8"))
FIELD_NAMES: dict[str, list[str]] = _NAMES["fields"]
SITE_NAME_COLUMNS: list[str] = _NAMES["sites"]["name"]

DELIMITERS = "\t;,|"
MAX_LINES_ABOVE_HEADER = 20

Lines = Iterator[tuple[int, str]]
"""Each line with its number."""
Records = Iterator[tuple[str, dict[str, object]]]
"""Each record's place in the input, and its fields by lower-case name."""
Warn = Callable[[str], None]
"""Is told, in one line, of each piece of input that cannot be read."""

_WORD_GAP = re.compile("[ _]")
_LETTER = re.compile(r"[^\W\d_]")


class Columns(NamedTuple):
    names: list[str]
    delimiter: str
    has_header: bool = True


def columns_of_header(line: str) -> Columns | None:
    """The columns, if the line is a header that names a column of URLs."""
    if "://" in line:
        return None
    for delimiter in DELIMITERS:
        names = _column_names(cells_of(line, delimiter))
        if not set(names).isdisjoint(FIELD_NAMES["url"]):
            return Columns(names, delimiter)
    return None


def columns_of_row(line: str, is_url: Callable[[str], bool]) -> Columns | None:
    """The columns of a table without a header, if the line has a URL and a title, in either order.

    The title is the first other cell with letters, so a column of row numbers does no harm.
    """
    for delimiter in DELIMITERS:
        cells = cells_of(line, delimiter)
        with_url = [at for at, cell in enumerate(cells) if is_url(cell) and not _holds_more_cells(cell)]
        if not with_url:
            continue
        # A name such as "Node.js" could be a host, so a cell with a scheme comes first.
        url_at = max(with_url, key=lambda at: "://" in cells[at])
        with_text = [at for at, cell in enumerate(cells) if at != url_at and _LETTER.search(cell)]
        if with_text:
            names = [""] * len(cells)
            for field, at in zip(("url", "title", "snippet"), (url_at, *with_text), strict=False):
                names[at] = field
            return Columns(names, delimiter, has_header=False)
    return None


def _holds_more_cells(cell: str) -> bool:
    """Whether the line was cut at the wrong delimiter, as `example.org/,Art; design` is at the semicolon."""
    return bool(re.search(r"\s|/[,;|]", cell))


def cells_of(line: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
    return [cell.strip() for cell in cells]


def _column_names(cells: list[str]) -> list[str]:
    """In lower case. `Result URL` or `page_title` stands for its last word, if no other column could."""
    names = [cell.strip().lower() for cell in cells]
    if sum(map(bool, names)) < 2:  # A cell on its own is a caption, such as "Hits by URL".
        return names
    for field, last_words in _NAMES["last_words"].items():
        alike = [at for at, name in enumerate(names) if _WORD_GAP.split(name)[-1] in last_words]
        if len(alike) == 1 and set(names).isdisjoint(FIELD_NAMES[field]):
            names[alike[0]] = field
    return names


def table_records(lines: Lines, columns: Columns, warn: Warn) -> Records:
    names, delimiter, has_header = columns
    for number, cells in _rows(lines, delimiter, warn):
        if not "".join(cells).strip() or cells[0].startswith(("# ", "```")):
            continue
        if has_header and _column_names(cells) == names:  # Files joined end to end repeat their header.
            continue
        if "".join(cells[len(names) :]).strip():
            warn(f"line {number}: more cells than the table has columns: quote each cell with a {delimiter!r}")
        else:
            yield f"line {number}", dict(zip(names, cells, strict=False))


def field_of(fields: Mapping[str, object], names: Sequence[str]) -> str:
    """The text under the first of the names that the record has."""
    for name in names:
        value = fields.get(name)
        if isinstance(value, str | int | float):
            return str(value).replace("\0", "").strip()
    return ""


def _rows(lines: Lines, delimiter: str, warn: Warn) -> Iterator[tuple[int, list[str]]]:
    """Rows with their first line's number. A stray quote costs one line: those that it swallowed are read again."""
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while True:
            line = again.popleft() if again else next(lines, None)
            if line is None:
                return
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
