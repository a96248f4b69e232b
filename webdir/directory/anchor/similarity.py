"""Equations 1 and 7: how similar two pages are, and two directories.

Comparing everything with everything would take too long. Sparse matrices find the few that have something in common.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations, count
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Anchor = frozenset[str]
"""The nouns of an anchor text."""
Label = frozenset[Anchor]
"""A page's anchors, which is all that the method knows of it."""
Vector = frozenset[tuple[str, int]]
"""A directory's nouns, with their weights."""
Numbers = NDArray[Any]

ONE = lcm(*range(1, 23))
"""Similarities are 32-bit whole numbers of 1/ONE, so that sums that are equal as fractions tie."""

_SLACK = 1e-9  # so that a rounding error lengthens a prefix, and never shortens it
_COSINE_DIGITS = 12  # so that rounding errors break no tie and cross no threshold
_PAIRS_PER_BATCH = 1 << 14
_PRODUCTS_PER_BLOCK = 1 << 19


class Similarities:
    """Equation 1: two pages are as similar as their most similar two anchors, by the Dice coefficient of nouns.

    Only similarities above alpha are kept. A label is known by its place in the list.
    """

    def __init__(self, labels: Sequence[Label], alpha: float) -> None:
        anchors = [anchor for label in labels for anchor in label]
        owners = np.repeat(np.arange(len(labels), dtype=np.int32), [len(label) for label in labels])
        counts = np.zeros(len(labels) + 1, int)
        others, values = [], []
        for one, other, dice in _similar_anchors(anchors, alpha):
            np.add.at(counts, owners[one] + 1, 1)
            others.append(owners[other])
            values.append(np.rint(dice * ONE).astype(np.int32))
        self._starts = np.cumsum(counts)
        self._others = np.concatenate(others)
        self._values = np.concatenate(values)

    def to(self, label: int) -> dict[int, int]:
        """The labels that are similar to this one, itself among them, and how similar."""
        row = slice(self._starts[label], self._starts[label + 1])
        others, values = self._others[row], self._values[row]
        best_last = values.argsort()
        return dict(zip(others[best_last].tolist(), values[best_last].tolist(), strict=True))


def _similar_anchors(anchors: list[Anchor], alpha: float) -> Iterator[tuple[Numbers, Numbers, Numbers]]:
    """(Anchors in order, other anchors, Dice coefficients), where those exceed alpha.

    Too many anchors share one noun to compare them all. One shared noun is enough only between short anchors. Longer
    ones must share two, and two of their rarest nouns at that (a prefix filter), which few do.
    """
    holders = Counter(noun for anchor in anchors for noun in anchor)
    rarity = {noun: rank for rank, noun in enumerate(sorted(holders, key=holders.__getitem__))}
    ranked = [sorted(map(rarity.__getitem__, anchor)) for anchor in anchors]
    sizes = np.array([len(anchor) for anchor in anchors])
    present = np.unique(sizes).tolist()
    # For each size of anchor, the sizes of those with which one shared noun is enough.
    short: dict[int, list[int]] = {}
    for size in present:
        short[size] = [other for other in present if 2 / (size + other) > alpha]
    numbers = _numbering()

    def couples(nouns: list[int], share: float, tag: int) -> list[int]:
        """Keys for two nouns each. An anchor with more than `share` of the nouns, and two at least, has one of them."""
        rarest = nouns[: len(nouns) + 1 - int(share * len(nouns) - _SLACK)]
        return [one << 32 | other << 1 | tag for one, other in combinations(rarest, 2)]

    def keys(nouns: list[int], is_left: bool) -> list[int]:
        """Two anchors are compared if one has a key on the left that the other has on the right."""
        meetings = [(len(nouns), size) if is_left else (size, len(nouns)) for size in short[len(nouns)]]
        singles = [-1 - numbers[noun, meeting] for noun in nouns for meeting in meetings]
        return singles + couples(nouns, alpha, is_left) + couples(nouns, alpha / (2 - alpha), not is_left)

    matrix = _incidence(keys(nouns, is_left) for is_left in (True, False) for nouns in ranked)
    by_noun = _incidence(ranked)
    for one, other, _ in _dot_products(matrix[: len(anchors)], matrix[len(anchors) :]):
        dice = 2 * by_noun[one].multiply(by_noun[other]).sum(axis=1) / (sizes[one] + sizes[other])
        kept = dice > alpha
        yield one[kept], other[kept], dice[kept]


def similar_directories(vectors: list[Vector], sups: int, beta: float) -> Iterator[tuple[int, int]]:
    """Equation 7: each of the first `sups` directories with each later one whose cosine exceeds beta, highest first."""
    numbers = _numbering()
    matrix = _incidence((numbers[noun] for noun, _ in vector) for vector in vectors)
    matrix.data = np.array([weight for vector in vectors for _, weight in vector], float)
    squares = matrix.power(2).sum(axis=1)
    found = []
    for one, other, product in _dot_products(matrix[:sups], matrix):
        cosine = np.round(product / np.sqrt(squares[one] * squares[other]), _COSINE_DIGITS)
        kept = (cosine > beta) & (one < other)
        found.append((one[kept], other[kept], cosine[kept]))
    ones, others, cosines = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((others, ones, -cosines))
    for batch in np.split(order, range(_PAIRS_PER_BATCH, len(order), _PAIRS_PER_BATCH)):
        yield from zip(ones[batch].tolist(), others[batch].tolist(), strict=True)


def _incidence(rows: Iterable[Iterable[int]]) -> csr_array:
    """A column for each feature, with a 1 in the rows that have it. A row's entries stay in the order given."""
    features, ends = array("q"), [0]
    for row in rows:
        features.extend(row)
        ends.append(len(features))
    columns, indices = np.unique(features, return_inverse=True)
    return csr_array((np.ones(len(indices), np.int32), indices, ends), shape=(len(ends) - 1, len(columns)))


def _numbering() -> defaultdict[Hashable, int]:
    """Gives each new key the next number."""
    return defaultdict(count().__next__)


def _dot_products(left: csr_array, right: csr_array) -> Iterator[tuple[Numbers, Numbers, Numbers]]:
    """(Rows of `left`, rows of `right`, products) where they share a feature, by row, in blocks that bound memory."""
    columns = right.T.tocsr()
    work = np.cumsum(left.sign() @ np.diff(columns.indptr).astype(np.int64))
    starts = [0, *(np.flatnonzero(np.diff(work // _PRODUCTS_PER_BLOCK)) + 1).tolist()]
    for start, end in zip(starts, [*starts[1:], len(work)], strict=True):
        block = (left[start:end] @ columns).tocoo()
        yield block.row + start, block.col, block.data
