"""What the report is made from, and what it is made of."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from webdir.answers.cell import AnswerTable, SeenSources
from webdir.changes.change import Update
from webdir.directory.curation import Curated
from webdir.directory.curation.file_format import page_lines
from webdir.directory.curation.targets import RuleTargets
from webdir.directory.model import Directory, Folder, walk

MAX_IN_GROUP = 50
MAX_IN_CHAPTER = 500


@dataclass(frozen=True)
class Review:
    directory: Directory
    targets: RuleTargets
    curated: Curated
    previous: dict[str, Any] | None
    """The `directory.json` that is published now."""
    answers: AnswerTable | None = None
    seen_sources: SeenSources = field(default_factory=SeenSources)
    updates: Sequence[Update] = ()

    def entry_lines(self, url: str, site: str, **values: str | bool | list[str]) -> str:
        """A rule for one entry. Other sites may have the same link, now or later, unless it is the site's own page."""
        page = self.targets.page(url)
        return page_lines(url, **values) if page and page.site == site else page_lines(url, site=site, **values)

    @cached_property
    def paths(self) -> dict[Folder, str]:
        """Every folder, parents first, with its name and its ancestors'."""
        return {f: " › ".join(each.name for each in (*above, f)) for f, above in walk(self.directory.folders)}

    @cached_property
    def site_names(self) -> dict[str, str]:
        """Two sites may call themselves the same, so each has its id too."""
        names = {}
        for site in self.directory.sites:
            has_its_id = site.name == site.id or site.name.endswith(f"({site.id})")
            names[site.id] = site.name if has_its_id else f"{site.name} ({site.id})"
        return names


@dataclass(frozen=True, slots=True)
class Finding:
    group: str
    title: str
    url: str = ""
    detail: str = ""
    fixes: dict[str, str] = field(default_factory=dict)
    """Curation lines, by what they do."""
    folder: str = ""
    """The path of the folder that it is about."""


class Chapter:
    """Counts every finding, and keeps as many as a page can show."""

    def __init__(self, id_: str, title: str, advice: str, findings: Iterable[Finding]) -> None:
        self.id, self.title, self.advice = id_, title, advice
        self.counts: Counter[str] = Counter()
        self.groups: dict[str, list[Finding]] = {}
        room = MAX_IN_CHAPTER
        for finding in findings:
            self.counts[finding.group] += 1
            if room and (self.counts[finding.group] <= MAX_IN_GROUP or not finding.group):
                self.groups.setdefault(finding.group, []).append(finding)
                room -= 1
        self.in_other_groups = sum(count for group, count in self.counts.items() if group not in self.groups)
        """How many findings are in the groups for which there was no room."""
