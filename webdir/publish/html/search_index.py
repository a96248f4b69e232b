"""What the script in the browser searches and filters.

    search/start.js     the interface texts; every page loads it
    search/0.js         the sites, the folders, and what the other files hold
    search/N.js         a part: the names of many pages, or the names and the text of a few
    search/keys/N.js    a shard of the table that tells which parts have a word

The first parts are always loaded. Any other is loaded only for a query whose words it has.
"""

import json
from array import array
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from urllib.parse import urlsplit

from webdir.publish.html.views import DirectoryView, FolderView, PageView, SiteView
from webdir.publish.html.writer import Writer, by_count, outside
from webdir.text.search_keys import search_keys, shard_of, word_forms
from webdir.text.words import reading

PageTexts = Callable[[str], Mapping[str, str]]
"""Gives, for a site's id, the text of its filed pages by their URLs."""

PAGES_PER_PART = 5000
ALWAYS_LOADED_PARTS = 4
CHARACTERS_PER_PART = 120_000
ENTRIES_PER_SHARD = 20_000


def write_search(catalog: DirectoryView, writer: Writer, texts: PageTexts | None) -> None:
    writer.save("search/start.js", f"webdir.start({json.dumps(writer.theme.strings, ensure_ascii=False)});\n".encode())
    index = _IndexWriter(catalog, writer)
    filed_first = sorted(catalog.pages, key=lambda page: not page.folders)
    for number, pages in enumerate(by_count(filed_first, PAGES_PER_PART)):
        index.add_part(pages, {}, is_always_loaded=number < ALWAYS_LOADED_PARTS)
    if texts:
        _add_texts(catalog, texts, index)
    index.finish()


def _add_texts(catalog: DirectoryView, texts: PageTexts, index: "_IndexWriter") -> None:
    """One site's text is read at a time, and each part is written as soon as it is full."""
    part: dict[PageView, str] = {}
    length = 0
    for site in catalog.sites:
        for url, text in texts(site.listed.id).items():
            part[site.pages[url]] = text
            length += len(text)
            if length >= CHARACTERS_PER_PART:
                index.add_part(list(part), part)
                part, length = {}, 0
    if part:
        index.add_part(list(part), part)


class _IndexWriter:
    def __init__(self, catalog: DirectoryView, writer: Writer) -> None:
        self._catalog, self._writer = catalog, writer
        self._page_numbers = {page: number for number, page in enumerate(catalog.pages)}
        self._folder_numbers = {folder: number for number, folder in enumerate(catalog.folders)}
        self._kind_numbers = {kinds: number for number, kinds in enumerate(catalog.kinds)}
        self._origins = {site: "{}://{}".format(*urlsplit(site.listed.url)) for site in catalog.sites}
        self._parts: list[dict[str, object]] = []
        self._parts_by_key: dict[str, array[int]] = defaultdict(lambda: array("I"))

    def add_part(
        self, pages: Sequence[PageView], texts: Mapping[PageView, str], *, is_always_loaded: bool = False
    ) -> None:
        number = len(self._parts) + 1
        names = {page: _with_readings([page.title, *page.labels]) for page in pages}
        self._writer.data(str(number), [self._record(page, names[page], texts.get(page, "")) for page in pages])
        positions = [page.site.position for page in pages]
        self._parts.append(
            {"always": is_always_loaded, "hasText": bool(texts), "sites": (min(positions), max(positions))}
        )
        if not is_always_loaded:
            searched = [*texts.values(), *self._names_around(pages)]
            for own in names.values():
                searched += own
            for key in search_keys(searched):
                self._parts_by_key[key].append(number)

    def finish(self) -> None:
        shard_count = sum(map(len, self._parts_by_key.values())) // ENTRIES_PER_SHARD + 1
        keys_by_shard: list[list[str]] = [[] for _ in range(shard_count)]
        for key in sorted(self._parts_by_key):
            keys_by_shard[shard_of(key, shard_count)].append(key)
        for number, keys in enumerate(keys_by_shard):
            self._writer.data(f"keys/{number}", [(key, *self._parts_by_key[key]) for key in keys])

        catalog = self._catalog
        contents = {
            "sites": [(site.key, self._origins[site], _site_names(site)) for site in catalog.sites],
            "kinds": catalog.kinds,
            "folders": [self._folder(folder) for folder in catalog.folders],
            "parts": self._parts,
            "shards": shard_count,
            "forms": word_forms(site.listed.language for site in catalog.sites),
        }
        self._writer.data("0", contents)

    def _folder(self, view: FolderView) -> Sequence[object]:
        parent = self._folder_numbers[view.parent] if view.parent else -1
        return view.path, _folder_names(view), parent, view.site_count

    def _record(self, page: PageView, names: list[str], text: str) -> Sequence[object]:
        """A URL on its site's own host is given from its path on. Fields at the end are left off where empty."""
        url, origin = outside(page.url), self._origins[page.site]
        if url.startswith(f"{origin}/"):
            url = url.removeprefix(origin)
        record = [self._page_numbers[page], url, names, page.site.position, self._kind_numbers[page.kinds]]
        folders = [self._folder_numbers[folder] for folder in page.folders]
        rest = [folders, page.kind if page.kind != "page" else "", text]
        while rest and not rest[-1]:
            rest.pop()
        return [*record, *rest]

    def _names_around(self, pages: Sequence[PageView]) -> list[str]:
        """A word of a query may also match a page's site, folder or category."""
        names = []
        for site in {page.site for page in pages}:
            names += _site_names(site)
        for folder in {folder for page in pages for folder in page.folders}:
            names += _folder_names(folder)
        for kinds in {page.kinds for page in pages}:
            names += map(self._writer.category, kinds)
        return names


def _site_names(site: SiteView) -> list[str]:
    return _with_readings([site.name, site.listed.id])


def _folder_names(folder: FolderView) -> list[str]:
    return _with_readings([folder.name, *folder.folder.synonyms])


def _with_readings(names: list[str]) -> list[str]:
    """So that a word in kanji is found by typing it in kana."""
    readings = [reading(name) for name in names if not name.isascii()]
    return [*names, *filter(None, readings)]
