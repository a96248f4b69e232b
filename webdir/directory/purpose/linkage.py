"""Centroid clustering across sites, in time that grows with the number of sections and not its square."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

SAME_SITE = 0.1
"""What similarity is worth between clusters that draw on the same sites: a site seldom has one purpose twice."""
LEADING_TERMS, PARTNERS, CANDIDATES = 12, 24, 12
"""A cluster looks for others through its heaviest terms, through each among those in which it weighs most, and is
compared with the best of what it finds."""
COMPARED_TERMS = 200
"""A large cluster has thousands more, which weigh next to nothing."""
MAX_ROUNDS = 20
"""By then only large clusters grow, by one section a round, and the scorer does that at once."""
CHUNK = 2000

Numbers = NDArray[np.intp]


def agglomerate(vectors: sparse.csr_array, sites: Numbers, clusters: Numbers, threshold: float) -> Numbers:
    """Merge clusters that are each other's nearest, until none are more similar than `threshold`.

    `clusters` gives each row's first cluster.
    """
    for _ in range(MAX_ROUNDS):
        count = int(clusters.max(initial=-1)) + 1
        members = indicator(clusters, np.arange(len(clusters)), count, len(clusters))
        centroids = unit_rows(members @ vectors)
        drawn_on = indicator(clusters, sites, count, int(sites.max(initial=0)) + 1)
        nearest = _nearest(centroids, drawn_on, threshold)
        numbers = np.arange(count)
        mutual = (nearest >= 0) & (nearest[nearest] == numbers)
        if not mutual.any():
            break
        merged = np.where(mutual, np.minimum(numbers, nearest), numbers)
        clusters = np.unique(merged, return_inverse=True)[1][clusters]
    return clusters


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.diags_array(1 / np.maximum(np.sqrt((matrix * matrix).sum(axis=1)), 1e-9)) @ matrix


def indicator(rows: Numbers, columns: Numbers, height: int, width: int) -> sparse.csr_array:
    return (sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(height, width)) > 0).astype(np.float64)


def _nearest(centroids: sparse.csr_array, drawn_on: sparse.csr_array, threshold: float) -> Numbers:
    """For each cluster, the most similar other one, or -1."""
    ones, others = _candidate_pairs(centroids)
    site_counts = drawn_on.sum(axis=1)
    overlap = _row_products(drawn_on, ones, others) / np.minimum(site_counts[ones], site_counts[others])
    worth = 1 - (1 - SAME_SITE) * overlap
    ones, others, worth = (each[worth > threshold] for each in (ones, others, worth))
    similarity = np.round(_row_products(_heaviest(centroids, COMPARED_TERMS), ones, others) * worth, 9)
    close = similarity > threshold
    ones, others = np.concatenate([ones[close], others[close]]), np.concatenate([others[close], ones[close]])
    order = np.lexsort((-others, np.tile(similarity[close], 2)))
    nearest = np.full(centroids.shape[0], -1)
    nearest[ones[order]] = others[order]  # the last assignment to each, its best, stands
    return nearest


def _candidate_pairs(centroids: sparse.csr_array) -> tuple[Numbers, Numbers]:
    """Each cluster with those that are most like it in their leading terms, the lower number first."""
    count, leading = centroids.shape[0], _heaviest(centroids, LEADING_TERMS)
    partners = _heaviest(leading.T.tocsr(), PARTNERS)
    pairs = []
    for start in range(0, count, CHUNK):
        rough = _heaviest(leading[start : start + CHUNK] @ partners, CANDIDATES).tocoo()
        ones, others = rough.row.astype(np.intp) + start, rough.col
        pairs.append(np.minimum(ones, others) * count + np.maximum(ones, others))
    ones, others = np.divmod(np.unique(np.concatenate(pairs)), count)
    return ones[ones != others], others[ones != others]


def _heaviest(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """With only that many entries in each row. They must lie between 0 and 1."""
    rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    order = np.argsort(rows - matrix.data / 2, kind="stable")  # by row and then by weight, in one sort
    kept = np.sort(order[np.arange(len(order)) - matrix.indptr[rows] < count])
    return sparse.csr_array((matrix.data[kept], (rows[kept], matrix.indices[kept])), shape=matrix.shape)


def _row_products(matrix: sparse.csr_array, ones: Numbers, others: Numbers) -> NDArray[np.float64]:
    chunks = [
        (matrix[ones[start : start + CHUNK]] * matrix[others[start : start + CHUNK]]).sum(axis=1)
        for start in range(0, len(ones), CHUNK)
    ]
    return np.concatenate([np.zeros(0), *chunks])
