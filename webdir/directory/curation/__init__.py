"""The editor's corrections: read from one TOML file, and applied to each new draft."""

from collections.abc import Mapping
from dataclasses import dataclass

from webdir.directory.curation.folder_rules import FolderTree
from webdir.directory.curation.page_rules import PagePlans
from webdir.directory.curation.rules import Curation
from webdir.directory.curation.targets import RuleTargets
from webdir.directory.model import Directory, walk
from webdir.helpers.messages import did_you_mean


@dataclass(frozen=True, slots=True)
class Outcome:
    merged: dict[str, str]
    """For each folder that was merged, the id of the one that took it in."""
    hidden: dict[str, str]
    """The name of each hidden folder, by its id."""
    settled: set[str]
    """The keys of the pages on which the editor has decided, about which the report need not ask."""
    ids: set[str]
    """Every id that the draft or the rules have, published or not."""


def curate(directory: Directory, curation: Curation, catalogue: RuleTargets, aliases: Mapping[str, str]) -> Outcome:
    """Change the directory in place. A rule that cannot be applied adds a line to its `warnings`."""
    warn = directory.warnings.append
    for rule in curation.sites:
        if not any(rule.names(graph.crawl.site) for graph in catalogue.graphs):
            ids = {known: site.id for site in directory.sites for known in (site.name, site.id)}
            warn(f"{rule.where}: no listed site is {rule.id!r}{did_you_mean(rule.id, ids)}")
    tree = FolderTree(directory.folders, aliases, warn)
    tree.reshape(curation.folders)
    plans = PagePlans(curation.pages, catalogue, tree, warn)
    plans.apply(directory)
    hidden = tree.hide()
    tree.prune()
    tree.order(curation.orders)
    in_hiding = {catalogue.key(entry.url) for folder, _ in walk(hidden) for entry in folder.entries}
    return Outcome(tree.merged, {folder.id: folder.name for folder in hidden}, plans.settled | in_hiding, tree.ids)
