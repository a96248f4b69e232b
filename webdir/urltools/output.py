"""Writing rows of text to a terminal, a program or a spreadsheet, so that crawled text stays text."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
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

    def write_row(row: Row) -> None:
        cells = ((printable("-" if row[name] is None else str(row[name])), width) for name, width in widths.items())
        print("  ".join(cell.rjust(-width).ljust(width) for cell, width in cells).rstrip(), file=out, flush=True)

    for position, row in enumerate(rows):
        if position == 0:
            write_row({name: name for name in widths})
        write_row(row)


def _write_jsonl(rows: Iterable[Row], out: TextIO) -> None:
    for row in rows:
        print(printable(json.dumps(row, ensure_ascii=False)), file=out, flush=True)


def _write_csv(rows: Iterable[Row], columns: Sequence[str], out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n")
    for cells in chain([columns], ([row.get(name) for name in columns] for row in rows)):
        writer.writerow("" if cell is None else safe_cell(printable(str(cell))) for cell in cells)
        out.flush()
