"""What is new, moved and gone since the last build."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from webdir.directory.curation.file_format import lines, page_lines
from webdir.directory.model import walk
from webdir.publish.report.findings import Chapter, Finding, Review


@dataclass(slots=True)
class _Page:
    url: str
    title: str
    site: str
    folders: dict[str, str] = field(default_factory=dict)
    """The path of each folder that it stands in, by the id that the folder has now."""


def changes(review: Review) -> Chapter:
    findings = []
    if old := review.previous:
        with suppress(KeyError, TypeError):  # edited by hand
            findings = [*_sites(review, old), *_folders(review, old), *_pages(review, old)]
    return Chapter("changes", "New, moved and gone", "Against the directory that was published last.", findings)


def _sites(review: Review, old: dict[str, Any]) -> Iterator[Finding]:
    before = {site["id"]: site for site in old["sites"]}
    for site in review.directory.sites:
        if (was := before.pop(site.id, None)) is None:
            yield Finding("Sites", site.name, site.url, f"New; pages: {site.pages:,}.")
        elif was["pages"] != site.pages:
            yield Finding("Sites", site.name, site.url, f"Pages: {site.pages:,}, from {was['pages']:,}.")
    for was in before.values():
        yield Finding("Sites", was["name"], detail="Gone: it is no longer on the list.")


def _folders(review: Review, old: dict[str, Any]) -> Iterator[Finding]:
    before = {folder["id"]: (folder["name"], parent, path) for folder, parent, path in _walk(old["folders"])}
    paths = {folder.id: path for folder, path in review.paths.items()}
    for folder, above in walk(review.directory.folders):
        if folder.id not in before:
            yield Finding("New folders", paths[folder.id], fixes={"Hide it": lines("folder", id=folder.id, hide=True)})
            continue
        name, parent, path = before[folder.id]
        undo = {"name": name} if name != folder.name else {}
        if parent != (above[-1].id if above else "") and (not parent or parent in paths):
            undo["parent"] = parent
        if undo:
            fixes = {"Put it back": lines("folder", id=folder.id, **undo)}
            yield Finding("Renamed and moved folders", paths[folder.id], detail=f"Was {path}.", fixes=fixes)
    for id_, (_, _, path) in before.items():
        if id_ not in paths:
            heir = review.directory.redirects.get(id_)
            yield Finding("Gone folders", path, detail=f"Its address leads to {paths[heir]}." if heir else "")


def _pages(review: Review, old: dict[str, Any]) -> Iterator[Finding]:
    """The pages of a folder that was merged have not moved, and those of a site that left the list are no news."""
    before: dict[str, _Page] = {}
    after: dict[str, _Page] = {}
    for was, _, path in _walk(old["folders"]):
        for listed in was["pages"]:
            page = _Page(listed["url"], listed["title"], listed["site"])
            id_ = review.curated.merged.get(was["id"], was["id"])
            before.setdefault(review.targets.key(page.url), page).folders[id_] = path
    for folder, path in review.paths.items():
        for entry in folder.entries:
            page = _Page(entry.url, entry.title, entry.site)
            after.setdefault(review.targets.key(page.url), page).folders[folder.id] = path
    ids = {folder.id for folder in review.paths}

    def finding(group: str, page: _Page, detail: str, label: str, verb: str, folders: Iterable[str]) -> Finding:
        present = [id_ for id_ in folders if id_ in ids]
        fixes = {label: page_lines(page.url, **{verb: present})} if present else {}
        return Finding(group, page.title, page.url, f"{review.site_names[page.site]}. {detail}", fixes)

    for key, page in after.items():
        if key not in before:
            yield finding("New pages", page, f"In {_where(page)}.", "Take it out", "remove_from", page.folders)
        elif before[key].folders.keys() != page.folders.keys():
            earlier = before[key]
            detail = f"From {_where(earlier)} to {_where(page)}."
            yield finding("Moved pages", page, detail, "Put it back", "pin", earlier.folders)
    for key, page in before.items():
        if key not in after and page.site in review.site_names:
            is_there = any(map(review.targets.entry, review.targets.find(page.url)))
            back: Iterable[str] = ()
            if key in review.curated.settled:
                cause = "You took it out"
            elif is_there:
                cause, back = "It is still there", page.folders
            else:
                cause = "The crawl did not find it"
            yield finding("Gone pages", page, f"Was in {_where(page)}. {cause}.", "Put it back", "cross_list", back)


def _where(page: _Page) -> str:
    return " and ".join(page.folders.values())


def _walk(folders: list[Any], parent: str = "", above: str = "") -> Iterator[tuple[dict[str, Any], str, str]]:
    """Each folder of a `directory.json`, with its parent's id and its path."""
    for folder in folders:
        path = above + folder["name"]
        yield folder, parent, path
        yield from _walk(folder["folders"], folder["id"], f"{path} › ")
