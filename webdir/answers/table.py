"""The stage of a build that fills the table: the editor's cells, then the model's, then webdir's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from webdir.analysis.listing import ListedSite
from webdir.analysis.page_reader import PageReader
from webdir.analysis.site_cache import CacheEntry
from webdir.analysis.summary import SiteSummary
from webdir.answers.cell import Answer, AnswerTable, Edit, Gap, Place
from webdir.answers.choice import best_answer, candidates_for
from webdir.answers.claims import Claim, check_claim
from webdir.answers.editing import EditorsCells
from webdir.answers.questions import Question
from webdir.answers.site_reading import SiteReading
from webdir.answers.site_text import SiteReader, SiteText
from webdir.answers.values import same_value
from webdir.directory.curation.page_rules import Exclusions
from webdir.directory.curation.rules import AnswerRule
from webdir.directory.model import Directory, walk
from webdir.helpers.messages import did_you_mean
from webdir.helpers.packing import to_bytes
from webdir.helpers.parallel import in_parallel, processes_for
from webdir.options import Options
from webdir.text.phrases import bare

SITES_PER_PROCESS = 15
"""Starting a process takes about as long as reading a few sites, and the cache may have most of them."""


@dataclass(frozen=True, slots=True)
class _Row:
    cells: dict[Place, Answer | Gap] = field(default_factory=dict)
    edits: list[Edit] = field(default_factory=list)


def answer_table(
    questions: Sequence[Question],
    sites: Sequence[SiteSummary],
    directory: Directory,
    rules: Sequence[AnswerRule],
    advised: Mapping[Place, Claim | None],
    exclusions: Exclusions,
    options: Options,
) -> AnswerTable:
    """`directory` is the curated one. In `advised`, None means that the model found that the site does not say."""
    editors = EditorsCells(rules, questions, sites)
    table = AnswerTable(questions, warnings=[*_unknown_folders(questions, directory), *editors.warnings])
    finder = _RowFinder(questions, sites, directory, editors, advised, exclusions, options)
    processes = processes_for(len(directory.sites), SITES_PER_PROCESS, options.processes)
    for row in in_parallel(finder, directory.sites, processes):
        table.cells |= row.cells
        table.edits += row.edits
    return table


class _RowFinder:
    """Gives one site's row, from the cache if nothing that it depends on has changed."""

    def __init__(
        self,
        questions: Sequence[Question],
        sites: Sequence[SiteSummary],
        directory: Directory,
        editors: EditorsCells,
        advised: Mapping[Place, Claim | None],
        exclusions: Exclusions,
        options: Options,
    ) -> None:
        self._questions, self._editors, self._advised, self._options = questions, editors, advised, options
        self._summaries = {site.id: site.for_reading() for site in sites}
        # An excluded page is no longer in its site's tree, so only sections are left to leave out.
        self._excluded_sections = Exclusions({key: own for key, own in exclusions.by_key.items() if "#" in key})
        self._pages = PageReader()
        self._reader = SiteReader(list(self._summaries.values()), directory, self._pages, self._excluded_sections)

    def __call__(self, site: ListedSite) -> _Row:
        entry = self._cache_entry(site)
        row = entry.read(_Row)
        if row is None:
            with self._pages:
                row = self._find(site)
            entry.write(to_bytes(row))
        return row

    def _cache_entry(self, site: ListedSite) -> CacheEntry:
        summary = self._summaries[site.id]
        pages = []
        for page in self._reader.unread_pages(site):
            pages.append((page.url, page.title, page.depth, page.names, sorted(page.folders)))
        advised = [self._advised.get((question.id, site.id), "not asked") for question in self._questions]
        corrections = self._editors.rules(site.id), self._excluded_sections
        depends_on = summary.cache_key, site.name, pages, self._questions, advised, corrections
        slot = site.id, [question.id for question in self._questions]
        return CacheEntry(self._options.cache_for(summary.store or self._options.store), "answers", slot, depends_on)

    def _find(self, site: ListedSite) -> _Row:
        claims = [self._advised.get((question.id, site.id)) for question in self._questions]
        cited = [source.url for source in (*claims, *self._editors.rules(site.id)) if source and source.url]
        reading = SiteReading(self._reader.read(site, self._questions, also=cited))
        gap = _gap(site, reading.site)
        row = _Row()
        for question in self._questions:
            place = question.id, site.id
            candidates = candidates_for(reading, question)
            answer = best_answer(reading, question, candidates)
            if place in self._advised:
                answer = _advised(reading.site, question, self._advised[place], answer)
            edit = self._editors.apply(question, reading.site, answer, candidates)
            if edit:
                row.edits.append(edit)
            row.cells[place] = (edit.answer or Gap.CLEARED) if edit else (answer or gap)
        return row


def _advised(site: SiteText, question: Question, claim: Claim | None, own: Answer | None) -> Answer | None:
    """Advice is older than the crawl may be, so it is checked again."""
    if claim is None:
        return None
    checked = check_claim(site, question, claim)
    if not isinstance(checked, Answer):
        return own
    if own and same_value(own.value, checked.value, question.type):
        return replace(checked, confidence=max(own.confidence, checked.confidence))
    return checked


def _gap(site: ListedSite, text: SiteText) -> Gap:
    if not any(page.passages for page in text.pages):
        return Gap.NOT_READ
    is_whole = site.status != "limit" and not site.needs_scripts and all(page.is_whole for page in text.pages)
    return Gap.NOT_FOUND if is_whole else Gap.PARTLY_READ


def _unknown_folders(questions: Sequence[Question], directory: Directory) -> list[str]:
    ids = {name: folder.id for folder, _ in walk(directory.folders) for name in (folder.id, folder.name)}
    known = set(map(bare, ids))
    warnings = []
    for question in questions:
        for folder in question.folders:
            if bare(folder) not in known:
                warnings.append(f"question {question.id!r}: there is no folder {folder!r}{did_you_mean(folder, ids)}")
    return warnings
