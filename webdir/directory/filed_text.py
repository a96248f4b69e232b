"""The text of the filed pages, for the published site's search."""

from collections import defaultdict
from collections.abc import Sequence

from webdir.analysis.page_reader import PageReader
from webdir.analysis.summary import PageSummary, SiteSummary
from webdir.directory.model import Entry, Folder, walk
from webdir.directory.snippets import IsExcluded, section_passages, without_excluded
from webdir.page.content import Passage, Text

STRUCK_START, STRUCK_END = "\x02", "\x03"
"""These stand around struck-out words, which `assets/matching.js` then shows as such."""


class FiledText:
    """Reads one site's text at a time, since all of it may not fit in memory."""

    def __init__(self, folders: list[Folder], sites: Sequence[SiteSummary], is_excluded: IsExcluded) -> None:
        self._sites = {site.id: site.for_reading() for site in sites}
        self._is_excluded = is_excluded
        self._entries: dict[str, dict[str, Entry]] = defaultdict(dict)
        for folder, _ in walk(folders):
            for entry in folder.entries:
                self._entries[entry.site][entry.url] = entry

    def of_site(self, site_id: str) -> dict[str, str]:
        """By the entry's URL, with a line for each paragraph. It has only what the pages allow to be quoted."""
        with PageReader() as reader:
            return self._read(self._sites[site_id], reader)

    def _read(self, site: SiteSummary, reader: PageReader) -> dict[str, str]:
        pages = {page.url: page for page in site.pages if not page.noindex}
        texts = {}
        for url, entry in self._entries[site.id].items():
            lines = []
            if entry.kind == "page" and url in pages:
                lines = self._page_lines(site, pages[url], reader)
            elif entry.kind == "section" and url.partition("#")[0] in pages:
                lines = self._section_lines(site, pages[url.partition("#")[0]], entry, reader)
            text = "\n".join(dict.fromkeys(filter(None, lines)))
            if text:
                texts[url] = text
            if entry.note:
                texts[url] = f"{' '.join(entry.note.split())}\n{text}"
        return texts

    def _page_lines(self, site: SiteSummary, page: PageSummary, reader: PageReader) -> list[str]:
        """Without menus, footers, and the lines that the site repeats on many pages."""
        content = reader.content(site, page)
        if content is None:
            stored = reader.read(site, [page])[page]
            lines = stored.quotable(stored.text).split("\n")
        else:
            passages = without_excluded(content.passages, page, self._is_excluded)
            lines = [line for passage in passages if passage.area == "body" for line in _lines(passage)]
        return [line for line in lines if line not in site.boilerplate]

    def _section_lines(self, site: SiteSummary, page: PageSummary, entry: Entry, reader: PageReader) -> list[str]:
        content = reader.content(site, page)
        passages = without_excluded(content.passages, page, self._is_excluded) if content else []
        return [line for passage in section_passages(passages, entry) for line in _lines(passage)]


def _lines(passage: Passage) -> list[str]:
    return [_marked(line) for line in (passage.heading, *passage.lines())]


def _marked(line: Text) -> str:
    if not line.marks:
        return line.text
    return "".join(f"{STRUCK_START}{part}{STRUCK_END}" if is_struck else part for part, is_struck in line.runs())
