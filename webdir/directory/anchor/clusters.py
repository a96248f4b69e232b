"""Equations 2 to 5: clustering the page pairs whose super-pages are similar and whose sub-pages are too."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from networkx.utils import UnionFind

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
    members = []
    for cluster in clusters:
        members.append(sorted(pair for kind in cluster for pair in kinds[kind]))
    return sorted(members)


@dataclass(slots=True, eq=False)
class _Cluster:
    number: int
    kinds: list[Pair]
    """The index has the cluster under the first of these."""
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
            at_most = (firsts[first] + seconds[second], -other.number)
            if at_most <= best or other is cluster:
                continue
            least_sup = min([sups.get(label, 0) for label, _ in other.kinds])
            least_sub = min([subs.get(label, 0) for _, label in other.kinds])
            score = (least_sup + least_sub, -other.number)
            if least_sup and least_sub and score > best:
                nearest, best = other, score
    return nearest


def _least(one: dict[int, int], other: dict[int, int]) -> dict[int, int]:
    if one is other:
        return one
    return {label: min(one[label], other[label]) for label in one.keys() & other.keys()}


def _max_linkage(kinds: list[Pair], similarities: Similarities) -> list[list[Pair]]:
    """Equations 4 and 5 as printed. Merging never takes a cluster further from a third, so order does not matter."""
    similar_to = lru_cache(maxsize=1 << 12)(similarities.to)
    joined = UnionFind(kinds)
    grown = set(kinds)
    while grown:
        # A cluster is known by its root in `joined`. For super-pages and for sub-pages: which clusters have a label.
        members: dict[Pair, list[Pair]] = defaultdict(list)
        holders: tuple[dict[int, set[Pair]], ...] = defaultdict(set), defaultdict(set)
        for kind in kinds:
            root = joined[kind]
            members[root].append(kind)
            holders[0][kind[0]].add(root)
            holders[1][kind[1]].add(root)
        merged = []
        for root in grown:
            by_sup = _holders_of_similar({sup for sup, _ in members[root]}, holders[0], similar_to)
            by_sub = _holders_of_similar({sub for _, sub in members[root]}, holders[1], similar_to)
            few, many = sorted((by_sup, by_sub), key=lambda sets: sum(map(len, sets)))
            candidates = set().union(*few)
            similar = set().union(*(candidates & held for held in many))
            if len(similar) > 1:
                joined.union(*similar)
                merged.append(root)
        grown = {joined[root] for root in merged}
    return [list(cluster) for cluster in joined.to_sets()]


def _holders_of_similar(
    labels: set[int], holders: dict[int, set[Pair]], similar_to: Callable[[int], dict[int, int]]
) -> list[set[Pair]]:
    """For each label that is similar to one of `labels`, the clusters that have it."""
    similar: set[int] = set()
    for label in labels:
        similar.update(similar_to(label))
    return [holders[label] for label in holders.keys() & similar]
