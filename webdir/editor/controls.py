"""What the screen's script is told, as JSON, and the words in which it is told."""

from collections import Counter
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from webdir.analysis.listing import ListedSite
from webdir.answers.cell import Answer, Origin, with_struck_marked
from webdir.directory.evidence import Evidence
from webdir.directory.model import Entry
from webdir.editor.draft import Draft
from webdir.editor.page_choice import choices, page_text
from webdir.editor.refusal import Cause, RefusedError
from webdir.editor.review_queue import AnswerItem, PlacementItem, review_items
from webdir.editor.session import Session
from webdir.helpers.user_files import read_toml
from webdir.publish.html.views import file_key, folder_path
from webdir.publish.html.writer import address, outside
from webdir.publish.wording import in_words

Json = dict[str, Any]

MAX_CHOICES = 60
MAX_QUEUE_ITEMS = 100
"""The rest follow as these are answered."""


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


def outline(draft: Draft) -> Json:
    """The folders and sites."""
    curated, ledger = draft.finished.curated, draft.finished.ledger
    folders = []
    for id_, (*above, folder) in draft.trails.items():
        place = {"parent": above[-1].id if above else "", "page": folder_path(id_)}
        words = {"name": folder.name, "path": draft.path(id_), "description": folder.description}
        folders.append({"id": id_, **place, **words})
    merged = []
    for id_, target in curated.merged.items():
        if id_ in ledger.outlines and target in draft.trails:
            merged.append({"id": id_, "name": ledger.outlines[id_].name, "into": target})
    sites = sorted(draft.directory.sites, key=lambda site: (site.name.casefold(), site.id))
    return {
        "folders": folders,
        "hidden": [{"id": id_, "name": name} for id_, name in curated.hidden.items()],
        "merged": merged,
        "sites": [_site(site) for site in sites],
        "introduction": draft.directory.introduction,
    }


def page_in_view(draft: Draft, path: str, folder_id: str) -> Json:
    present = {entry.site for entry in draft.folder(folder_id).entries} if folder_id else set()
    refiled = draft.remembered_answers.refiled(draft.finished) if path.startswith("answers/") else []
    return {"page": path, "folder": folder_id, "present": sorted(present), "refiled": len(refiled)}


def site_details(draft: Draft, site_id: str) -> Json:
    site, rules = draft.site(site_id), draft.inputs.curation.sites
    spheres = [rule.sphere for rule in rules if rule.sphere and draft.names_site(rule.id, site.id)]
    words = {"name": site.name, "description": site.description, "introduction": site.introduction}
    return words | {"sphere": spheres[-1] if spheres else ""}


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
    table = draft.answers
    if not table or (question_id, site) not in table.cells:
        raise RefusedError(Cause.NOT_THERE)
    question = next(question for question in table.questions if question.id == question_id)
    cell = table.cells[question_id, site]
    rules = [edit.rule for edit in table.edits if (edit.question.id, edit.site) == (question_id, site)]
    rule = {"url": rules[0].url, "quote": rules[0].quote} if rules else None
    answer = _answer(cell) if isinstance(cell, Answer) else None
    return {"ask": question.ask, "type": question.type, "answer": answer, "rule": rule}


def queue(draft: Draft) -> Json:
    """The first items, and how many pages `accept_rest` would leave in and out of their folders."""
    items = review_items(draft)
    first = items[:MAX_QUEUE_ITEMS]
    listed = Counter(item.is_listed for item in items if isinstance(item, PlacementItem))
    return {
        "items": [_placement(item, draft) if isinstance(item, PlacementItem) else _answer_item(item) for item in first],
        "kept": listed[True],
        "left": listed[False],
        "revision": draft.version.revision,
    }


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


def _site(site: ListedSite) -> Json:
    key = file_key(site.id)
    return {"id": site.id, "key": key, "page": f"sites/{key}.html", "name": site.name, "lacks": site.lacks}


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
