"""Applying the rules about folders."""

import re
from collections.abc import Callable, Iterable
from unicodedata import normalize

from webdir.directory.curation.rules import FolderRule, OrderRule
from webdir.directory.folder_ids import chosen_id
from webdir.directory.ledger import FolderOutline, Ledger, follow, name_hash
from webdir.directory.model import Folder, walk
from webdir.helpers.messages import did_you_mean
from webdir.text.phrases import bare


class FolderTree:
    def __init__(self, tops: list[Folder], ledger: Ledger, warn: Callable[[str], None]) -> None:
        self._root = Folder("", folders=tops)
        self._parents = {folder: above[-1] for folder, above in walk(tops, (self._root,))}
        self._by_id = {folder.id: folder for folder in self._parents}
        self._drafted_names = {folder: folder.name for folder in self._parents}
        self._aliases, self._warn = ledger.aliases, warn
        self._outlines = ledger.former_folders()
        for folder, parent in self._parents.items():
            self._outlines[folder.id] = FolderOutline(folder.name, parent.id, folder.description)
        self._renamed = ledger.renamed
        self.old_names_in_use: dict[str, str] = {}
        self._ruled: set[str] = set()
        self._added: dict[Folder, FolderRule] = {}
        self._hidden: dict[Folder, bool] = {}
        self.merged: dict[str, str] = {}

    @property
    def ids(self) -> set[str]:
        """What the id of a new folder must differ from, if it is not to name one of these."""
        return {*self._by_id, *self.merged, *map(chosen_id, self._drafted_names.values())}

    def outlines(self) -> dict[str, FolderOutline]:
        """What the next build needs, to bring back the folders that rules name if its draft lacks them."""
        needed = {}
        for id_ in self._ruled:
            while id_ in self._outlines and id_ not in needed:
                needed[id_] = self._outlines[id_]
                id_ = needed[id_].parent
        withdrawn = self.withdrawn()
        return {id_: outline for id_, outline in needed.items() if id_ not in withdrawn}

    def withdrawn(self) -> set[str]:
        """The ids of the folders whose pages a `hide` leaves out."""
        return {id_ for id_, folder in self._by_id.items() if self.is_hidden(self._survivor(folder))}

    def is_hidden(self, folder: Folder) -> bool:
        """Itself, or with a folder above it."""
        while folder is not self._root and not self._hidden.get(folder):
            folder = self._parents[folder]
        return folder is not self._root

    def find(self, reference: str, where: str) -> Folder | None:
        """The folder of that id or name or, if it was merged, the one that took it in."""
        folder = self._named(reference, where)
        return folder and self._survivor(folder)

    def find_all(self, references: Iterable[str], where: str) -> list[Folder]:
        found = [self.find(reference, where) for reference in references]
        return [folder for folder in found if folder]

    def reshape(self, rules: Iterable[FolderRule]) -> None:
        """Add, rename, describe, merge and move. Rules may stand in any order; of two that clash, the later wins."""
        rules = list(rules)
        for rule in rules:
            self._add_if_new(rule)
        found = []
        for rule in rules:
            folder = self._named(rule.id, rule.where)
            if folder:
                found.append((folder, rule))
        for folder, rule in found:
            folder.name = rule.name or folder.name
            folder.description = folder.description if rule.description is None else rule.description
        for source, target in self._merges(found):
            self._merge(source, self._survivor(target))
        standing = [(folder, rule) for folder, rule in found if folder.id not in self.merged]
        self._hidden = {folder: rule.hide for folder, rule in standing if rule.hide is not None}
        self._move_all({folder: rule for folder, rule in standing if rule.parent is not None})

    def hide(self) -> list[Folder]:
        hidden = [folder for folder, is_hidden in self._hidden.items() if is_hidden]
        for folder in hidden:
            self._parents[folder].folders.remove(folder)
        return hidden

    def prune(self) -> None:
        """A folder with nothing in it is not published."""
        for folder, above in reversed(list(walk(self._root.folders, (self._root,)))):
            if not folder.entries and not folder.folders:
                above[-1].folders.remove(folder)
                if rule := self._added.get(folder):
                    self._warn(f"{rule.where}: {self._unknown(rule.id)}, and as a new folder it has no pages")

    def order(self, rules: Iterable[OrderRule]) -> None:
        for rule in rules:
            for folder in reversed(self.find_all(rule.folders, rule.where)):
                if folder in self._parents[folder].folders:
                    siblings = self._parents[folder].folders
                    siblings.remove(folder)
                    siblings.insert(0, folder)

    def _matches(self, reference: str) -> list[Folder]:
        matches = self._present(reference) or [self._revived(id_) for id_ in self._former(reference)]
        self._ruled.update(folder.id for folder in matches)
        return matches

    def _former(self, reference: str) -> list[str]:
        id_ = follow(normalize("NFKC", reference).lower(), self._aliases, self._outlines)
        if id_:
            return [id_]
        name = bare(reference)
        named = [id_ for id_, outline in self._outlines.items() if name and bare(outline.name) == name]
        return named or self._once_named(reference)

    def _once_named(self, reference: str) -> list[str]:
        """The folder that had this name before the method renamed it."""
        old_name = name_hash(reference)
        id_ = follow(self._renamed.get(old_name, ""), self._aliases, self._outlines)
        if not id_:
            return []
        self.old_names_in_use[old_name] = id_
        return [id_]

    def _revived(self, id_: str) -> Folder:
        """A folder that the method no longer makes, empty and in its old place."""
        if id_ not in self._by_id:
            outline = self._outlines[id_]
            folder = Folder(outline.name, id_, description=outline.description)
            self._by_id[id_], self._drafted_names[folder] = folder, outline.name
            self._attach(folder, self._root)
            parent_id = follow(outline.parent, self._aliases, self._by_id) or outline.parent
            if parent_id in self._outlines:
                parent = self._survivor(self._revived(parent_id))
                if not self._lies_in(parent, folder):
                    self._attach(folder, parent)
        return self._by_id[id_]

    def _present(self, reference: str) -> list[Folder]:
        """By its id; else by its name, now or in the draft; else by the id that a rule would make of that name."""
        id_ = follow(normalize("NFKC", reference).lower(), self._aliases, self._by_id)
        if id_:
            return [self._by_id[id_]]
        name = bare(reference)
        named = []
        for folder in self._by_id.values():
            if name and name in (bare(folder.name), bare(self._drafted_names.get(folder, ""))):
                named.append(folder)
        if named or chosen_id(reference) not in self._by_id:
            return named
        return [self._by_id[chosen_id(reference)]]

    def _named(self, reference: str, where: str) -> Folder | None:
        matches = self._matches(reference)
        if len(matches) > 1:
            self._warn(f"{where}: {reference!r} names {', '.join(folder.id for folder in matches[:5])}: give one id")
        elif not matches:
            self._warn(f"{where}: {self._unknown(reference)}")
        return matches[0] if len(matches) == 1 else None

    def _unknown(self, reference: str) -> str:
        """The reference may be a path of names from the report or the CSV, or the address of the folder's page."""
        last = re.split("[›>/]", reference.removesuffix(".html"))[-1]
        ids = {known: folder.id for folder, name in self._drafted_names.items() for known in (name, folder.id)}
        return f"no folder is {reference!r}{did_you_mean(last, ids)}"

    def _survivor(self, folder: Folder) -> Folder:
        while folder.id in self.merged:
            folder = self._by_id[self.merged[folder.id]]
        return folder

    def _add_if_new(self, rule: FolderRule) -> None:
        """A rule with a name or a merge makes its folder if the draft has none, where the first merged one stood."""
        if found := self._matches(rule.id):
            if len(found) == 1 and chosen_id(rule.id) not in self._by_id:
                # If this rule once made the folder, the method has now found it too.
                self.merged[chosen_id(rule.id)] = found[0].id
            return
        first = next((found[0] for found in map(self._matches, rule.merge) if len(found) == 1), None)
        if name := rule.name or (first and first.name):
            self.merged.pop(chosen_id(rule.id), None)
            folder = Folder(name, chosen_id(rule.id), description=first.description if first else "")
            self._by_id[folder.id], self._added[folder] = folder, rule
            self._attach(folder, self._parents[first] if first else self._root, before=first)

    def _merges(self, rules: list[tuple[Folder, FolderRule]]) -> list[tuple[Folder, Folder]]:
        """Each folder to merge, with the one that takes it in, less the merges that a later one contradicts."""
        asked = []
        for target, rule in rules:
            sources = [self._named(reference, rule.where) for reference in rule.merge]
            asked += [(source, target) for source in sources if source]
        into: dict[Folder, Folder] = {}
        for source, target in reversed(asked):
            last = target
            while last in into:
                last = into[last]
            if source not in into and last is not source:
                into[source] = target
        return list(reversed(into.items()))

    def _merge(self, source: Folder, target: Folder) -> None:
        if self._lies_in(target, source):
            self._attach(target, self._parents[source], before=source)
        for child in list(source.folders):
            self._attach(child, target)
        self._parents[source].folders.remove(source)
        held = {(entry.site, entry.url) for entry in target.entries}
        target.entries += [entry for entry in source.entries if (entry.site, entry.url) not in held]
        target.entries.sort(key=lambda entry: entry.site)
        target.candidates += source.candidates
        names = dict.fromkeys([*target.synonyms, source.name, *source.synonyms])
        target.synonyms = [name for name in names if name != target.name]
        self.merged[source.id] = target.id

    def _move_all(self, rules: dict[Folder, FolderRule]) -> None:
        """A folder can go beneath its own child once that has been moved out, so moves are tried until none is left."""
        waiting: dict[Folder, Folder] = {}
        for folder, rule in rules.items():
            parent = self.find(rule.parent, rule.where) if rule.parent else self._root
            if parent:
                waiting[folder] = parent
        while True:
            movable = [folder for folder, parent in waiting.items() if not self._lies_in(parent, folder)]
            if not movable:
                break
            folder = movable[0]
            parent = waiting.pop(folder)
            if parent is not self._parents[folder]:
                self._attach(folder, parent)
        for folder, parent in waiting.items():
            self._warn(f"{rules[folder].where}: {folder.id!r} cannot move into {parent.id!r}, which lies inside it")

    def _lies_in(self, folder: Folder, outer: Folder) -> bool:
        while folder is not outer and folder is not self._root:
            folder = self._parents[folder]
        return folder is outer

    def _attach(self, folder: Folder, parent: Folder, before: Folder | None = None) -> None:
        if folder in self._parents:
            self._parents[folder].folders.remove(folder)
        parent.folders.insert(parent.folders.index(before) if before else len(parent.folders), folder)
        self._parents[folder] = parent
