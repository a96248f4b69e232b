"""Applying the rules about folders."""

import re
from collections.abc import Callable, Iterable, Mapping
from unicodedata import normalize

from webdir.directory.curation.rules import FolderRule, OrderRule
from webdir.directory.folder_ids import chosen_id
from webdir.directory.ledger import follow
from webdir.directory.model import Folder, walk
from webdir.helpers.messages import did_you_mean
from webdir.text.phrases import bare


class FolderTree:
    def __init__(self, tops: list[Folder], aliases: Mapping[str, str], warn: Callable[[str], None]) -> None:
        self._root = Folder("", folders=tops)
        self._parents = {folder: above[-1] for folder, above in walk(tops, (self._root,))}
        self._by_id = {folder.id: folder for folder in self._parents}
        self._drafted_names = {folder: folder.name for folder in self._parents}
        self._aliases, self._warn = aliases, warn
        self._added: dict[Folder, FolderRule] = {}
        self._hidden: dict[Folder, bool] = {}
        self.merged: dict[str, str] = {}

    @property
    def ids(self) -> set[str]:
        """What the id of a new folder must differ from, if it is not to name one of these."""
        return {*self._by_id, *self.merged, *map(chosen_id, self._drafted_names.values())}

    def find(self, reference: str, where: str) -> Folder | None:
        """The folder of that id or name or, if it was merged, the one that took it in."""
        folder = self._named(reference, where)
        return folder and self._survivor(folder)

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
        for folder, rule in found:
            for reference in rule.merge:
                if source := self._named(reference, rule.where):
                    self._merge(source, self._survivor(folder), rule.where)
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
            found = [self.find(reference, rule.where) for reference in rule.folders]
            for folder in reversed(found):
                if folder and folder in self._parents[folder].folders:
                    siblings = self._parents[folder].folders
                    siblings.remove(folder)
                    siblings.insert(0, folder)

    def _matches(self, reference: str) -> list[Folder]:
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

    def _merge(self, source: Folder, target: Folder, where: str) -> None:
        if self._survivor(source) is target:
            return
        if source.id in self.merged:
            self._warn(f"{where}: {source.id!r} is already merged into {self.merged[source.id]!r}")
            return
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
