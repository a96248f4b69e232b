"""The table of answers as data: JSON for programs, CSV for spreadsheets, and its dates for calendars."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from webdir.answers.cell import Answer, AnswerTable, Gap, with_struck_marked
from webdir.answers.questions import ValueType
from webdir.directory.model import Directory
from webdir.publish.exports import csv_cell

FORMAT = 1
JSON_FILE = "answers.json"
CSV_FILE = "answers.csv"
CALENDAR_FILE = "answers.ics"

_COLUMNS = "site_id site question_id question status value currency quote context url confidence origin".split()  # noqa: SIM905


def write_answer_exports(table: AnswerTable, directory: Directory, folder: Path, title: str = "") -> None:
    document = {
        "format": FORMAT,
        "questions": [{"id": question.id, "ask": question.ask, "type": question.type} for question in table.questions],
        "answers": [_record(answer) for answer in table.answers],
        "empty": [
            {"question": question, "site": site, "reason": cell}
            for (question, site), cell in table.cells.items()
            if isinstance(cell, Gap)
        ],
    }
    (folder / JSON_FILE).write_bytes(json.dumps(document, ensure_ascii=False).encode() + b"\n")
    # Without the byte order mark, Excel reads a CSV file in the computer's own code page.
    with (folder / CSV_FILE).open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_COLUMNS)
        writer.writerows(map(csv_cell, row) for row in _rows(table, directory))
    if has_dates(table):
        from webdir.publish.answer_calendar import calendar_file  # its library is slow to import

        (folder / CALENDAR_FILE).write_bytes(calendar_file(table, directory, title))


def has_dates(table: AnswerTable) -> bool:
    """Whether there is a calendar. RFC 5545 does not allow an empty one."""
    asking = {question.id for question in table.questions if question.type is ValueType.DATE}
    return any(answer.question in asking for answer in table.answers)


def _record(answer: Answer) -> dict[str, Any]:
    return {
        "question": answer.question,
        "site": answer.site,
        "value": answer.value,
        "currency": answer.currency,
        "quote": with_struck_marked(answer.quote),
        "context": answer.context,
        "url": answer.url,
        "link": answer.link,
        "confidence": round(answer.confidence, 2),
        "origin": answer.origin,
        "year_inferred": answer.is_year_inferred,
    }


def _rows(table: AnswerTable, directory: Directory) -> Iterator[list[object]]:
    for site in directory.sites:
        for question in table.questions:
            cell = table.cells[question.id, site.id]
            row: list[object] = [site.id, site.name, question.id, question.ask]
            if isinstance(cell, Gap):
                yield [*row, str(cell), *[""] * (len(_COLUMNS) - len(row) - 1)]
                continue
            source = [with_struck_marked(cell.quote), " > ".join(cell.context), cell.url]
            yield [*row, "answered", cell.value, cell.currency, *source, round(cell.confidence, 2), str(cell.origin)]
