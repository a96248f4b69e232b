"""The editor's corrections: read from one TOML file, and applied to each new draft."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from webdir.analysis.listing import ListedSite
from webdir.analysis.summary import SiteSummary
from webdir.directory.curation.folder_rules import FolderTree
from webdir.directory.curation.page_rules import PagePlans
from webdir.directory.curation.rules import Curation
from webdir.directory.curation.targets import RuleTargets
from webdir.directory.model import Directory as Directory
from webdir.directory.model import Folder, copy_tree, walk
from webdir.helpers.messages import did_you_mean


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
    """The name of each hidden folder, by its id."""
    settled: set[str]
    """The keys of the pages on which the editor has decided, about which the report need not ask."""
    ids: set[str]
    """Every id that the draft or the rules have, published or not."""


def curate(drafted: list[Folder], curation: Curation, targets: RuleTargets, aliases: Mapping[str, str]) -> Curated:
    """`aliases` are the ledger's: the ids under which folders that a rule may name go on."""
    warnings = _unknown_sites(curation, targets.sites)
    folders = copy_tree(drafted)
    tree = FolderTree(folders, aliases, warnings.append)
    tree.reshape(curation.folders)
    plans = PagePlans(curation.pages, targets, tree, warnings.append)
    sites = [plans.corrected_site(site.listing) for site in targets.sites]
    plans.apply(folders)
    hidden = tree.hide()
    tree.prune()
    tree.order(curation.orders)

    settled = plans.settled
    for folder, _ in walk(hidden):
        settled.update(targets.key(entry.url) for entry in folder.entries)
    hidden_names = {folder.id: folder.name for folder in hidden}
    return Curated(sites, folders, warnings, tree.merged, hidden_names, settled, tree.ids)


def _unknown_sites(curation: Curation, sites: Sequence[SiteSummary]) -> list[str]:
    warnings = []
    for rule in curation.sites:
        if not any(rule.names(site.site) for site in sites):
            ids = {known: site.id for site in sites for known in (site.listing.name, site.id)}
            warnings.append(f"{rule.where}: no listed site is {rule.id!r}{did_you_mean(rule.id, ids)}")
    return warnings
