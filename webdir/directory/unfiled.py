"""What a site's menu offers and no folder lists: pages that fit nowhere, and links that could not be read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from webdir.analysis.listing import ListedSite, UnreadLink
from webdir.analysis.sections.items import is_dated
from webdir.analysis.summary import MenuPage, SiteSummary
from webdir.directory.curation import Curated
from webdir.directory.curation.targets import RuleTargets
from webdir.directory.model import Entry, Folder, walk
from webdir.text.label_terms import terms

MAX_EXTRA_WORDS = 2
"""How many words a link's text may have beside a folder's name: "Conference Registration" has one."""
MAX_LABEL_BYTES = 30  # a Japanese character takes three, and says about that much more

Words = frozenset[str]


def with_unfiled(curated: Curated, sites: Sequence[SiteSummary], targets: RuleTargets) -> list[ListedSite]:
    """The sites with their `unfiled` and `unread`. A page on which the editor has decided is not brought back."""

    def is_settled(url: str, site_id: str) -> bool:
        return targets.key(url) in curated.settled or curated.page_plans.is_excluded(url, site_id)

    every = [folder for folder, _ in walk(curated.folders)]
    entries_of_site: dict[str, list[Entry]] = defaultdict(list)
    folders_of_site: dict[str, set[Folder]] = defaultdict(set)
    for folder in every:
        for entry in folder.entries:
            entries_of_site[entry.site].append(entry)
            folders_of_site[entry.site].add(folder)
    names_in = cache(lambda language: _names(every, language))
    summaries = {site.id: site for site in sites}

    completed = []
    for listing in curated.sites:
        site = summaries[listing.id]
        filed_urls = set()
        for entry in entries_of_site[site.id]:
            filed_urls.update([entry.url, *(page.url for page in entry.folded)])
        in_menu = [item.page.url for item in site.menu if not _is_in_list_of_posts(item)]
        unfiled = [url for url in in_menu if url not in filed_urls and not is_settled(url, site.id)]
        unread: dict[str, UnreadLink] = {}
        for link in site.unread:
            if link.url in filed_urls or is_settled(link.url, site.id):
                continue
            for folder in _folders_named(link.text, listing.language, names_in(listing.language)):
                if folder not in folders_of_site[site.id]:
                    unread.setdefault(folder.id, link)
        completed.append(replace(listing, unfiled=unfiled, unread=unread))
    return completed


def _is_in_list_of_posts(item: MenuPage) -> bool:
    """The latest headlines, and the numbers of older pages, stand on every page as a menu does.

    A blog's real menu may lead to dated addresses too, but has short labels.
    """
    label = item.trail[-1]
    return is_dated(item.page.url, item.page.site) and (label.isdigit() or len(label.encode()) > MAX_LABEL_BYTES)


def _words(label: str, language: str) -> Words:
    """Those that say something, unless it has no others."""
    read = terms(label, language)
    return frozenset(read.words) - read.minor or frozenset(read.words)


def _names(folders: list[Folder], language: str) -> dict[Words, list[Folder]]:
    by_name: dict[Words, list[Folder]] = defaultdict(list)
    for folder in folders:
        for name in (folder.name, *folder.synonyms):
            by_name[_words(name, language)].append(folder)
    by_name.pop(frozenset(), None)
    return by_name


def _folders_named(label: str, language: str, by_name: dict[Words, list[Folder]]) -> list[Folder]:
    """Those with a name that the label contains. A longer name wins over a part of it."""
    words, read = _words(label, language), terms(label, language)
    contained = [name for name in by_name if name <= words and len(words - name) <= MAX_EXTRA_WORDS]
    if not read.joint:
        # "Registration Desk Volunteers" is about volunteers.
        head = next((word for word in read.heads if word in words), None)
        contained = [name for name in contained if head in name]
    found = []
    for name in contained:
        if not any(name < other for other in contained):
            found += by_name[name]
    return found
