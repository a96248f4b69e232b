"""The one departure from the paper, which keeps the work linear.

Thousands of pages that are all alike ("Seminar report: ...", or every post linked as "Comments") would each be compared
with each, only to end up together. So the members of such a crowd are described by what they have in common, and count
as one.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from webdir.directory.anchor.similarity import Anchor, Label

CROWD = 200
"""More than this many different things that are all alike make a crowd."""

Vector = frozenset[tuple[str, int]]
"""Nouns with their weights."""


def thin_labels(labels: Sequence[Label], alpha: float) -> list[Label]:
    """Cuts a crowd of anchors down to the nouns that they share, and a crowd of labels to the anchor."""
    cores = _anchor_cores({anchor for label in labels for anchor in label}, alpha)
    labels = [frozenset(cores.get(anchor, anchor) for anchor in label) for label in labels]
    holders = Counter(anchor for label in set(labels) for anchor in label)
    crowded = {anchor for anchor, count in holders.items() if count > CROWD}
    return [label & crowded or label for label in labels]


def _anchor_cores(anchors: set[Anchor], alpha: float) -> dict[Anchor, Anchor]:
    holders = Counter(noun for anchor in anchors for noun in anchor)
    common = {noun for noun, count in holders.items() if count > CROWD}
    # Two anchors that are each more than alpha core are more than alpha similar.
    cores = {anchor: core for anchor in anchors if len(core := anchor & common) / len(anchor) > alpha}
    sizes = Counter(cores.values())
    return {anchor: core for anchor, core in cores.items() if sizes[core] > CROWD}


def thin_vectors(vectors: Sequence[Vector]) -> list[Vector]:
    """Gives a crowd of directories with the same leading nouns one vector, their sum."""
    by_leaders: dict[frozenset[str], list[Vector]] = defaultdict(list)
    for vector in set(vectors):
        top = max(weight for _, weight in vector)
        by_leaders[frozenset(noun for noun, weight in vector if 2 * weight > top)].append(vector)
    sums: dict[Vector, Vector] = {}
    for crowd in by_leaders.values():
        if len(crowd) > CROWD:
            total: Counter[str] = Counter()
            for vector in crowd:
                total.update(dict(vector))
            sums |= dict.fromkeys(crowd, frozenset(total.items()))
    return [sums.get(vector, vector) for vector in vectors]
