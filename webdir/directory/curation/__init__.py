"""The editor's corrections: read from one TOML file, and applied to each new draft."""

from dataclasses import dataclass, replace

from webdir.analysis.listing import ListedSite
from webdir.directory.curation.folder_rules import FolderTree
from webdir.directory.curation.link_rules import OwnLinks
from webdir.directory.curation.moves import MovedPages
from webdir.directory.curation.page_rules import PagePlans
from webdir.directory.curation.rules import Curation
from webdir.directory.curation.site_rules import SitePlans
from webdir.directory.curation.targets import RuleTargets
from webdir.directory.ledger import Ledger
from webdir.directory.model import Folder, copy_tree, walk


@dataclass(frozen=True, slots=True)
class Curated:
    """The draft after the editor's rules."""

    sites: list[ListedSite]
    folders: list[Folder]
    warnings: list[str]
    """The rules that could not be applied."""
    merged: dict[str, str]
    """For each folder that was merged, the id of the one that took it in."""
    hidden: dict[str, str]
    """The name of each folder that a rule hides, by its id."""
    withdrawn: set[str]
    """The ids of those folders, of the ones beneath them, and of the ones merged into any of them."""
    settled: set[str]
    """The keys of the pages on which the editor has decided, about which the report need not ask."""
    ids: set[str]
    """Every id that the draft or the rules have, published or not."""
    page_plans: PagePlans
    site_plans: SitePlans
    redirects: dict[str, str]
    ledger: Ledger
    """With what the next build must know of this one."""


def curate(drafted: list[Folder], curation: Curation, targets: RuleTargets, ledger: Ledger) -> Curated:
    """`drafted` and `ledger` are what `Ledger.identified` returns."""
    warnings: list[str] = []
    folders = copy_tree(drafted)
    tree = FolderTree(folders, ledger, warnings.append)
    tree.reshape(curation.folders)
    moved = MovedPages(targets, ledger.moves)
    pages = PagePlans(curation.pages, targets, tree, moved, warnings.append)
    site_plans = SitePlans(curation.sites, targets, tree, warnings.append)

    sites = [pages.corrected_site(site.listing) for site in targets.sites]
    pages.apply(folders)
    OwnLinks(curation.links, targets, tree, warnings.append).add(pages)
    site_plans.apply(folders, pages)
    sites = [site_plans.corrected_site(site, pages) for site in sites]
    tree.order(curation.orders)
    hidden = tree.hide()
    tree.prune()

    settled = pages.settled
    for folder, _ in walk(hidden):
        settled.update(targets.key(entry.url) for entry in folder.entries)
    withdrawn = tree.withdrawn()
    redirects, ledger = ledger.redirected(folders, tree.merged, withdrawn)
    return Curated(
        sites=sites,
        folders=folders,
        warnings=warnings,
        merged=tree.merged,
        hidden={folder.id: folder.name for folder in hidden},
        withdrawn=withdrawn,
        settled=settled,
        ids=tree.ids,
        page_plans=pages,
        site_plans=site_plans,
        redirects=redirects,
        ledger=replace(
            ledger,
            is_curated=curation != Curation(),
            outlines=tree.outlines(),
            moves=moved.moves,
            renamed=tree.old_names_in_use,
        ),
    )
