"""Writing rows of text to a terminal, a program or a spreadsheet, so that crawled text stays text."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TextIO

from webdir.text.cells import safe_cell

Row = Mapping[str, object]

# Control characters, line separators, the marks that reorder text, and what cannot be encoded.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with whatever a terminal would obey spelled as an escape, as JSON spells it."""
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def write(rows: Iterable[Row], widths: Mapping[str, int], style: str, out: TextIO) -> None:
    """`style` is `table`, `csv` or `jsonl`. The first two have only the columns that `widths` names."""
    if style == "jsonl":
        _write_jsonl(rows, out)
    elif style == "csv":
        _write_csv(rows, list(widths), out)
    else:
        _write_table(rows, widths, out)


def _write_table(rows: Iterable[Row], widths: Mapping[str, int], out: TextIO) -> None:
    """Columns of set widths, so that no row waits for the next. A negative width aligns to the right."""
    for position, row in enumerate(rows):
        if position == 0:
            print(_table_line({name: name for name in widths}, widths), file=out)
        print(_table_line(row, widths), file=out, flush=True)


def _table_line(row: Row, widths: Mapping[str, int]) -> str:
    cells = []
    for name, width in widths.items():
        text = "-" if row[name] is None else printable(str(row[name]))
        cells.append(text.rjust(-width) if width < 0 else text.ljust(width))
    return "  ".join(cells).rstrip()


def _write_jsonl(rows: Iterable[Row], out: TextIO) -> None:
    for row in rows:
        print(printable(json.dumps(row, ensure_ascii=False)), file=out, flush=True)


def _write_csv(rows: Iterable[Row], columns: Sequence[str], out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(_csv_cell, columns))
    for row in rows:
        writer.writerow(_csv_cell(row.get(name)) for name in columns)
        out.flush()


def _csv_cell(value: object) -> str:
    return "" if value is None else safe_cell(printable(str(value)))
