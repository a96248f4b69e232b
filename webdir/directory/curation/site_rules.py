"""Applying the rules about sites."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from webdir.analysis.listing import ListedSite, SitePage, packed_tree, site_pages
from webdir.directory.curation.folder_rules import FolderTree
from webdir.directory.curation.page_rules import PagePlans
from webdir.directory.curation.rules import NO_SPHERE, SiteRule
from webdir.directory.curation.targets import RuleTargets
from webdir.directory.model import Entry, Folder, walk, with_entries


@dataclass(slots=True)
class _SitePlan:
    """What all the rules say of one site."""

    name: str = ""
    description: str = ""
    sphere: str = ""
    lacks: dict[Folder, str] = field(default_factory=dict)
    """The folders for which it has no page, each with the rule that says so."""


class SitePlans:
    def __init__(
        self, rules: Iterable[SiteRule], targets: RuleTargets, tree: FolderTree, warn: Callable[[str], None]
    ) -> None:
        self._warn = warn
        self._listings = {site.id: site.listing for site in targets.sites}
        self._plans: dict[str, _SitePlan] = defaultdict(_SitePlan)
        for rule in rules:
            site = targets.site(rule.id)
            if not site:
                warn(f"{rule.where}: {targets.unknown_site(rule.id)}")
                continue
            plan = self._plans[site.id]
            plan.name = rule.name or plan.name
            plan.description = plan.description if rule.description is None else rule.description
            plan.sphere = rule.sphere or plan.sphere
            plan.lacks |= dict.fromkeys(tree.find_all(rule.has_no, rule.where), rule.where)

    def corrected_site(self, site: ListedSite, pages: PagePlans) -> ListedSite:
        """Call it when the folders have their last entries."""
        if site.id not in self._plans:
            return site
        plan = self._plans[site.id]
        if plan.name or plan.sphere:
            site = replace(site, tree=packed_tree(self._corrected_tree(site, plan, pages)))
        return replace(
            site,
            name=plan.name or site.name,
            description=plan.description,
            sphere=_in_sphere({"sphere": site.sphere}, plan)["sphere"],
            lacks=self._still_lacking(site.id),
        )

    def _corrected_tree(self, site: ListedSite, plan: _SitePlan, pages: PagePlans) -> list[SitePage]:
        roots = list(site.tree)
        copies: dict[SitePage, SitePage] = {}
        for page in reversed(list(site_pages(roots))):  # children before their parents
            title = self._title(page.url, page.title, site.id, pages)
            children = [copies.pop(child) for child in page.children]
            copies[page] = replace(page, title=title, categories=_in_sphere(page.categories, plan), children=children)
        return [copies[root] for root in roots]

    def apply(self, tops: list[Folder], pages: PagePlans) -> None:
        for site, plan in self._plans.items():
            for folder in plan.lacks:
                folder.candidates = [entry for entry in folder.candidates if entry.site != site]
        if not any(plan.name for plan in self._plans.values()):
            return
        for folder, _ in walk(tops):
            for number, entry in enumerate(folder.entries):
                title = self._title(entry.url, entry.title, entry.site, pages)
                if title != entry.title:
                    folder.entries[number] = replace(entry, title=title)

    def with_spheres(self, tops: list[Folder]) -> list[Folder]:
        """For entries that have their categories. What a site links to on another host keeps its own sphere."""
        with_sphere = {site for site, plan in self._plans.items() if plan.sphere}

        def corrected(entry: Entry) -> Entry:
            if entry.site not in with_sphere or entry.kind == "external":
                return entry
            return replace(entry, categories=_in_sphere(entry.categories, self._plans[entry.site]))

        return with_entries(tops, lambda folder: [corrected(entry) for entry in folder.entries])

    def _title(self, url: str, title: str, site: str, pages: PagePlans) -> str:
        """A start page is titled with its site's name, unless the editor has titled it too."""
        listing = self._listings.get(site)
        if not listing or site not in self._plans or (url, title) != (listing.url, listing.name):
            return title
        return pages.plan(url, site).title or self._plans[site].name or title

    def _still_lacking(self, site: str) -> list[str]:
        """A site may have got the page since the editor looked. It is then published, and the rule is reported."""
        ids = []
        for folder, where in self._plans[site].lacks.items():
            found = next((entry for entry in folder.entries if entry.site == site), None)
            if found:
                self._warn(f"{where}: {site} now has a page in {folder.id!r}, {found.url}: take it out of has_no")
            else:
                ids.append(folder.id)
        return ids


def _in_sphere(categories: Mapping[str, str | None], plan: _SitePlan) -> dict[str, str | None]:
    if not plan.sphere:
        return dict(categories)
    return {**categories, "sphere": None if plan.sphere == NO_SPHERE else plan.sphere}
