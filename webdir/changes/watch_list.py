"""The entries whose changes are told: those of the directory, and those that it had before their sites dropped them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from webdir import urls
from webdir.analysis.page_reader import PageReader
from webdir.analysis.sections.section import Position
from webdir.analysis.summary import AnalysisSettings, SiteSummary, summarise
from webdir.changes.snapshot import Snapshot
from webdir.directory.curation import Curated
from webdir.directory.curation.addresses import Pattern
from webdir.directory.curation.rules import PageRule
from webdir.directory.curation.targets import RuleTargets
from webdir.directory.folder_ids import digest
from webdir.directory.model import Directory, Entry, Folder, walk, with_entries
from webdir.directory.passage_entries import with_passage_entries
from webdir.directory.purpose import purpose_folders
from webdir.directory.purpose.vocabulary import Vocabulary
from webdir.page.content import Passage, with_those_beneath
from webdir.store.records import StoredSite
from webdir.text.phrases import bare

MAX_OTHER_SITES = 4


@dataclass(frozen=True, slots=True)
class Filed:
    entry: Entry
    folders: tuple[str, ...]


class WatchList:
    def __init__(
        self,
        directory: Directory,
        curated: Curated,
        targets: RuleTargets,
        rules: Sequence[PageRule],
        analysis: AnalysisSettings,
        vocabulary: Vocabulary,
    ) -> None:
        self._tops, self._curated, self._targets, self._vocabulary = directory.folders, curated, targets, vocabulary
        self._analysis = replace(analysis, method="purpose")
        self._settled = curated.settled
        self._followed = {page for pages in curated.ledger.moves.values() for page in pages}
        self._folders = {folder.id: folder for folder, _ in walk(directory.folders)}
        self._filed: dict[str, dict[str, Filed]] = defaultdict(dict)
        self._by_name: dict[str, str] = {}
        for folder in self._folders.values():
            self._by_name = dict.fromkeys(map(bare, folder.synonyms), folder.id) | self._by_name
            self._by_name[bare(folder.name)] = folder.id
            for entry in folder.entries:
                known = self._filed[entry.site].get(entry.url, Filed(entry, ()))
                self._filed[entry.site][entry.url] = Filed(known.entry, (*known.folders, folder.id))
        self._by_name |= {bare(name): folder_id for folder_id, name in curated.hidden.items()}

        # The curation has matched its rules with today's pages only.
        self._rules = rules
        self.has_exclusions = any(rule.exclude for rule in rules)
        self._by_key: dict[str, list[int]] = defaultdict(list)
        self._patterns: list[tuple[Pattern, int]] = []
        self._pages_with_exclusions: set[str] = set()
        for number, rule in enumerate(rules):
            for address in rule.url:
                if isinstance(address, Pattern):
                    self._patterns.append((address, number))
                    continue
                self._by_key[targets.key(address)].append(number)
                if rule.exclude and "#" in address:
                    self._pages_with_exclusions.add(urls.without_fragment(address))

    def present(self, site: str) -> dict[str, Filed]:
        """By the entry's URL."""
        return self._filed[site]

    def is_taken_out(self, url: str, site: str) -> bool:
        """Whether the page is in no folder because the editor has unfiled it or hidden its folder."""
        return url not in self._filed[site] and self._targets.key(url) in self._settled

    def is_excluded(self, url: str, site: str) -> bool:
        verdicts = [rule.exclude for rule in self._rules_for(url, site) if rule.exclude is not None]
        return self._curated.page_plans.is_excluded(url, site) or verdicts[-1:] == [True]

    def allowed(self, passages: list[Passage], url: str, site: str) -> list[Passage]:
        """Without the excluded sections. One in a sidebar may have been excluded on another page."""
        if not self._rules:
            return passages
        excluded: set[int] = set()
        for number, passage in enumerate(passages):
            pages = [url] if passage.area == "body" else [url, *self._pages_with_exclusions]
            if passage.heading.text and any(self.is_excluded(passage.link(page), site) for page in pages):
                excluded.update(map(id, with_those_beneath(passages, number)))
        return [passage for passage in passages if id(passage) not in excluded]

    def former(self, snapshot: Snapshot) -> Iterator[Filed]:
        """How an earlier run of one site would be filed in today's folders.

        To run the method across all sites for each such run would take too long, so it is run with a few others.
        """
        fetches = list(snapshot.fetches.values())
        run, store = snapshot.run, snapshot.store
        site = summarise(StoredSite(run.site, run, run, store.path, fetches, store.pages(fetches)), self._analysis)
        drafts = {filed.entry.url: filed for filed in self._drafts(site)}
        drafts = {filed.entry.url: filed for filed in self._passage_drafts(site, drafts)} | drafts
        for page in site.pages:
            if not page.noindex and any(rule.pin or rule.cross_list for rule in self._rules_for(page.url, site.id)):
                drafts.setdefault(page.url, Filed(Entry(page.url, site.id, page.title), ()))
        for draft in drafts.values():
            if corrected := self._corrected(draft):
                yield corrected

    def _drafts(self, site: SiteSummary) -> Iterator[Filed]:
        if not site.sections:
            return
        others = [other.sections for other in self._targets.sites if other.sections and other.id != site.id]
        purposes: dict[str, list[str]] = defaultdict(list)
        for folder, _ in walk(purpose_folders([site.sections, *others[:MAX_OTHER_SITES]], self._vocabulary)):
            for entry in folder.entries:
                if entry.site == site.id:
                    purposes[entry.url].append(folder.id or self._by_name.get(bare(folder.name), ""))
        for section in site.sections.sections:
            names = [bare(label.text) for label in section.labels[:2]]
            named = [self._by_name[name] for name in names if name in self._by_name]
            ids = [self._curated.merged.get(id_, id_) for id_ in purposes[section.url] or named[:1]]
            if not section.url or not self._curated.withdrawn.isdisjoint([*ids, *named]):
                continue
            folders = tuple(dict.fromkeys(id_ for id_ in ids if id_ in self._folders))
            # A folder may have gone with the page. Where any is hidden, it may also have been that one.
            is_in_menu = section.position is Position.MENU and section.kind == "page"
            if folders or (is_in_menu and not self._curated.withdrawn):
                yield Filed(Entry(section.url, site.id, section.title, section.kind), folders)

    def _passage_drafts(self, site: SiteSummary, drafts: dict[str, Filed]) -> Iterator[Filed]:
        def entries_of(folder: Folder) -> list[Entry]:
            own = [filed.entry for filed in drafts.values() if folder.id in filed.folders]
            return own or [replace(entry, site="") for entry in folder.entries[:1]]

        with PageReader() as reader:
            folders = with_passage_entries(with_entries(self._tops, entries_of), [site], reader)
        for folder, _ in walk(folders):
            yield from (Filed(entry, (folder.id,)) for entry in folder.entries if entry.site)

    def _corrected(self, draft: Filed) -> Filed | None:
        entry, folders = draft.entry, list(draft.folders)
        page_url = urls.without_fragment(entry.url)
        if self.is_excluded(entry.url, entry.site) or self.is_excluded(page_url, entry.site):
            return None
        if digest(urls.page_key(page_url)) in self._followed:
            return None  # some rule has followed it from an earlier address, and may have excluded it
        rules = self._rules_for(entry.url, entry.site)
        for rule in rules:
            entry = replace(entry, title=rule.title or entry.title)
            kept = [] if rule.unfile or rule.pin else folders
            removed = self._ids(rule.remove_from)
            folders = [id_ for id_ in (*kept, *self._ids((*rule.pin, *rule.cross_list))) if id_ not in removed]
        is_refiled = any(rule.unfile or rule.pin or rule.cross_list or rule.remove_from for rule in rules)
        return Filed(entry, tuple(dict.fromkeys(folders))) if folders or not is_refiled else None

    def _ids(self, references: Sequence[str]) -> list[str]:
        ids = [name if name in self._folders else self._by_name.get(bare(name), "") for name in references]
        return [id_ for id_ in ids if id_ in self._folders]

    def _rules_for(self, url: str, site: str) -> list[PageRule]:
        if not self._rules:
            return []
        key = self._targets.key(url)
        numbers = {*self._by_key.get(key, ()), *(number for pattern, number in self._patterns if pattern.matches(key))}
        rules = [self._rules[number] for number in sorted(numbers)]
        return [rule for rule in rules if not rule.site or self._targets.site(rule.site) is self._targets.site(site)]
