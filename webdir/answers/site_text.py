"""What one site says, as far as it may be quoted and is worth reading for the questions."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote, urlsplit

from webdir import urls
from webdir.analysis.listing import ListedSite, SitePage
from webdir.analysis.page_reader import PageReader
from webdir.analysis.summary import PageSummary, SiteSummary
from webdir.answers.keywords import Query, query_of
from webdir.answers.knowledge import data_file, listed
from webdir.answers.lexicon import terms_of
from webdir.answers.questions import Question
from webdir.directory.model import Directory, Folder, walk
from webdir.helpers.trees import preorder
from webdir.page import Page
from webdir.page.content import Block, Content, Line, Passage, Text, with_those_beneath
from webdir.text.language import language
from webdir.text.phrases import bare

PAGES_PER_QUESTION = 30
MAX_DATA_LINES = 200

Exclusions = Callable[[str, str], bool]
"""Whether the editor has excluded the section at a URL, for the site of an id."""

_PAGE_TYPES = frozenset(listed(data_file("notation")["text"]["page_types"]))


@dataclass(slots=True, eq=False)
class SourcePage:
    url: str
    title: str
    passages: list[Passage] = field(default_factory=list, repr=False)
    language: str = "en"
    depth: int = 0
    """In its site's tree. A start page has 0."""
    names: str = ""
    """What else it is called: by links to it, by its address, and by the folders that it is filed in."""
    folders: frozenset[str] = frozenset()
    """The `bare` ids and names of those folders and their ancestors."""
    is_whole: bool = True
    """False if it says more than was stored or may be quoted."""

    def is_in(self, folders: Sequence[str]) -> bool:
        return any(bare(folder) in self.folders for folder in folders)


@dataclass(slots=True, eq=False)
class SiteText:
    id: str
    name: str
    pages: list[SourcePage]
    """The nearest to the start first."""
    withheld: frozenset[str] = frozenset()
    """Those of the URLs that were asked for by name whose pages are excluded or marked `noindex`."""


def site_texts(
    sites: Sequence[SiteSummary],
    directory: Directory,
    questions: Sequence[Question],
    reader: PageReader,
    is_excluded: Exclusions | None = None,
) -> Iterator[SiteText]:
    """One site at a time. `directory` is the curated one, whose sites no longer have the pages that are excluded."""
    site_reader = SiteReader(sites, directory, reader, is_excluded)
    for site in directory.sites:
        yield site_reader.read(site, questions)


class SiteReader:
    def __init__(
        self, sites: Sequence[SiteSummary], directory: Directory, reader: PageReader, is_excluded: Exclusions | None
    ) -> None:
        self._summaries = {site.id: site for site in sites}
        self._reader, self._is_excluded = reader, is_excluded
        self._filed: dict[str, list[tuple[Folder, ...]]] = defaultdict(list)
        for folder, above in walk(directory.folders):
            for entry in folder.entries:
                translations = [page.url for page in entry.folded if page.reason == "translation"]
                for url in (entry.url, *translations):
                    self._filed[url].append((*above, folder))

    def read(self, site: ListedSite, questions: Sequence[Question], also: Sequence[str] = ()) -> SiteText:
        """The likeliest pages for each question, and those at the URLs of `also` that may be quoted."""
        summary = self._summaries[site.id]
        stored = {page.url: page for page in summary.pages}
        pages = self.unread_pages(site)
        named = _pages_at(also, summary)
        wanted = {page.url for page in named.values()}
        for question in questions:
            query = query_of(question)
            likeliest = sorted(pages, key=lambda page: -promise(page, query))[:PAGES_PER_QUESTION]
            wanted.update(page.url for page in likeliest)

        chosen = sorted((page for page in pages if page.url in wanted), key=lambda page: page.depth)
        heads = self._reader.read(summary, [stored[page.url] for page in chosen])
        for page in chosen:
            _fill(page, heads[stored[page.url]], self._reader.content(summary, stored[page.url]))
        if self._is_excluded:
            _drop_excluded_sections(chosen, site.id, self._is_excluded)
        read = {page.url for page in chosen}
        withheld = frozenset(url for url, page in named.items() if page.url not in read)
        return SiteText(site.id, site.name, chosen, withheld)

    def unread_pages(self, site: ListedSite) -> list[SourcePage]:
        """All that the directory knows of the site's pages, by which `read` chooses among them."""
        return [self._unread(page, depth) for page, depth in preorder(site.tree, lambda page: page.children)]

    def _unread(self, page: SitePage, depth: int) -> SourcePage:
        paths = self._filed.get(page.url, [])
        file_name = unquote(urlsplit(page.url).path).rstrip("/").rpartition("/")[2].partition(".")[0] if depth else ""
        names = " ; ".join([*page.labels, file_name, *(path[-1].name for path in paths)])
        folders: set[str] = set()
        for path in paths:
            folders.update(bare(name) for folder in path for name in (folder.id, folder.name))
        return SourcePage(page.url, page.title, depth=depth, names=names, folders=frozenset(folders))


def _drop_excluded_sections(pages: list[SourcePage], site: str, is_excluded: Exclusions) -> None:
    """With their copies on other pages, as a sidebar has them."""
    excluded: set[tuple[str, str]] = set()
    for page in pages:
        for number, passage in enumerate(page.passages):
            if passage.heading.text and is_excluded(passage.link(page.url), site):
                excluded.update((one.heading.text, one.text) for one in with_those_beneath(page.passages, number))
    for page in pages if excluded else ():
        page.passages = [one for one in page.passages if (one.heading.text, one.text) not in excluded]


def _pages_at(addresses: Sequence[str], site: SiteSummary) -> dict[str, PageSummary]:
    by_key = {key: page for page in site.pages for key in page.keys} if addresses else {}
    return {url: by_key[urls.page_key(url)] for url in addresses if urls.page_key(url) in by_key}


def promise(page: SourcePage, query: Query) -> float:
    """How likely a page is to have the answer, by what is known before it is read."""
    terms = terms_of(f"{page.title} ; {page.names}")
    is_hinted = page.is_in(query.question.folders) or query.is_hinted_in(terms)
    has_cue = not query.cues.isdisjoint(terms.concepts)
    return 3 * query.share_in(terms) + 3 * is_hinted + has_cue + bool(page.folders) + 6 / (1 + page.depth)


def _fill(page: SourcePage, stored: Page, content: Content | None) -> None:
    page.language = language(stored.text, stored.language)
    if content is None:
        # A store of format 1 has only the start of the text.
        lines: list[Block] = [Line(line) for line in stored.quotable(stored.text).split("\n") if line]
        content = Content([Passage(blocks=lines)], is_cut=True)
    page.is_whole = not content.is_cut and stored.max_snippet != 0
    page.passages = list(content.passages)
    if stored.max_snippet is None:
        # An event's days and place are often only in a picture, and in the title or description of the start page.
        head: list[Block] = [Line(text) for text in (stored.title, stored.description) if text]
        if head and page.depth == 0:
            page.passages.insert(0, Passage(blocks=head))
        page.passages += _data_passages(content.json_ld)


def _data_passages(json_ld: list[Any]) -> list[Passage]:
    """Each thing that JSON-LD describes as a passage, with a line such as "startDate: 2027-03-01" for each property."""
    passages = []
    room = MAX_DATA_LINES
    waiting: list[tuple[tuple[str, ...], Any]] = [((), json_ld)]
    while waiting and room > 0:
        above, thing = waiting.pop(0)
        if isinstance(thing, list):
            waiting += [(above, each) for each in thing[:MAX_DATA_LINES]]
        elif isinstance(thing, dict) and str(thing.get("@type")) not in _PAGE_TYPES:
            heading = " ".join(str(thing[key]) for key in ("@type", "name") if isinstance(thing.get(key), str))
            lines = _data_lines(thing, above[-1] if above else "")[:room]
            room -= len(lines)
            if lines:
                passages.append(Passage(Text(""), lines, (*above, heading), area="sidebar"))
            for key, value in thing.items():
                if isinstance(value, list | dict):
                    waiting.append((above if key.startswith("@") else (*above, heading, key), value))
    return passages


def _data_lines(thing: dict[str, Any], property_name: str) -> list[Block]:
    values = {}
    for key, value in thing.items():
        if type(value) in (str, int, float) and not key.startswith("@") and not re.match("https?:", str(value)):
            values[key] = " ".join(str(value).split())
    if "price" in values:
        values["price"] += " " + values.pop("priceCurrency", "")
    if thing.get("@type") == "PostalAddress":
        values = {"address": ", ".join(values.values())}
    if property_name and "name" in values:
        values[property_name] = values.pop("name")
    return [Line(f"{key}: {value}".strip()) for key, value in values.items() if value]
