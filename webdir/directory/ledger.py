"""What one build tells the next, so that a folder keeps its id and an id that is gone still leads somewhere.

It records the method's folders before curation, so a folder that the editor hides or merges is known again next
time. It is published, so it holds pages only as hashes, and no name of a hidden folder.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from webdir import urls
from webdir.directory.folder_ids import digest, discovered_id
from webdir.directory.model import Folder, copy_tree, walk
from webdir.text.phrases import bare


@dataclass
class _Record:
    name: str
    pages: list[str]
    is_keyed: bool
    """Its id is the method's own, which no other folder may inherit."""
    is_current: bool = True
    """The method made it last time. The others are kept so that a folder that comes back has its id again."""


@dataclass(frozen=True, slots=True)
class FolderOutline:
    """Enough of a folder to make it again, for the editor's pages, when the method no longer does."""

    name: str
    parent: str
    """Its id. Empty for the top level."""
    description: str = ""


@dataclass(slots=True)
class Ledger:
    records: dict[str, _Record] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    """Folders that go on under another id, as when a vocabulary learns of one. Curation follows these."""
    successors: dict[str, str] = field(default_factory=dict)
    """For every id ever published, where its visitors go once it is gone. Empty for nowhere."""
    is_curated: bool = False
    """Whether an editor's rules shaped the build."""
    outlines: dict[str, FolderOutline] = field(default_factory=dict)
    """Of the method's folders that rules name, and those above them."""
    moves: dict[str, list[str]] = field(default_factory=dict)
    """For a rule's address, the pages that it has named by a URL that is not their own."""
    settings: dict[str, str] = field(default_factory=dict)
    """Those of the last build's that the next should not lose unnoticed."""
    renamed: dict[str, str] = field(default_factory=dict)
    """For the hash of a name that the method has changed, the folder's id. It is kept while a rule uses that name."""
    published: list[Folder] = field(default_factory=list)
    """The folders of the last build. They are read from its `directory.json`, and are no part of the state."""

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> Self:
        records = {id_: _Record(**record) for id_, record in state.get("records", {}).items()}
        aliases, successors = dict(state.get("aliases", {})), dict(state.get("successors", {}))
        outlines = {id_: FolderOutline(**outline) for id_, outline in state.get("outlines", {}).items()}
        moves, settings = dict(state.get("moves", {})), dict(state.get("settings", {}))
        renamed = dict(state.get("renamed", {}))
        return cls(records, aliases, successors, state.get("curated", False), outlines, moves, settings, renamed)

    def state(self) -> dict[str, Any]:
        return {
            "records": {id_: vars(record) for id_, record in self.records.items()},
            "aliases": self.aliases,
            "successors": self.successors,
            "curated": self.is_curated,
            "outlines": {id_: asdict(outline) for id_, outline in sorted(self.outlines.items())},
            "moves": dict(sorted(self.moves.items())),
            "settings": self.settings,
            "renamed": dict(sorted(self.renamed.items())),
        }

    def former_folders(self) -> dict[str, FolderOutline]:
        """The method's folders that a rule can still name, whether or not the method makes them now."""
        former = {}
        for folder, above in walk(self.published):
            if folder.id in self.records:
                former[folder.id] = FolderOutline(folder.name, above[-1].id if above else "", folder.description)
        return former | self.outlines

    def identified(self, drafted: list[Folder]) -> tuple[list[Folder], Self]:
        """The method's folders, each with an id, and the ledger that remembers them."""
        folders = copy_tree(drafted)
        records = {id_: replace(record) for id_, record in self.records.items()}
        ledger = replace(self, records=records, aliases=dict(self.aliases), successors=dict(self.successors))
        ledger._identify(folders)
        return folders, ledger

    def _identify(self, tops: list[Folder]) -> None:
        new = {folder: _record(folder) for folder, _ in walk(tops)}
        overlaps = self._overlaps(new)
        self._inherit_by_pages(new, overlaps)
        self._inherit_by_name(new)
        taken = {*self.records, *self.successors, *(folder.id for folder in new)}
        for folder in new:
            folder.id = folder.id or discovered_id(folder.name, taken)
            taken.add(folder.id)
        current = {folder.id: record for folder, record in new.items()}
        self._find_heirs(current, overlaps)
        self.renamed = self.renamed | self._changed_names(current)
        for record in self.records.values():
            record.is_current = False
        # In the tree's order, which tells apart folders of the same name and pages.
        self.records = current | {id_: record for id_, record in self.records.items() if id_ not in current}
        self.aliases = {old: id_ for old, id_ in self.aliases.items() if old not in current}

    def redirected(
        self, published: list[Folder], merged: Mapping[str, str], hidden: Container[str] = ()
    ) -> tuple[dict[str, str], Self]:
        """Where the ids of former folders lead, and the ledger that remembers the published ones too."""
        parents = {folder.id: above[-1].id if above else "" for folder, above in walk(published)}
        gone = [folder for folder, _ in walk(self.published) if folder.id not in parents and folder.id not in hidden]
        onward = {**self.successors, **_likest(gone, published), **self.aliases, **merged}
        redirects = {}
        for old in sorted(self.successors.keys() - parents.keys()):
            successor = follow(old, onward, parents)
            if successor:
                redirects[old] = successor
        return redirects, replace(self, successors=self.successors | redirects | parents)

    def _overlaps(self, new: dict[Folder, _Record]) -> dict[Folder, Counter[str]]:
        """How many pages each new folder shares with each recorded one."""
        holders = defaultdict(list)
        for id_, record in self.records.items():
            for page in record.pages:
                holders[page].append(id_)
        overlaps: dict[Folder, Counter[str]] = {}
        for folder, record in new.items():
            overlaps[folder] = Counter()
            for page in record.pages:
                overlaps[folder].update(holders.get(page, ()))
        return overlaps

    def _inherit_by_pages(self, new: dict[Folder, _Record], overlaps: dict[Folder, Counter[str]]) -> None:
        """A folder inherits the id of one that it shares most of the smaller's pages with, as sites come and go."""
        claims = []
        place = {id_: number for number, id_ in enumerate(self.records)}
        for number, (folder, record) in enumerate(new.items()):
            for id_, shared in overlaps[folder].items():
                old = self.records[id_]
                if not old.is_keyed and shared * 2 > min(len(old.pages), len(record.pages)):
                    likeness = shared / (len(old.pages) + len(record.pages) - shared)
                    preference = (not old.is_current, -likeness, old.name != record.name)
                    claims.append((preference, number, place[id_], id_))
        folders, taken = list(new), {folder.id for folder in new}
        for _, number, _, id_ in sorted(claims):
            if not folders[number].id and id_ not in taken:
                folders[number].id = id_
                taken.add(id_)

    def _inherit_by_name(self, new: dict[Folder, _Record]) -> None:
        """For a folder whose pages all have new addresses, as when last year's sites give way to this year's."""
        taken = {folder.id for folder in new}
        free = defaultdict(list)
        for id_, old in reversed(self.records.items()):
            if not old.is_keyed and id_ not in taken:
                free[old.name].append(id_)
        for folder, record in new.items():
            if not folder.id and free[record.name]:
                folder.id = free[record.name].pop()

    def _changed_names(self, current: dict[str, _Record]) -> dict[str, str]:
        changed = {}
        for id_, record in current.items():
            if id_ in self.records and self.records[id_].name != record.name:
                changed[self.records[id_].name] = id_
        return changed

    def _find_heirs(self, current: dict[str, _Record], overlaps: dict[Folder, Counter[str]]) -> None:
        """A folder that is gone leads to the one that holds the most of its pages."""
        heirs: dict[str, tuple[int, int, str]] = {}
        for folder, counts in overlaps.items():
            for id_, shared in counts.items():
                if id_ not in current and self.records[id_].is_current and folder.entries:
                    claim = (shared, -len(current[folder.id].pages), folder.id)
                    heirs[id_] = max(claim, heirs.get(id_, claim))
        for id_, (shared, _, heir) in heirs.items():
            if id_ in self.successors:
                self.successors[id_] = heir
            is_newcomer = heir not in self.records or not self.records[heir].is_current
            if is_newcomer and shared * 2 > max(len(self.records[id_].pages), len(current[heir].pages)):
                self.aliases[id_] = heir


def name_hash(name: str) -> str:
    return digest(bare(name))


def follow(id_: str, onward: Mapping[str, str], present: Container[str]) -> str:
    """The first id along the chain that is present, or nothing."""
    seen = set()
    while id_ and id_ not in present and id_ not in seen:
        seen.add(id_)
        id_ = onward.get(id_, "")
    return id_ if id_ in present else ""


def _likest(gone: list[Folder], published: list[Folder]) -> dict[str, str]:
    """For each folder that is gone, the published one that has the most of its pages, and the fewest others."""
    if not gone:
        return {}
    holders = defaultdict(list)
    sizes = {}
    for folder, _ in walk(published):
        pages = _record(folder).pages
        sizes[folder] = len(pages)
        for page in pages:
            holders[page].append(folder)
    heirs = {}
    for old in gone:
        shared = Counter(holder for page in _record(old).pages for holder in holders[page])
        # A folder that only groups others has all their pages, so it is the heir only of another such.
        claims = [(bool(new.entries) == bool(old.entries), count, -sizes[new], new.id) for new, count in shared.items()]
        if claims:
            heirs[old.id] = max(claims)[-1]
    return heirs


def _record(folder: Folder) -> _Record:
    """A folder that only groups others is known by their pages."""
    entries = folder.entries or [entry for inner, _ in walk(folder.folders) for entry in inner.entries]
    pages = {digest(urls.page_key(entry.url) + entry.url.partition("#")[2]) for entry in entries}
    return _Record(name_hash(folder.name), sorted(pages), is_keyed=bool(folder.id))
