"""What the screen's script is told, as JSON, and the words in which it is told."""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from webdir.answers.cell import Answer, Origin, with_struck_marked
from webdir.categories.dimensions import CATEGORIES
from webdir.directory.evidence import Evidence
from webdir.directory.model import Entry
from webdir.editor.draft import Draft
from webdir.editor.page_choice import choices, page_text
from webdir.editor.preview import Preview
from webdir.editor.refusal import Cause, RefusedError
from webdir.editor.review_queue import AnswerItem, PlacementItem, review_items
from webdir.editor.session import Session
from webdir.helpers.user_files import read_toml
from webdir.publish.html.views import SiteView
from webdir.publish.html.writer import address, outside
from webdir.publish.wording import in_words

Json = dict[str, Any]

MAX_CHOICES = 60


def screen_strings(language: str) -> dict[str, str]:
    """English stands in for a language that the screen does not have."""
    folder = files("webdir.templates") / "editor"
    own = folder / f"{language.partition('-')[0].lower()}.toml"
    return read_toml(folder / "en.toml") | (read_toml(own) if own.is_file() else {})


def status(session: Session, draft: Draft) -> Json:
    """What the toolbar shows."""
    return {
        "revision": draft.version.revision,
        "file": session.file.path.name,
        "output": str(session.options.output),
        "lastAction": session.steps[-1].action if session.steps else "",
        "isPublished": session.published_revision == draft.version.revision,
        "toReview": len(review_items(draft)),
        "warnings": draft.directory.warnings,
    }


def outline(preview: Preview, path: str) -> Json:
    """The folders and sites, and what the page at `path` is about."""
    draft, catalog = preview.draft, preview.catalog
    curated, ledger = draft.finished.curated, draft.finished.ledger
    folders = []
    for view in catalog.folders:
        folder = view.folder
        place = {"parent": view.parent.folder.id if view.parent else "", "page": view.path}
        words = {"name": folder.name, "path": draft.path(folder.id), "description": folder.description}
        folders.append({"id": folder.id, **place, **words})
    merged = []
    for id_, target in curated.merged.items():
        if id_ in ledger.outlines and target in draft.trails:
            merged.append({"id": id_, "name": ledger.outlines[id_].name, "into": target})
    shown = preview.folder_at(path)
    return {
        "page": path,
        "folder": shown.folder.id if shown else "",
        "folders": folders,
        "hidden": [{"id": id_, "name": name} for id_, name in curated.hidden.items()],
        "merged": merged,
        "sites": [_site(view, draft) for view in catalog.sites],
        "spheres": {sphere: preview.writer.category(sphere) for sphere in CATEGORIES["sphere"]},
        "introduction": draft.directory.introduction,
    }


def entry_details(draft: Draft, strings: Mapping[str, str], url: str, site: str, folder: str) -> Json:
    """A page as one folder has it or might have it: why, and what it says."""
    placements = draft.placements(url, site)
    key, targets = draft.key(url), draft.finished.targets
    candidates = draft.folder(folder).candidates if folder else []
    entry = placements.get(folder)
    entry = entry or next((each for each in candidates if each.site == site and draft.key(each.url) == key), None)
    evidence, confidence = (entry.evidence, entry.confidence) if entry else ([], None)
    entry = entry or next(iter(placements.values()), None)
    if not entry and targets.has(site, key):
        entry = targets.entry(key, site)
    if not entry:
        raise RefusedError(Cause.NOT_THERE)
    return _entry(entry, draft) | {
        "note": entry.note,
        "confidence": confidence,
        "reasons": [_worded(each, strings) for each in evidence],
        "text": [{"text": line.text, "isHeading": line.is_heading} for line in page_text(draft, entry)],
    }


def page_choices(draft: Draft, site: str, folder: str, query: str) -> Json:
    entries = choices(draft, site, folder, query)
    return {"count": len(entries), "choices": [_entry(entry, draft) for entry in entries[:MAX_CHOICES]]}


def answer_details(draft: Draft, question_id: str, site: str) -> Json:
    table = draft.answers(follows_filing=False)
    if not table or (question_id, site) not in table.cells:
        raise RefusedError(Cause.NOT_THERE)
    question = next(question for question in table.questions if question.id == question_id)
    cell = table.cells[question_id, site]
    rules = [edit.rule for edit in table.edits if (edit.question.id, edit.site) == (question_id, site)]
    rule = {"url": rules[0].url, "quote": rules[0].quote} if rules else None
    answer = _answer(cell) if isinstance(cell, Answer) else None
    return {"ask": question.ask, "type": question.type, "answer": answer, "rule": rule}


def queue(draft: Draft) -> list[Json]:
    items = review_items(draft)
    return [_placement(item, draft) if isinstance(item, PlacementItem) else _answer_item(item) for item in items]


def _placement(item: PlacementItem, draft: Draft) -> Json:
    return _entry(item.entry, draft) | {"doubt": item.doubt, "folder": item.folder, "isListed": item.is_listed}


def _answer_item(item: AnswerItem) -> Json:
    return {
        "doubt": item.doubt,
        "question": item.question.id,
        "title": item.question.name,
        "ask": item.question.ask,
        "site": item.site,
        "answer": item.answer and _answer(item.answer),
        "sitesOwn": item.sites_own and _answer(item.sites_own),
    }


def _answer(answer: Answer) -> Json:
    return {
        "value": f"{answer.value} {answer.currency}".strip(),
        "quote": with_struck_marked(answer.quote),
        "context": " › ".join(answer.context),
        "url": answer.url,
        "link": answer.link and outside(answer.link),
        "confidence": None if answer.origin is Origin.EDITOR else answer.confidence,
    }


def _entry(entry: Entry, draft: Draft) -> Json:
    return {
        "url": entry.url,
        "link": outside(entry.url),
        "address": address(entry.url),
        "site": entry.site,
        "title": entry.title,
        "kind": entry.kind,
        "confidence": entry.confidence,
        "folders": list(draft.placements(entry.url, entry.site)),
        "isExcluded": draft.finished.curated.page_plans.is_excluded(entry.url, entry.site),
    }


def _site(view: SiteView, draft: Draft) -> Json:
    site = view.listed
    rules = draft.inputs.curation.sites
    spheres = [rule.sphere for rule in rules if rule.sphere and draft.names_site(rule.id, site.id)]
    return {
        "id": site.id,
        "key": view.key,
        "page": view.path,
        "name": site.name,
        "description": site.description,
        "introduction": site.introduction,
        "sphere": spheres[-1] if spheres else "",
        "lacks": site.lacks,
        "folders": [folder.folder.id for folder in view.folders],
    }


def _worded(evidence: Evidence, strings: Mapping[str, str]) -> str:
    """The English words are those of the report and of `webdir explain`."""
    pattern = strings.get(f"reason_{evidence.reason.name.lower()}")
    if not pattern:
        return in_words(evidence)
    source = strings[f"source_{evidence.source.name.lower()}"] if evidence.source else ""
    position = strings[f"position_{evidence.position.name.lower()}"] if evidence.position else ""
    return pattern.format(
        *evidence.quotes,
        quotes="".join(strings["quoted"].format(quote) for quote in evidence.quotes),
        source=source,
        position=position.format(clicks=evidence.clicks),
    )
