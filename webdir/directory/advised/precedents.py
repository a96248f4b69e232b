"""Filing pages that no model has seen, by what it did with other sites' pages."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from dataclasses import replace

from webdir.analysis.sections.section import LabelSource, Section
from webdir.directory.advised.advice_file import Advice
from webdir.directory.advised.site_index import SiteIndex
from webdir.directory.evidence import Evidence, Reason
from webdir.directory.model import Entry, Folder
from webdir.text.phrases import bare

Row = dict[str, list[Entry]]
"""One site's entries, by the id of the advised folder."""

_TELLING = (LabelSource.MENU, LabelSource.TITLE, LabelSource.HEADING, LabelSource.LINK_TEXT)


class Precedents:
    """A label or a draft folder leads to an advised folder if the model put it there on most sites where it saw it."""

    def __init__(
        self,
        advice: Advice,
        advised: Mapping[str, Row],
        drafted: Mapping[str, Mapping[Folder, list[Entry]]],
        indexes: Mapping[str, SiteIndex],
    ) -> None:
        self._folder_ids = {folder.id for folder in advice.folders}
        self._by_label: dict[str, _Votes] = defaultdict(_Votes)
        self._by_draft_folder: dict[Folder, _Votes] = defaultdict(_Votes)
        for folder in advice.folders:
            for name in set(map(bare, (folder.name, *folder.synonyms))):
                self._by_label[name].add({folder.id})
        for site_id, row in advised.items():
            self._learn(row, drafted.get(site_id, {}), indexes[site_id], advice.sites[site_id].seen)

    def _learn(self, row: Row, drafted: Mapping[Folder, list[Entry]], index: SiteIndex, seen: Container[str]) -> None:
        """A site has one vote on each label and on each draft folder."""
        filed_in: dict[str, set[str]] = defaultdict(set)
        for folder_id, entries in row.items():
            for entry in entries:
                filed_in[entry.url].add(folder_id)

        by_label: dict[str, set[str]] = defaultdict(set)
        for section in index.sections.values():
            if index.mark(section.url) in seen:
                for label in _labels(section):
                    by_label[bare(label)] |= filed_in[section.url]
        for label, folder_ids in by_label.items():
            self._by_label[label].add(folder_ids)

        for folder, entries in drafted.items():
            judged = [filed_in[entry.url] for entry in entries if index.mark(entry.url) in seen]
            if judged:
                self._by_draft_folder[folder].add(set().union(*judged))

    def counterpart(self, drafted: Folder) -> str:
        """The id of the advised folder of the same purpose, or ""."""
        return drafted.id if drafted.id in self._folder_ids else self._by_draft_folder[drafted].winner()

    def row(self, index: SiteIndex, drafted: Mapping[Folder, list[Entry]], seen: Container[str]) -> Row:
        """The site's pages that are not among those `seen`: first by their labels, then by where the draft has them."""
        row: Row = {}
        labelled = {}
        for section in sorted(index.sections.values(), key=lambda section: -section.prominence):
            folder_id, label = self._by_its_label(section)
            if folder_id and index.mark(section.url) not in seen:
                labelled[section.url] = folder_id
                entry = index.entry(section.url)
                if entry and folder_id not in row:
                    row[folder_id] = [replace(entry, evidence=[Evidence(Reason.LABEL_OF_ADVISED, (label,))])]

        for folder, entries in drafted.items():
            folder_id = self.counterpart(folder)
            if not folder_id or folder_id in row:
                continue
            for entry in entries:
                if index.mark(entry.url) not in seen and labelled.get(entry.url, folder_id) == folder_id:
                    evidence = [Evidence(Reason.BESIDE_ADVISED), *entry.evidence]
                    row.setdefault(folder_id, []).append(replace(entry, evidence=evidence))
        return row

    def _by_its_label(self, section: Section) -> tuple[str, str]:
        """The folder that its most trusted known label leads to, and that label."""
        for label in _labels(section):
            votes = self._by_label.get(bare(label))
            if votes and votes.winner():
                return votes.winner(), label
        return "", ""


class _Votes:
    def __init__(self) -> None:
        self._voters = 0
        self._counts: Counter[str] = Counter()

    def add(self, folder_ids: set[str]) -> None:
        """No id at all is a vote for leaving it unfiled."""
        self._voters += 1
        self._counts.update(sorted(folder_ids))

    def winner(self) -> str:
        for folder_id, count in self._counts.most_common(1):
            if count * 2 > self._voters:
                return folder_id
        return ""


def _labels(section: Section) -> list[str]:
    return [label.text for label in section.labels if label.source in _TELLING and bare(label.text)]
