"""What most needs an editor's eye: this month's changes, then the likeliest mistakes, then doubtful answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import lru_cache

from webdir.answers.cell import Answer
from webdir.answers.questions import Question
from webdir.changes.change import Kind
from webdir.directory.evidence import Reason
from webdir.directory.model import Entry, walk
from webdir.editor.draft import Draft

MAX_DOUBTFUL_CONFIDENCE = 0.6
"""A question here costs one key, so the queue asks more than the report does. This takes in passages of inner pages."""


class Doubt(StrEnum):
    """Each is worded in the screen's strings, as `doubt_NAME`."""

    NEW = auto()
    """The page is new on its site, or was not in the folder when that was last published."""
    DROPPED = auto()
    """It no longer has one, though the site still does."""
    DOUBTFUL = auto()
    CANDIDATE = auto()
    """The folder has no page of the site, and this one came close."""
    SOURCE_CHANGED = auto()
    UNSURE_ANSWER = auto()


@dataclass(frozen=True, slots=True)
class PlacementItem:
    """Does this page belong in this folder?"""

    doubt: Doubt
    folder: str
    entry: Entry

    @property
    def is_listed(self) -> bool:
        return self.doubt in (Doubt.NEW, Doubt.DOUBTFUL)

    @property
    def chance_of_mistake(self) -> float:
        confidence = self.entry.confidence
        if confidence is None:
            return 0.5
        return 1 - confidence if self.is_listed else confidence


@dataclass(frozen=True, slots=True)
class AnswerItem:
    """Is this answer right?"""

    doubt: Doubt
    question: Question
    site: str
    answer: Answer | None
    """None for a cell that the editor has cleared."""
    sites_own: Answer | None = None
    """What the site now says, where the editor has overruled it."""


@lru_cache(maxsize=1)
def review_items(draft: Draft) -> list[PlacementItem | AnswerItem]:
    items: list[PlacementItem | AnswerItem] = [*placement_items(draft), *_answer_items(draft)]
    changes = (Doubt.NEW, Doubt.DROPPED, Doubt.SOURCE_CHANGED)
    return sorted(items, key=lambda item: item.doubt not in changes)


def placement_items(draft: Draft) -> list[PlacementItem]:
    """Those on which the editor has not decided."""
    items: dict[tuple[str, str, str], PlacementItem] = {}
    for item in (*_newcomers(draft), *_changes(draft), *_doubts(draft)):
        entry = item.entry
        plan = draft.finished.curated.page_plans.plan(entry.url, entry.site)
        is_decided = item.folder in {folder.id for folder in (*plan.placings, *plan.removed)}
        is_settled = plan.overrules_method or plan.is_excluded
        key = draft.key(entry.url)
        if not is_decided and not is_settled and draft.finished.targets.exists(key):
            items.setdefault((item.folder, entry.site, key), item)
    return sorted(items.values(), key=lambda item: -item.chance_of_mistake)


def new_pages(draft: Draft) -> list[tuple[str, str]]:
    """By the sites' own history, so they are known even if an unattended crawl has published them."""
    crawled = {site.id: site.crawled for site in draft.directory.sites}
    latest = [update for update in draft.updates() if update.date == crawled[update.site]]
    return [(update.url, update.site) for update in latest if any(each.kind is Kind.NEW for each in update.changes)]


def _newcomers(draft: Draft) -> Iterator[PlacementItem]:
    for url, site in draft.new_pages:
        for folder, entry in draft.placements(url, site).items():
            yield PlacementItem(Doubt.NEW, folder, entry)


def _changes(draft: Draft) -> Iterator[PlacementItem]:
    """Against what is published. The pages of a site that is new to the list are no news."""
    merged, targets = draft.finished.curated.merged, draft.finished.targets
    before: dict[tuple[str, str, str], Entry] = {}
    for folder, _ in walk(draft.inputs.ledger.published):
        id_ = folder.id
        while id_ in merged:
            id_ = merged[id_]
        before.update(((id_, entry.site, draft.key(entry.url)), entry) for entry in folder.entries)
    known_sites = {site for _, site, _ in before}

    for id_, trail in draft.trails.items():
        for entry in trail[-1].entries:
            is_editors = any(evidence.reason is Reason.ADDED for evidence in entry.evidence)
            if entry.site in known_sites and not is_editors and (id_, entry.site, draft.key(entry.url)) not in before:
                yield PlacementItem(Doubt.NEW, id_, entry)
    for (id_, site, key), published in before.items():
        if id_ in draft.trails and not draft.placements(published.url, site) and targets.has(site, key):
            entry_now = targets.entry(key, site)
            if entry_now:
                yield PlacementItem(Doubt.DROPPED, id_, entry_now)


def _doubts(draft: Draft) -> Iterator[PlacementItem]:
    for id_, trail in draft.trails.items():
        folder = trail[-1]
        for entry in folder.entries:
            if entry.confidence is not None and entry.confidence <= MAX_DOUBTFUL_CONFIDENCE:
                yield PlacementItem(Doubt.DOUBTFUL, id_, entry)
        served = {entry.site for inner, _ in walk([folder]) for entry in inner.entries}
        for entry in sorted(folder.candidates, key=lambda entry: -(entry.confidence or 0)):
            if entry.site not in served:
                served.add(entry.site)
                yield PlacementItem(Doubt.CANDIDATE, id_, entry)


def _answer_items(draft: Draft) -> Iterator[AnswerItem]:
    table = draft.answers
    if not table:
        return
    for edit in table.edits:
        if edit.is_quote_gone or draft.inputs.seen_sources.has_changed(edit):
            yield AnswerItem(Doubt.SOURCE_CHANGED, edit.question, edit.site, edit.answer, edit.overruled)
    questions = {question.id: question for question in table.questions}
    for answer in sorted(table.answers, key=lambda answer: answer.confidence):
        if answer.is_unsure:
            yield AnswerItem(Doubt.UNSURE_ANSWER, questions[answer.question], answer.site, answer)
