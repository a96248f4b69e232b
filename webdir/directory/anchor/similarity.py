"""Equation 1: two pages are as similar as the most similar two of their anchors, by the Dice coefficient of nouns."""

from collections import Counter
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

_SLACK = 1e-9  # so that a rounding error lengthens a prefix, and never shortens it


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

    Too many anchors share one noun to compare them all. But one is enough only between short anchors. The others must
    share a couple, and one among their rarest nouns at that (a prefix filter), which few do.
    """
    holders = Counter(noun for anchor in anchors for noun in anchor)
    rarity = {noun: rank for rank, noun in enumerate(sorted(holders, key=holders.__getitem__))}
    ranked = [sorted(map(rarity.__getitem__, anchor)) for anchor in anchors]
    sizes = np.array([len(anchor) for anchor in anchors])
    present = np.unique(sizes).tolist()
    short = {size: [other for other in present if 2 / (size + other) > alpha] for size in present}
    numbers = numbering()

    def couples(nouns: list[int], share: float, tag: int) -> list[int]:
        """Whoever has more than `share` of the nouns, and two at least, has one of these couples."""
        rarest = nouns[: len(nouns) + 1 - int(share * len(nouns) - _SLACK)]
        return [one << 32 | other << 1 | tag for one, other in combinations(rarest, 2)]

    def keys(nouns: list[int], is_left: bool) -> list[int]:
        """A key on the left meets the same key on the right: the smaller anchor's meet the larger one's."""
        meetings = [(len(nouns), size) if is_left else (size, len(nouns)) for size in short[len(nouns)]]
        singles = [-1 - numbers[noun, meeting] for noun in nouns for meeting in meetings]
        return singles + couples(nouns, alpha, is_left) + couples(nouns, alpha / (2 - alpha), not is_left)

    matrix = incidence(keys(nouns, is_left) for is_left in (True, False) for nouns in ranked)
    by_noun = incidence(ranked)
    for one, other, _ in dot_products(matrix[: len(anchors)], matrix[len(anchors) :]):
        dice = 2 * by_noun[one].multiply(by_noun[other]).sum(axis=1) / (sizes[one] + sizes[other])
        kept = dice > alpha
        yield one[kept], other[kept], dice[kept]
