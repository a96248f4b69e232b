"""Equations 2 to 5: clustering the page pairs whose super-pages are similar and whose sub-pages are too."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from scipy.cluster.hierarchy import DisjointSet

from webdir.directory.anchor.crowds import thin_labels
from webdir.directory.anchor.similarity import Label, Similarities

Pair = tuple[int, int]
"""The numbers of a super-page and a sub-page, or of their labels."""


def cluster_pairs(pairs: Sequence[Pair], labels: Sequence[Label], alpha: float, linkage: str) -> list[list[Pair]]:
    """The clusters, in the order of their first pairs. `labels` has each page's; a page without nouns is left out."""
    labels = thin_labels(labels, alpha)
    numbers: dict[Label, int] = {}
    number_of = [numbers.setdefault(label, len(numbers)) for label in labels]
    pairs = [(sup, sub) for sup, sub in pairs if labels[sup] and labels[sub]]
    if alpha >= 1 or not pairs:
        return [[pair] for pair in pairs]
    # Pairs with the same two labels always end up together, so only the kinds of pair are clustered.
    kinds: dict[Pair, list[Pair]] = defaultdict(list)
    for sup, sub in pairs:
        kinds[number_of[sup], number_of[sub]].append((sup, sub))
    link = _complete_linkage if linkage == "complete" else _max_linkage
    clusters = link(list(kinds), Similarities(list(numbers), alpha))
    return sorted(sorted(pair for kind in cluster for pair in kinds[kind]) for cluster in clusters)


@dataclass(slots=True, eq=False)
class _Cluster:
    number: int
    kinds: list[Pair]
    """It is filed under the first."""
    near: tuple[dict[int, int], dict[int, int]] | None = None
    """The labels similar to all of its super-pages, and to all of its sub-pages, each with the least similarity."""


_Index = dict[int, dict[int, _Cluster]]
"""Clusters by the label on one side of their first pair, and then by that on the other."""


def _complete_linkage(kinds: list[Pair], similarities: Similarities) -> Iterator[list[Pair]]:
    """By nearest-neighbour chains, which need no table of all the similarities.

    Merging never brings a cluster nearer to a third. So two that are each other's nearest can be merged at once,
    with the same result as always merging the best two of all.
    """
    similar_to = lru_cache(maxsize=1 << 12)(similarities.to)
    clusters = [_Cluster(number, [kind]) for number, kind in enumerate(kinds)]
    unfinished: tuple[_Index, _Index] = defaultdict(dict), defaultdict(dict)
    for (sup, sub), cluster in zip(kinds, clusters, strict=True):
        unfinished[0][sup][sub] = unfinished[1][sub][sup] = cluster

    def near(cluster: _Cluster) -> tuple[dict[int, int], dict[int, int]]:
        return cluster.near or (similar_to(cluster.kinds[0][0]), similar_to(cluster.kinds[0][1]))

    def retire(cluster: _Cluster) -> list[Pair]:
        members, cluster.kinds, cluster.near = cluster.kinds, [], None
        sup, sub = members[0]
        del unfinished[0][sup][sub], unfinished[1][sub][sup]
        return members

    for start in clusters:
        chain: list[_Cluster] = []
        while start.kinds:
            chain = chain or [start]
            nearest = _nearest(chain[-1], near(chain[-1]), unfinished)
            if nearest is None:
                yield retire(chain.pop())
            elif len(chain) > 1 and nearest is chain[-2]:
                kept, other = sorted((chain.pop(), chain.pop()), key=lambda cluster: cluster.number)
                (sups, subs), (other_sups, other_subs) = near(kept), near(other)
                kept.near = _least(sups, other_sups), _least(subs, other_subs)
                kept.kinds += retire(other)
            else:
                chain.append(nearest)


def _nearest(
    cluster: _Cluster, near: tuple[dict[int, int], dict[int, int]], unfinished: tuple[_Index, _Index]
) -> _Cluster | None:
    nearest, best = None, (0, 0)
    sups, subs = near
    side = len(subs) < len(sups)  # begin with the rarer label: a thousand sites have a page like "News"
    index, firsts, seconds = unfinished[side], near[side], near[not side]
    for first in index.keys() & firsts.keys():
        by_second = index[first]
        # An intersection walks its smaller side, so neither a menu nor a page with thousands of links is walked whole.
        for second in by_second.keys() & seconds.keys():
            other = by_second[second]
            if (firsts[first] + seconds[second], -other.number) > best and other is not cluster:
                least_sup = min([sups.get(label, 0) for label, _ in other.kinds])
                least_sub = min([subs.get(label, 0) for _, label in other.kinds])
                if least_sup and least_sub and (score := (least_sup + least_sub, -other.number)) > best:
                    nearest, best = other, score
    return nearest


def _least(one: dict[int, int], other: dict[int, int]) -> dict[int, int]:
    return one if one is other else {label: min(one[label], other[label]) for label in one.keys() & other.keys()}


def _max_linkage(kinds: list[Pair], similarities: Similarities) -> list[list[Pair]]:
    """Equations 4 and 5 as printed. Merging never takes a cluster further from a third, so order does not matter."""
    similar_to = lru_cache(maxsize=1 << 12)(similarities.to)
    joined = DisjointSet(kinds)
    grown = set(kinds)
    while grown:
        clusters = {joined[next(iter(members))]: members for members in joined.subsets()}
        holders: list[dict[int, set[Pair]]] = [defaultdict(set), defaultdict(set)]
        for root, members in clusters.items():
            for sup, sub in members:
                holders[0][sup].add(root)
                holders[1][sub].add(root)
        merged = []
        for root in grown:
            near = [
                {label for own in {kind[side] for kind in clusters[root]} for label in similar_to(own)}
                for side in (0, 1)
            ]
            few, many = sorted(
                ([holders[side][label] for label in holders[side].keys() & near[side]] for side in (0, 1)),
                key=lambda sets: sum(map(len, sets)),
            )
            candidates = set().union(*few)
            merged += [root for held in many for other in candidates & held if joined.merge(root, other)]
        grown = {joined[root] for root in merged}
    return [list(members) for members in joined.subsets()]
