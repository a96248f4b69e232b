"""Applying the rules about pages."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from webdir.analysis.listing import ListedSite, SitePage, site_pages
from webdir.directory.curation.addresses import Pattern
from webdir.directory.curation.folder_rules import FolderTree
from webdir.directory.curation.rules import PageRule
from webdir.directory.curation.targets import RuleTargets
from webdir.directory.evidence import Evidence, Reason
from webdir.directory.model import Entry, Folder, walk
from webdir.helpers.messages import did_you_mean


@dataclass(slots=True)
class _Placing:
    reason: Reason
    leads: bool
    """It goes first in its site's row. The many pages of a pattern do not."""

    @property
    def is_pin(self) -> bool:
        return self.reason is Reason.PINNED


@dataclass(slots=True)
class _Plan:
    """What all the rules say of one page."""

    placings: dict[Folder, _Placing] = field(default_factory=dict)
    removed: set[Folder] = field(default_factory=set)
    is_unfiled: bool = False
    is_excluded: bool = False
    title: str = ""

    @property
    def overrules_method(self) -> bool:
        return self.is_unfiled or any(placing.is_pin for placing in self.placings.values())

    def allows(self, folder: Folder) -> bool:
        """Whether the method's placement there may stay."""
        return folder in self.placings or not (self.overrules_method or folder in self.removed)


class PagePlans:
    def __init__(
        self, rules: Iterable[PageRule], targets: RuleTargets, tree: FolderTree, warn: Callable[[str], None]
    ) -> None:
        self._targets, self._tree, self._warn = targets, tree, warn
        self._plans: dict[str, _Plan] = defaultdict(_Plan)
        self._excluded_titles: dict[str, set[str]] = defaultdict(set)
        for rule in rules:
            self._take(rule)

    @property
    def settled(self) -> set[str]:
        return {key for key, plan in self._plans.items() if plan.is_excluded or plan.overrules_method}

    def _take(self, rule: PageRule) -> None:
        pins = self._folders(rule.pin, rule.where)
        listings = self._folders(rule.cross_list, rule.where)
        removals = self._folders(rule.remove_from, rule.where)
        for address in rule.url:
            is_pattern = isinstance(address, Pattern)
            text = address.text if isinstance(address, Pattern) else address
            keys = self._targets.find(address)
            if not keys:
                self._warn(f"{rule.where}: no crawled page or link matches {text}{self._hint(address)}")
            elif (pins or listings) and not any(map(self._targets.entry, keys)):
                self._warn(f"{rule.where}: {text} is marked noindex, so it is not listed")
            for key in keys:
                plan = self._plans[key]
                plan.title = rule.title or plan.title
                plan.is_excluded = plan.is_excluded if rule.exclude is None else rule.exclude
                plan.is_unfiled = plan.is_unfiled if rule.unfile is None else rule.unfile
                if rule.unfile:
                    plan.placings.clear()
                if pins:
                    plan.placings = {folder: old for folder, old in plan.placings.items() if not old.is_pin}
                # A pattern files pages and documents, and not every `#heading` in them.
                if not is_pattern or "#" not in key or "#" in text:
                    plan.placings |= dict.fromkeys(listings, _Placing(Reason.CROSS_LISTED, leads=False))
                    plan.placings |= dict.fromkeys(pins, _Placing(Reason.PINNED, leads=not is_pattern))
                for folder in removals:
                    plan.removed.add(folder)
                    plan.placings.pop(folder, None)

    def _folders(self, references: Iterable[str], where: str) -> list[Folder]:
        found = [self._tree.find(reference, where) for reference in references]
        return [folder for folder in found if folder]

    def _hint(self, address: str | Pattern) -> str:
        """Only the last part of the path is compared, or any page of the same site would seem close."""
        if isinstance(address, Pattern):
            return ""
        key = self._targets.key(address)
        folder, _, name = key.rpartition("/")
        beside = (other for other in self._targets.near(key) if other.startswith(f"{folder}/"))
        return did_you_mean(name, {other[len(folder) + 1 :]: other for other in beside}, cutoff=0.7)

    def apply(self, tops: list[Folder]) -> None:
        """Call it after `corrected_site`, which finds the titles that evidence may no longer quote."""
        if not self._plans:
            return
        folders = [folder for folder, _ in walk(tops)]
        drafted = {self._targets.key(entry.url): entry for folder in folders for entry in folder.entries}
        arrivals: dict[Folder, dict[str, _Placing]] = defaultdict(dict)
        for key, plan in self._plans.items():
            for folder, placing in plan.placings.items():
                arrivals[folder][key] = placing
        for folder in folders:
            entries = self._with_arrivals(folder, arrivals[folder], drafted)
            folder.entries = [self._corrected(entry, folder) for entry in entries if self._stays(entry.url, folder)]
            folder.candidates = [entry for entry in folder.candidates if self._stays(entry.url, folder)]

    def _with_arrivals(self, folder: Folder, arrivals: dict[str, _Placing], drafted: dict[str, Entry]) -> list[Entry]:
        entries = list(folder.entries)
        present = defaultdict(list)
        for number, entry in enumerate(entries):
            present[self._targets.key(entry.url)].append(number)
        leaders: dict[int, int] = {}
        for key, placing in arrivals.items():
            arrival = drafted.get(key) or self._targets.entry(key)
            if arrival and key not in present:
                present[key].append(len(entries))
                entries.append(replace(arrival, evidence=[]))
            for number in present[key]:
                entry = entries[number]
                entries[number] = replace(entry, confidence=1.0, evidence=[Evidence(placing.reason), *entry.evidence])
                if placing.leads:
                    leaders[number] = len(leaders)
        ranks = sorted(range(len(entries)), key=lambda n: (entries[n].site, leaders.get(n, len(leaders))))
        return [entries[number] for number in ranks]

    def _plan(self, url: str) -> _Plan:
        return self._plans.get(self._targets.key(url), _NO_PLAN)

    def _is_excluded(self, url: str) -> bool:
        """A page's sections go with it."""
        return self._plan(url).is_excluded or self._plan(url.partition("#")[0]).is_excluded

    def _stays(self, url: str, folder: Folder) -> bool:
        return self._plan(url).allows(folder) and not self._is_excluded(url)

    def _corrected(self, entry: Entry, folder: Folder) -> Entry:
        folded = [
            replace(page, title=self._plan(page.url).title or page.title)
            for page in entry.folded
            if self._stays(page.url, folder) and folder not in self._plan(page.url).placings
        ]
        # Evidence may quote the title of the page above it.
        excluded = self._excluded_titles[entry.site] - {entry.title}
        evidence = [one for one in entry.evidence if excluded.isdisjoint(one.quotes)]
        return replace(entry, title=self._plan(entry.url).title or entry.title, folded=folded, evidence=evidence)

    def corrected_site(self, site: ListedSite) -> ListedSite:
        """With its pages retitled and excluded. What lay beneath an excluded page moves up to its place."""
        if not self._plans:
            return site
        excluded = 0
        replacements: dict[SitePage, list[SitePage]] = {}
        for page in reversed(list(site_pages(site.tree))):  # children before their parents
            children = [kept for child in page.children for kept in replacements.pop(child)]
            plan = self._plan(page.url)
            if plan.is_excluded:
                excluded += 1
                self._excluded_titles[site.id].add(page.title)
                replacements[page] = children
            else:
                replacements[page] = [replace(page, title=plan.title or page.title, children=children)]
        tree = [kept for root in site.tree for kept in replacements[root]]
        return replace(site, tree=tree, pages=site.pages - excluded)


_NO_PLAN = _Plan()
