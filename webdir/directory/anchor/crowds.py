"""The one departure from the paper, which keeps the work linear.

Thousands of pages that are all alike ("Seminar report: ...", or every post linked as "Comments") would each be compared
with each, only to end up together. So the members of such a crowd are described by what they have in common, and count
as one.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from webdir.directory.anchor.similarity import Anchor, Label, Vector

CROWD = 200
"""More than this many different things that are all alike make a crowd."""


def thin_labels(labels: Sequence[Label], alpha: float) -> list[Label]:
    """Cuts a crowd of anchors down to the nouns that they share, and a crowd of labels to the anchor."""
    cores = _anchor_cores({anchor for label in labels for anchor in label}, alpha)
    thinned = []
    for label in labels:
        thinned.append(frozenset(cores.get(anchor, anchor) for anchor in label))
    holders = Counter(anchor for label in set(thinned) for anchor in label)
    crowded = {anchor for anchor, count in holders.items() if count > CROWD}
    return [label & crowded or label for label in thinned]


def _anchor_cores(anchors: set[Anchor], alpha: float) -> dict[Anchor, Anchor]:
    holders = Counter(noun for anchor in anchors for noun in anchor)
    common = {noun for noun, count in holders.items() if count > CROWD}
    # An anchor's core is its common nouns. If a core is more than alpha of two anchors, they are similar anyway.
    cores = {}
    for anchor in anchors:
        core = anchor & common
        if len(core) / len(anchor) > alpha:
            cores[anchor] = core
    sizes = Counter(cores.values())
    return {anchor: core for anchor, core in cores.items() if sizes[core] > CROWD}


def thin_vectors(vectors: Sequence[Vector]) -> list[Vector]:
    """Gives a crowd of directories with the same leading nouns one vector, their sum."""
    by_leaders: dict[frozenset[str], list[Vector]] = defaultdict(list)
    for vector in set(vectors):
        top = max(weight for _, weight in vector)
        leaders = frozenset(noun for noun, weight in vector if 2 * weight > top)
        by_leaders[leaders].append(vector)
    sums: dict[Vector, Vector] = {}
    for crowd in by_leaders.values():
        if len(crowd) > CROWD:
            total: Counter[str] = Counter()
            for vector in crowd:
                total.update(dict(vector))
            sums |= dict.fromkeys(crowd, frozenset(total.items()))
    return [sums.get(vector, vector) for vector in vectors]
