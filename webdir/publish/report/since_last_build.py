"""What is new, moved and gone since the last build."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from webdir import urls
from webdir.directory.curation.file_format import lines
from webdir.directory.model import walk
from webdir.publish.report.findings import Chapter, Finding, Review

MIN_CHANGE_OF_SIZE = 0.2
"""A site that grew or shrank by a smaller share is no news."""


class Change(StrEnum):
    """The groups of the chapter, in their order."""

    SITES = "Sites"
    NEW_FOLDERS = "New folders"
    ALTERED_FOLDERS = "Renamed and moved folders"
    GONE_FOLDERS = "Gone folders"
    NEW_PAGES = "New pages"
    MOVED_PAGES = "Moved pages"
    GONE_PAGES = "Gone pages"
    BY_RULES = "Pages changed by your rules"


@dataclass(slots=True)
class _Page:
    url: str
    title: str
    site: str
    folders: dict[str, str] = field(default_factory=dict)
    """The path of each folder that it stands in, by the id that the folder has now."""

    @property
    def where(self) -> str:
        return " and ".join(self.folders.values())


_Pages = dict[tuple[str, str], _Page]
"""By site and key."""


def changes(review: Review) -> Chapter:
    findings = []
    if old := review.previous:
        with suppress(KeyError, TypeError):  # edited by hand
            findings = [*_sites(review, old), *_folders(review, old), *_pages(review, old)]
    findings.sort(key=lambda finding: list(Change).index(Change(finding.group)))
    return Chapter("changes", "New, moved and gone", "Against the directory that was published last.", findings)


def _sites(review: Review, old: dict[str, Any]) -> Iterator[Finding]:
    before = {site["id"]: site for site in old["sites"]}
    for site in review.directory.sites:
        if (was := before.pop(site.id, None)) is None:
            yield Finding(Change.SITES, site.name, site.url, f"New; pages: {site.pages:,}.")
        elif abs(site.pages - was["pages"]) > MIN_CHANGE_OF_SIZE * was["pages"]:
            yield Finding(Change.SITES, site.name, site.url, f"Pages: {site.pages:,}, from {was['pages']:,}.")
    for was in before.values():
        yield Finding(Change.SITES, was["name"], detail="Gone: it is no longer on the list.")


def _folders(review: Review, old: dict[str, Any]) -> Iterator[Finding]:
    before = {folder["id"]: (folder["name"], parent, path) for folder, parent, path in _walk(old["folders"])}
    paths = {folder.id: path for folder, path in review.paths.items()}
    for folder, above in walk(review.directory.folders):
        if folder.id not in before:
            fixes = {"Hide it": lines("folder", id=folder.id, hide=True)}
            yield Finding(Change.NEW_FOLDERS, paths[folder.id], fixes=fixes)
            continue
        name, parent, path = before[folder.id]
        undo = {"name": name} if name != folder.name else {}
        if parent != (above[-1].id if above else "") and (not parent or parent in paths):
            undo["parent"] = parent
        if undo:
            fixes = {"Put it back": lines("folder", id=folder.id, **undo)}
            yield Finding(Change.ALTERED_FOLDERS, paths[folder.id], detail=f"Was {path}.", fixes=fixes)
    for id_, (_, _, path) in before.items():
        if id_ not in paths:
            heir = review.directory.redirects.get(id_)
            yield Finding(Change.GONE_FOLDERS, path, detail=f"Its address leads to {paths[heir]}." if heir else "")


def _pages(review: Review, old: dict[str, Any]) -> Iterator[Finding]:
    """The pages of a site that joined or left the list are no news."""
    sites = review.site_names.keys() & {site["id"] for site in old["sites"]}
    before, after = _published_pages(review, old), _present_pages(review)
    _match_by_title(review, before, after)
    for identity, page in after.items():
        if page.site not in sites:
            continue
        if identity not in before:
            yield _new(review, page)
        elif before[identity].folders.keys() != page.folders.keys():
            yield _refiled(review, before[identity], page)
        elif _has_new_address(before[identity], page):
            yield _finding(review, Change.MOVED_PAGES, page, f"Its address was {before[identity].url}.", {})
    for identity, page in before.items():
        if identity not in after and page.site in sites:
            yield _gone(review, page)


def _published_pages(review: Review, old: dict[str, Any]) -> _Pages:
    """The pages of a folder that was merged have not moved."""
    pages: _Pages = {}
    for folder, _, path in _walk(old["folders"]):
        id_ = review.curated.merged.get(folder["id"], folder["id"])
        for listed in folder["pages"]:
            page = _Page(listed["url"], listed["title"], listed["site"])
            pages.setdefault((page.site, review.targets.key(page.url)), page).folders[id_] = path
    return pages


def _present_pages(review: Review) -> _Pages:
    pages: _Pages = {}
    for folder, path in review.paths.items():
        for entry in folder.entries:
            page = _Page(entry.url, entry.title, entry.site)
            pages.setdefault((page.site, review.targets.key(page.url)), page).folders[folder.id] = path
    return pages


def _match_by_title(review: Review, before: _Pages, after: _Pages) -> None:
    """Where no redirect says so: a page that the crawl did not find has moved if just one new page has its title."""
    newcomers: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for identity, page in after.items():
        if identity not in before:
            newcomers.setdefault((page.site, page.title), []).append(identity)
    for identity, page in list(before.items()):
        alike = newcomers.get((page.site, page.title), [])
        if identity not in after and len(alike) == 1 and not review.targets.find(page.url):
            before[alike.pop()] = before.pop(identity)


def _has_new_address(earlier: _Page, page: _Page) -> bool:
    return urls.page_key(earlier.url) != urls.page_key(page.url)


def _new(review: Review, page: _Page) -> Finding:
    fixes = {"Take it out": review.entry_lines(page.url, page.site, remove_from=list(page.folders))}
    group = Change.BY_RULES if _is_ruled(review, page, page.folders) else Change.NEW_PAGES
    # A page rule cannot take out a link that only a rule of its own has added.
    return _finding(review, group, page, f"In {page.where}.", fixes if review.targets.find(page.url) else {})


def _refiled(review: Review, earlier: _Page, page: _Page) -> Finding:
    detail = f"From {earlier.where} to {page.where}."
    if _has_new_address(earlier, page):
        detail += f" Its address was {earlier.url}."
    back = _nameable(review, earlier.folders)
    added = [id_ for id_ in page.folders if id_ not in earlier.folders]
    rule = {"pin": back, "remove_from": added} if added else {"pin": back}
    fixes = {"Put it back": review.entry_lines(page.url, page.site, **rule)} if back else {}
    is_ruled = _is_ruled(review, page, earlier.folders.keys() ^ page.folders.keys())
    return _finding(review, Change.BY_RULES if is_ruled else Change.MOVED_PAGES, page, detail, fixes)


def _gone(review: Review, page: _Page) -> Finding:
    is_there = any(map(review.targets.entry, review.targets.find(page.url)))
    is_excluded = review.curated.page_plans.is_excluded(page.url, page.site)
    if is_excluded or _is_ruled(review, page, page.folders):
        group, cause = Change.BY_RULES, "You took it out"
    elif page.folders.keys() <= review.curated.withdrawn:
        group, cause = Change.BY_RULES, "You hid the folder"
    else:
        group, cause = Change.GONE_PAGES, "It is still on its site" if is_there else "The crawl did not find it"
    back = _nameable(review, page.folders)
    rule: dict[str, list[str] | bool] = {"cross_list": back, "exclude": False} if is_excluded else {"cross_list": back}
    fixes = {"Put it back": review.entry_lines(page.url, page.site, **rule)} if is_there and back else {}
    return _finding(review, group, page, f"Was in {page.where}. {cause}.", fixes)


def _is_ruled(review: Review, page: _Page, folder_ids: Iterable[str]) -> bool:
    """Whether rules decide if the page is in those folders."""
    plan = review.curated.page_plans.plan(page.url, page.site)
    return plan.overrules_method or set(folder_ids) <= {folder.id for folder in (*plan.placings, *plan.removed)}


def _nameable(review: Review, folder_ids: Iterable[str]) -> list[str]:
    """Those into which a rule can file a page. A folder that the method has given up comes back for it."""
    known = review.curated.ids | review.curated.ledger.records.keys()
    return [id_ for id_ in folder_ids if id_ in known and id_ not in review.curated.withdrawn]


def _finding(review: Review, group: Change, page: _Page, detail: str, fixes: dict[str, str]) -> Finding:
    return Finding(group, page.title, page.url, f"{review.site_names[page.site]}. {detail}", fixes)


def _walk(folders: list[Any], parent: str = "", above: str = "") -> Iterator[tuple[dict[str, Any], str, str]]:
    """Each folder of a `directory.json`, with its parent's id and its path."""
    for folder in folders:
        path = above + folder["name"]
        yield folder, parent, path
        yield from _walk(folder["folders"], folder["id"], f"{path} › ")
