"""Changed answers: the questions are asked again of what the pages said in an earlier run."""

from collections.abc import Iterable, Iterator, Sequence

from webdir.analysis.listing import ListedSite
from webdir.analysis.page_reader import PageReader
from webdir.analysis.summary import PageSummary, SiteSummary
from webdir.answers.cell import Answer, AnswerTable, Origin
from webdir.answers.choice import best_answer, candidates_for
from webdir.answers.questions import Question
from webdir.answers.site_reading import SiteReading
from webdir.answers.site_text import SiteReader
from webdir.answers.values import identity
from webdir.changes.change import Change, Kind
from webdir.changes.page_differences import differences
from webdir.changes.snapshot import Snapshot, Step
from webdir.changes.units import key_of, units_of
from webdir.changes.versions import Version, comparable
from webdir.changes.watch_list import Filed, WatchList
from webdir.directory.model import Directory, Entry
from webdir.page import Page
from webdir.page.content import Content, Text
from webdir.text.phrases import bare


class _EarlierPages(PageReader):
    """Gives for each of today's pages what `versions` has. A page that it lacks is empty."""

    def __init__(self) -> None:
        super().__init__()
        self.versions: dict[str, Version] = {}

    def read(self, site: SiteSummary, pages: Iterable[PageSummary]) -> dict[PageSummary, Page]:
        versions = self.versions
        return {page: versions[page.url].page if page.url in versions else Page(page.url, site.id) for page in pages}

    def content(self, site: SiteSummary, page: PageSummary) -> Content | None:
        return self.versions[page.url].content if page.url in self.versions else Content()


class AnswerHistory:
    """Call `begin` for a site, and then `changes` for each step back."""

    def __init__(
        self, table: AnswerTable, sites: Sequence[SiteSummary], directory: Directory, watch_list: WatchList
    ) -> None:
        self._table, self._watch_list = table, watch_list
        self._edited = {(edit.question.id, edit.site) for edit in table.edits}
        self._pages = _EarlierPages()
        self._reader = SiteReader(sites, directory, self._pages, watch_list.is_excluded)

    def begin(self, site: ListedSite, summary: SiteSummary, published: Snapshot) -> None:
        self._site = site
        self._titles = {page.url: page.title for page in summary.pages}
        by_id = {stored_id: url for url, stored_id in published.pages.items()}
        self._latest = {page.url: Version.of(published, by_id[page.stored_id]) for page in summary.pages}
        self._pages.versions = self._latest
        self._answers: dict[str, Answer | None] = {}
        for question in self._table.questions:
            cell = self._table.cells[question.id, site.id]
            if (question.id, site.id) not in self._edited:
                self._answers[question.id] = cell if isinstance(cell, Answer) else None

    def changes(self, step: Step, *, has_revisions: bool) -> Iterator[tuple[Filed, str, Change]]:
        """Each with its page, and that page's URL in the newer run.

        A question is asked again only if the page of its answer has changed or, where it has none, any filed page.
        """
        newer, older = self._pages.versions, self._older_versions(step)
        self._pages.versions = older
        sources = {answer.url for answer in self._answers.values() if answer}
        revised = {url for url in sources if url in newer and self._is_revised(url, older.get(url), newer[url])}
        asked = []
        for question in self._table.questions:
            answer = self._answers.get(question.id)
            if question.id in self._answers and (answer.url in revised if answer else has_revisions):
                asked.append(question)
        if not asked:
            return

        reading = SiteReading(self._reader.read(self._site, self._table.questions, also=sorted(sources)))
        for question in asked:
            new = self._answers[question.id]
            candidates = candidates_for(reading, question)
            old = best_answer(reading, question, candidates)
            if new and any(_says(one.statement.found.value, one.statement.quote, new) for one in candidates):
                continue  # the site said so before, even if another value then seemed likelier
            self._answers[question.id] = old
            source = new or old
            if source and self._is_news(question, old, new, older, newer):
                change = Change(Kind.ANSWER, _shown(old), _shown(new), (question.name,), question.id)
                yield self._filed(source.url), newer[source.url].url, change

    def _older_versions(self, step: Step) -> dict[str, Version]:
        """A page that was not checked, or whose old words may not be quoted, counts as unchanged."""
        versions = {}
        for url, new in self._pages.versions.items():
            earlier = step.earlier_url(new.url)
            if earlier is None:
                if not step.is_new(new.url):
                    versions[url] = new
                continue
            old = Version.of(step.older, earlier)
            versions[url] = old if not old.is_same_as(new) and self._may_quote(old, new, self._latest[url]) else new
        return versions

    def _may_quote(self, old: Version, new: Version, latest: Version) -> bool:
        if old.is_blank or new.is_blank or not old.is_read_like(new) or latest.page.max_snippet is not None:
            return False
        return comparable(old, new, latest) is not None and not self._watch_list.is_excluded(old.url, self._site.id)

    def _is_revised(self, url: str, old: Version | None, new: Version) -> bool:
        if old is None or old is new:
            return old is None
        before, after = comparable(old, new, self._latest[url]) or (Content(), Content())
        if (before.json_ld, old.page.title, old.page.description) != (
            after.json_ld,
            new.page.title,
            new.page.description,
        ):
            return True
        return bool(differences(units_of(before.passages), units_of(after.passages)))

    def _is_news(
        self,
        question: Question,
        old: Answer | None,
        new: Answer | None,
        older: dict[str, Version],
        newer: dict[str, Version],
    ) -> bool:
        if any(self._watch_list.is_taken_out(answer.url, self._site.id) for answer in (old, new) if answer):
            return False
        if old and new:
            is_same = identity(old.value, question.type) == identity(new.value, question.type)
            return not (is_same and old.currency == new.currency) and key_of(old.quote.text) != key_of(new.quote.text)
        if new:
            # A model may find an answer that was there before, where webdir alone does not.
            return new.origin is Origin.WEBDIR
        return bool(old and older[old.url] is not newer[old.url] and not _still_has(newer[old.url], old))

    def _filed(self, url: str) -> Filed:
        unfiled = Filed(Entry(url, self._site.id, self._titles[url]), ())
        return self._watch_list.present(self._site.id).get(url, unfiled)


def _says(value: str, quote: Text, answer: Answer) -> bool:
    return value == answer.value and key_of(quote.text) == key_of(answer.quote.text)


def _still_has(version: Version, answer: Answer) -> bool:
    passages = version.content.passages if version.content else []
    text = bare(" ".join([version.page.text, *(f"{passage.heading.text} {passage.text}" for passage in passages)]))
    return all(bare(part) in text for part in answer.quote.text.split(" | "))


def _shown(answer: Answer | None) -> Text:
    return Text(f"{answer.value} {answer.currency}".strip() if answer else "")
