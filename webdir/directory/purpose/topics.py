"""Topics: the sections of different sites that serve one purpose, whether the vocabulary knows it or not."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from webdir.directory.purpose.features import vectors
from webdir.directory.purpose.filing import Placement
from webdir.directory.purpose.linkage import agglomerate
from webdir.directory.purpose.sections import Section, SiteSections
from webdir.directory.purpose.terms import terms
from webdir.directory.purpose.vocabulary import Purpose

SURE = 0.5
"""A placement of less confidence is left to the editor."""
SIMILAR = 0.25
MIN_PROMINENCE = 0.6
MAX_WORDS = 6
AS_GOOD = 0.93
"""A site's further pages stand beside its best only if they come this close to it."""
MAX_PER_SITE = 3


@dataclass(slots=True, eq=False)
class Topic:
    purpose: Purpose | None = None
    members: list[Placement] = field(default_factory=list)
    near_misses: list[Placement] = field(default_factory=list)

    def chosen(self) -> list[Placement]:
        """The members to publish, by site, each site's best first."""
        by_site: dict[str, list[Placement]] = defaultdict(list)
        for placement in sorted(self.members, key=lambda placement: -placement.confidence):
            if placement.section.url:
                by_site[placement.section.site].append(placement)
        return [
            placement
            for _, ranked in sorted(by_site.items())
            for placement in ranked[:MAX_PER_SITE]
            if placement.confidence >= ranked[0].confidence * AS_GOOD
        ]

    def sites(self) -> set[str]:
        return {placement.section.site for placement in self.members if placement.section.url}


def discover(sites: list[SiteSections], known: list[Topic]) -> list[Topic]:
    """Cluster the sections that no purpose has. They join a known topic that they resemble, or make new ones."""
    known = [topic for topic in known if topic.members]
    filed = {placement.section for topic in known for placement in topic.members}
    free = [section for site in sites for section in site.sections if section not in filed and _could_be_filed(section)]
    if not free:
        return []
    seeds = [
        (number, placement.section)
        for number, topic in enumerate(known)
        for placement in topic.chosen() or topic.members
    ]
    sections = [section for _, section in seeds] + free
    rows = vectors(sections, {site.id: site.own_words for site in sites})
    site_numbers = {site.id: number for number, site in enumerate(sites)}
    first = np.array([number for number, _ in seeds] + [len(known) + number for number in _by_label(free)])
    row_sites = np.array(
        [
            site_numbers[section.site] if section.url else len(sites) + index % 1 + site_numbers[section.site]
            for index, section in enumerate(sections)
        ]
    )
    clusters = agglomerate(rows, row_sites, first, len(known), SIMILAR)

    topics: dict[int, Topic] = dict(enumerate(known))
    by_cluster: dict[int, list[int]] = defaultdict(list)
    for index, cluster in enumerate(clusters.tolist()):
        by_cluster[cluster].append(index)
    for cluster, indexes in by_cluster.items():
        if len({sections[index].site for index in indexes}) < 2 or indexes[-1] < len(seeds):
            continue
        topic = topics.setdefault(cluster, Topic())
        block = rows[indexes]
        likeness = (block @ block.sum(axis=0) - (block * block).sum(axis=1)) / (len(indexes) - 1)
        others = len({sections[index].site for index in indexes}) - 1
        for index, similarity in zip(indexes, likeness.tolist(), strict=True):
            if index >= len(seeds):
                section = sections[index]
                evidence = [
                    f"its labels and text resemble those of pages on {others} other site{'s' * (others > 1)} (similarity {similarity:.2f})",
                    f"it is {section.place}",
                ]
                confidence = min(0.9, 0.45 + similarity * 0.7) * section.prominence
                (topic.members if confidence >= SURE else topic.near_misses).append(
                    Placement(section, confidence, evidence)
                )
    return [topic for number, topic in topics.items() if number >= len(known)]


def _could_be_filed(section: Section) -> bool:
    """Sections have short names; a headline is an item's."""
    named = [label for label in section.labels if label.source != "URL"] or section.labels
    return section.prominence >= MIN_PROMINENCE and any(
        0 < len(terms(label.text).words) <= MAX_WORDS for label in named
    )


def _by_label(sections: list[Section]) -> list[int]:
    """First clusters: each site's first prominent section of the very same label."""
    numbers: dict[object, int] = {}
    seen: set[tuple[str, object]] = set()
    first = []
    for section in sections:
        label = section.labels[0]
        key: object = frozenset(terms(label.text).words)
        if not key or section.prominence < 0.85 or (section.site, key) in seen:
            key = section
        seen.add((section.site, key))
        first.append(numbers.setdefault(key, len(numbers)))
    return first
