"""The first guess, which proposes the topics: the purposes that labels name, and clusters of the other sections."""

import numpy as np
from scipy import sparse

from webdir.analysis.sections.section import Section
from webdir.directory.purpose.comparison import PLAINLY_NAMED, Comparison
from webdir.directory.purpose.linkage import Numbers, agglomerate
from webdir.directory.purpose.standing import Scores
from webdir.directory.purpose.vectors import Floats

HINTED = 0.4
"""The claim from which a section proposes a purpose. Unless it is plainly named, it is clustered as well."""
ALIKE = 0.22
SITES_PER_MEMBER = 40
"""Among many sites, any two have pages that look alike, so a cluster needs a share of them."""


def first_guess(comparison: Comparison) -> Scores:
    prominence = np.array([section.prominence for section in comparison.sections], np.float32)
    claims = comparison.said["claim"].tocoo()
    best = np.zeros(len(prominence))
    np.maximum.at(best, claims.row, claims.data)
    named = (claims.data >= HINTED) & (claims.data >= 0.9 * best[claims.row])

    free = [row for row in np.flatnonzero(best < PLAINLY_NAMED) if _may_found_a_topic(comparison.sections[row])]
    clustered, clusters = _clusters(comparison, np.array(free, int), prominence)
    rows = np.concatenate([claims.row[named], clustered])
    topics = np.concatenate([claims.col[named], len(comparison.purposes) + clusters])
    belief = np.concatenate([claims.data[named], np.full(len(clustered), 0.7, np.float32)])
    return Scores(rows, topics, belief * prominence[rows])


def _may_found_a_topic(section: Section) -> bool:
    """Sections have short names; a headline is an item's. What sites share on other hosts is mostly a sponsor."""
    is_short = any(0 < len(section.terms(label).words) <= 6 for label in section.labels[:3])
    return is_short and section.prominence >= 0.6 and section.kind != "external"


def _clusters(comparison: Comparison, rows: Numbers, prominence: Floats) -> tuple[Numbers, Numbers]:
    """The rows that lie in a cluster that enough sites share, and the numbers of their clusters."""
    if not len(rows):
        return rows, rows
    sections = [comparison.sections[row] for row in rows]
    shares = (comparison.labels, 0.5), (comparison.addresses, 0.15), (comparison.texts, 0.35)
    vectors = sparse.hstack([space[rows] * share**0.5 for space, share in shares], format="csr")
    sites = np.unique([section.site for section in sections], return_inverse=True)[1]

    # Menu pages of the very same label start as one cluster, which saves most of the rounds of merging.
    numbers: dict[object, int] = {}
    seen, first = set(), []
    for section in sections:
        words = frozenset(section.terms(section.labels[0]).words)
        is_typical = words and section.prominence >= 0.85 and (section.site, words) not in seen
        seen.add((section.site, words))
        first.append(numbers.setdefault(words if is_typical else section, len(numbers)))
    clusters = agglomerate(sparse.diags_array(prominence[rows]) @ vectors, sites, np.array(first), ALIKE)

    site_counts = np.bincount(np.unique(np.stack([clusters, sites]), axis=1)[0])
    is_shared = site_counts[clusters] >= max(2, len(comparison.sites) / SITES_PER_MEMBER)
    return rows[is_shared], np.unique(clusters[is_shared], return_inverse=True)[1]
