"""The directory as one version of the curation file makes it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from webdir import build
from webdir.analysis.listing import ListedSite
from webdir.analysis.summary import SiteSummary
from webdir.answers.cell import AnswerTable
from webdir.changes.change import Update
from webdir.directory.folder_ids import chosen_id
from webdir.directory.model import Directory, Entry, Folder, copy_tree, walk
from webdir.directory.unfiled import with_unfiled
from webdir.editor.refusal import Cause, RefusedError
from webdir.editor.remembered import RememberedAnswers, RememberedDetails
from webdir.editor.saved_file import Version
from webdir.text.phrases import bare


@dataclass(frozen=True, eq=False)
class Draft:
    version: Version
    inputs: build.Inputs
    sites: Sequence[SiteSummary]
    finished: build.Finished
    """Without the details that only the pages of the site show."""
    remembered_details: RememberedDetails
    remembered_answers: RememberedAnswers
    stores: Sequence[Path]
    new_pages: Sequence[tuple[str, str]] = ()
    """The URL and site of each filed page that its site's latest crawl was the first to find."""

    @cached_property
    def directory(self) -> Directory:
        """As it will be published, and with the editor's own folders that are still empty, so they can be filled."""
        tops = copy_tree(self.finished.directory.folders)
        shown = {folder.id: folder for folder, _ in walk(tops)}
        curated = self.finished.curated
        known = {*shown, *curated.merged, *curated.withdrawn, *curated.ledger.records}
        empty: dict[str, Folder] = {}
        parents: dict[str, str] = {}
        for rule in self.inputs.curation.folders:
            id_ = chosen_id(rule.id)
            if id_ in empty or (rule.name and id_ in curated.ids and id_ not in known):
                folder = empty.setdefault(id_, Folder(rule.name, id_))
                folder.name = rule.name or folder.name
                folder.description = folder.description if rule.description is None else rule.description
                parents[id_] = parents.get(id_, "") if rule.parent is None else rule.parent
        for id_, folder in empty.items():
            parent = shown.get(parents[id_])
            (parent.folders if parent else tops).append(folder)
            shown[id_] = folder
        redirects = {old: new for old, new in self.finished.directory.redirects.items() if old not in empty}
        return replace(self.finished.directory, folders=tops, redirects=redirects)

    @cached_property
    def shown(self) -> Directory:
        """With snippets, categories, and what each site's menu has that no folder lists."""
        curated = self.finished.curated
        folders = self.remembered_details.added(self.directory.folders, curated.page_plans.exclusions())
        folders = curated.site_plans.with_spheres(folders)
        sites = with_unfiled(replace(curated, sites=self.directory.sites), self.sites, self.finished.targets)
        return replace(self.directory, folders=folders, sites=sites)

    @cached_property
    def trails(self) -> dict[str, tuple[Folder, ...]]:
        """For each folder's id, the folders above it and then itself."""
        return {folder.id: (*above, folder) for folder, above in walk(self.directory.folders)}

    @cached_property
    def answers(self) -> AnswerTable | None:
        return self.remembered_answers.table(self.finished, self.inputs) if self.inputs.questions else None

    def updates(self, answers: AnswerTable | None = None) -> Sequence[Update]:
        """What the sites have changed. It reads their earlier crawls, which is too slow to do after each action."""
        return build.find_changes(replace(self.finished, answers=answers), self.stores, self.inputs).updates

    def folder(self, id_: str) -> Folder:
        if id_ not in self.trails:
            raise RefusedError(Cause.NOT_THERE)
        return self.trails[id_][-1]

    def path(self, id_: str) -> str:
        return " › ".join(folder.name for folder in self.trails[id_])

    def site(self, id_: str) -> ListedSite:
        if id_ not in self._listed:
            raise RefusedError(Cause.NOT_THERE)
        return self._listed[id_]

    def key(self, url: str) -> str:
        return self.finished.targets.key(url)

    def placements(self, url: str, site: str) -> dict[str, Entry]:
        """A page's entry in each folder that lists it, by the folder's id."""
        return self._placements.get((site, self.key(url)), {})

    def names_site(self, reference: str, site_id: str) -> bool:
        site = self.finished.targets.site(reference)
        return site is not None and site.id == site_id

    def names_folder(self, reference: str, folder_id: str) -> bool:
        """Whether a rule that says `reference` means that folder: by its id, its name, or one merged into it."""
        merged, aliases = self.finished.curated.merged, self.finished.ledger.aliases
        id_ = reference.strip().lower()
        id_ = id_ if id_ in self.trails else aliases.get(id_, id_)
        while id_ in merged:
            id_ = merged[id_]
        if id_ in self.trails or id_ == folder_id:
            return id_ == folder_id
        name = self.finished.curated.hidden.get(folder_id) or self.folder(folder_id).name
        return bare(reference) == bare(name) != "" or chosen_id(reference) == folder_id

    @cached_property
    def _listed(self) -> dict[str, ListedSite]:
        return {site.id: site for site in self.directory.sites}

    @cached_property
    def _placements(self) -> dict[tuple[str, str], dict[str, Entry]]:
        placements: dict[tuple[str, str], dict[str, Entry]] = {}
        for id_, trail in self.trails.items():
            for entry in trail[-1].entries:
                placements.setdefault((entry.site, self.key(entry.url)), {})[id_] = entry
        return placements
