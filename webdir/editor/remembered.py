"""Snippets and answers take seconds to work out, and an action changes few of them. The rest are remembered."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import astuple, replace

from webdir import build
from webdir.analysis.page_reader import PageReader
from webdir.analysis.summary import SiteSummary
from webdir.answers.cell import AnswerTable
from webdir.directory.curation.addresses import Pattern
from webdir.directory.model import Entry, Folder, walk, with_entries
from webdir.directory.snippets import with_snippets


class RememberedSnippets:
    """Stands in for `with_snippets`."""

    def __init__(self) -> None:
        self._quoted: dict[Hashable, Entry] = {}

    def __call__(self, folders: list[Folder], sites: Sequence[SiteSummary], reader: PageReader) -> list[Folder]:
        placements = Counter(entry.url for folder, _ in walk(folders) for entry in folder.entries)

        def key(folder: Folder, entry: Entry) -> Hashable:
            """All that a snippet depends on."""
            return folder.name, *folder.synonyms, entry.site, entry.url, entry.kind, entry.title, placements[entry.url]

        def with_snippet(folder: Folder, entry: Entry) -> Entry:
            quoted = self._quoted[key(folder, entry)]
            return replace(entry, snippet=quoted.snippet, excerpt=quoted.excerpt)

        unknown: set[str] = set()
        for folder, _ in walk(folders):
            unknown.update(entry.url for entry in folder.entries if key(folder, entry) not in self._quoted)
        wanted = with_entries(folders, lambda folder: [entry for entry in folder.entries if entry.url in unknown])
        for folder, _ in walk(with_snippets(wanted, sites, reader)):
            self._quoted.update((key(folder, entry), entry) for entry in folder.entries)
        return with_entries(folders, lambda folder: [with_snippet(folder, entry) for entry in folder.entries])


class RememberedAnswers:
    """A site is read again when its answer rules have changed, or where its pages are filed."""

    def __init__(self, sites: Sequence[SiteSummary]) -> None:
        self._sites = sites
        self._tables: dict[str, AnswerTable] = {}
        self._rules: dict[str, object] = {}
        self._filing: dict[str, object] = {}

    def table(self, finished: build.Finished, inputs: build.Inputs, *, follows_filing: bool) -> AnswerTable | None:
        """Without `follows_filing` it is quick after any action on a page or folder, and may lag behind those."""
        if not inputs.questions:
            return None
        filed = _filed(finished)
        summaries = {site.id: site for site in self._sites}
        whole = AnswerTable(inputs.questions)
        for site in finished.directory.sites:
            own_rules = [rule for rule in inputs.curation.answers if rule.names(summaries[site.id].site)]
            rules = inputs.questions, [astuple(rule)[1:] for rule in own_rules]
            filing = filed[site.id], _exclusions(finished, inputs, site.id)
            if self._rules.get(site.id) != rules or (follows_filing and self._filing[site.id] != filing):
                alone = replace(finished, directory=replace(finished.directory, sites=[site]))
                self._tables[site.id] = build.fill_answers(alone, self._sites, inputs).answers or whole
                self._rules[site.id], self._filing[site.id] = rules, filing
            whole.cells |= self._tables[site.id].cells
            whole.edits += self._tables[site.id].edits
        return whole


def _filed(finished: build.Finished) -> dict[str, list[object]]:
    filed: dict[str, list[object]] = defaultdict(list)
    for folder, above in walk(finished.directory.folders):
        trail = [(each.id, each.name) for each in (*above, folder)]
        for entry in folder.entries:
            filed[entry.site].append((entry.url, trail))
    return filed


def _exclusions(finished: build.Finished, inputs: build.Inputs, site: str) -> list[object]:
    """The rules that may exclude something of the site: all but those for single pages of other sites."""

    def is_elsewhere(address: str | Pattern) -> bool:
        page = finished.targets.page(address) if isinstance(address, str) else None
        return page is not None and page.site != site

    rules = [rule for rule in inputs.curation.pages if rule.exclude is not None]
    return [(rule.url, rule.site, rule.exclude) for rule in rules if not all(map(is_elsewhere, rule.url))]
