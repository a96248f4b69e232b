"""Choosing a site's page for a folder, and reading a page without leaving the screen."""

from dataclasses import dataclass
from urllib.parse import unquote

from webdir.analysis.listing import site_pages
from webdir.analysis.page_reader import PageReader
from webdir.analysis.summary import SiteSummary
from webdir.directory.model import Entry, Folder
from webdir.directory.snippets import section_passages
from webdir.editor.draft import Draft
from webdir.editor.refusal import Cause, RefusedError
from webdir.text.phrases import bare

MAX_TEXT_LENGTH = 6000
MIN_NAME_LENGTH = 2


@dataclass(frozen=True, slots=True)
class TextLine:
    text: str
    is_heading: bool = False


def choices(draft: Draft, site_id: str, folder_id: str, query: str) -> list[Entry]:
    """The pages and links that have every word of the query, and that the folder lacks.

    The method's candidates come first, then what is called like the folder or its pages, then the site's menu.
    """
    site, folder, targets = _summary(draft, site_id), draft.folder(folder_id), draft.finished.targets
    labels = {page.url: page.labels for page in site_pages(site.listing.tree)}
    in_menu = {item.page.url for item in site.menu}
    names = _names_of(folder)
    words = [bare(word) for word in query.split()]

    found: dict[str, Entry] = {}
    for entry in folder.candidates:
        if entry.site == site_id:
            found.setdefault(draft.key(entry.url), entry)
    for url in (*labels, *(link.url for link in site.links)):
        key = draft.key(url)
        if key not in found and targets.has(site_id, key) and (other := targets.entry(key, site_id)):
            found[key] = other

    ranked = []
    for entry in found.values():
        own_names = [bare(name) for name in (entry.title, *labels.get(entry.url, ()))]
        searched = " ".join([*own_names, bare(unquote(entry.url))])
        if all(word in searched for word in words) and folder_id not in draft.placements(entry.url, site_id):
            likeness = max(_likeness(name, names) for name in own_names)
            rank = (-(entry.confidence or 0), -likeness, entry.url not in in_menu, entry.kind != "page")
            ranked.append((rank, entry))
    ranked.sort(key=lambda pair: pair[0])
    return [entry for _, entry in ranked]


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
    lines = []
    for passage in passages or [passage for passage in content.passages if passage.area == "body"]:
        lines.append(TextLine(passage.heading.text, is_heading=True))
        lines += [TextLine(line.text) for line in passage.lines()]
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
    names = {bare(name) for name in (folder.name, *folder.synonyms, *(entry.title for entry in folder.entries))}
    return {name for name in names if len(name) >= MIN_NAME_LENGTH}


def _likeness(name: str, folder_names: set[str]) -> float:
    """The share of a page's name that one of the folder's names makes up."""
    return max((len(other) / len(name) for other in folder_names if other in name), default=0)
