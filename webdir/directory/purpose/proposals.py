"""The first guess, which proposes the topics: the purposes that labels name, and clusters of the other sections."""

import numpy as np
from scipy import sparse

from webdir.analysis.sections.section import Section
from webdir.directory.purpose.comparison import PLAINLY_NAMED, Comparison
from webdir.directory.purpose.vectors import Floats, Numbers, Vectors

HINTED = 0.4
"""The claim from which a section proposes a purpose. Unless it is plainly named, it is clustered as well."""
IN_A_CLUSTER = 0.7
"""The claim of a cluster's members."""
ALIKE = 0.22
SAME_SITE = 0.1
"""What likeness is worth between clusters that draw on the same sites: a site seldom has one purpose twice."""
SITES_PER_MEMBER = 40
"""Among many sites, any two have pages that look alike, so a cluster needs a share of them."""
MAX_CLUSTERED, MAX_ROUNDS = 2500, 20
"""After that many rounds only large clusters grow, by one section a round, and the scorer does that at once."""
EXEMPLARS = 16
"""How many sites' pages stand for a topic."""


class Proposals:
    """The topics, each as the best sections that the sites of the sample have for it."""

    def __init__(self, comparison: Comparison) -> None:
        profiles = comparison.sample.values()
        sections = [section for profile in profiles for section in profile.site.sections]
        spaces = zip(*(profile.vectors for profile in profiles), strict=True)
        vectors = Vectors(*(sparse.vstack(space, format="csr") for space in spaces))
        guesses = _first_guess(comparison, sections, vectors)

        count = max([len(comparison.purposes), *(topic + 1 for _, _, topic in guesses)])
        self.held: list[dict[str, float]] = [{} for _ in range(count)]
        """For each topic, how sure the guess is of each site's best section in it."""
        exemplars: list[list[int]] = [[] for _ in range(count)]
        first_topic: dict[int, int] = {}
        for chance, row, topic in sorted(guesses, key=lambda guess: (not sections[guess[1]].url, -guess[0])):
            is_its_own = first_topic.setdefault(row, topic) == topic or chance >= 0.5
            if is_its_own and chance >= HINTED / 2 and sections[row].site not in self.held[topic]:
                self.held[topic][sections[row].site] = chance
                exemplars[topic] += [row] * (len(exemplars[topic]) < EXEMPLARS)

        rows = np.array([row for own in exemplars for row in own], int)
        self.sizes = np.array(list(map(len, exemplars)), int)
        self.topics, self.exemplars = np.repeat(np.arange(count), self.sizes), [sections[row] for row in rows]
        """The sections that stand for the topics, topic by topic."""
        self.vectors = vectors.rows(rows)
        self.sites = np.array([section.site for section in self.exemplars], str)
        self.chances = np.array([self.held[t][s] for t, s in zip(self.topics, self.sites, strict=True)], np.float32)
        self.prominence = np.array([section.prominence for section in self.exemplars], np.float32)
        self.support = np.array([sum(held.values()) for held in self.held], np.float32)
        totals = _members(self.topics, count) @ vectors.labels[rows]
        pairs = np.maximum(self.sizes * (self.sizes - 1), 1)
        self.cohesion = np.maximum((totals * totals).sum(axis=1) - self.sizes, 0) / pairs
        """How alike the labels of a topic's sections are, on average."""


def _first_guess(comparison: Comparison, sections: list[Section], vectors: Vectors) -> list[tuple[float, int, int]]:
    """Each guess is a chance, a section's row and a topic's number."""
    claims = [sparse.csr_array(comparison.said(profile)["claim"]) for profile in comparison.sample.values()]
    claim = sparse.vstack(claims, format="coo")
    best = np.zeros(len(sections))
    np.maximum.at(best, claim.row, claim.data)
    named = claim.data >= np.maximum(HINTED, 0.9 * best[claim.row])
    guesses = list(zip(claim.data[named].tolist(), claim.row[named].tolist(), claim.col[named].tolist(), strict=True))

    free = [row for row, section in enumerate(sections) if best[row] < PLAINLY_NAMED and _may_found_a_topic(section)]
    free = sorted(free, key=lambda row: -sections[row].prominence)[:MAX_CLUSTERED]
    if free:
        clusters, site_counts = _clusters([sections[row] for row in free], vectors.rows(np.array(free)))
        is_shared = site_counts >= max(2, len(comparison.sample) / SITES_PER_MEMBER)
        topics = len(comparison.purposes) + np.cumsum(is_shared) - 1
        guesses += [(IN_A_CLUSTER, row, topics[one]) for row, one in zip(free, clusters, strict=True) if is_shared[one]]
    return [(belief * sections[row].prominence, row, topic) for belief, row, topic in guesses]


def _may_found_a_topic(section: Section) -> bool:
    """Sections have short names; a headline is an item's. What sites share on other hosts is mostly a sponsor."""
    is_prominent = section.prominence >= 0.6 and section.kind != "external"
    return is_prominent and any(0 < len(section.terms(label).words) <= 6 for label in section.labels[:3])


def _clusters(sections: list[Section], vectors: Vectors) -> tuple[Numbers, Floats]:
    """Each section's cluster, and each cluster's number of sites. Clusters merge if they are each other's nearest."""
    prominence = np.array([section.prominence for section in sections], np.float32)
    products = vectors.likeness(vectors)[0] * prominence * prominence[:, None]
    sites = np.unique([section.site for section in sections], return_inverse=True)[1]
    drawn_on = np.eye(sites.max() + 1, dtype=np.float32)[sites]
    clusters, merged = np.arange(len(sections)), _of_the_same_label(sections)
    for _ in range(MAX_ROUNDS):
        members = _members(merged, merged.max() + 1)
        clusters, products = merged[clusters], members @ (members @ products).T
        drawn_on = np.minimum(members @ drawn_on, 1)
        site_counts, lengths = drawn_on.sum(axis=1), np.sqrt(products.diagonal()) + 1e-9
        overlap = drawn_on @ drawn_on.T / np.minimum.outer(site_counts, site_counts)
        # Rounded, so that the last bit of a sum, which differs between machines, decides nothing.
        likeness = (products / lengths / lengths[:, None] * (1 - (1 - SAME_SITE) * overlap)).round(5)
        numbers, nearest = np.arange(len(likeness)), likeness.argmax(axis=1)
        is_mutual = (nearest[nearest] == numbers) & (likeness[numbers, nearest] > ALIKE)
        if not is_mutual.any():
            break
        merged = np.unique(np.where(is_mutual, np.minimum(numbers, nearest), numbers), return_inverse=True)[1]
    return clusters, site_counts


def _of_the_same_label(sections: list[Section]) -> Numbers:
    """Menu pages of the very same label start as one cluster, which saves most of the rounds of merging."""
    numbers: dict[object, int] = {}
    seen, first = set(), []
    for section in sections:
        words = frozenset(section.terms(section.labels[0]).words)
        is_typical = words and section.prominence >= 0.85 and (section.site, words) not in seen
        seen.add((section.site, words))
        first.append(numbers.setdefault(words if is_typical else section, len(numbers)))
    return np.array(first)


def _members(groups: Numbers, count: int) -> sparse.csr_array:
    """A row for each group, with a 1 for each of its members."""
    return sparse.csr_array((np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))), (count, len(groups)))
