"""Adding the editor's own links."""

from collections.abc import Callable, Sequence
from functools import cached_property

from webdir import urls
from webdir.analysis.sections.section import EntryKind
from webdir.directory.curation.folder_rules import FolderTree
from webdir.directory.curation.page_rules import PagePlans
from webdir.directory.curation.rules import LinkRule
from webdir.directory.curation.targets import RuleTargets
from webdir.directory.evidence import Evidence, Reason
from webdir.directory.model import Entry, Folder
from webdir.sites.site import Site, SiteIndex


class OwnLinks:
    def __init__(
        self, rules: Sequence[LinkRule], targets: RuleTargets, tree: FolderTree, warn: Callable[[str], None]
    ) -> None:
        self._targets, self._tree, self._warn = targets, tree, warn
        self._rules = rules

    def add(self, plans: PagePlans) -> None:
        """Each goes last in its site's row, in place of any entry that the row has for its URL."""
        for rule in self._rules:
            site = self._site(rule)
            if not site or plans.is_excluded(rule.url, site.id):
                continue
            page = self._targets.page(rule.url)
            if page and page.noindex:
                self._warn(f"{rule.where}: {rule.url} is marked noindex, so it is not listed")
                continue
            evidence = [Evidence(Reason.ADDED)]
            entry = Entry(rule.url, site.id, rule.title, _kind(rule.url, site), 1.0, evidence, note=rule.note)
            for folder in self._tree.find_all(rule.folders, rule.where):
                if self._tree.is_hidden(folder):
                    self._warn(f"{rule.where}: the folder {folder.id!r} is hidden, so the link is not shown there")
                else:
                    self._file(entry, folder)

    @cached_property
    def _index(self) -> SiteIndex:
        return SiteIndex(summary.site for summary in self._targets.sites)

    def _site(self, rule: LinkRule) -> Site | None:
        if not rule.site:
            site = self._index.site_of(rule.url)
            if not site:
                self._warn(f'{rule.where}: {rule.url} lies in no listed site: add site = "..." to say whose link it is')
            return site
        summary = self._targets.site(rule.site)
        if not summary:
            self._warn(f"{rule.where}: {self._targets.unknown_site(rule.site)}")
        return summary.site if summary else None

    def _file(self, entry: Entry, folder: Folder) -> None:
        key = self._targets.key(entry.url)
        others = [old for old in folder.entries if old.site != entry.site or self._targets.key(old.url) != key]
        folder.entries = sorted([*others, entry], key=lambda each: each.site)


def _kind(url: str, site: Site) -> EntryKind:
    if urls.is_document(url):
        return "document"
    return "page" if site.covers(url) else "external"
