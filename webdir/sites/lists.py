"""Reading the sites that a user names: in a list of URLs, a table, bookmarks, TOML, or separated by commas."""

import io
import json
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from webdir.errors import WebdirError
from webdir.helpers.user_files import read_text, read_toml
from webdir.sites import bookmarks, url_tables
from webdir.sites.site import Site, scope_of
from webdir.sites.start_urls import is_start_url, start_urls, unwrapped
from webdir.sites.toml_list import toml_sites
from webdir.sites.url_tables import FIELD_NAMES, Columns

_COMMENT_OR_BULLET = re.compile(r"(?:^|\s)#.*|^\s*(?:[-*•]|\d+[.)])\s|^```.*")
_SEPARATOR = re.compile(r"[,;]\s+|[,;]+$|[,;\s]\s*(?=[\"']?https?://)|\t+", re.IGNORECASE)
_TOML_SITE = re.compile(r"^\s*\[\[\s*site\s*\]\]", re.MULTILINE)
_MARKUP_START = re.compile(r"\s*<(?:[!?]|[a-z][a-z0-9]*[\s/>])", re.IGNORECASE)
_TERMINAL_CODE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_SPREADSHEET_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers")
_TABLE_SUFFIXES = (".csv", ".tsv")
_LIST_SUFFIXES = (".txt", ".toml", ".lst", ".list", ".json", ".yaml", ".yml", *_TABLE_SUFFIXES, *_SPREADSHEET_SUFFIXES)


class Entry(NamedTuple):
    address: str
    where: str
    """Its place in the list, for a message."""
    name: str = ""


def read_site_list(source: str) -> list[Site]:
    """The sites of a file, or of URLs separated by commas."""
    path = Path(os.path.expanduser(source))  # noqa: PTH111
    if names_file(source):
        sites = _file_sites(path)
    else:
        sites = sites_of(Entry(address, "sites") for address in source.split(","))
    if not sites:
        raise WebdirError(f"{source or 'sites'} names no site")
    return sites


def names_file(source: str) -> bool:
    """Whether the argument is meant as a file, even a missing one, and not as an address."""
    if "://" in source:
        return False
    # A folder may be named after a site, as a mirror of it is. Unlike Path, `os.path` takes a text of any length.
    path = os.path.expanduser(source)  # noqa: PTH111
    if os.path.exists(path) and not os.path.isdir(path):  # noqa: PTH110, PTH112
        return True
    suffix = Path(path).suffix.lower()
    return suffix in _LIST_SUFFIXES or (suffix in (".html", ".htm") and "/" not in source)


def sites_of(entries: Iterable[Entry]) -> list[Site]:
    """A site for each folder. URLs in one folder are start URLs of one site."""
    starts: defaultdict[str, list[str]] = defaultdict(list)
    names: defaultdict[str, set[str]] = defaultdict(set)
    for address, where, name in entries:
        if not unwrapped(address):
            continue
        spellings = start_urls(unwrapped(address), where)
        scope = scope_of(spellings[0])
        starts[scope] += spellings
        names[scope].add(_clean_name(name))
    sites = []
    for scope, start in starts.items():
        given = names[scope] - {""}
        # Two names for one folder are those of two of its pages, and neither is the site's.
        name = given.pop() if len(given) == 1 else ""
        sites.append(Site(start=tuple(dict.fromkeys(start)), scope=(scope,), name=name))
    return sites


def _clean_name(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(_TERMINAL_CODE.sub("", name).split()))


def _file_sites(path: Path) -> list[Site]:
    suffix = path.suffix.lower()
    if suffix in _SPREADSHEET_SUFFIXES:
        raise WebdirError(f"{path} is a spreadsheet: save it as CSV, in UTF-8")
    text = "" if suffix == ".toml" else read_text(path)
    if suffix == ".toml" or _TOML_SITE.search(text):
        return toml_sites(read_toml(path), path)
    if bookmarks.is_bookmarks_html(text):
        return sites_of(_bookmark_entries(bookmarks.html_bookmarks(text), path))
    if _MARKUP_START.match(text):
        raise WebdirError(f"{path} is a web page or XML, not a list of sites: `webdir sites` drafts one from a page")
    if text.lstrip().startswith("{"):
        return sites_of(_bookmark_entries(_json_bookmarks(text, path), path))
    return sites_of(_text_entries(text, path))


def _json_bookmarks(text: str, path: Path) -> Iterable[bookmarks.Bookmark]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise WebdirError(f"{path} is not valid JSON: {error}") from error
    if not bookmarks.is_bookmarks_json(document):
        raise WebdirError(f"{path} is JSON, but not a browser's bookmarks: list the sites as CSV or TOML")
    return bookmarks.json_bookmarks(document)


def _bookmark_entries(found: Iterable[bookmarks.Bookmark], path: Path) -> Iterator[Entry]:
    for number, (url, title) in enumerate(found, start=1):
        # For a page without a title, a browser stores the URL in its place.
        yield Entry(url, f"{path}, bookmark {number}", "" if "://" in title else title)


def _text_entries(text: str, path: Path) -> Iterator[Entry]:
    """A table, if it has a header or some row has a name. Otherwise every entry on every line is a URL."""
    lines = list(enumerate(io.StringIO(text), start=1))
    for number, line in lines[: url_tables.MAX_LINES_ABOVE_HEADER + 1]:
        columns = url_tables.columns_of_header(line)
        if columns and len(columns.names) == 1:
            return _list_entries(lines[number:], path)
        if columns:
            return _table_entries(lines[number:], columns, path)
        if any(map(is_start_url, _addresses(line))):
            break
    for _, line in lines:
        columns = _columns_of_named_row(line, is_table_file=path.suffix.lower() in _TABLE_SUFFIXES)
        if columns:
            return _table_entries(lines, columns, path)
    return _list_entries(lines, path)


def _addresses(line: str) -> list[str]:
    return [entry for entry in _SEPARATOR.split(_COMMENT_OR_BULLET.sub("", line).strip()) if unwrapped(entry)]


def _list_entries(lines: list[tuple[int, str]], path: Path) -> Iterator[Entry]:
    for number, line in lines:
        for address in _addresses(line):
            yield Entry(address, f"{path}, line {number}")


def _columns_of_named_row(line: str, is_table_file: bool) -> Columns | None:
    row = _COMMENT_OR_BULLET.sub("", line)
    if not any(delimiter in row for delimiter in url_tables.DELIMITERS):
        return None
    columns = url_tables.columns_of_row(row, is_start_url)
    if not columns:
        return None
    cells = dict(zip(columns.names, url_tables.cells_of(row, columns.delimiter), strict=True))
    if is_start_url(cells["title"]) and ("://" in cells["title"] or not is_table_file):
        return None  # several URLs on one line
    # In a plain list, a comma in the middle of a path or query belongs to the URL.
    ends_in_path = "/" in cells["url"].rpartition("//")[2] and not cells["url"].endswith("/")
    if not is_table_file and ends_in_path and is_start_url(row):
        return None
    return columns


def _table_entries(lines: list[tuple[int, str]], columns: Columns, path: Path) -> Iterator[Entry]:
    def refuse(problem: str) -> None:
        raise WebdirError(f"{path}, {problem}")

    name_columns = list(FIELD_NAMES["title"])
    for column in url_tables.SITE_NAME_COLUMNS:
        name_columns += f"{column} name", f"{column}_name", column
    # A URL that is commented out has no space after its mark.
    rows = (line for line in lines if not line[1].lstrip().startswith("#"))
    for place, fields in url_tables.table_records(rows, columns, refuse):
        address = url_tables.field_of(fields, FIELD_NAMES["url"])
        name = url_tables.field_of(fields, name_columns)
        if not address:
            refuse(f"{place}: this row has no URL: give it one, or start the line with #")
        if not columns.has_header and ("://" in name or not is_start_url(address)):
            refuse(f"{place}: expected a URL and a name, not {address!r} and {name!r} (a header must say url and name)")
        yield Entry(address, f"{path}, {place}", name)
