"""A topic: the sections of different sites that serve one purpose, whether the vocabulary knows it or not."""

from collections import defaultdict
from dataclasses import dataclass, field

from webdir.analysis.sections.section import Section
from webdir.directory.evidence import Evidence
from webdir.directory.purpose.vocabulary import Purpose

AS_GOOD = 0.7
"""A site's further pages stand beside its best only if they come this close to it."""
MAX_PER_SITE = 3
MAX_SYNONYMS = 60


@dataclass(slots=True, eq=False)
class Placement:
    section: Section
    confidence: float
    evidence: list[Evidence]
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
    usual_parent: str = ""

    @classmethod
    def of(cls, purpose: Purpose) -> "Topic":
        """Another kind's purpose helps to gather pages, but its name may not suit these sites, so it is not taken."""
        return cls(purpose if purpose.is_expected else None, usual_parent=purpose.parent)

    def sites(self) -> set[str]:
        return {placement.section.site for placement in self.members if placement.section.url}

    def support(self) -> float:
        """The confidence of each site's best member, summed."""
        ranked = sorted(self.members, key=lambda placement: placement.confidence)
        return sum({placement.section.site: min(placement.confidence, 1) for placement in ranked}.values())

    def is_shared(self) -> bool:
        """Links to other hosts count only for a known purpose: else what sites share that way is a sponsor's logo."""
        counted = Topic(members=[one for one in self.members if self.purpose or one.section.kind != "external"])
        return len(counted.sites()) >= 2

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
        """Other names to search for: the vocabulary's plain ones, and the labels that several sites use."""
        users = defaultdict(set)
        names = {text.casefold(): text for text in (self.purpose.plain_phrases() if self.purpose else ())}
        for placement in self.chosen():
            for label in placement.section.labels[:1]:
                users[label.text.casefold()].add(placement.section.site)
                if len(users[label.text.casefold()]) > 1:
                    names.setdefault(label.text.casefold(), label.text)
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


def repeats(topics: list[Topic]) -> set[Topic]:
    """The topics that would show a visitor nothing new, since all their pages stand in one larger topic too."""
    holders: dict[str, set[Topic]] = defaultdict(set)
    found = set()
    for topic in sorted(topics, key=lambda topic: (-len(topic.sites()), -topic.support())):
        urls = [placement.section.url for placement in topic.chosen()]
        if set.intersection(*(holders[url] for url in urls)):
            found.add(topic)
        for url in urls:
            holders[url].add(topic)
    return found
