"""Section III of the paper, written as it reads: every similarity worked out anew at every step, in exact fractions."""

from collections import Counter
from fractions import Fraction
from itertools import combinations

import networkx as nx


def page_similarity(label, other):
    """Equation 1."""
    return max((Fraction(2 * len(a & b), len(a) + len(b)) for a in label for b in other), default=0)


def clusters(pairs, labels, alpha, linkage):
    """Equations 2 to 5."""
    choose = {"complete": min, "max": max}[linkage]
    found = [[pair] for pair in pairs if labels[pair[0]] and labels[pair[1]]]
    while True:
        offers = []
        for k, m in combinations(range(len(found)), 2):
            sup, sub = (
                choose(page_similarity(labels[p[side]], labels[q[side]]) for p in found[k] for q in found[m])
                for side in (0, 1)
            )
            if sup > alpha and sub > alpha:
                offers.append((-(sup + sub) / 2, k, m))
        if not offers:
            return found
        _, k, m = min(offers)
        found[k] = sorted(found[k] + found.pop(m))


def squared_cosine(x, y):
    """Equation 7, squared to keep it a fraction."""
    return Fraction(
        sum(x[noun] * y[noun] for noun in x) ** 2, sum(w * w for w in x.values()) * sum(w * w for w in y.values())
    )


def hierarchy(directory_pairs, frequencies, beta):
    """Equations 6 to 8. Returns each directory's pages with the pages of its ancestors, outermost first."""
    count = len(directory_pairs)
    pages = [sup for sup, _ in directory_pairs] + [sub for _, sub in directory_pairs]
    vectors = [sum((Counter(frequencies[page]) for page in directory), Counter()) for directory in pages]

    def rank(i):
        """For ties: super-directories before sub-directories, and those with one vector where the first of them is."""
        return i if i >= count else next(j for j in range(count) if squared_cosine(vectors[i], vectors[j]) == 1)

    def structure(groups):
        graph = nx.DiGraph()
        graph.add_edges_from((groups[i], groups[count + i]) for i in range(count))
        return graph

    offers = [
        (-cosine, rank(i) != rank(j), *sorted((rank(i), rank(j))), i, j)
        for i in range(count)
        for j in range(i + 1, 2 * count)
        if (cosine := squared_cosine(vectors[i], vectors[j])) > beta**2
    ]
    groups = list(range(2 * count))
    for *_, i, j in sorted(offers):
        tried = [groups[i] if group == groups[j] else group for group in groups]
        graph = structure(tried)
        if nx.is_directed_acyclic_graph(graph) and all(parents <= 1 for _, parents in graph.in_degree):
            groups = tried

    graph = structure(groups)

    def path(group):
        own = sorted({page for i, directory in enumerate(pages) if groups[i] == group for page in directory})
        return [*(above for parent in graph.predecessors(group) for above in path(parent)), own]

    return sorted(map(path, graph))


def name(anchors):
    """Equations 9 and 10, for anchors whose morphemes are separated by spaces."""

    def cover(run, text):
        common = (Counter(run) & Counter(text.split())).total()
        return Fraction(common, len(text.split())) if len(run) <= common else 0

    candidates = [
        words[start : start + length]
        for words in (text.split() for text in sorted(anchors, key=lambda text: -anchors[text]))
        for length in range(len(words), 0, -1)
        for start in range(len(words) - length + 1)
    ]
    every = list(Counter(anchors).elements())
    return " ".join(max(candidates, key=lambda run: sum(cover(run, text) for text in every) / len(every)))
