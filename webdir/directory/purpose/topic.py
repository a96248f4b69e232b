"""A topic: the sections of different sites that serve one purpose, whether the vocabulary knows it or not."""

from collections import defaultdict
from dataclasses import dataclass, field

from webdir.analysis.sections.section import Section
from webdir.directory.evidence import Evidence
from webdir.directory.purpose.vocabulary import Purpose

SURE = 0.5
"""A placement of less confidence is left to the editor."""
AS_GOOD = 0.93
"""A site's further pages stand beside its best only if they come this close to it."""
MAX_PER_SITE = 3
MAX_SYNONYMS = 60
MIN_SUPPORT = 1.25
"""Two doubtful pages do not make a folder."""
MAX_REPEATS = 0.12
"""The share of pages that may stand in a second folder. Beyond that, a directory seems to repeat itself."""


@dataclass(slots=True, eq=False)
class Placement:
    section: Section
    confidence: float
    evidence: list[Evidence]
    is_likeliest: bool = False
    """Whether this is the section's likeliest purpose, or one of two that its label joins."""
    title: str = ""
    """What to call it here, where its own title would speak of another purpose."""


@dataclass(slots=True, eq=False)
class Topic:
    purpose: Purpose | None = None
    members: list[Placement] = field(default_factory=list)
    """Drop-down headings are among them. They give no entry, but tell where the topic belongs."""
    near_misses: list[Placement] = field(default_factory=list)
    name: str = ""
    is_catch_all: bool = False

    def sites(self) -> set[str]:
        return {placement.section.site for placement in self.members if placement.section.url}

    def support(self) -> float:
        """The confidence of each site's best member, summed."""
        ranked = sorted(self.members, key=lambda placement: placement.confidence)
        return sum({placement.section.site: min(placement.confidence, 1) for placement in ranked}.values())

    def counted(self) -> "Topic":
        """Links to other hosts count only for a known purpose: else what sites share that way is a sponsor's logo."""
        return Topic(members=[one for one in self.members if self.purpose or one.section.kind != "external"])

    def is_shared(self) -> bool:
        counted = self.counted()
        return len(counted.sites()) >= 2 and counted.support() >= MIN_SUPPORT

    def withdraw(self) -> None:
        """Publish none of its pages. It may still group other topics."""
        self.near_misses += [placement for placement in self.members if placement.section.url]
        self.members = [placement for placement in self.members if not placement.section.url]

    def candidates(self) -> list[Placement]:
        """The best near miss of each site that has no member."""
        ranked = sorted((one for one in self.near_misses if one.section.url), key=lambda one: one.confidence)
        best = {placement.section.site: placement for placement in ranked}
        return [best[site] for site in sorted(best.keys() - self.sites())]

    def synonyms(self) -> list[str]:
        """Other names to search for: the vocabulary's plain ones, and what the sites' menus say."""
        known = (*self.purpose.names.values(), *self.purpose.synonyms) if self.purpose else ()
        said = (label.text for one in self.chosen() for label in one.section.labels[:1] if one.confidence >= 0.8)
        names = {text.casefold(): text for text in (*known, *said) if not text.endswith(("?", "*"))}
        return [text for folded, text in names.items() if folded != self.name.casefold()][:MAX_SYNONYMS]

    def chosen(self) -> list[Placement]:
        """The members to publish, by site, each site's best first."""
        by_site: dict[str, dict[str, Placement]] = defaultdict(dict)
        for placement in sorted(self.members, key=lambda placement: -placement.confidence):
            if placement.section.url:
                by_site[placement.section.site].setdefault(placement.section.url, placement)
        return [placement for _, ranked in sorted(by_site.items()) for placement in _best(list(ranked.values()))]


def _best(ranked: list[Placement]) -> list[Placement]:
    """A link to elsewhere may come first, but does not displace a page of the site's own."""
    page = next((placement for placement in ranked if placement.section.kind == "page"), None)
    close = [one for one in ranked if one is page or one.confidence >= ranked[0].confidence * AS_GOOD]
    return close[:MAX_PER_SITE]


def limit_repeats(topics: list[Topic]) -> None:
    """Take back the least confident of the placements that repeat a page, if there are too many."""
    pages = [(one, topic) for topic in topics for one in topic.chosen() if one.section.kind == "page"]
    seen: set[Section] = set()
    repeats = []
    for placement, topic in sorted(pages, key=lambda pair: -pair[0].confidence):
        if placement.section in seen:
            repeats.append((placement, topic))
        seen.add(placement.section)
    for placement, topic in repeats[max(1, int(len(seen) * MAX_REPEATS)) :]:
        topic.members = [one for one in topic.members if one.section is not placement.section]
        topic.near_misses.append(placement)
