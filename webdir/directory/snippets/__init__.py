"""For each entry, the part of its page that fits its folder."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from urllib.parse import unquote

from webdir import urls
from webdir.analysis.page_reader import PageReader
from webdir.analysis.summary import PageSummary, SiteSummary
from webdir.directory.excerpt import Excerpt
from webdir.directory.model import Entry, Folder, walk, with_entries
from webdir.directory.snippets.cued import cued_excerpt
from webdir.directory.snippets.folder_cues import Cue, cue_of
from webdir.directory.snippets.page_lines import MAX_WIDTH, SENTENCE_WIDTH, PageLine, page_lines
from webdir.directory.snippets.prose import prose_excerpt
from webdir.page import Page
from webdir.page.content import Content, Line, Passage, with_those_beneath
from webdir.text.phrases import bare, shipped_phrases

FORMAT_1_TEXT_LENGTH = 2000

_TRAIL = re.compile(r"[>＞»›/]")
_TEXT_FRAGMENT = ":~:text="

IsExcluded = Callable[[str, str], bool]
"""Whether the editor has excluded a URL of the site with that id."""


def with_snippets(
    folders: list[Folder], sites: Sequence[SiteSummary], reader: PageReader, is_excluded: IsExcluded | None = None
) -> list[Folder]:
    filed: dict[str, list[tuple[Folder, Entry]]] = defaultdict(list)
    placements: Counter[str] = Counter()
    cues = {}
    for folder, _ in walk(folders):
        cues[folder] = cue_of(folder)
        for entry in folder.entries:
            filed[entry.site].append((folder, entry))
            placements[entry.url] += 1

    # Site by site, so that only one site's pages are held at a time.
    quoted: dict[tuple[Folder, int], Entry] = {}
    for site in sites:
        pages = _FiledPages(site, reader, [entry for _, entry in filed[site.id]], is_excluded)
        for folder, entry in filed[site.id]:
            is_only_here = placements[entry.url] == 1
            quoted[folder, id(entry)] = pages.with_snippet(entry, folder, cues[folder], is_only_here)

    return with_entries(folders, lambda folder: [quoted.get((folder, id(entry)), entry) for entry in folder.entries])


class _FiledPages:
    """The pages of one site's entries."""

    def __init__(
        self, site: SiteSummary, reader: PageReader, entries: Iterable[Entry], is_excluded: IsExcluded | None
    ) -> None:
        self._site, self._reader, self._is_excluded = site, reader, is_excluded
        by_key = {key: page for page in site.pages for key in page.keys}
        self._summaries: dict[str, PageSummary] = {}
        for entry in entries:
            key = urls.page_key(entry.url)
            if entry.kind in ("page", "section") and key in by_key:
                self._summaries[entry.url] = by_key[key]
        self._pages = reader.read(site, set(self._summaries.values()))

    def with_snippet(self, entry: Entry, folder: Folder, cue: Cue | None, is_only_here: bool) -> Entry:
        summary = self._summaries.get(entry.url)
        if summary is None or self._pages[summary].noindex:
            return entry
        page = self._pages[summary]
        content = self._reader.content(self._site, summary) or _text_as_content(page)
        if self._is_excluded:
            content = replace(content, passages=without_excluded(content.passages, summary, self._is_excluded))
        passages = section_passages(content.passages, entry) if entry.kind == "section" else _body(content, page)
        lines = page_lines(passages)

        names = [name.lower() for name in (folder.name, *folder.synonyms)]
        titles = {bare(entry.title), bare(page.title), ""}
        repeats = _repeats(lines, page, self._site.boilerplate)
        if entry.kind == "section" and passages and passages[0].heading.text:
            titles.add(bare(passages[0].heading.text))
            repeats = _notices(lines, repeats)
        excerpt = None
        if cue:
            own = [line for line in lines if line not in repeats or _may_hold_value(line, cue)]
            excerpt = cued_excerpt(own, cue, lambda heading: bare(heading) in titles | {bare(folder.name)})
            if excerpt and content.is_cut:
                excerpt = replace(excerpt, has_more=True)
        if not excerpt:
            # A page that is named for this folder, and stands in no other, is about it from its first line.
            is_whole = entry.kind == "section" or (is_only_here and any(name in entry.title.lower() for name in names))
            own = [line for line in lines if line not in repeats]
            excerpt = prose_excerpt(_informative(own, titles), [] if is_whole else names)
        return _with_excerpt(entry, excerpt, page) if excerpt else entry


def _with_excerpt(entry: Entry, excerpt: Excerpt, page: Page) -> Entry:
    whole = excerpt.as_text()
    snippet = page.quotable(whole)
    return replace(entry, snippet=snippet, excerpt=None if excerpt.is_plain or snippet != whole else excerpt)


def _text_as_content(page: Page) -> Content:
    """For a page of which only the start of the text was stored. Its last line may have been cut anywhere."""
    lines = page.quotable(page.text).split("\n")
    is_cut = len(page.text) >= FORMAT_1_TEXT_LENGTH
    if is_cut:
        lines[-1] = lines[-1].rpartition(" ")[0] + "…"
    return Content([Passage(blocks=[Line(line) for line in lines if line])], is_cut=is_cut)


def _body(content: Content, page: Page) -> list[Passage]:
    body = [passage for passage in content.passages if passage.area == "body"]
    if not page.text and page.description:
        return [Passage(blocks=[Line(page.description)])]
    return body


def without_excluded(passages: list[Passage], page: PageSummary, is_excluded: IsExcluded) -> list[Passage]:
    """An excluded section takes the passages beneath its heading with it."""
    excluded: set[int] = set()
    for number, passage in enumerate(passages):
        if passage.heading.text and is_excluded(passage.link(page.url), page.site):
            excluded.update(range(number, number + len(with_those_beneath(passages, number))))
    return [passage for number, passage in enumerate(passages) if number not in excluded]


def section_passages(passages: Sequence[Passage], entry: Entry) -> list[Passage]:
    """The passage that the entry's address or title names, with those beneath it."""
    fragment = entry.url.partition("#")[2]
    is_by_words = fragment.startswith(_TEXT_FRAGMENT)
    words = bare(unquote(fragment.removeprefix(_TEXT_FRAGMENT).partition(",")[0]) if is_by_words else entry.title)

    by_anchor = [number for number, passage in enumerate(passages) if passage.anchor == unquote(fragment) != ""]
    by_heading = [number for number, passage in enumerate(passages) if bare(passage.heading.text) == words != ""]
    for number in by_anchor + by_heading:
        section = with_those_beneath(passages, number)
        if section[0].blocks or len(section) > 1:
            return section

    # The heading is not marked as one. The same words may stand earlier too, in the page's menu.
    for passage in reversed(passages):
        for number, block in reversed(list(enumerate(passage.blocks))):
            if isinstance(block, Line) and bare(block.text) == words:
                return [Passage(blocks=passage.blocks[number:])]
    return []


def _may_hold_value(line: PageLine, cue: Cue) -> bool:
    """A site may repeat its dates on every page. Under a heading that announces them, they are still the page's own."""
    if line.is_heading and not cue.value.search(line.text):
        return True
    return bool(cue.subject.search(line.passage.heading.text))


def _repeats(lines: Iterable[PageLine], page: Page, repeated: frozenset[str]) -> set[PageLine]:
    """Those that the site repeats. A table's row, such as a notice in a box, may join several repeated lines."""
    on_page = [text for text in page.text.split("\n") if text in repeated]
    found = set()
    for line in lines:
        rest = line.text.replace(" | ", " ") if line.table else line.text
        if line.table and rest not in repeated:
            for text in on_page:
                rest = rest.removeprefix(text).lstrip()
        # On some pages, such a notice ends with a few more words.
        is_mostly_repeated = len(line.text) - len(rest) > max(len(rest), SENTENCE_WIDTH)
        if not rest or rest in repeated or is_mostly_repeated:
            found.add(line)
    return found


def _notices(section: list[PageLine], repeats: set[PageLine]) -> set[PageLine]:
    """The repeated sentences of a section. If it has nothing else, it is a box on every page, and they are kept."""
    if all(line in repeats or line.is_heading for line in section):
        return set()
    return {line for line in repeats if not line.is_short}


def _informative(lines: Iterable[PageLine], titles: set[str]) -> list[PageLine]:
    kept: list[PageLine] = []
    for line in lines:
        if kept and kept[-1].text == line.text:
            continue
        if len(line.text) > MAX_WIDTH // 2 or not _says_nothing(line.text, titles):
            kept.append(line)
    return kept


def _says_nothing(line: str, titles: set[str]) -> bool:
    """A repeat of the title, a breadcrumb trail, or a link such as "Read more"."""
    words = bare(line)
    if words in titles or words in shipped_phrases("stop") or words in shipped_phrases("languages"):
        return True
    if not _TRAIL.search(line):
        return False
    first, *_, last = map(bare, _TRAIL.split(line))
    return first in shipped_phrases("home") or (last != "" and last in titles)
