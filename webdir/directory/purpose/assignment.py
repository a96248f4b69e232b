"""Giving each site's sections to topics, one section to a topic, so that the likeness in all is greatest."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from webdir.directory.purpose.linkage import Numbers, indicator

NONE = -1


def assign(
    vectors: sparse.csr_array, sites: Numbers, topics: Numbers, settled: int, threshold: float
) -> tuple[Numbers, NDArray[np.float64]]:
    """Each row's new topic or `NONE`, and its cosine with what the other sites have in that topic.

    Clustering commits to a merge for good. This lets "Program Committee" give way to "Organizing Committee" once
    both topics are there to choose from. The first `settled` rows stay where they are.
    """
    count = int(topics.max(initial=NONE)) + 1
    placed = np.flatnonzero(topics != NONE)
    members = indicator(placed, topics[placed], len(topics), count)
    sums = (vectors.T @ members).tocsr()
    squares = (sums * sums).sum(axis=0)
    chosen, likeness = np.where(np.arange(len(topics)) < settled, topics, NONE), np.zeros(len(topics))
    order = np.argsort(sites, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(sites[order])) + 1):
        block, own = vectors[rows], members[rows].toarray()
        with_all, with_own = (block @ sums).toarray(), (block @ block.T).toarray() @ own
        others_square = squares - (own * (2 * with_all - with_own)).sum(axis=0)
        cosines = np.round(
            np.where(others_square > 1e-6, with_all - with_own, 0) / np.sqrt(np.maximum(others_square, 1e-6)), 9
        )
        cosines[:, topics[rows[rows < settled]]] = 0
        cosines[rows < settled] = 0
        # Squared, so that one close match is not given up for two loose ones.
        ones, others = linear_sum_assignment(np.where(cosines > threshold, cosines**2, 0), maximize=True)
        close = cosines[ones, others] > threshold
        chosen[rows[ones[close]]], likeness[rows[ones[close]]] = others[close], cosines[ones, others][close]
    return chosen, likeness
