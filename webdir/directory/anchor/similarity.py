"""Equation 1: two pages are as similar as the most similar two of their anchors, by the Dice coefficient of nouns."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import lcm

import numpy as np

from webdir.directory.anchor.sparse import Numbers, dot_products, incidence, numbering

Anchor = frozenset[str]
"""The nouns of an anchor text."""
Label = frozenset[Anchor]
"""A page's anchors, which is all that the method knows of it."""

ONE = lcm(*range(1, 23))
"""Similarities are 32-bit whole numbers of 1/ONE, so that sums that are equal as fractions tie."""


class Similarities:
    """The similarities above alpha among labels, which are known by their place in the list."""

    def __init__(self, labels: Sequence[Label], alpha: float) -> None:
        anchors = [anchor for label in labels for anchor in label]
        owners = np.repeat(np.arange(len(labels), dtype=np.int32), [len(label) for label in labels])
        counts = np.zeros(len(labels) + 1, int)
        others, values = [], []
        for one, other, dice in _similar_anchors(anchors, alpha):
            np.add.at(counts, owners[one] + 1, 1)
            others.append(owners[other])
            values.append(np.rint(dice * ONE).astype(np.int32))
        self._starts, self._others, self._values = np.cumsum(counts), np.concatenate(others), np.concatenate(values)

    def to(self, label: int) -> dict[int, int]:
        """The labels that are similar to this one, itself among them, and how similar."""
        row = slice(self._starts[label], self._starts[label + 1])
        others, values = self._others[row], self._values[row]
        best_last = values.argsort()
        return dict(zip(others[best_last].tolist(), values[best_last].tolist(), strict=True))


def _similar_anchors(anchors: list[Anchor], alpha: float) -> Iterator[tuple[Numbers, Numbers, Numbers]]:
    """(Anchors in order, other anchors, Dice coefficients), where those exceed alpha.

    Too many anchors share one noun to list them all. But one is enough only between short anchors. The others must
    share a couple, which few do. So the features are couples of nouns, and single nouns for the sizes that need them.
    """
    numbers = numbering()
    sizes = np.array([len(anchor) for anchor in anchors])
    present = np.unique(sizes).tolist()
    short = {size: [other for other in present if 2 / (size + other) > alpha] for size in present}

    def features(anchor: Anchor, is_left: bool) -> list[int]:
        couples = [one << 32 | other for one, other in combinations(sorted([numbers[noun] for noun in anchor]), 2)]
        meetings = [(len(anchor), size) if is_left else (size, len(anchor)) for size in short[len(anchor)]]
        return couples + [-1 - numbers[noun, meeting] for noun in anchor for meeting in meetings]

    matrix = incidence(features(anchor, is_left) for is_left in (True, False) for anchor in anchors)
    for one, other, product in dot_products(matrix[: len(anchors)], matrix[len(anchors) :]):
        total = sizes[one] + sizes[other]
        # n shared nouns make n(n - 1)/2 couples, or with the singles, as many as n + 1 nouns would.
        shared = (1 + np.sqrt(1 + 8 * product)) / 2 - (2 / total > alpha)
        kept = (dice := 2 * shared / total) > alpha
        yield one[kept], other[kept], dice[kept]
