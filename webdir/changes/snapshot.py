"""One run of a site, and how two runs relate: which page is which, and what is really new or gone."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

from webdir import urls
from webdir.page import Link, Page
from webdir.store.database import Store
from webdir.store.records import Fault, Fetch, StoredRun

MAX_REDIRECTS = 10


class Snapshot:
    def __init__(self, run: StoredRun, store: Store) -> None:
        self.run, self.store = run, store
        self.fetches = {fetch.url: fetch for fetch in store.fetches(run)}
        self.pages = {url: fetch.page for url, fetch in self.fetches.items() if fetch.page is not None}
        """The id of the stored page, by its URL."""

    def answer(self, url: str) -> Fetch | None:
        """What a visitor got for the URL in any of its spellings, after redirects. None if it was not asked for."""
        fetch = self._fetch(url)
        for _ in range(MAX_REDIRECTS):
            target = self._fetch(fetch.location) if fetch and fetch.location and fetch.page is None else None
            if not target:
                break
            fetch = target
        return fetch

    def has_own_page(self, url: str) -> bool:
        """Whether there is a page at the URL itself, in any of its spellings."""
        return url in self.pages or urls.page_key(url) in self._page_keys

    def heads(self, addresses: Iterable[str]) -> dict[str, Page]:
        """The pages without their links."""
        wanted = list(addresses)
        return dict(zip(wanted, self.store.pages_without_links([self.pages[url] for url in wanted]), strict=True))

    def links_on(self, addresses: Iterable[str]) -> dict[str, Link]:
        links: dict[str, Link] = {}
        for page in self.store.pages(self.fetches[url] for url in addresses):
            links.update((link.url, link) for link in page.links)
        return {urls.page_key(url): link for url, link in links.items()}

    @cached_property
    def links(self) -> dict[str, Link]:
        return self.links_on(self.pages)

    @cached_property
    def is_whole(self) -> bool:
        """Whether it read every page that the site led to."""
        has_gap = any(fetch.is_transient_failure and fetch.page is None for fetch in self.fetches.values())
        return self.run.outcome == "complete" and not has_gap

    def _fetch(self, url: str) -> Fetch | None:
        return self.fetches.get(url) or self._by_key.get(urls.page_key(url))

    @cached_property
    def _by_key(self) -> dict[str, Fetch]:
        with_pages_last = sorted(self.fetches.values(), key=lambda fetch: fetch.page is not None)
        return {urls.page_key(fetch.url): fetch for fetch in with_pages_last}

    @cached_property
    def _page_keys(self) -> set[str]:
        return {key for key, fetch in self._by_key.items() if fetch.page is not None}


@dataclass
class Step:
    """From one run of a site to the next. All is worked out only when it is asked for."""

    older: Snapshot
    newer: Snapshot

    @property
    def is_idle(self) -> bool:
        return self.older.store is self.newer.store and self.older.pages == self.newer.pages

    @cached_property
    def reaches_alike(self) -> bool:
        """Whether both crawls looked for the same pages. If not, what only one has is no news."""
        return _reach(self.older.run) == _reach(self.newer.run)

    def earlier_url(self, url: str) -> str | None:
        """Where the older run has the page that is now at this URL."""
        if url in self.older.pages:
            return url
        fetch = self.older.answer(url)
        # A redirect to a page that is still there, such as the start page, meant that this one did not exist.
        if fetch and fetch.page is not None and (self.older.has_own_page(url) or fetch.url in self._left):
            return fetch.url
        return self._moves.get(url)

    def is_new(self, url: str) -> bool:
        """Of a page for which there is no `earlier_url`."""
        return self._is_absent(url, self.older, self.newer)

    @cached_property
    def gone(self) -> set[str]:
        moved = set(self._moves.values())
        hashes = {fetch.content_hash for fetch in self.newer.fetches.values()} - {""} if self._left else set()
        left = [url for url in self._left if url not in moved and self.older.fetches[url].content_hash not in hashes]
        return {url for url in left if self._is_absent(url, self.newer, self.older)}

    def earlier_link(self, url: str) -> str | None:
        """For a link to a document or another site: the same URL, the one that it replaced, or None if it is new."""
        link = self._gained_links.get(urls.page_key(url))
        if link is None or not self.reaches_alike:
            return url
        replaced = [lost.url for lost in self._lost_links.values() if lost.text == link.text]
        return replaced[0] if replaced else None

    @cached_property
    def gone_links(self) -> dict[str, Link]:
        """To documents and other sites, by `page_key`. One that only has another address is not gone."""
        if not self.reaches_alike or not self._lost_links:
            return {}
        texts = {link.text for link in self._gained_links.values()}
        return {key: link for key, link in self._lost_links.items() if link.text not in texts}

    @cached_property
    def altered(self) -> list[str]:
        """The URLs at which both runs have a page, but not the same stored one."""
        old, is_one_store = self.older.pages, self.older.store is self.newer.store
        return [url for url, page in self.newer.pages.items() if url in old and (old[url] != page or not is_one_store)]

    @cached_property
    def _left(self) -> list[str]:
        return [url for url in self.older.pages if not self.newer.has_own_page(url)]

    @cached_property
    def _arrived(self) -> list[str]:
        return [url for url in self.newer.pages if not self.older.has_own_page(url)]

    @cached_property
    def _moves(self) -> dict[str, str]:
        """The old URL by the new one: by a redirect, by the same text, or by a title that no other has."""
        if not self._arrived:
            return {}
        moves: dict[str, str] = {}
        arrived = self.newer.heads(self._arrived)
        for url in self._left:
            fetch = self.newer.answer(url)
            if fetch and fetch.url in arrived:
                moves.setdefault(fetch.url, url)
        # A page may leave a notice at its old address, or stay there as a copy.
        by_hash = {fetch.content_hash: url for url, fetch in self.older.fetches.items() if url in self.older.pages}
        for url, page in arrived.items():
            if page.content_hash and page.content_hash in by_hash:
                moves.setdefault(url, by_hash[page.content_hash])
        left = self.older.heads(self._left)
        moves = _unique_matches(left | self.older.heads(self.altered), arrived, lambda page: page.text) | moves
        return _unique_matches(left, arrived, lambda page: page.title and (page.title, *page.headings[:1])) | moves

    def _is_absent(self, url: str, lacking: Snapshot, having: Snapshot) -> bool:
        """Whether a run shows that the site had no such page, as opposed to not having looked."""
        fetch = lacking.answer(url)
        if fetch:
            is_missing = fetch.status in (404, 410) or fetch.fault is Fault.ERROR_PAGE
            return is_missing or (fetch.page is not None and not fetch.is_unchecked)
        if not self.reaches_alike or urls.page_key(url) in lacking.links:
            return False
        return lacking.is_whole or urls.page_key(url) in having.links_on(self.altered)

    @cached_property
    def _gained_links(self) -> dict[str, Link]:
        return self._links_only_in(self.newer, self.older, self._arrived)

    @cached_property
    def _lost_links(self) -> dict[str, Link]:
        return self._links_only_in(self.older, self.newer, self._left)

    def _links_only_in(self, having: Snapshot, lacking: Snapshot, own_pages: list[str]) -> dict[str, Link]:
        links = having.links_on(self.altered + own_pages if lacking.is_whole else self.altered)
        kept = lacking.links_on(self.altered)
        outward = {key: link for key, link in links.items() if link.kind in ("document", "external")}
        return {key: link for key, link in outward.items() if key not in kept and key not in lacking.links}


def _reach(run: StoredRun) -> tuple[object, ...]:
    site = run.site
    return run.extractor, site.start, site.scope, site.include, site.exclude, site.max_depth, *reading_of(run)


def reading_of(run: StoredRun) -> tuple[object, ...]:
    """The settings under which an unchanged page gives other words."""
    return run.site.encoding, run.site.ignore, run.site.render, run.site.language


def _unique_matches(old: dict[str, Page], new: dict[str, Page], sign: Callable[[Page], Hashable]) -> dict[str, str]:
    by_sign: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, pages in enumerate((old, new)):
        for url, page in pages.items():
            by_sign[sign(page)][side].append(url)
    return {now[0]: then[0] for mark, (then, now) in by_sign.items() if mark and len(then) == len(now) == 1}
