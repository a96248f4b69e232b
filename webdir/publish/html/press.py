"""The pages that grow with the crawl, which are the folders' and each site's own. All cores write a share of them."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Self

from webdir.directory.model import Directory
from webdir.helpers.parallel import in_parallel, processes_for
from webdir.options import Options
from webdir.publish.html.category_pages import PageLines, ShelfWriter, page_lines
from webdir.publish.html.folder_pages import write_folders
from webdir.publish.html.search_index import PageTexts, SearchIndex, SearchRecords, SearchShare, site_shares
from webdir.publish.html.site_pages import write_site_page
from webdir.publish.html.theme import Theme
from webdir.publish.html.views import DirectoryView, PageCounts
from webdir.publish.html.writer import Save, Writer, Written, by_size

ROWS_PER_SHARE = 5000
PAGES_PER_PROCESS = 15_000
"""Starting a process takes about as long as writing this many."""


@dataclass(frozen=True, slots=True)
class _Share:
    """Places in the lists of the `DirectoryView`. How the work is shared out never depends on the number of cores."""

    folders: range = range(0)
    sites: range = range(0)


@dataclass(slots=True)
class _Result:
    """What a share adds to the lists and the index that run across all sites."""

    written: Written
    lines: list[PageLines] = field(default_factory=list)
    search: SearchShare | None = None


def write_in_shares(catalog: DirectoryView, writer: Writer, options: Options, texts: PageTexts | None) -> None:
    shelves, index = ShelfWriter(catalog, writer), SearchIndex(catalog, writer)
    shares = [*_folder_shares(catalog), *(_Share(sites=sites) for sites in site_shares(catalog))]
    processes = processes_for(len(catalog.pages), PAGES_PER_PROCESS, options.processes)
    results = in_parallel(_Press(catalog, writer, options, texts), shares, processes)
    for result, share in zip(results, shares, strict=True):
        writer.written.update(result.written)
        for position, lines in zip(share.sites, result.lines, strict=True):
            shelves.add(catalog.sites[position], lines)
        if result.search:
            index.add(result.search)
    index.finish()


def _folder_shares(catalog: DirectoryView) -> Iterator[_Share]:
    sizes = []
    for view in catalog.folders:
        sizes.append(sum(1 + len(entry.folded) for entry in view.folder.entries))
    return (_Share(folders=folders) for folders in by_size(sizes, ROWS_PER_SHARE))


class _Press:
    """Writes one share. Another process gets the directory, and makes its own view of it and its own theme."""

    def __init__(self, catalog: DirectoryView, writer: Writer, options: Options, texts: PageTexts | None) -> None:
        self._catalog, self._writer, self._options, self._texts = catalog, writer, options, texts
        self._records = SearchRecords(catalog, writer)

    def __reduce__(self) -> tuple[Callable[..., Self], tuple[Any, ...]]:
        catalog, writer = self._catalog, self._writer
        setup = writer.theme.language, writer.save, writer.navigation
        return self._made_anew, (catalog.directory, catalog.counts, *setup, self._options, self._texts)

    @classmethod
    def _made_anew(
        cls,
        directory: Directory,
        counts: dict[str, PageCounts],
        language: str,
        save: Save,
        navigation: Sequence[str],
        options: Options,
        texts: PageTexts | None,
    ) -> Self:
        catalog = DirectoryView(directory, counts)
        writer = Writer(catalog, Theme(options.templates, language), options, save, navigation)
        return cls(catalog, writer, options, texts)

    def __call__(self, share: _Share) -> _Result:
        writer = copy(self._writer)
        writer.written = {}
        result = _Result(writer.written)
        with writer.theme.explaining_faults():
            if share.folders:
                some = copy(self._catalog)
                some.folders = [self._catalog.folders[place] for place in share.folders]
                write_folders(some, writer)
            sites = [self._catalog.sites[position] for position in share.sites]
            for site in sites:
                write_site_page(site, writer)
                result.lines.append(page_lines(site, writer))
        if sites:
            result.search = self._records.of(sites, self._texts)
        for site in sites:
            site.forget_pages()
        return result
