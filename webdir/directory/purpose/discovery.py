"""Discovery: topics found by likeness across sites, with no knowledge of what the words mean."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from webdir.analysis.sections.section import LabelSource, Position, Section, SiteSections
from webdir.directory.evidence import Evidence, Reason, position_of
from webdir.directory.purpose.assignment import NONE, assign
from webdir.directory.purpose.features import Facet, facets_of, vectors
from webdir.directory.purpose.linkage import Numbers, agglomerate
from webdir.directory.purpose.topic import SURE, Placement, Topic

SIMILAR = 0.25
"""The similarity that makes a topic."""
AKIN = 0.14
"""The similarity that lets a site without a page in a topic offer its best."""
ROUNDS = 2
JOINS_KNOWN, JOINS_WELL_KNOWN = 0.6, 0.78
"""The confidence that a section needs in a topic of the vocabulary, none of whose phrases it matched. That says
more against it where the vocabulary knows such sites well."""
FOUNDATION, FOUNDATION_PER_SITE = 1.0, 0.025
"""The confidence that the sites of a new topic must add up to. Any hundred sites have pairs that look alike."""
LEFT_OVER = 0.7
"""How much more that is where the vocabulary knows the sites, and so has left mostly what is one of a kind.
It is not asked of a topic that two menus call the same."""
UNNAMED, UNNAMED_LEFT_OVER = 0.3, 1.0
"""And how much more where no two sites call it the same: such pages often share just one word, by chance."""
MIN_PROMINENCE = 0.6
MAX_WORDS = 6


def discover(sites: list[SiteSections], known: list[Topic], familiarity: float) -> list[Topic]:
    """Cluster the sections that no purpose has. They join a known topic that they resemble, or make new ones.

    `familiarity`, from 0 to 1, is how well the vocabulary knows sites of this kind.
    """
    known = [topic for topic in known if topic.members]
    filed = {placement.section for topic in known for placement in topic.members}
    unfiled = (section for site in sites for section in site.sections if section not in filed)
    free = [facet for section in unfiled if _could_be_filed(section) for facet in facets_of(section)]
    if not free:
        return []
    seeds = [(number, one.section) for number, topic in enumerate(known) for one in topic.chosen() or topic.members]
    facets = [Facet(section) for _, section in seeds] + free
    own_words = {site.id: site.own_words for site in sites}
    rows = vectors(facets, own_words)
    # A site may well have a drop-down heading and a page for one purpose, so its headings count as another site.
    origins = np.unique([f"{section.site} {bool(section.url)}" for section, _ in facets], return_inverse=True)[1]

    clusters = np.array([number for number, _ in seeds] + [len(known) + number for number in _by_label(free)])
    clusters = agglomerate(rows, origins, clusters, len(known), SIMILAR)
    for _ in range(ROUNDS):
        clusters, likeness = assign(rows, origins, _shared(clusters, origins, len(known), len(sites)), len(seeds), AKIN)

    topics = defaultdict(Topic, enumerate(known))
    joins_known = JOINS_KNOWN + (JOINS_WELL_KNOWN - JOINS_KNOWN) * familiarity
    for (section, _), cluster, similarity in zip(free, clusters[len(seeds) :], likeness[len(seeds) :], strict=True):
        if cluster != NONE:
            topic, placement = topics[int(cluster)], _placement(section, float(similarity))
            is_sure = placement.confidence >= (joins_known if topic.purpose else SURE)
            (topic.members if is_sure else topic.near_misses).append(placement)

    def needed(topic: Topic) -> float:
        least = FOUNDATION + FOUNDATION_PER_SITE * len(sites)
        if _has_a_name(topic, own_words, in_menus=True):
            return least
        if_unnamed = 0 if _has_a_name(topic, own_words) else UNNAMED + UNNAMED_LEFT_OVER * familiarity
        return least + LEFT_OVER * familiarity + if_unnamed

    found = (topic for _, topic in sorted(topics.items()) if not topic.purpose)
    return [topic for topic in found if topic.counted().support() >= needed(topic)]


def _could_be_filed(section: Section) -> bool:
    """Sections have short names; a headline is an item's."""
    named = [label for label in section.labels if label.source is not LabelSource.URL] or section.labels
    is_short = any(0 < len(section.terms(label).words) <= MAX_WORDS for label in named)
    return section.prominence >= MIN_PROMINENCE and is_short


def _by_label(facets: list[Facet]) -> list[int]:
    """The first clusters: prominent sections of the very same label, one from each site."""
    numbers: dict[object, int] = {}
    seen: set[tuple[str, frozenset[str]]] = set()
    first = []
    for facet in facets:
        section = facet.section
        words = frozenset(section.terms(section.labels[0]).words) - facet.without
        is_typical = words and section.prominence >= 0.85 and (section.site, words) not in seen
        seen.add((section.site, words))
        first.append(numbers.setdefault(words if is_typical else facet, len(numbers)))
    return first


def _shared(clusters: Numbers, origins: Numbers, known: int, site_count: int) -> Numbers:
    """The clusters that are known or that enough sites have, numbered without gaps."""
    numbers, counts = np.unique(np.unique(np.stack([clusters, origins]), axis=1)[0], return_counts=True)
    kept = numbers[(numbers != NONE) & ((numbers < known) | (counts >= max(2, site_count * FOUNDATION_PER_SITE)))]
    return np.where(np.isin(clusters, kept), np.searchsorted(kept, clusters), NONE)


def _placement(section: Section, similarity: float) -> Placement:
    evidence = Evidence(Reason.RESEMBLANCE, number=similarity)
    confidence = min(0.9, 0.5 + similarity * 0.7) * section.prominence**0.5
    return Placement(section, confidence, [evidence, position_of(section)])


def _has_a_name(topic: Topic, own_words: Mapping[str, frozenset[str]], *, in_menus: bool = False) -> bool:
    """Whether two sites have a label of the same words, or with `in_menus`, the same leading label in their menus."""
    first_user: dict[frozenset[str], str] = {}
    for section in (
        one.section for one in topic.counted().members if one.section.position is Position.MENU or not in_menus
    ):
        for words, minor, _, _ in map(section.terms, section.labels[:1] if in_menus else section.labels):
            telling = frozenset(words) - minor - own_words[section.site]
            if telling and first_user.setdefault(telling, section.site) != section.site:
                return True
    return False
