"""Which of a crawl's URLs are one page."""

from collections.abc import Iterator
from dataclasses import dataclass

from networkx.utils import UnionFind

from webdir import urls
from webdir.page import Page
from webdir.store.records import StoredSite

MIN_SHARED_WORDS = 0.9


@dataclass(slots=True)
class SamePage:
    pages: list[Page]
    """The copies that were fetched, the one to show first."""
    keys: list[str]


def distinct_pages(crawl: StoredSite) -> list[SamePage]:
    """Joins the URLs that differ only in spelling, that redirect to one another, or that show the same."""
    keys = UnionFind(urls.page_key(page.url) for page in crawl.pages)
    by_key = {urls.page_key(page.url): page for page in crawl.pages}
    canonicals = dict(_canonicals(crawl, by_key))
    forwards = dict(_forwards(crawl))
    redirects = ((urls.page_key(fetch.url), urls.page_key(fetch.location)) for fetch in crawl.fetches if fetch.location)
    for one, other in (*redirects, *forwards.items(), *canonicals.items(), *_copies(crawl, by_key)):
        keys.union(one, other)

    starts = {urls.page_key(url) for url in crawl.site.start}

    def preference(page: Page) -> tuple[object, ...]:
        key = urls.page_key(page.url)
        return key in forwards, page.noindex, key not in starts, key in canonicals, "?" in key, len(key), page.url

    groups: dict[str, SamePage] = {}
    for page in sorted(crawl.pages, key=preference):
        groups.setdefault(keys[urls.page_key(page.url)], SamePage([], [])).pages.append(page)
    for key in sorted(keys):
        if keys[key] in groups:
            groups[keys[key]].keys.append(key)
    return sorted(groups.values(), key=lambda group: group.pages[0].url)


def _copies(crawl: StoredSite, by_key: dict[str, Page]) -> Iterator[tuple[str, str]]:
    """Pages with the same content, and a folder's `index.php` or the like where it is headed as the folder is."""
    first: dict[str, str] = {}
    for page in crawl.pages:
        key = urls.page_key(page.url)
        if page.content_hash and first.setdefault(page.content_hash, key) != key:
            yield key, first[page.content_hash]
        if urls.is_index(page.url):
            folder = urls.folder(page.url).rstrip("/")
            other = by_key.get(folder, page)
            if other is not page and _is_headed_alike(page, other) and bool(page.text) == bool(other.text):
                yield key, folder


def _is_headed_alike(page: Page, other: Page) -> bool:
    return page.title == other.title and page.headings[:1] == other.headings[:1]


def _forwards(crawl: StoredSite) -> Iterator[tuple[str, str]]:
    for page in crawl.pages:
        target = page.forwards_to()
        if target and urls.page_key(target) != urls.page_key(page.url):
            yield urls.page_key(page.url), urls.page_key(target)


def _canonicals(crawl: StoredSite, by_key: dict[str, Page]) -> Iterator[tuple[str, str]]:
    """Views of one page (`?sort=name`, `?print=1`), where the page says so and shows much the same."""
    for page in crawl.pages:
        target = by_key.get(urls.page_key(page.canonical)) if page.canonical else None
        is_view = target is not page and urls.location(page.url) == urls.location(page.canonical)
        if target and is_view and shows_the_same(page, target):
            yield urls.page_key(page.url), urls.page_key(target.url)


def shows_the_same(page: Page, other: Page) -> bool:
    """The check on a canonical link, which a template can get wrong for a whole site."""
    if not page.text or not _is_headed_alike(page, other):
        return False
    words, others = set(page.text.split()), set(other.text.split())
    return len(words & others) >= MIN_SHARED_WORDS * len(words | others)
