"""Opening a source of hits, and telling from its content what kind it is."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from itertools import chain, count, islice
from pathlib import Path
from typing import IO, Any

from w3lib.encoding import read_bom

from webdir.categories.url_parts import is_address
from webdir.errors import WebdirError
from webdir.helpers.user_files import MAX_FILE_BYTES
from webdir.store.database import is_store
from webdir.store.selection import read_sites
from webdir.urltools.hits import json_records, table_records
from webdir.urltools.hits.hit import FIELD_NAMES, Hit, Warn, hits_from
from webdir.urltools.hits.table_records import Lines, Records

MAX_LINES_ABOVE_HEADER = 20

_OPENERS: dict[str, Callable[[Path, str], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_HTML_START = re.compile(rb"\s*<(?:[!?]|[a-z][a-z0-9]*[\s/>])", re.IGNORECASE)
_JSON_START = re.compile(r'\s*(?:\{|\[\s*(?:[\]{"]|$))')
_FIRST_CELL = re.compile(r'\s*"?([^\s",;]+)"?([,;]?)')
_BINARY_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b", b"\xfd7zXZ", b"SQLite format 3")
_LIMIT = f"the limit of {MAX_FILE_BYTES // 2**20} MB"


def read_hits(source: str, warn: Warn, *, page_url: str = "") -> Iterator[Hit]:
    """The hits in a file, in standard input (`-`), or in a URL itself. Lists, tables and JSON Lines are streamed."""
    name = "standard input" if source == "-" else source
    path = Path(source)
    try:
        if _is_url(source):
            yield from hits_from([("argument", {"url": source})], warn)
        elif source != "-" and is_store(path):
            yield from _store_hits(path)
        else:
            yield from _named_file_hits(source, name, page_url, warn)
    except FileNotFoundError as error:
        hint = f" (for the site, write https://{source})" if is_address(source) else ""
        raise WebdirError(f"cannot read {name}: {error.strerror}{hint}") from error
    except (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error) as error:
        raise WebdirError(f"cannot read {name}: {getattr(error, 'strerror', None) or error}") from error


def _named_file_hits(source: str, name: str, page_url: str, warn: Warn) -> Iterator[Hit]:
    """The hits of a file, with its name before every warning and error."""
    try:
        with _open(source) as file:
            yield from _file_hits(file, Path(source), page_url, lambda problem: warn(f"{name}: {problem}"))
    except WebdirError as error:
        raise WebdirError(f"{name}: {error}") from error


def _open(source: str) -> io.BufferedReader:
    path = Path(source)
    stream: Any = sys.stdin.buffer if source == "-" else _OPENERS.get(path.suffix, open)(path, "rb")
    return stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)


def _is_url(source: str) -> bool:
    """A bare `urls.md` is a mistyped file before it is a site in Moldova, so a URL needs a slash or `www.`."""
    if "://" in source:
        return True
    first, slash, _ = source.partition("/")
    return (bool(slash) or first.startswith("www.")) and is_address(first) and not Path(first).exists()


def _store_hits(path: Path) -> Iterator[Hit]:
    """Each crawled page, then each other URL that its site links to."""
    for crawl in read_sites([path]):
        yield from (Hit(page.url, page.title, page.description or page.text[:200], page.size) for page in crawl.pages)
        linked = dict.fromkeys(link.url.partition("#")[0] for page in crawl.pages for link in page.links)
        crawled = {page.url for page in crawl.pages}
        yield from (Hit(url) for url in linked if url not in crawled and is_address(url))


def _file_hits(file: io.BufferedReader, path: Path, page_url: str, warn: Warn) -> Iterator[Hit]:
    start = file.peek()
    encoding, mark = read_bom(start)
    if start.startswith(_BINARY_STARTS):
        raise WebdirError("this is not text: save a spreadsheet as CSV, and give an archive or a store by its name")
    ascii_start = start.removeprefix(mark or b"").replace(b"\0", b"")  # In UTF-16 every other byte is zero.
    if _HTML_START.match(ascii_start) or ".html" in path.suffixes or ".htm" in path.suffixes:
        from webdir.urltools.hits.saved_page import link_hits  # The other kinds need not wait for lxml.

        data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise WebdirError(f"the page is larger than {_LIMIT}")
        return (hit for hit in link_hits(data, page_url, warn) if is_address(hit.url))
    text = io.TextIOWrapper(file, encoding or "utf-8", errors="surrogateescape")  # A bad byte costs only its line.
    return hits_from(_records(_lines(text), ".csv" in path.suffixes, warn), warn)


def _lines(text: IO[str]) -> Lines:
    for number in count(1):
        line = text.readline(MAX_FILE_BYTES + 1)
        if not line:
            return
        if len(line) > MAX_FILE_BYTES:
            raise WebdirError(f"line {number} is longer than {_LIMIT}")
        yield number, line.lstrip("\ufeff")


def _records(lines: Lines, is_csv: bool, warn: Warn) -> Records:
    """Reads no further than the first line that shows the format, so that a slow pipe gets its answers at once."""
    seen = []
    for number, line in lines:
        if not line.strip():
            continue
        seen.append((number, line))
        if _JSON_START.match(line):
            return _json_records(number, line, lines, warn)
        header = table_records.find_header(line)
        if header:
            names, delimiter = header
            if not delimiter:
                return table_records.list_records(lines)
            return table_records.table_records(lines, names, delimiter, warn)
        first_cell = _FIRST_CELL.match(line)
        if first_cell and is_address(first_cell[1]):
            if is_csv and first_cell[2]:
                return table_records.table_records(chain(seen, lines), list(FIELD_NAMES), first_cell[2], warn)
            break
        if len(seen) > MAX_LINES_ABOVE_HEADER:
            break
    return table_records.list_records(chain(seen, lines))


def _json_records(number: int, first: str, lines: Lines, warn: Warn) -> Records:
    """JSON Lines if the first line is an object, or the second starts another. Otherwise one document."""
    lines = ((at, "\n" if line.startswith("```") else line) for at, line in lines)  # The end of a pasted block.
    is_object = first.lstrip().startswith("{")
    second = [] if is_object and first.rstrip().endswith("}") else list(islice(lines, 1))
    if is_object and all(line.startswith("{") for _, line in second):
        return json_records.line_records(chain([(number, first)], second, lines), warn)
    document = io.StringIO()
    document.write("\n" * (number - 1) + first)
    for _, line in chain(second, lines):
        document.write(line)
        if document.tell() > MAX_FILE_BYTES:
            raise WebdirError(f"the JSON document is larger than {_LIMIT}: write it as JSON Lines")
    return json_records.document_records(document.getvalue())
