"""Choosing a site's page for a folder, and reading a page without leaving the screen."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from urllib.parse import unquote

from webdir.analysis.listing import site_pages
from webdir.analysis.page_reader import PageReader
from webdir.analysis.summary import SiteSummary
from webdir.directory.curation.targets import RuleTargets
from webdir.directory.model import Entry, Folder
from webdir.directory.snippets import section_passages
from webdir.editor.draft import Draft
from webdir.editor.refusal import Cause, RefusedError
from webdir.text.phrases import bare

MAX_TEXT_LENGTH = 6000
MIN_NAME_LENGTH = 2
MAX_TITLES = 30


@dataclass(frozen=True, slots=True)
class TextLine:
    text: str
    is_heading: bool = False


@dataclass(frozen=True, slots=True)
class _Offer:
    """A page or link of a site, with the words by which it is found and ranked."""

    entry: Entry
    names: list[str]
    searched: str
    is_in_menu: bool


def choices(draft: Draft, site_id: str, folder_id: str, query: str) -> list[Entry]:
    """The pages and links that have every word of the query, and that the folder lacks.

    The method's candidates come first, then what is called like the folder or its pages, then the site's menu.
    """
    folder = draft.folder(folder_id)
    offers = dict(_offers(draft.finished.targets, _summary(draft, site_id)))
    for entry in folder.candidates:
        if entry.site == site_id:
            key = draft.key(entry.url)
            offers[key] = replace(offers[key], entry=entry) if key in offers else _offer(entry, [], is_in_menu=False)
    for entry in folder.entries:
        if entry.site == site_id:
            offers.pop(draft.key(entry.url), None)

    words = [bare(word) for word in query.split()]
    folder_names = _names_of(folder)

    def rank(offer: _Offer) -> tuple[float, float, bool, bool]:
        likeness = max(_likeness(name, folder_names) for name in offer.names)
        return -(offer.entry.confidence or 0), -likeness, not offer.is_in_menu, offer.entry.kind != "page"

    found = [offer for offer in offers.values() if all(word in offer.searched for word in words)]
    return [offer.entry for offer in sorted(found, key=rank)]


@lru_cache(maxsize=2)
def _offers(targets: RuleTargets, site: SiteSummary) -> dict[str, _Offer]:
    """By key: the pages in the order of the site's tree, and then its links. Each letter typed asks for them."""
    labels = {page.url: page.labels for page in site_pages(site.listing.tree)}
    places = {url: place for place, url in enumerate(labels)}
    in_menu = {item.page.url for item in site.menu}
    entries = sorted(targets.offered_by(site).items(), key=lambda pair: places.get(pair[1].url, len(places)))
    return {key: _offer(entry, labels.get(entry.url, []), is_in_menu=entry.url in in_menu) for key, entry in entries}


def _offer(entry: Entry, labels: list[str], *, is_in_menu: bool) -> _Offer:
    names = [bare(name) for name in (entry.title, *labels)]
    return _Offer(entry, names, " ".join([*names, bare(unquote(entry.url))]), is_in_menu)


def page_text(draft: Draft, entry: Entry) -> list[TextLine]:
    """The start of what the crawl read there. Nothing for a document or a page of another host."""
    summary = draft.finished.targets.page(entry.url)
    if not summary:
        return []
    site = _summary(draft, summary.site)
    with PageReader() as reader:
        content = reader.content(site, summary)
        if content is None:
            page = reader.read(site, [summary])[summary]
            texts = page.quotable(page.text).split("\n")
            return _start_of([TextLine(text) for text in texts if text not in site.boilerplate])
    passages = section_passages(content.passages, entry) if entry.kind == "section" else []
    repeated = frozenset() if passages else site.boilerplate  # a box on every page may be just what a section is
    lines = []
    for passage in passages or [passage for passage in content.passages if passage.area == "body"]:
        lines.append(TextLine(passage.heading.text, is_heading=True))
        lines += [TextLine(line.text) for line in passage.lines() if line.text not in repeated]
    return _start_of(lines)


def _start_of(lines: list[TextLine]) -> list[TextLine]:
    kept = []
    room = MAX_TEXT_LENGTH
    for line in lines:
        if len(line.text) > room:
            kept.append(TextLine(f"{line.text[:room]}…"))
            break
        if line.text:
            kept.append(line)
        room -= len(line.text)
    return kept


def _summary(draft: Draft, site_id: str) -> SiteSummary:
    summary = draft.finished.targets.site(site_id)
    if not summary:
        raise RefusedError(Cause.NOT_THERE)
    return summary


def _names_of(folder: Folder) -> set[str]:
    titles = Counter(entry.title for entry in folder.entries).most_common(MAX_TITLES)
    names = {bare(name) for name in (folder.name, *folder.synonyms, *(title for title, _ in titles))}
    return {name for name in names if len(name) >= MIN_NAME_LENGTH}


def _likeness(name: str, folder_names: set[str]) -> float:
    """The share of a page's name that one of the folder's names makes up."""
    return max((len(other) / len(name) for other in folder_names if other in name), default=0)
