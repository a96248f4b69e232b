"""What is added to each entry, whichever method or rule placed it: its categories and its other addresses."""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files

from webdir.analysis.listing import ListedSite
from webdir.analysis.page_categories import PageCategories, users_answers
from webdir.analysis.summary import PageSummary, SiteSummary
from webdir.categories import RuleBase
from webdir.categories.dimensions import main_category
from webdir.directory.model import Entry, Folder, walk, with_entries

MIN_SHARE_OF_FOLDER = 0.5
"""In a folder whose types are not known, a page keeps its type only if this share of the entries have it."""

MIN_CONFIDENCE = 0.5
RESERVED_SPHERES = ("academic", "governmental")
"""Only such bodies can get their addresses. Any other address may be a platform's, which says little of its users."""


def is_doubtful(entry: Entry) -> bool:
    """Such an entry is marked for visitors, and is not given its folder's type."""
    return entry.confidence is not None and entry.confidence < MIN_CONFIDENCE


def tagged(folders: list[Folder], sites: Sequence[SiteSummary], rules: RuleBase) -> list[Folder]:
    wanted = {entry.url for folder, _ in walk(folders) for entry in folder.entries}
    wanted.update(site.listing.url for site in sites)
    pages = {page.url: page for site in sites for page in site.pages if page.url in wanted}
    categories = _filed_categories(folders, pages, {site.id: site.listing for site in sites}, rules)

    def tagged_entry(entry: Entry) -> Entry:
        page = pages.get(entry.url)
        aliases = [key for key in page.keys if key != page.key] if page else []
        return replace(entry, categories=categories[entry.url], aliases=aliases)

    return with_entries(folders, lambda folder: [tagged_entry(entry) for entry in folder.entries])


def _filed_categories(
    folders: list[Folder], pages: Mapping[str, PageSummary], sites: Mapping[str, ListedSite], rules: RuleBase
) -> dict[str, PageCategories]:
    """By URL, since a page has the same categories wherever it is filed. A folder with known types decides first."""
    settled: dict[str, PageCategories] = {}
    in_order = sorted((folder for folder, _ in walk(folders)), key=lambda folder: folder.id not in _types("gives"))
    for folder in in_order:
        own_categories = [_own_categories(entry, pages, sites, rules) for entry in folder.entries]
        type_counts = Counter(main_category(own["bibliographic"] or "") for own in own_categories)
        for entry, own in zip(folder.entries, own_categories, strict=True):
            if entry.url in settled:
                continue
            page_type = own["bibliographic"]
            if folder.id in _types("gives"):
                home = pages.get(sites[entry.site].url)
                fitting = _type_in_folder(page_type, folder.id, home.categories["bibliographic"] if home else None)
                page_type = None if is_doubtful(entry) and fitting != page_type else fitting
            elif type_counts[main_category(page_type or "")] < MIN_SHARE_OF_FOLDER * len(folder.entries):
                page_type = None
            users = users_answers(rules.categorize(entry.url, title=entry.title))
            settled[entry.url] = own | {"bibliographic": users.get("bibliographic", page_type)}
    return settled


def _own_categories(
    entry: Entry, pages: Mapping[str, PageSummary], sites: Mapping[str, ListedSite], rules: RuleBase
) -> PageCategories:
    if entry.url in pages:
        return pages[entry.url].categories
    # A document, another host or a part of a page.
    found = rules.categorize(entry.url, title=entry.title)
    categories = found.as_dict()
    if entry.kind == "section":
        categories["technological"] = None  # a form on its page need not be in this part
    if entry.kind != "external":
        categories["sphere"] = sites[entry.site].sphere
    elif found.sphere not in RESERVED_SPHERES:
        categories["sphere"] = None
    return categories | users_answers(found)


def _type_in_folder(own_type: str | None, folder_id: str, home_type: str | None) -> str | None:
    """As `folder_types.toml` describes."""
    given = _types("gives")[folder_id]
    site_type = main_category(home_type or "")
    if len(given) > 1 and site_type in given:
        given = [site_type]
    if main_category(own_type or "") in (*given, *_types("allows").get(folder_id, ())):
        return own_type
    return given[0] if len(given) == 1 else None


@cache
def _types(table: str) -> dict[str, list[str]]:
    """One table of `folder_types.toml`, turned round: the types by folder id."""
    document = tomllib.loads(files(__package__).joinpath("folder_types.toml").read_text("utf-8"))
    by_folder = defaultdict(list)
    for page_type, folder_ids in document[table].items():
        for folder_id in folder_ids:
            by_folder[folder_id].append(page_type)
    return dict(by_folder)
