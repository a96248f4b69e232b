"""Equation 1: two pages are as similar as the most similar two of their anchors, by the Dice coefficient of nouns."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import lcm

import numpy as np

from webdir.directory.anchor.sparse import Numbers, dot_products, incidence

Anchor = frozenset[str]
"""The nouns of an anchor text."""
Label = frozenset[Anchor]
"""A page's anchors, which is all that the method knows of it."""

ONE = lcm(*range(1, 31))
"""Similarities are whole numbers of 1/ONE, so that sums that are equal as fractions tie."""


class Similarities:
    """The similarities above alpha among labels, which are known by their place in the list."""

    def __init__(self, labels: Sequence[Label], alpha: float) -> None:
        anchors = [sorted(anchor) for label in labels for anchor in label]
        owners = np.repeat(np.arange(len(labels)), [len(label) for label in labels])
        sizes = np.array([len(anchor) for anchor in anchors], int)
        cells, values = [], []
        for one, other, shared in _overlaps(anchors, sizes, alpha):
            dice = 2 * shared / (sizes[one] + sizes[other])
            kept = dice > alpha
            cells.append(owners[one[kept]] * len(labels) + owners[other[kept]])
            values.append(np.rint(dice[kept] * ONE).astype(np.int64))
        cell, value = np.concatenate(cells), np.concatenate(values)
        order = np.argsort(cell)
        distinct, firsts = np.unique(cell[order], return_index=True)
        self._values = np.maximum.reduceat(value[order], firsts)
        self._others = distinct % len(labels)
        self._starts = np.searchsorted(distinct, np.arange(len(labels) + 1) * len(labels)).tolist()

    def to(self, label: int) -> dict[int, int]:
        """The labels that are similar to this one, itself among them, and how similar."""
        row = slice(self._starts[label], self._starts[label + 1])
        return dict(zip(self._others[row].tolist(), self._values[row].tolist(), strict=True))


def _overlaps(anchors: list[list[str]], sizes: Numbers, alpha: float) -> Iterator[tuple[Numbers, Numbers, Numbers]]:
    """(Anchors, other anchors, nouns in common), for at least all those whose Dice coefficient exceeds alpha.

    Too many anchors share one noun to list them all. But one is enough only between short anchors;
    the others must share a couple, which few do.
    """
    singles = incidence(anchors)
    for size in np.unique(sizes):
        ones, others = np.flatnonzero(sizes == size), np.flatnonzero(2 / (size + sizes) > alpha)
        for one, other, shared in dot_products(singles[ones], singles[others]):
            yield ones[one], others[other], shared
    couples = incidence(combinations(anchor, 2) for anchor in anchors)
    for one, other, shared in dot_products(couples, couples):
        yield one, other, (1 + np.sqrt(1 + 8 * shared)) / 2  # n nouns make n(n - 1)/2 couples
