"""The stage of a build that fills the table: the editor's cells, then the model's, then webdir's own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from webdir.analysis.listing import ListedSite
from webdir.analysis.page_reader import PageReader
from webdir.analysis.summary import SiteSummary
from webdir.answers.cell import Answer, AnswerTable, Gap, Place
from webdir.answers.choice import best_answer, candidates_for
from webdir.answers.claims import Claim, check_claim
from webdir.answers.editing import EditorsCells
from webdir.answers.questions import Question
from webdir.answers.site_reading import SiteReading
from webdir.answers.site_text import Exclusions, SiteReader, SiteText
from webdir.answers.values import same_value
from webdir.directory.curation.rules import AnswerRule
from webdir.directory.model import Directory, walk
from webdir.helpers.messages import did_you_mean
from webdir.text.phrases import bare


def answer_table(
    questions: Sequence[Question],
    sites: Sequence[SiteSummary],
    directory: Directory,
    rules: Sequence[AnswerRule] = (),
    advised: Mapping[Place, Claim | None] | None = None,
    is_excluded: Exclusions | None = None,
) -> AnswerTable:
    """`directory` is the curated one. In `advised`, None means that the model found that the site does not say."""
    advised = advised or {}
    editors = EditorsCells(rules, questions, sites)
    table = AnswerTable(questions, warnings=[*_unknown_folders(questions, directory), *editors.warnings])
    with PageReader() as page_reader:
        reader = SiteReader(sites, directory, page_reader, is_excluded)
        for site in directory.sites:
            claims = [advised.get((question.id, site.id)) for question in questions]
            cited = [claim.url for claim in claims if claim] + editors.urls(site.id)
            reading = SiteReading(reader.read(site, questions, also=cited))
            gap = _gap(site, reading.site)
            for question in questions:
                place = question.id, site.id
                candidates = candidates_for(reading, question)
                answer = best_answer(reading, question, candidates)
                if place in advised:
                    answer = _advised(reading.site, question, advised[place], answer)
                edit = editors.apply(question, reading.site, answer, candidates)
                if edit:
                    table.edits.append(edit)
                table.cells[place] = (edit.answer or Gap.CLEARED) if edit else (answer or gap)
    return table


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
