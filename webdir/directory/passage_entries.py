"""Passages as entries: where a site has no page for a folder, a passage whose heading names the folder stands in.

Many sites keep their dates in a box on the home page, or the way there under a heading of the contact page.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from webdir import urls
from webdir.analysis.page_reader import PageReader
from webdir.analysis.sections.section import Position, SiteSections
from webdir.analysis.summary import PageSummary, SiteSummary
from webdir.analysis.titles import without_anchor_mark
from webdir.directory.evidence import Evidence, Reason
from webdir.directory.model import Entry, Folder, walk, with_entries
from webdir.directory.snippets.folder_cues import Cue, cue_of
from webdir.page.content import Passage, text_link, with_those_beneath
from webdir.text.label_terms import terms
from webdir.text.phrases import bare, shipped_phrases

MAX_PAGES = 30
"""Of each site: its start pages, and then its most prominent ones."""
MAX_HEADINGS = 60
MAX_HEADING_LENGTH = 50
MAX_WORDS_IN_HALF = 3
MIN_TEXT_LENGTH = 20

# Set by judgement, not fitted: a heading on an inner page is more often about something narrower than the folder.
CONFIDENCE_ON_START_PAGE = 0.75
CONFIDENCE_ELSEWHERE = 0.6

_NUMBERED = re.compile(r"\s#?\d{1,2}$")
"""A heading such as "Tutorial 2" is one of several, and does not stand for them all."""

_Words = frozenset[str]


class _Rank(NamedTuple):
    """The greater the better."""

    is_whole_heading: bool
    on_start_page: bool
    is_own_name: bool


class _Found(NamedTuple):
    rank: _Rank
    entry: Entry


def with_passage_entries(folders: list[Folder], sites: Sequence[SiteSummary], reader: PageReader) -> list[Folder]:
    names = _FolderNames([folder for folder, _ in walk(folders) if folder.entries])
    filed: dict[str, dict[Folder, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for folder, _ in walk(folders):
        for entry in folder.entries:
            filed[entry.site][folder].append(entry)

    added: dict[Folder, list[Entry]] = defaultdict(list)
    for site in sites:
        if site.sections:
            search = _SiteSearch(site, site.sections, names, filed[site.id])
            for folder, entry in search.entries(reader).items():
                added[folder].append(entry)

    def entries_of(folder: Folder) -> list[Entry]:
        # The sort is stable, so a passage leads its site's row.
        return sorted(added[folder] + folder.entries, key=lambda entry: entry.site) if added[folder] else folder.entries

    return with_entries(folders, entries_of)


class _FolderNames:
    """Which folder a set of words names. Terms depend on the language, so each language gets an index."""

    def __init__(self, folders: list[Folder]) -> None:
        self._folders = folders
        self._by_language: dict[str, dict[_Words, Folder]] = {}
        self.cues: dict[Folder, Cue | None] = {folder: cue_of(folder) for folder in folders}

    def folder(self, words: _Words, language: str) -> Folder | None:
        if language not in self._by_language:
            self._by_language[language] = self._index(language)
        return self._by_language[language].get(words)

    def _index(self, language: str) -> dict[_Words, Folder]:
        """A folder's own name counts before another's synonym. Words that fit two folders equally name neither."""
        by_name: dict[_Words, set[Folder]] = defaultdict(set)
        by_synonym: dict[_Words, set[Folder]] = defaultdict(set)
        for folder in self._folders:
            by_name[_major_words(folder.name, language)].add(folder)
            for synonym in folder.synonyms:
                by_synonym[_major_words(synonym, language)].add(folder)
        index = {}
        for words, named in (by_synonym | by_name).items():
            if words and len(named) == 1:
                [index[words]] = named
        return index


def _major_words(label: str, language: str) -> _Words:
    found = terms(label, language)
    return frozenset(found.words) - found.minor


@dataclass
class _SiteSearch:
    site: SiteSummary
    sections: SiteSections
    names: _FolderNames
    filed: dict[Folder, list[Entry]]

    def entries(self, reader: PageReader) -> dict[Folder, Entry]:
        best: dict[Folder, _Found] = {}
        for page, is_start in self._pages():
            content = reader.content(self.site, page)
            if content is None:
                return {}  # the store has no passages of this site
            for folder, found in self._on_page(page, content.passages, is_start):
                if folder not in best or found.rank > best[folder].rank:
                    best[folder] = found
        return {folder: found.entry for folder, found in best.items()}

    def _pages(self) -> list[tuple[PageSummary, bool]]:
        start_urls = {root.url for root in self.site.listing.tree}
        pages = {page: True for page in self.site.pages if page.url in start_urls}
        by_url = {page.url: page for page in self.site.pages}
        for section in sorted(self.sections.sections, key=lambda section: -section.prominence):
            if section.url in by_url and section.position is not Position.DEEPER:
                pages.setdefault(by_url[section.url], False)
        # No link leads to a part of a page whose own address has a fragment.
        return [(page, is_start) for page, is_start in pages.items() if "#" not in page.url][:MAX_PAGES]

    def _on_page(self, page: PageSummary, passages: list[Passage], is_start: bool) -> Iterator[tuple[Folder, _Found]]:
        headed = [number for number, passage in enumerate(passages) if passage.heading.text]
        for number in headed[:MAX_HEADINGS]:
            heading = passages[number].heading
            if len(heading.text) > MAX_HEADING_LENGTH or heading.live != heading.text or _NUMBERED.search(heading.text):
                continue
            if not is_start and bare(heading.text) in shipped_phrases("overviews"):
                continue  # the overview of that page's subject, not of the site
            for folder, words, is_whole_heading in self._folders_named(heading.text):
                if folder.folders and not is_start:
                    continue  # a folder of folders has a broad name, such as "About", which any page may use
                is_own_name = words == _major_words(folder.name, self.sections.language)
                rank = _Rank(is_whole_heading, is_start, is_own_name)
                if self._is_lacking(folder, page) and self._answers(folder, with_those_beneath(passages, number), rank):
                    yield folder, _Found(rank, self._entry(page, passages, number, is_start))

    def _folders_named(self, heading: str) -> list[tuple[Folder, _Words, bool]]:
        """By the whole heading, or else by either half of one such as "Venue and Hotels"."""
        found = terms(heading, self.sections.language)
        parts = [(found.words, True)]
        if found.joint and max(found.joint, len(found.words) - found.joint) <= MAX_WORDS_IN_HALF:
            parts += [(found.words[: found.joint], False), (found.words[found.joint :], False)]
        named = []
        for part, is_whole in parts:
            words = frozenset(part) - found.minor
            if not self.names.folder(words, self.sections.language):
                words -= self.sections.own_words
            if folder := self.names.folder(words, self.sections.language):
                named.append((folder, words, is_whole))
                if is_whole:
                    break
        return named

    def _is_lacking(self, folder: Folder, page: PageSummary) -> bool:
        """Whether the site has no entry there, or only pages that it neither names so nor puts in its menus."""
        entries = self.filed.get(folder, [])
        if not entries:
            return not any(self.filed.get(inner) for inner, _ in walk(folder.folders))
        if not self.names.cues[folder]:
            return False
        in_menu = {item.page.url for item in self.site.menu}
        for entry in entries:
            is_named = any(named is folder for named, _, _ in self._folders_named(entry.title))
            if is_named or entry.kind != "page" or entry.url in in_menu or urls.page_key(entry.url) in page.keys:
                return False
        return True

    def _answers(self, folder: Folder, section: list[Passage], rank: _Rank) -> bool:
        """Whether the passage has what the folder is for.

        On an inner page a heading is often about that page's subject alone, so it needs more than a synonym.
        """
        text = "\n".join(f"{passage.heading.text}\n{passage.text}" for passage in section).partition("\n")[2]
        cue = self.names.cues[folder]
        if cue and cue.value.search(text):
            return True
        if (cue and cue.is_required) or self.filed.get(folder):
            return False
        return len(text.strip()) >= MIN_TEXT_LENGTH and (rank.on_start_page or rank.is_own_name)

    def _entry(self, page: PageSummary, passages: list[Passage], number: int, is_start: bool) -> Entry:
        heading = without_anchor_mark(passages[number].heading.text).rstrip(":： ")
        # The dates on a page about grants are those of the grants, so the title says which page it is.
        words, title_words = (_major_words(text, self.sections.language) for text in (heading, page.title))
        repeats_title = bare(heading) in bare(page.title) or words == title_words
        title = heading if is_start or repeats_title else f"{page.title}: {heading}"
        confidence = CONFIDENCE_ON_START_PAGE if is_start else CONFIDENCE_ELSEWHERE
        evidence = [Evidence(Reason.SUBHEADING, (heading,))]
        return Entry(self._link(page, passages, number), self.site.id, title, "section", confidence, evidence)

    def _link(self, page: PageSummary, passages: list[Passage], number: int) -> str:
        """A text fragment scrolls to the first place with its words, so it names what follows if they occur earlier."""
        passage = passages[number]
        heading = passage.heading.text
        if passage.anchor:
            return passage.link(page.url)
        earlier = [f"{before.heading.text} {before.text}" for before in passages[:number]]
        in_menus = [text for text in self.site.boilerplate if bare(text) == bare(heading)]
        if not any(heading.casefold() in text.casefold() for text in earlier + in_menus):
            return passage.link(page.url)
        return text_link(page.url, heading, _first_word(with_those_beneath(passages, number)))


def _first_word(section: list[Passage]) -> str:
    """Of what follows the heading. Browsers match whole words, so there is none where spaces do not divide them."""
    following = section[0].text or " ".join(passage.heading.text for passage in section[1:2])
    match = re.match(r"\S{1,20}(?=\s|$)", following)
    return match[0] if match else ""
