"""Applying a language model's advice to the draft, with no network. docs/advice.md gives the reasons."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from webdir.analysis.sections.section import folded_except
from webdir.analysis.summary import SiteSummary
from webdir.directory.advised.advice_file import Advice, AdvisedSite
from webdir.directory.advised.precedents import Precedents, Row
from webdir.directory.advised.site_index import SiteIndex
from webdir.directory.curation.rules import Curation
from webdir.directory.evidence import Evidence, Reason
from webdir.directory.model import Entry, Folder, walk
from webdir.text.phrases import bare


def advised_folders(
    draft: list[Folder], advice: Advice, sites: Sequence[SiteSummary], curation: Curation
) -> list[Folder]:
    """The advised tree in place of the draft's.

    A draft folder that it lacks stays only for the sites that the model has failed to file, or because the
    editor's rules put something in it.
    """
    indexes = {site.id: SiteIndex(site) for site in sites}
    # To file nothing at all is more often a weak model's answer than the truth.
    judged = {id_: site for id_, site in advice.sites.items() if id_ in indexes and site.pages}
    if not advice.folders or (not judged and advice.waiting | advice.sites.keys() >= indexes.keys()):
        return draft
    unfiled = (advice.waiting | advice.sites.keys()) - judged.keys()

    drafted = _draft_rows(draft)
    advised = {id_: _advised_row(site, indexes[id_]) for id_, site in judged.items()}
    precedents = Precedents(advice, advised, drafted, indexes)
    folders = _empty_folders(advice, draft)
    leftovers: dict[Folder, list[Entry]] = defaultdict(list)
    for site_id, index in sorted(indexes.items()):
        if site_id in unfiled:
            row = _row_as_drafted(drafted[site_id], precedents, leftovers)
        else:
            seen = judged[site_id].seen if site_id in judged else {}
            row = precedents.row(index, drafted[site_id], seen) | advised.get(site_id, {})
        _add_row(row, drafted[site_id], precedents, folders)

    tops: list[Folder] = []
    for one in advice.folders:
        siblings = folders[one.parent].folders if one.parent else tops
        siblings.append(folders[one.id])
    return tops + _kept(draft, leftovers, _wanted_by_editor(curation, advice), folders)


def _draft_rows(draft: list[Folder]) -> dict[str, dict[Folder, list[Entry]]]:
    """For each site, its entries in each of the draft's folders."""
    rows: dict[str, dict[Folder, list[Entry]]] = defaultdict(dict)
    for folder, _ in walk(draft):
        for entry in folder.entries:
            rows[entry.site].setdefault(folder, []).append(entry)
    return rows


def _advised_row(site: AdvisedSite, index: SiteIndex) -> Row:
    """A model's word has no measured certainty, so its entries have no confidence."""
    row = {}
    for folder_id, filed in site.pages.items():
        entries = {}
        for entry in filter(None, map(index.entry, filed)):
            entries[entry.url] = replace(entry, evidence=[Evidence(Reason.ADVISED)])
        if entries:
            row[folder_id] = list(entries.values())
    return row


def _row_as_drafted(
    drafted: dict[Folder, list[Entry]], precedents: Precedents, leftovers: dict[Folder, list[Entry]]
) -> Row:
    """Every entry of the draft, in the advised folder of its purpose. Where there is none, it goes to `leftovers`."""
    row: Row = defaultdict(list)
    for folder, entries in drafted.items():
        counterpart = precedents.counterpart(folder)
        if counterpart:
            held = {entry.url for entry in row[counterpart]}
            row[counterpart] += [entry for entry in entries if entry.url not in held]
        else:
            leftovers[folder] += entries
    return row


def _empty_folders(advice: Advice, draft: list[Folder]) -> dict[str, Folder]:
    """Visitors still find a folder by what it was called in the draft."""
    former_names = {folder.id: [folder.name, *folder.synonyms] for folder, _ in walk(draft)}
    folders = {}
    for one in advice.folders:
        names = dict.fromkeys([*one.synonyms, *former_names.get(one.id, ())])
        synonyms = [name for name in names if name != one.name]
        folders[one.id] = Folder(one.name, one.id, description=one.description, synonyms=synonyms)
    return folders


def _add_row(row: Row, drafted: dict[Folder, list[Entry]], precedents: Precedents, folders: dict[str, Folder]) -> None:
    """Where the site is left with no entry, what the draft had there is kept for the editor to look at."""
    filed = {entry.url for entries in row.values() for entry in entries}
    for folder_id, entries in row.items():
        for entry in entries:
            folded = folded_except(entry.folded, filed)
            folders[folder_id].entries.append(replace(entry, folded=folded))
    for folder, entries in drafted.items():
        counterpart = precedents.counterpart(folder)
        if counterpart and counterpart not in row:
            folders[counterpart].candidates += [entry for entry in entries if entry.url not in filed]


def _wanted_by_editor(curation: Curation, advice: Advice) -> set[str]:
    """The ids or names, made `bare`, of the folders that the rules put something in and the advice does not have."""
    references = [rule.parent for rule in curation.folders if rule.parent]
    for rule in curation.pages:
        references += [*rule.pin, *rule.cross_list]
    for link in curation.links:
        references += link.folders
    wanted = set(map(bare, references))
    for folder in advice.folders:
        wanted -= {bare(folder.id), bare(folder.name)}
    return wanted - {""}


def _kept(
    draft: list[Folder], leftovers: dict[Folder, list[Entry]], wanted: set[str], advised: dict[str, Folder]
) -> list[Folder]:
    """The draft's folders that must stay. Each goes beneath its parent if that is there too; the rest are returned."""
    tops: list[Folder] = []
    kept: dict[Folder, Folder] = {}
    for folder, above in walk(draft):
        if folder.id in advised:
            kept[folder] = advised[folder.id]
        elif folder in leftovers or bare(folder.id) in wanted or bare(folder.name) in wanted:
            kept[folder] = replace(folder, entries=leftovers.get(folder, []), folders=[], candidates=[])
            siblings = kept[above[-1]].folders if above and above[-1] in kept else tops
            siblings.append(kept[folder])
    return tops
