"""What the script in the browser searches and filters.

    search/start.js     the interface texts; every page loads it
    search/0.js         the sites, the folders, and what the other files hold
    search/N.js         a part: the names of many pages, or the names and the text of a few
    search/keys/N.js    a shard of the table that tells which parts have a word

The parts with the names of filed pages are listed first, then those with the other names, and then those with text.
In a small directory all names are always loaded, and in a large one the first parts. Any other part is loaded only for
a query whose words it has.
"""

import json
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, count
from urllib.parse import urlsplit

from webdir.publish.html.views import DirectoryView, FolderView, PageView, SiteView
from webdir.publish.html.writer import Writer, as_json, by_count, by_size, outside
from webdir.text.search_keys import search_keys, shard_of, word_forms
from webdir.text.words import reading

PageTexts = Callable[[str], Mapping[str, str]]
"""Gives, for a site's id, the text of its filed pages by their URLs."""

PAGES_PER_PART = 5000
ALWAYS_LOADED_PARTS = 4
CHARACTERS_PER_PART = 120_000
ENTRIES_PER_SHARD = 20_000


@dataclass(slots=True)
class _Part:
    records: list[str] = field(default_factory=list)
    """Each as JSON."""
    sites: set[int] = field(default_factory=set)
    """Their positions."""
    keys: set[str] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class SearchShare:
    """The parts of some neighbouring sites."""

    filed: _Part
    unfiled: list[_Part]
    with_text: list[_Part]


def write_search(catalog: DirectoryView, writer: Writer, texts: PageTexts | None) -> None:
    records, index = SearchRecords(catalog, writer), SearchIndex(catalog, writer)
    for positions in site_shares(catalog):
        sites = [catalog.sites[position] for position in positions]
        index.add(records.of(sites, texts))
        for site in sites:
            site.forget_pages()
    index.finish()


def site_shares(catalog: DirectoryView) -> list[range]:
    """The positions of the sites whose records are made together."""
    return by_size([site.counts.total for site in catalog.sites], PAGES_PER_PART)


class SearchRecords:
    def __init__(self, catalog: DirectoryView, writer: Writer) -> None:
        self._writer = writer
        self._folder_numbers = {folder: number for number, folder in enumerate(catalog.folders)}
        self._kind_numbers = {kinds: number for number, kinds in enumerate(catalog.kinds)}
        self._pages_before = list(accumulate((site.counts.total for site in catalog.sites), initial=0))
        self._is_small = _is_small(catalog)

    def of(self, sites: Sequence[SiteView], texts: PageTexts | None) -> SearchShare:
        numbers: dict[PageView, int] = {}
        for site in sites:
            numbers.update(zip(site.pages.values(), count(self._pages_before[site.position])))
        filed = {page: "" for page in numbers if page.folders}
        unfiled = by_count([page for page in numbers if not page.folders], 2 * PAGES_PER_PART)
        return SearchShare(
            self._part(filed, numbers),
            [self._part(dict.fromkeys(pages, ""), numbers) for pages in unfiled],
            [self._part(pages, numbers) for pages in _with_text(sites, texts)] if texts else [],
        )

    def _part(self, texts: Mapping[PageView, str], numbers: Mapping[PageView, int]) -> _Part:
        origins = {site: _origin(site) for site in {page.site for page in texts}}
        part = _Part(sites={site.position for site in origins})
        searched = []
        for page, text in texts.items():
            names = _with_readings([page.title, *page.labels])
            part.records.append(as_json([numbers[page], *self._record(page, origins[page.site], names, text)]))
            searched += [*names, text]
        if any(texts.values()) or not self._is_small:
            part.keys = search_keys([*searched, *self._names_around(list(texts))])
        return part

    def _record(self, page: PageView, origin: str, names: list[str], text: str) -> Sequence[object]:
        """A URL on its site's own host is given from its path on. Fields at the end are left off where empty."""
        url = outside(page.url)
        if url.startswith(f"{origin}/"):
            url = url.removeprefix(origin)
        record = [url, names, page.site.position, self._kind_numbers[page.kinds]]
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


def _with_text(sites: Sequence[SiteView], texts: PageTexts) -> Iterator[dict[PageView, str]]:
    part: dict[PageView, str] = {}
    length = 0
    for site in sites:
        for url, text in texts(site.listed.id).items():
            part[site.pages[url]] = text
            length += len(text)
            if length >= CHARACTERS_PER_PART:
                yield part
                part, length = {}, 0
    if part:
        yield part


class SearchIndex:
    """Takes the shares in their order, and writes each part as it comes."""

    def __init__(self, catalog: DirectoryView, writer: Writer) -> None:
        self._catalog, self._writer = catalog, writer
        self._is_small = _is_small(catalog)
        self._filling = _Part()
        """A share has few filed pages, so those of several make one part."""
        self._filed: list[dict[str, object]] = []
        self._unfiled: list[dict[str, object]] = []
        self._with_text: list[dict[str, object]] = []
        self._parts_by_key: dict[str, array[int]] = defaultdict(lambda: array("I"))

    def add(self, share: SearchShare) -> None:
        self._filling.records += share.filed.records
        self._filling.sites |= share.filed.sites
        self._filling.keys |= share.filed.keys
        if len(self._filling.records) >= PAGES_PER_PART:
            self._write_filed()
        for part in share.unfiled:
            self._unfiled.append(self._write(part, is_always_loaded=self._is_small))
        for part in share.with_text:
            self._with_text.append(self._write(part, has_text=True))

    def finish(self) -> None:
        if self._filling.records:
            self._write_filed()
        shard_count = sum(map(len, self._parts_by_key.values())) // ENTRIES_PER_SHARD + 1
        keys_by_shard: list[list[str]] = [[] for _ in range(shard_count)]
        for key in sorted(self._parts_by_key):
            keys_by_shard[shard_of(key, shard_count)].append(key)
        for number, keys in enumerate(keys_by_shard):
            self._writer.data(f"keys/{number}", [(key, *self._parts_by_key[key]) for key in keys])

        catalog = self._catalog
        numbers = {folder: number for number, folder in enumerate(catalog.folders)}
        folders = []
        for view in catalog.folders:
            folders.append(
                (view.path, _folder_names(view), numbers[view.parent] if view.parent else -1, view.site_count)
            )
        contents = {
            "sites": [(site.key, _origin(site), _site_names(site)) for site in catalog.sites],
            "kinds": catalog.kinds,
            "folders": folders,
            "parts": [*self._filed, *self._unfiled, *self._with_text],
            "shards": shard_count,
            "forms": word_forms(site.listed.language for site in catalog.sites),
        }
        self._writer.data("0", contents)
        write_search_start(self._writer)

    def _write_filed(self) -> None:
        is_always_loaded = self._is_small or len(self._filed) < ALWAYS_LOADED_PARTS
        self._filed.append(self._write(self._filling, is_always_loaded=is_always_loaded))
        self._filling = _Part()

    def _write(self, part: _Part, *, is_always_loaded: bool = False, has_text: bool = False) -> dict[str, object]:
        """Returns what `0.js` says of the part."""
        number = len(self._filed) + len(self._unfiled) + len(self._with_text) + 1
        self._writer.encoded_data(str(number), f"[{','.join(part.records)}]")
        if not is_always_loaded:
            for key in part.keys:
                self._parts_by_key[key].append(number)
        sites = min(part.sites), max(part.sites)
        return {"number": number, "always": is_always_loaded, "hasText": has_text, "sites": sites}


def write_search_start(writer: Writer) -> None:
    writer.save("search/start.js", f"webdir.start({json.dumps(writer.theme.strings, ensure_ascii=False)});\n".encode())


def _is_small(catalog: DirectoryView) -> bool:
    return len(catalog.pages) <= ALWAYS_LOADED_PARTS * PAGES_PER_PART


def _origin(site: SiteView) -> str:
    return "{}://{}".format(*urlsplit(site.listed.url))


def _site_names(site: SiteView) -> list[str]:
    return _with_readings([site.name, site.listed.id])


def _folder_names(folder: FolderView) -> list[str]:
    return _with_readings([folder.name, *folder.folder.synonyms])


def _with_readings(names: list[str]) -> list[str]:
    """So that a word in kanji is found by typing it in kana."""
    readings = [reading(name) for name in names if not name.isascii()]
    return [*names, *filter(None, readings)]
