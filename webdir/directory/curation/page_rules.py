"""Applying the rules about pages."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from webdir import urls
from webdir.analysis.listing import ListedSite, SitePage, packed_tree, site_pages
from webdir.analysis.sections.section import Folded
from webdir.directory.curation.addresses import Pattern, section_part
from webdir.directory.curation.folder_rules import FolderTree
from webdir.directory.curation.moves import MovedPages
from webdir.directory.curation.rules import PageRule
from webdir.directory.curation.targets import RuleTargets
from webdir.directory.evidence import Evidence, Reason
from webdir.directory.model import Entry, Folder, walk
from webdir.helpers.messages import did_you_mean
from webdir.helpers.packing import packed

ANY_SITE = ""


@dataclass(frozen=True, slots=True)
class _Placing:
    reason: Reason
    leads: bool
    """It goes first in its site's row. The many pages of a pattern do not."""
    where: str

    @property
    def is_pin(self) -> bool:
        return self.reason is Reason.PINNED


@dataclass(slots=True)
class Plan:
    """What all the rules say of one page."""

    placings: dict[Folder, _Placing] = field(default_factory=dict)
    removed: set[Folder] = field(default_factory=set)
    is_unfiled: bool = False
    is_excluded: bool = False
    title: str = ""
    note: str = ""

    @property
    def overrules_method(self) -> bool:
        return self.is_unfiled or any(placing.is_pin for placing in self.placings.values())

    def allows(self, folder: Folder) -> bool:
        """Whether the method's placement there may stay."""
        return folder in self.placings or not (self.overrules_method or folder in self.removed)

    def copy(self) -> Self:
        return replace(self, placings=dict(self.placings), removed=set(self.removed))

    def take(self, rule: PageRule, placings: dict[Folder, _Placing], removals: list[Folder]) -> None:
        self.title = rule.title or self.title
        self.note = self.note if rule.note is None else rule.note
        self.is_excluded = self.is_excluded if rule.exclude is None else rule.exclude
        self.is_unfiled = self.is_unfiled if rule.unfile is None else rule.unfile
        if rule.unfile:
            self.placings.clear()
        if any(placing.is_pin for placing in placings.values()):
            self.placings = {folder: old for folder, old in self.placings.items() if not old.is_pin}
        for folder, placing in placings.items():
            # To confirm a pinned page must not bring back the method's placements.
            if folder not in self.placings or not self.placings[folder].is_pin:
                self.placings[folder] = placing
        for folder in removals:
            self.removed.add(folder)
            self.placings.pop(folder, None)


@dataclass(frozen=True, slots=True)
class Exclusions:
    """`PagePlans.is_excluded` for a page's own address and its sections. It is small enough to send to a process."""

    by_key: dict[str, dict[str, bool]]
    """Then by a site that a rule names, or `ANY_SITE`."""

    def __call__(self, url: str, site: str) -> bool:
        if not self.by_key:
            return False
        page = urls.page_key(url)
        for key in (page + section_part(url), page, page.partition("#")[0]):
            if key in self.by_key and self.by_key[key].get(site, self.by_key[key][ANY_SITE]):
                return True
        return False


class PagePlans:
    def __init__(
        self,
        rules: Iterable[PageRule],
        targets: RuleTargets,
        tree: FolderTree,
        moved: MovedPages,
        warn: Callable[[str], None],
    ) -> None:
        self._targets, self._tree, self._moved, self._warn = targets, tree, moved, warn
        self._plans: dict[str, dict[str, Plan]] = {}
        """By a page's key, then by a site that a rule names or `ANY_SITE`."""
        self._excluded_titles: dict[str, set[str]] = defaultdict(set)
        for rule in rules:
            self._take(rule)
        self._drop_hidden_placings()
        # Only these sites' long lists of pages are looked through.
        self._sites_to_correct: set[str] = set()
        self._sites_with_plans: set[str] = set()
        for key, by_site in self._plans.items():
            self._sites_with_plans.update(targets.possible_owners(key.partition("#")[0]), targets.possible_owners(key))
            self._sites_with_plans.update(targets.possible_linkers(key))
            if any(plan.title or plan.is_excluded for plan in by_site.values()):
                self._sites_to_correct |= targets.possible_owners(key)

    @property
    def settled(self) -> set[str]:
        keys = set()
        for key, by_site in self._plans.items():
            page = self._targets.page_of(key) if len(by_site) > 1 else None
            plan = by_site.get(page.site if page else ANY_SITE, by_site[ANY_SITE])
            if plan.is_excluded or plan.overrules_method:
                keys.add(key)
        return keys

    def plan(self, url: str, site: str) -> Plan:
        by_site = self._plans.get(self._targets.key(url)) if self._plans else None
        return by_site.get(site, by_site[ANY_SITE]) if by_site else _NO_PLAN

    def is_excluded(self, url: str, site: str) -> bool:
        """A page's sections go with it."""
        return self.plan(url, site).is_excluded or ("#" in url and self.plan(url.partition("#")[0], site).is_excluded)

    def exclusions(self) -> Exclusions:
        by_key = {}
        for key, by_site in self._plans.items():
            if any(plan.is_excluded for plan in by_site.values()):
                by_key[key] = {site: plan.is_excluded for site, plan in by_site.items()}
        return Exclusions(by_key)

    def _take(self, rule: PageRule) -> None:
        summary = self._targets.site(rule.site) if rule.site else None
        if rule.site and not summary:
            self._warn(f"{rule.where}: {self._targets.unknown_site(rule.site)}")
            return
        site = summary.id if summary else ANY_SITE
        pins = self._tree.find_all(rule.pin, rule.where)
        listings = self._tree.find_all(rule.cross_list, rule.where)
        removals = self._tree.find_all(rule.remove_from, rule.where)
        for address in rule.url:
            is_pattern = isinstance(address, Pattern)
            placings = dict.fromkeys(listings, _Placing(Reason.CROSS_LISTED, leads=False, where=rule.where))
            placings |= dict.fromkeys(pins, _Placing(Reason.PINNED, leads=not is_pattern, where=rule.where))
            for key in self._keys(address, site, rule):
                # A pattern files pages and documents, and not every `#heading` in them.
                is_filed = not is_pattern or "#" not in key or "#" in str(address)
                for plan in self._plans_to_change(key, site):
                    plan.take(rule, placings if is_filed else {}, removals)

    def _keys(self, address: str | Pattern, site: str, rule: PageRule) -> list[str]:
        found = self._moved.find(address)
        keys = [key for key in found if not site or self._targets.has(site, key)]
        if not found:
            self._warn(f"{rule.where}: no crawled page or link matches {address}{self._hint(address)}")
        elif not keys:
            self._warn(f"{rule.where}: {site} neither has nor links to {address}; [[link]] adds a link of your own")
        elif (rule.pin or rule.cross_list) and not any(self._targets.entry(key, site) for key in keys):
            self._warn(f"{rule.where}: {address} is marked noindex, so it is not listed")
        return keys

    def _plans_to_change(self, key: str, site: str) -> list[Plan]:
        by_site = self._plans.setdefault(key, {ANY_SITE: Plan()})
        if site not in by_site:
            by_site[site] = by_site[ANY_SITE].copy()
        return [by_site[site]] if site else list(by_site.values())

    def _hint(self, address: str | Pattern) -> str:
        """Only the last part of the path is compared, or any page of the same site would seem close."""
        if isinstance(address, Pattern):
            return ""
        key = self._targets.key(address)
        folder, _, name = key.rpartition("/")
        beside = self._targets.near(key)
        return did_you_mean(name, {other[len(folder) + 1 :]: other for other in beside}, cutoff=0.7)

    def _drop_hidden_placings(self) -> None:
        """A pin into a hidden folder would leave its page in none."""
        idle: dict[tuple[str, str], None] = {}
        for by_site in self._plans.values():
            for plan in by_site.values():
                for folder in [folder for folder in plan.placings if self._tree.is_hidden(folder)]:
                    placing = plan.placings.pop(folder)
                    if placing.is_pin:
                        idle[placing.where, folder.id] = None
        for where, id_ in idle:
            self._warn(f"{where}: the folder {id_!r} is hidden, so nothing is pinned to it")

    def apply(self, tops: list[Folder]) -> None:
        """Call it after `corrected_site`, which finds the titles that evidence may no longer quote."""
        if not self._plans:
            return
        folders = [folder for folder, _ in walk(tops)]
        arrivals = self._arrivals(folders)
        for folder in folders:
            entries = self._with_arrivals(folder, arrivals[folder])
            folder.entries = [self._corrected(entry, folder) for entry in entries if self._stays(entry, folder)]
            folder.candidates = [entry for entry in folder.candidates if self._stays(entry, folder)]

    def _arrivals(self, folders: list[Folder]) -> dict[Folder, list[tuple[Entry, _Placing]]]:
        """A link that the method lists for several sites is filed for each of them."""
        drafted: dict[str, dict[str, Entry]] = defaultdict(dict)
        for folder in folders:
            for entry in folder.entries:
                if (key := self._targets.key(entry.url)) in self._plans:
                    drafted[key][entry.site] = entry
        arrivals = defaultdict(list)
        for key, by_site in self._plans.items():
            if not any(plan.placings for plan in by_site.values()):
                continue
            entries = drafted[key]
            sites = [site for site in by_site if site != ANY_SITE]
            if by_site[ANY_SITE].placings and (not entries or self._targets.page_of(key)):
                sites.append(ANY_SITE)
            for site in sites:
                undrafted = self._targets.entry(key, site)
                if undrafted:
                    entries.setdefault(undrafted.site, undrafted)
            for site, entry in entries.items():
                for folder, placing in by_site.get(site, by_site[ANY_SITE]).placings.items():
                    arrivals[folder].append((entry, placing))
        return arrivals

    def _with_arrivals(self, folder: Folder, arrivals: list[tuple[Entry, _Placing]]) -> list[Entry]:
        entries = list(folder.entries)
        if not arrivals:
            return sorted(entries, key=lambda entry: entry.site)
        present = defaultdict(list)
        for number, entry in enumerate(entries):
            present[entry.site, self._targets.key(entry.url)].append(number)
        # A candidate keeps the title under which it was offered to the editor.
        offered = {(entry.site, entry.url): entry.title for entry in folder.candidates}
        leaders: dict[int, int] = {}
        for arrival, placing in arrivals:
            numbers = present[arrival.site, self._targets.key(arrival.url)]
            if not numbers:
                numbers.append(len(entries))
                title = offered.get((arrival.site, arrival.url), arrival.title)
                entries.append(replace(arrival, title=title, evidence=[]))
            for number in numbers:
                entry = entries[number]
                entries[number] = replace(entry, confidence=1.0, evidence=[Evidence(placing.reason), *entry.evidence])
                if placing.leads:
                    leaders[number] = len(leaders)
        ranks = sorted(range(len(entries)), key=lambda n: (entries[n].site, leaders.get(n, len(leaders))))
        return [entries[number] for number in ranks]

    def _stays(self, entry: Entry, folder: Folder) -> bool:
        return self.plan(entry.url, entry.site).allows(folder) and not self.is_excluded(entry.url, entry.site)

    def _corrected(self, entry: Entry, folder: Folder) -> Entry:
        """The entry itself, if the rules change nothing of it."""
        if entry.folded and entry.site in self._sites_with_plans:
            folded = self._corrected_folded(entry, folder)
            if folded != list(entry.folded):
                entry = replace(entry, folded=packed(folded))
        if entry.site in self._excluded_titles:
            # Evidence may quote the title of the page above it.
            excluded = self._excluded_titles[entry.site] - {entry.title}
            entry = replace(entry, evidence=[one for one in entry.evidence if excluded.isdisjoint(one.quotes)])
        plan = self.plan(entry.url, entry.site)
        return replace(entry, title=plan.title or entry.title, note=plan.note) if plan.title or plan.note else entry

    def _corrected_folded(self, entry: Entry, folder: Folder) -> list[Folded]:
        folded = []
        for page in entry.folded:
            plan = self.plan(page.url, entry.site)
            if plan.allows(folder) and folder not in plan.placings and not self.is_excluded(page.url, entry.site):
                folded.append(replace(page, title=plan.title) if plan.title else page)
        return folded

    def corrected_site(self, site: ListedSite) -> ListedSite:
        """With its pages retitled and excluded. What lay beneath an excluded page moves up to its place."""
        if site.id not in self._sites_to_correct:
            return site
        excluded = 0
        replacements: dict[SitePage, list[SitePage]] = {}
        roots = list(site.tree)
        for page in reversed(list(site_pages(roots))):  # children before their parents
            children = [kept for child in page.children for kept in replacements.pop(child)]
            plan = self.plan(page.url, site.id)
            if plan.is_excluded:
                excluded += 1
                self._excluded_titles[site.id].add(page.title)
                replacements[page] = children
            else:
                replacements[page] = [replace(page, title=plan.title or page.title, children=children)]
        tree = [kept for root in roots for kept in replacements[root]]
        return replace(site, tree=packed_tree(tree), pages=site.pages - excluded)


_NO_PLAN = Plan()
