"""Reading and writing the store's SQLite file."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, fields
from functools import lru_cache
from importlib.resources import files
from operator import attrgetter
from pathlib import Path
from typing import Any, Self

import orjson
from filelock import FileLock, Timeout

from webdir.errors import WebdirError
from webdir.page import MAX_LINKS_PER_SITE, Link, Page
from webdir.page.content import Content
from webdir.sites.site import Site
from webdir.store import encoding
from webdir.store.encoding import to_json
from webdir.store.records import Fetch, StoredRun, now

FORMAT = 2
APPLICATION_ID = int.from_bytes(b"wdir")
MIN_SHARED_BODY_LENGTH = 200
"""A shorter passage takes less room in its page's compressed outline than a row of its own would."""
IDS_PER_QUERY = 900
PAGES_PER_QUERY = 16
SQLITE_FOR_FORMAT_1 = (3, 37)

_FETCH_COLUMNS = [field.name for field in fields(Fetch)]
_PAGE_FIELDS = [field.name for field in fields(Page) if field.name not in ("links", "categories")]
_ADD_FETCH = f"REPLACE INTO fetches (run, {', '.join(_FETCH_COLUMNS)}) VALUES (?{', ?' * len(_FETCH_COLUMNS)})"
_fetch_row = attrgetter(*_FETCH_COLUMNS)


def is_store(path: Path | str) -> bool:
    """Whether the file is an SQLite database, as opposed to a list of URLs."""
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


class Store:
    def __init__(self, path: Path | str, *, create: bool = False) -> None:
        """`create` opens it for writing, which one process at a time may do. Any number may read."""
        self.path = Path(path)
        self._block_id = lru_cache(maxsize=1 << 12)(self._store_block)
        if not create and not self.path.is_file():
            raise WebdirError(f"there is no store at {self.path}")
        with self._explained(), ExitStack() as opened:
            if create:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                opened.enter_context(FileLock(f"{self.path.resolve()}.lock", timeout=0))
            self._db = sqlite3.connect(self.path)
            opened.callback(self._db.close)
            self._check_format(create)
            if create:
                # With a write-ahead log a commit is cheap, and a killed process loses none.
                self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
                opened.callback(self._end_log)
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    def _end_log(self) -> None:
        """Leave one plain file, which can be read from a read-only disk. While others read it, the log stays."""
        with suppress(sqlite3.Error):
            self._db.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")

    def _check_format(self, create: bool) -> None:
        """A store that is opened for writing is brought up to this format. One that is only read stays as it is."""
        [(application,)] = self._rows("PRAGMA application_id")
        [(self._format,)] = self._rows("PRAGMA user_version")
        if create and not self._rows("SELECT 1 FROM sqlite_master"):
            self._apply("schema.sql")
        elif application != APPLICATION_ID:
            raise WebdirError(f"{self.path} is not a webdir store")
        elif self._format > FORMAT:
            raise WebdirError(
                f"{self.path} has format {self._format}, and this webdir reads up to {FORMAT}: upgrade it"
            )
        elif create and self._format == 1:
            self._apply("from_format_1.sql")

    def _apply(self, script_name: str) -> None:
        script = files(__package__).joinpath(script_name).read_text(encoding="utf-8")
        marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
        self._db.executescript(f"BEGIN; {script} {marks} COMMIT;")
        self._format = FORMAT

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Turn the errors of SQLite, the disk and the lock into one line for the user."""
        try:
            yield
        except Timeout as error:
            raise WebdirError(f"the store {self.path} is locked: another crawl is writing to it") from error
        except (sqlite3.Error, OSError) as error:
            self._block_id.cache_clear()  # it may hold ids from the transaction that was rolled back
            raise WebdirError(f"cannot use the store {self.path}: {_cause(error)}") from error

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        """SQLite notices damage to its own structure, but not to the text of a row."""
        try:
            yield
        except (ValueError, TypeError, KeyError, AttributeError, zlib.error) as error:
            raise WebdirError(f"cannot use the store {self.path}: a row is damaged ({error})") from error

    def _rows(self, query: str, *parameters: object) -> list[Any]:
        with self._explained():
            return self._db.execute(query, parameters).fetchall()

    def list_sites(self, sites: Iterable[Site], *, keep_others: bool = False) -> None:
        """Make these the sites to publish. One that is taken off the list keeps its data."""
        rows = [(site.id, to_json(asdict(site))) for site in sites]
        with self._explained(), self._db:
            if not keep_others:
                self._db.execute("UPDATE sites SET listed = 0")
            self._db.executemany("REPLACE INTO sites VALUES (?, ?, 1)", rows)

    def listed_sites(self) -> list[Site]:
        with self._decoding():
            return [_site(config) for (config,) in self._rows("SELECT config FROM sites WHERE listed ORDER BY id")]

    def site_ids(self) -> list[str]:
        """Of every site that has a run, listed or not."""
        return [site_id for (site_id,) in self._rows("SELECT DISTINCT site FROM runs ORDER BY site")]

    def start_run(self, site: Site, extractor: int, started: str | None = None) -> StoredRun:
        run = StoredRun(0, site, extractor, started or now())
        with self._explained(), self._db:
            query = "INSERT INTO runs (site, config, extractor, started) VALUES (?, ?, ?, ?)"
            run.id = self._db.execute(query, (site.id, to_json(asdict(site)), extractor, run.started)).lastrowid or 0
        return run

    def save_runs(self, runs: Iterable[StoredRun]) -> None:
        rows = [(run.finished, run.outcome, run.note, run.closed, run.id) for run in runs]
        with self._explained(), self._db:
            self._db.executemany("UPDATE runs SET finished = ?, outcome = ?, note = ?, closed = ? WHERE id = ?", rows)

    def runs(self, site_id: str) -> list[StoredRun]:
        """Newest first."""
        columns = "id, config, extractor, started, finished, outcome, note, closed"
        rows = self._rows(f"SELECT {columns} FROM runs WHERE site = ? ORDER BY id DESC", site_id)
        with self._decoding():
            return [StoredRun(id_, _site(config), *rest) for id_, config, *rest in rows]

    def add(self, run: StoredRun, fetch: Fetch, page: Page | None = None) -> None:
        """Record a fetch and its page, both or neither."""
        with self._explained(), self._db:
            if page:
                fetch.page = self._store_page(page, fetch.page)
                fetch.content_hash = page.content_hash
            self._db.execute(_ADD_FETCH, (run.id, *_fetch_row(fetch)))

    def remove(self, run: StoredRun, urls: Iterable[str]) -> None:
        with self._explained(), self._db:
            self._db.executemany("DELETE FROM fetches WHERE run = ? AND url = ?", [(run.id, url) for url in urls])

    def drop_runs(self, runs: Iterable[StoredRun]) -> None:
        """Delete the runs and all that only they used, all or nothing, and then shrink the file."""
        ids = [(run.id,) for run in runs]
        if not ids:
            return
        with self._decoding(), self._explained():
            with self._db:
                self._db.executemany("DELETE FROM fetches WHERE run = ?", ids)
                self._db.executemany("DELETE FROM runs WHERE id = ?", ids)
                self._db.execute("DELETE FROM pages WHERE id NOT IN (SELECT page FROM fetches WHERE page IS NOT NULL)")
                self._drop_unused_parts()
            self._block_id.cache_clear()
            self._db.execute("VACUUM")

    def _drop_unused_parts(self) -> None:
        used: dict[str, set[int]] = {"blocks": set(), "passages": set()}
        for blocks, outline in self._db.execute("SELECT blocks, outline FROM pages"):
            used["blocks"].update(orjson.loads(blocks))
            if outline is not None:
                used["passages"].update(encoding.body_ids(encoding.read_outline(outline)))
        for table, ids in used.items():
            unused = [row for row in self._db.execute(f"SELECT id FROM {table}") if row[0] not in ids]
            self._db.executemany(f"DELETE FROM {table} WHERE id = ?", unused)

    def _store_page(self, page: Page, earlier_id: int | None) -> int:
        if page.content is None and earlier_id is not None:
            # The page was read from this store, after a 304 or to stand in for a failed fetch.
            [earlier] = self.pages_without_links([earlier_id])
            if page.text == earlier.text:
                page.content = self.content(earlier_id)
        values = to_json({name: getattr(page, name) for name in _PAGE_FIELDS})
        blocks = to_json([self._block_id(block) for block in encoding.link_blocks(page.links)])
        outline = self._store_passages(page.quotable_content())
        digest = _digest(values + blocks + (outline or ""))
        if known := self._id_of("pages", digest):
            return known
        return self._insert("pages", digest, values, blocks, outline and encoding.compress(outline))

    def _store_passages(self, content: Content | None) -> str | None:
        """Store the passages' bodies, and return the outline that refers to them."""
        if content is None:
            return None
        bodies: list[int | str] = []
        for passage in content.passages:
            body = encoding.write_blocks(passage.blocks)
            if len(body) < MIN_SHARED_BODY_LENGTH:
                bodies.append(body)
                continue
            digest = _digest(body)
            bodies.append(self._id_of("passages", digest) or self._insert("passages", digest, encoding.compress(body)))
        return encoding.write_outline(content, bodies)

    def _store_block(self, block: tuple[Any, ...]) -> int:
        links = to_json(block)
        digest = _digest(links)
        return self._id_of("blocks", digest) or self._insert("blocks", digest, encoding.packed(links))

    def _id_of(self, table: str, digest: bytes) -> int | None:
        row = self._db.execute(f"SELECT id FROM {table} WHERE digest = ?", (digest,)).fetchone()
        return int(row[0]) if row else None

    def _insert(self, table: str, digest: bytes, *values: object) -> int:
        insert = f"INSERT INTO {table} VALUES (NULL, ?{', ?' * len(values)})"
        return self._db.execute(insert, (digest, *values)).lastrowid or 0

    def fetches(self, run: StoredRun) -> list[Fetch]:
        query = f"SELECT {', '.join(_FETCH_COLUMNS)} FROM fetches WHERE run = ? ORDER BY url"
        return [Fetch(*row) for row in self._rows(query, run.id)]

    def page_count(self, run: StoredRun) -> int:
        """How many pages the run found. Copies of one page count once."""
        query = "SELECT count(DISTINCT coalesce(nullif(content_hash, ''), url)) FROM fetches WHERE run = ? AND page"
        return int(self._rows(query, run.id)[0][0])

    def run_digest(self, run: StoredRun) -> bytes:
        """Equal for runs that observed the same, and that refer to their pages by the same ids."""
        columns = ", ".join(f"fetches.{name}" for name in _FETCH_COLUMNS)
        query = f"SELECT {columns}, hex(digest) FROM fetches LEFT JOIN pages ON id = page WHERE run = ? ORDER BY url"
        return _digest(to_json(self._rows(query, run.id)))

    def pages(self, fetches: Iterable[Fetch]) -> list[Page]:
        """The pages of those fetches that have one, in their order."""
        with self._decoding():
            return self._pages([fetch.page for fetch in fetches if fetch.page is not None])

    def pages_without_links(self, ids: Sequence[int]) -> list[Page]:
        """The pages with these ids, in this order. Leaving the links out makes this several times quicker."""
        with self._decoding():
            pages = {page_id: _page(values) for page_id, values in self._by_id("pages", "fields", ids)}
            return [pages[page_id] for page_id in ids]

    def content(self, page_id: int) -> Content | None:
        """All that the page says and allows to be quoted. None for a page that was stored in format 1."""
        with self._decoding():
            outline = self._outline(page_id)
            if outline is None:
                return None
            bodies = self._by_id("passages", "body", set(encoding.body_ids(outline)))
            return encoding.read_content(outline, dict(bodies))

    def _outline(self, page_id: int) -> Any:
        if self._format == 1:
            return None
        [(outline,)] = self._rows("SELECT outline FROM pages WHERE id = ?", page_id)
        return None if outline is None else encoding.read_outline(outline)

    def _pages(self, ids: list[int]) -> list[Page]:
        pages: dict[int, Page] = {}
        block_ids: dict[int, list[int]] = {}
        for page_id, values, blocks in self._by_id("pages", "fields, blocks", ids):
            pages[page_id] = _page(values)
            block_ids[page_id] = orjson.loads(blocks)

        # Each block is decoded once, so pages that repeat a menu share its Link objects.
        links: dict[int, list[Link]] = {}
        room = MAX_LINKS_PER_SITE
        for page_id, rows in self._with_blocks(list(dict.fromkeys(ids)), block_ids, links):
            page = pages[page_id]
            new = {block: encoding.read_links(rows[block]) for block in block_ids[page_id] if block not in links}
            for block_id in block_ids[page_id]:
                page.links += new.get(block_id) or links[block_id]
            count = sum(map(len, new.values()))
            if count > room and self._outline(page_id) is None:  # the crawls of format 1 knew no limit
                page.keep_first_links()
            else:
                links |= new
                room -= count
        return [pages[page_id] for page_id in ids]

    def _with_blocks(
        self, ids: list[int], block_ids: dict[int, list[int]], known: dict[int, list[Link]]
    ) -> Iterator[tuple[int, dict[int, Any]]]:
        """Each page's id, with rows among which are all its blocks that are not `known`. A query serves a few pages."""
        for start in range(0, len(ids), PAGES_PER_QUERY):
            some = ids[start : start + PAGES_PER_QUERY]
            wanted = {block for page_id in some for block in block_ids[page_id] if block not in known}
            rows = dict(self._by_id("blocks", "links", wanted))
            for page_id in some:
                yield page_id, rows

    def _by_id(self, table: str, columns: str, ids: Iterable[int]) -> list[Any]:
        wanted = list(ids)
        rows = []
        for start in range(0, len(wanted), IDS_PER_QUERY):
            some = wanted[start : start + IDS_PER_QUERY]
            rows += self._rows(f"SELECT id, {columns} FROM {table} WHERE id IN ({', '.join('?' * len(some))})", *some)
        return rows


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()


def _cause(error: Exception) -> str:
    if "STRICT" in str(error) and sqlite3.sqlite_version_info < SQLITE_FOR_FORMAT_1:
        return (
            f"it was begun in format 1, which needs SQLite 3.37, and this Python has {sqlite3.sqlite_version}. "
            "Use a newer one, or crawl into a new store"
        )
    return str(error)


def _site(config: str) -> Site:
    values = orjson.loads(config)
    for name, value in values.items():
        if isinstance(value, list):
            values[name] = tuple(value)
    return Site(**values)


def _page(values: str) -> Page:
    page = Page(**orjson.loads(values))
    page.noindex |= page.has_expired()
    return page
