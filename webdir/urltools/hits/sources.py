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
from typing import IO, Any, NamedTuple

from w3lib.encoding import html_to_unicode, read_bom

from webdir.categories.url_parts import is_address
from webdir.errors import WebdirError
from webdir.helpers.user_files import MAX_FILE_BYTES
from webdir.sites import bookmarks, url_tables
from webdir.sites.url_tables import FIELD_NAMES, MAX_LINES_ABOVE_HEADER, Columns, Lines, Records, Warn
from webdir.store.database import is_store
from webdir.store.selection import read_sites
from webdir.urltools.hits import json_records
from webdir.urltools.hits.hit import Hit, hits_from

_OPENERS: dict[str, Callable[[Path, str], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_HTML_START = re.compile(rb"\s*<(?:[!?]|[a-z][a-z0-9]*[\s/>])", re.IGNORECASE)
# The first element of a document, after its declaration, style sheet, comments and DOCTYPE.
_XML_ROOT = re.compile(rb"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)*+<(?:\w+:)?(\w+)", re.DOTALL)
_COMMENT = re.compile(r"(?:^|\s)#(?:\s.*|$)|^\s*#.*")
_JSON_START = re.compile(r'\s*(?:\{|\[\s*(?:[\]{"]|$))')
_FIRST_CELL = re.compile(r'\s*"?([^\s",;]+)"?([,;]?)')
_BINARY_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b", b"\xfd7zXZ", b"SQLite format 3")
_LIMIT = f"the limit of {MAX_FILE_BYTES // 2**20} MB"


class ReadOptions(NamedTuple):
    page_url: str = ""
    """The address of a saved page."""
    encoding: str = ""
    """Of a file that has no byte order mark. By default a page says its own, and any other text is UTF-8."""


def read_hits(source: str, warn: Warn, options: ReadOptions) -> Iterator[Hit]:
    """The hits in a file, in standard input (`-`), or in a URL itself. Lists, tables and JSON Lines are streamed."""
    name = "standard input" if source == "-" else source
    path = Path(source)
    try:
        if _is_url(source):
            yield from hits_from([("argument", {"url": source})], warn)
        elif source != "-" and is_store(path):
            yield from _store_hits(path)
        else:
            yield from _named_file_hits(source, name, options, warn)
    except FileNotFoundError as error:
        hint = f" (for the site, write https://{source})" if is_address(source) else ""
        raise WebdirError(f"cannot read {name}: {error.strerror}{hint}") from error
    except (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error) as error:
        raise WebdirError(f"cannot read {name}: {getattr(error, 'strerror', None) or error}") from error


def _named_file_hits(source: str, name: str, options: ReadOptions, warn: Warn) -> Iterator[Hit]:
    """The hits of a file, with its name before every warning and error."""
    try:
        with _open(source) as file:
            yield from _file_hits(file, Path(source), options, lambda problem: warn(f"{name}: {problem}"))
    except WebdirError as error:
        raise WebdirError(f"{name}: {error}") from error


def _open(source: str) -> io.BufferedReader:
    path = Path(source)
    stream: Any = sys.stdin.buffer if source == "-" else _OPENERS.get(path.suffix.lower(), open)(path, "rb")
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


def _file_hits(file: io.BufferedReader, path: Path, options: ReadOptions, warn: Warn) -> Iterator[Hit]:
    start = file.peek()
    if start.startswith(_BINARY_STARTS):
        raise WebdirError("this is not text: save a spreadsheet as CSV, and give an archive or a store by its name")
    if is_markup(start, path):
        return _markup_hits(file, options, warn)
    encoding = read_bom(start)[0] or options.encoding or "utf-8"
    # Only the user can tell a stray byte from another encoding. Once they have, `parse_hit` skips just its row.
    errors = "surrogateescape" if encoding == options.encoding == "utf-8" else "strict"
    is_csv = ".csv" in path.name.lower()
    return hits_from(_records(_lines(io.TextIOWrapper(file, encoding, errors)), is_csv, warn), warn)


def is_markup(start: bytes, path: Path) -> bool:
    """Whether a file that starts with these bytes is HTML or XML."""
    return bool(_HTML_START.match(_as_ascii(start))) or not {".html", ".htm"}.isdisjoint(path.suffixes)


def _as_ascii(start: bytes) -> bytes:
    """Without a byte order mark, and without the zeros that UTF-16 has in every other byte."""
    return start.removeprefix(read_bom(start)[1] or b"").replace(b"\0", b"")


def _markup_hits(file: io.BufferedReader, options: ReadOptions, warn: Warn) -> Iterator[Hit]:
    from webdir.urltools.hits import markup_files  # The other kinds need not wait for lxml.

    root = _XML_ROOT.match(_as_ascii(file.peek()))
    match root[1] if root else b"":
        case b"urlset":
            return hits_from(markup_files.sitemap_records(file), warn)
        case b"sitemapindex":
            raise WebdirError("this is an index of sitemaps, which has no pages: give the sitemaps that it names")
        case b"rss" | b"feed" | b"RDF" | b"opml":
            raise WebdirError("this is a feed: of XML files, only sitemaps are read")
    html = read_html(file, options.encoding)
    if bookmarks.is_bookmarks_html(html):
        numbered = enumerate(bookmarks.html_bookmarks(html), 1)
        return hits_from(((f"bookmark {number}", bookmark._asdict()) for number, bookmark in numbered), warn)
    return markup_files.link_hits(html, options.page_url, warn)


def read_html(file: IO[bytes], encoding: str) -> str:
    data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise WebdirError(f"the page is larger than {_LIMIT}")
    return html_to_unicode(f"charset={encoding}" if encoding else None, data)[1]


def _lines(text: io.TextIOWrapper) -> Lines:
    for number in count(1):
        try:
            line = text.readline(MAX_FILE_BYTES + 1)
        except UnicodeDecodeError as error:
            bad_line = number + error.object.count(b"\n", 0, error.start)  # Text is decoded ahead of the lines read.
            raise WebdirError(
                f"line {bad_line} is not {text.encoding.upper()} text: save the file as UTF-8, or name its encoding,"
                " as in --encoding windows-1252 or --encoding shift_jis. With --encoding utf-8, such lines are skipped"
            ) from error
        if not line:
            return
        if len(line) > MAX_FILE_BYTES:
            raise WebdirError(f"line {number} is longer than {_LIMIT}")
        yield number, line.lstrip("\ufeff")


def _records(lines: Lines, is_csv: bool, warn: Warn) -> Records:
    """Reads no further than the first line that shows the format, so that a slow pipe gets its answers at once."""
    seen = []
    for number, line in lines:
        if not line.strip() or line.lstrip().startswith("# "):
            continue
        seen.append((number, line))
        if _JSON_START.match(line):
            return _json_records(number, line, lines, warn)
        columns = url_tables.columns_of_header(line)
        if columns and len(columns.names) == 1:
            return _list_records(lines)
        if columns:
            return url_tables.table_records(lines, columns, warn)
        first_cell = _FIRST_CELL.match(line)
        if first_cell and is_address(first_cell[1]):
            if is_csv and first_cell[2]:
                columns = Columns(list(FIELD_NAMES), first_cell[2], has_header=False)
                return url_tables.table_records(chain(seen, lines), columns, warn)
            break
        if len(seen) > MAX_LINES_ABOVE_HEADER:
            break
    return _headless_records(seen, lines, warn)


def _headless_records(seen: list[tuple[int, str]], lines: Lines, warn: Warn) -> Records:
    """A list of URLs, or a table without a header whose first column is something else, such as a title."""
    all_lines = chain(seen, lines)
    first = next((line for _, line in seen if not line.lstrip().startswith("#")), "")
    columns = url_tables.columns_of_row(first, is_address)
    if columns and columns.names[0] != "url":
        return url_tables.table_records(all_lines, columns, warn)
    has_cells = any(delimiter in first for delimiter in url_tables.DELIMITERS)
    if has_cells and not any(_starts_with_url(line) for _, line in seen):
        raise WebdirError("no line starts with a URL: a table needs a column named url")
    return _list_records(all_lines)


def _starts_with_url(line: str) -> bool:
    first_cell = _FIRST_CELL.match(line)
    return first_cell is not None and is_address(first_cell[1].strip("<>"))


def _list_records(lines: Lines) -> Records:
    """A URL on each line, and after tabs perhaps its title and snippet."""
    for number, line in lines:
        text = _COMMENT.sub("", line).strip() if "#" in line else line.strip()
        if text:
            url, *rest = text.split("\t")
            yield f"line {number}", dict(zip(FIELD_NAMES, [url.strip(' "<>'), *rest], strict=False))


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
    return json_records.document_records(document.getvalue(), warn)
