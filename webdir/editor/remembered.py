"""Snippets, categories and answers take long to work out, and an action changes few. The rest are remembered."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from webdir import build, urls
from webdir.analysis.page_reader import PageReader
from webdir.analysis.summary import SiteSummary
from webdir.answers.cell import Answer, AnswerTable, Edit, Gap, Place
from webdir.answers.questions import Question
from webdir.categories import RuleBase
from webdir.directory.curation.page_rules import Exclusions
from webdir.directory.curation.rules import AnswerRule
from webdir.directory.model import Entry, Folder, walk, with_entries
from webdir.directory.snippets import with_snippets
from webdir.directory.tagging import tagged

MAX_SITES_READ = 20
"""An action that would have more sites read again, such as renaming a folder of hundreds, leaves that to Publish."""


class RememberedDetails:
    """Adds to each entry what a build adds after the curation: its categories and its snippet."""

    def __init__(self, sites: Sequence[SiteSummary], rules: RuleBase) -> None:
        self._sites, self._rules = sites, rules
        self._by_place: dict[Hashable, Entry] = {}
        self._by_page: dict[tuple[str, str], Entry] = {}
        self._completed: dict[Hashable, tuple[Entry, Entry]] = {}
        """The entry that was last seen in each place, without and with its details."""

    def added(self, folders: list[Folder], exclusions: Exclusions) -> list[Folder]:
        places = _places(folders, exclusions)
        self._work_out(folders, places, exclusions)
        return with_entries(folders, lambda folder: list(map(self._complete, folder.entries, places[folder])))

    def _work_out(self, folders: list[Folder], places: dict[Folder, list[Hashable]], exclusions: Exclusions) -> None:
        unknown: set[tuple[str, str]] = set()
        for folder, own in places.items():
            for entry, place in zip(folder.entries, own, strict=True):
                if place not in self._by_place:
                    unknown.add((entry.site, entry.url))
        if len({site for site, _ in unknown}) > MAX_SITES_READ:
            unknown -= self._by_page.keys()
        if not unknown:
            return
        ids = {site for site, _ in unknown}
        sites = [site for site in self._sites if site.id in ids]
        wanted = with_entries(folders, lambda folder: [one for one in folder.entries if (one.site, one.url) in unknown])
        with PageReader() as reader:
            detailed = with_snippets(tagged(wanted, sites, self._rules), sites, reader, exclusions)
        for folder, own in _places(detailed, exclusions).items():
            for entry, place in zip(folder.entries, own, strict=True):
                self._by_place[place] = self._by_page[entry.site, entry.url] = entry

    def _complete(self, entry: Entry, place: Hashable) -> Entry:
        """The rules leave most entries as the very same objects, which are then not copied again."""
        if place not in self._completed or self._completed[place][0] is not entry:
            known = self._by_place.get(place) or self._by_page[entry.site, entry.url]
            whole = replace(entry, snippet=known.snippet, excerpt=known.excerpt, categories=known.categories)
            self._completed[place] = entry, whole
        return self._completed[place][1]


def _places(folders: list[Folder], exclusions: Exclusions) -> dict[Folder, list[Hashable]]:
    """For each entry of each folder, all that its snippet depends on."""
    placements = Counter((entry.site, entry.url) for folder, _ in walk(folders) for entry in folder.entries)
    excluded_sections: dict[str, str] = defaultdict(str)
    for key, by_site in exclusions.by_key.items():
        excluded_sections[key.partition("#")[0]] += f"{key} {by_site}"

    def place(entry: Entry, names: str) -> Hashable:
        excluded = excluded_sections.get(urls.page_key(entry.url).partition("#")[0]) if excluded_sections else None
        return names, entry.site, entry.url, entry.kind, entry.title, placements[entry.site, entry.url], excluded

    places = {}
    for folder, _ in walk(folders):
        names = "\n".join([folder.id, folder.name, *folder.synonyms])
        places[folder] = [place(entry, names) for entry in folder.entries]
    return places


@dataclass(frozen=True, slots=True)
class _Cell:
    content: Answer | Gap
    edit: Edit | None


class RememberedAnswers:
    """A cell is read again when its rule changes or its source is excluded.

    Where pages are filed also sways a site's answers. To read a site takes a second, so the editor must ask for that.
    """

    def __init__(self, sites: Sequence[SiteSummary]) -> None:
        self._sites = sites
        self._questions: Sequence[Question] = ()
        self._cells: dict[Place, dict[Hashable, _Cell]] = defaultdict(dict)
        """Then by the rules under which the cell was read, so that Undo reads nothing."""
        self._filing: dict[str, list[object]] = {}

    def table(self, finished: build.Finished, inputs: build.Inputs) -> AnswerTable:
        if inputs.questions != self._questions:
            self._questions = inputs.questions
            self.forget(site.id for site in self._sites)
        if unread := [site.id for site in self._sites if site.id not in self._filing]:
            filing = _filing(finished)
            self._filing |= {site: filing[site] for site in unread}

        rules = _answer_rules(finished, inputs)
        places = [(question.id, site.id) for site in finished.directory.sites for question in inputs.questions]
        keys: dict[Place, Hashable] = {place: rules.get((place[0].casefold(), place[1])) for place in places}
        self._read(keys, finished, inputs)
        plans = finished.curated.page_plans
        exclusions = repr(plans.exclusions())
        for place in places:
            answer = self._cells[place][keys[place]].content
            if isinstance(answer, Answer) and plans.is_excluded(answer.link or answer.url, answer.site):
                keys[place] = keys[place], exclusions
        self._read(keys, finished, inputs)

        cells = {place: self._cells[place][key] for place, key in keys.items()}
        edits = [cell.edit for cell in cells.values() if cell.edit]
        return AnswerTable(inputs.questions, {place: cell.content for place, cell in cells.items()}, edits)

    def refiled(self, finished: build.Finished) -> list[str]:
        """The sites whose pages have been filed otherwise, or excluded, since their answers were read."""
        filing = _filing(finished)
        return [site for site, known in self._filing.items() if known != filing[site]]

    def forget(self, sites: Iterable[str]) -> None:
        for site in sites:
            self._filing.pop(site, None)
            for question in self._questions:
                self._cells.pop((question.id, site), None)

    def _read(self, keys: dict[Place, Hashable], finished: build.Finished, inputs: build.Inputs) -> None:
        """Those of the cells that have not been read under these rules."""
        missing = [place for place, key in keys.items() if key not in self._cells[place]]
        if not missing:
            return
        question_ids, site_ids = map(set, zip(*missing, strict=True))
        listed = [site for site in finished.directory.sites if site.id in site_ids]
        part = replace(finished, directory=replace(finished.directory, sites=listed))
        asked = [question for question in inputs.questions if question.id in question_ids]
        table = build.fill_answers(part, self._sites, replace(inputs, questions=asked)).answers or AnswerTable(asked)
        edits = {(edit.question.id, edit.site): edit for edit in table.edits}
        for place in missing:
            self._cells[place][keys[place]] = _Cell(table.cells[place], edits.get(place))


def _answer_rules(finished: build.Finished, inputs: build.Inputs) -> dict[Place, AnswerRule]:
    """The last for each cell, without its place in the file. A question's id is in lower case."""
    rules = {}
    for rule in inputs.curation.answers:
        if site := finished.targets.site(rule.site):
            rules[rule.question.casefold(), site.id] = replace(rule, where="")
    return rules


def _filing(finished: build.Finished) -> dict[str, list[object]]:
    """By site: where its pages are filed, and which are excluded."""
    filing: dict[str, list[object]] = defaultdict(list)
    for folder, above in walk(finished.directory.folders):
        trail = [(each.id, each.name) for each in (*above, folder)]
        for entry in folder.entries:
            filing[entry.site].append((entry.url, trail))
    for key, by_site in finished.curated.page_plans.exclusions().by_key.items():
        for site in finished.targets.possible_owners(key.partition("#")[0]) | finished.targets.possible_owners(key):
            filing[site].append((key, by_site))
    return filing
