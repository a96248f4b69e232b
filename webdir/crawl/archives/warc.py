"""Answers from WARC files, which may be packed in WACZ files."""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import IO, Any

from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import BufferedReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeaders, StatusAndHeadersParserException

from webdir import urls
from webdir.crawl.archives.capture import Capture
from webdir.errors import WebdirError

WARC_ENDINGS = (".warc", ".warc.gz")
_DAMAGE = (ArchiveLoadFailed, StatusAndHeadersParserException, zipfile.BadZipFile, zlib.error, EOFError)


@dataclass(frozen=True, slots=True)
class _Record:
    """Where a response lies, and what is needed to choose among those of one URL."""

    file: Path
    offset: int
    id: str
    url: str
    date: str
    status: int
    location: str | None
    digest: str
    is_revisit: bool
    """Whether it has no body, since an earlier record with this digest has the same."""

    @property
    def rank(self) -> tuple[bool, str]:
        """The newest is best, but not if it says nothing of the page."""
        says_nothing = self.status in (206, 304, 408, 429) or self.status >= 500 or self.location == self.url
        return not says_nothing, self.date


class WarcArchive:
    """Reads the files once to learn where each URL lies, and then only the record that is asked for."""

    def __init__(self) -> None:
        self._by_page: dict[str, dict[str, _Record]] = {}
        """By page key, and then by the URL as it was spelled."""
        self._by_digest: dict[str, _Record] = {}
        self._unpacked: TemporaryDirectory[str] | None = None

    def add(self, path: Path) -> None:
        try:
            records = list(self._read_wacz(path) if zipfile.is_zipfile(path) else _read_warc(path))
        except _DAMAGE as error:
            raise WebdirError(f"the archive {path} {_fault(error)}") from error
        if not records:
            raise WebdirError(f"the archive {path} holds no answer of a web server")
        for record in records:
            if not record.is_revisit and record.digest:
                self._by_digest[record.digest] = record
            spellings = self._by_page.setdefault(urls.page_key(record.url), {})
            if record.url not in spellings or record.rank >= spellings[record.url].rank:
                spellings[record.url] = record

    def close(self) -> None:
        if self._unpacked:
            self._unpacked.cleanup()

    def get(self, url: str, max_bytes: int) -> Capture | None:
        """`max_bytes` bounds what is read of the body."""
        spellings = self._by_page.get(urls.page_key(url), {})
        record = spellings.get(url)
        if not record:
            return _other_spelling(url, list(spellings.values()))
        if record.location:
            return Capture(record.status, [("Location", record.location)])
        original = self._by_digest.get(record.digest) if record.is_revisit else record
        return _read_capture(original, max_bytes) if original else None

    def _read_wacz(self, path: Path) -> Iterator[_Record]:
        with zipfile.ZipFile(path) as package:
            for member in package.infolist():
                if not member.filename.lower().endswith(WARC_ENDINGS):
                    continue
                if member.compress_type == zipfile.ZIP_STORED:  # as the format advises, so that it is read in place
                    with package.open(member) as stream:
                        yield from _records(stream, path, _start_of_member(path, member))
                else:
                    self._unpacked = self._unpacked or TemporaryDirectory(prefix="webdir-")
                    yield from _read_warc(Path(package.extract(member, mkdtemp(dir=self._unpacked.name))))


def _other_spelling(url: str, records: list[_Record]) -> Capture | None:
    """A redirect to the page as it was saved: with https, say, or with a final slash."""
    usable = [record for record in records if record.location != url]
    if not usable:
        return None
    best = max(usable, key=lambda record: (not record.location, record.rank))
    return Capture(301, [("Location", best.url)])


def _start_of_member(path: Path, member: zipfile.ZipInfo) -> int:
    """A member's bytes follow a header of 30 bytes, which ends with the lengths of two more fields."""
    with path.open("rb") as file:
        file.seek(member.header_offset + 26)
        name_length, extra_length = struct.unpack("<HH", file.read(4))
    return int(member.header_offset + 30 + name_length + extra_length)


def _read_warc(path: Path) -> Iterator[_Record]:
    with path.open("rb") as stream:
        yield from _records(stream, path, 0)


def _records(stream: IO[bytes], file: Path, start: int) -> list[_Record]:
    """The answers to GET requests. `start` is where the stream begins in the file."""
    records, not_gets = [], set()
    entries = ArchiveIterator(stream)
    for entry in entries:
        if entry.rec_type == "request" and entry.http_headers and entry.http_headers.protocol != "GET":
            # Either of a request and its response may name the other.
            not_gets |= {entry.rec_headers.get_header(name) for name in ("WARC-Record-ID", "WARC-Concurrent-To")}
        elif entry.rec_type in ("response", "revisit", "resource"):
            record = _record(entry, file, start + entries.get_record_offset())
            if record:
                records.append((record, entry.rec_headers.get_header("WARC-Concurrent-To", "")))
    return [record for record, request in records if record.id not in not_gets and request not in not_gets]


def _http_headers(entry: Any) -> Any:
    """A `resource` record is a file without the server's headers."""
    if entry.rec_type == "resource":
        return StatusAndHeaders("200 OK", [("Content-Type", entry.content_type or "")])
    return entry.http_headers or StatusAndHeaders("", [])


def _record(entry: Any, file: Path, offset: int) -> _Record | None:
    field = entry.rec_headers.get_header
    headers = _http_headers(entry)
    address, status = field("WARC-Target-URI", ""), headers.get_statuscode()
    url = urls.resolve(address, address.partition("#")[0])
    if not url or not status.isdigit():
        return None
    location = headers.get_header("Location") if status.startswith("3") else None
    return _Record(
        file,
        offset,
        id=field("WARC-Record-ID", ""),
        url=url,
        date=field("WARC-Date", ""),
        status=int(status),
        location=urls.resolve(url, location) if location else None,
        digest=field("WARC-Payload-Digest", ""),
        is_revisit=entry.rec_type == "revisit",
    )


def _read_capture(record: _Record, max_bytes: int) -> Capture:
    with record.file.open("rb") as file:
        file.seek(record.offset)
        entry = next(ArchiveIterator(file))
        body = entry.content_stream().read(max_bytes)
        entry.raw_stream.read(1024)  # what follows the last chunk
        # The file ends before the record does, or the archiver stopped at a limit of its own.
        is_cut_short = entry.raw_stream.limit > 0 or bool(entry.rec_headers.get_header("WARC-Truncated"))
    headers = _http_headers(entry)
    undone = {"content-length", "transfer-encoding"}
    if headers.get_header("Content-Encoding", "").lower() in BufferedReader.get_supported_decompressors():
        undone.add("content-encoding")
    kept = [(name, value) for name, value in headers.headers if name.lower() not in undone]
    return Capture(record.status, kept, body, is_cut_short)


def _fault(error: Exception) -> str:
    if "non-chunked gzip" in str(error):  # warcio has no class for it
        return "is compressed as a whole, and not record by record: unpack it, or run `warcio recompress` on it"
    return "is no WARC or WACZ file, or is damaged"
