"""The directory as data: `directory.json` for programs and `directory.csv` for spreadsheets."""

import csv
import json
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from webdir.analysis.sections.section import Folded
from webdir.categories import DIMENSIONS
from webdir.directory.evidence import Reason
from webdir.directory.model import Directory, Entry, Folder, walk
from webdir.publish.wording import in_words
from webdir.text.cells import safe_cell

FORMAT = 1
JSON_FILE = "directory.json"
CSV_FILE = "directory.csv"

_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_CELL_START = re.compile(r'(;[" ]*)')
_SITE_FIELDS = ("id", "name", "url", "status", "note", "crawled", "pages")
_COLUMNS = ("folder_id", "folder", "site_id", "site", "rank", "title", "url", "kind", "confidence", "snippet")


def write_exports(directory: Directory, folder: Path) -> None:
    with (folder / JSON_FILE).open("w", encoding="utf-8", newline="") as file:
        file.writelines(_document(directory))
    # Without the byte order mark, Excel reads a CSV file in the computer's own code page.
    with (folder / CSV_FILE).open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*_COLUMNS, *DIMENSIONS, "note"])
        writer.writerows(map(csv_cell, row) for row in _rows(directory))


def _document(directory: Directory) -> Iterator[str]:
    """The JSON in pieces of one entry, since all of it at once would take more memory than the rest of the build."""
    sites = [{name: getattr(site, name) for name in _SITE_FIELDS} for site in directory.sites]
    head = {"format": FORMAT, "method": directory.method, "introduction": directory.introduction, "sites": sites}
    yield f'{_json(head)[:-1]}, "folders": '
    yield from _folders(directory.folders)
    yield f', "redirects": {_json(directory.redirects)}}}\n'


def _folders(folders: list[Folder]) -> Iterator[str]:
    yield "["
    for number, folder in enumerate(folders):
        head = {"id": folder.id, "name": folder.name, "description": folder.description, "synonyms": folder.synonyms}
        yield f'{", " if number else ""}{_json(head)[:-1]}, "pages": ['
        for place, entry in enumerate(folder.entries):
            yield f"{', ' if place else ''}{_json(_entry(entry))}"
        yield '], "folders": '
        yield from _folders(folder.folders)
        yield "}"
    yield "]"


def _entry(entry: Entry) -> dict[str, Any]:
    return {
        "url": entry.url,
        "site": entry.site,
        "title": entry.title,
        "kind": entry.kind,
        "confidence": _confidence(entry),
        "evidence": [in_words(evidence) for evidence in entry.evidence],
        "excerpt": entry.excerpt.as_json() if entry.excerpt else None,
        "snippet": entry.snippet,
        "note": entry.note,
        "added": any(evidence.reason is Reason.ADDED for evidence in entry.evidence),
        "categories": entry.categories,
        "aliases": entry.aliases,
        "folded": [_folded(page) for page in entry.folded],
    }


def _folded(page: Folded) -> dict[str, Any]:
    return {
        "url": page.url,
        "title": page.title,
        "reason": page.reason,
        "language": page.language,
        "aliases": page.aliases,
    }


def _confidence(entry: Entry) -> float | None:
    return None if entry.confidence is None else round(entry.confidence, 3)


def _rows(directory: Directory) -> Iterator[list[object]]:
    names = {site.id: site.name for site in directory.sites}
    for folder, above in walk(directory.folders):
        path = " > ".join(each.name for each in (*above, folder))
        for site, entries in groupby(folder.entries, lambda entry: entry.site):
            for rank, entry in enumerate(entries, start=1):
                page = [entry.title, entry.url, entry.kind, _confidence(entry), entry.snippet]
                categories = map(entry.categories.get, DIMENSIONS)
                yield [folder.id, path, site, names[site], rank, *page, *categories, entry.note]


def csv_cell(value: object) -> object:
    """Where the list separator is a semicolon, a spreadsheet starts a new cell at each one, quoted or not."""
    if not isinstance(value, str):
        return value
    return "".join(map(safe_cell, _CELL_START.split(" ".join(value.split()))))
