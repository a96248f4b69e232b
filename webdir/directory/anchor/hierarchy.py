"""Equations 6 to 8: integrating the clusters' super- and sub-directories into trees."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import gcd

from networkx.utils import UnionFind

from webdir.directory.anchor.crowds import thin_vectors
from webdir.directory.anchor.similarity import Vector, similar_directories


@dataclass(slots=True)
class IntegratedDirectory:
    pages: set[int] = field(default_factory=set)
    parent: int | None = None
    """The parent's place in the list that `integrate` returns."""


def integrate(
    directory_pairs: Sequence[tuple[set[int], set[int]]], frequencies: Mapping[int, Mapping[str, int]], beta: float
) -> list[IntegratedDirectory]:
    """The directories that remain. `frequencies` has, for each page, how often each noun occurs in its anchors."""
    sup_vectors = thin_vectors([_vector(sup, frequencies) for sup, _ in directory_pairs])
    # Super-directories with one vector would be the first to be integrated, and always validly. They start as one.
    numbers: dict[tuple[Vector, int], int] = {}
    sups = []
    for place, vector in enumerate(sup_vectors):
        # No cosine exceeds a beta of 1, so then each stays apart.
        key = (vector, 0 if beta < 1 else place)
        sups.append(numbers.setdefault(key, len(numbers)))
    # The super-directories are numbered first, and then the sub-directories.
    vectors = [vector for vector, _ in numbers]
    vectors += [_vector(sub, frequencies) for _, sub in directory_pairs]

    forest = _Forest([None] * len(numbers) + [*sups])
    for one, other in similar_directories(vectors, len(numbers), beta):
        forest.integrate(one, other)

    places: dict[int, int] = {}
    place_of = [places.setdefault(forest.groups[number], len(places)) for number in range(len(vectors))]
    directories = [IntegratedDirectory() for _ in places]
    for (sup_pages, sub_pages), sup, sub in zip(directory_pairs, sups, place_of[len(numbers) :], strict=True):
        directories[place_of[sup]].pages |= sup_pages
        directories[sub].pages |= sub_pages
        directories[sub].parent = place_of[sup]
    return directories


def _vector(pages: set[int], frequencies: Mapping[int, Mapping[str, int]]) -> Vector:
    """Equation 6, in lowest terms, since a cosine sees only the direction."""
    weights: dict[str, int] = {}
    for page in pages:
        for noun, count in frequencies[page].items():
            weights[noun] = weights.get(noun, 0) + count
    divisor = gcd(*weights.values())
    return frozenset((noun, weight // divisor) for noun, weight in weights.items())


class _Forest:
    """Groups of integrated directories. Each has one parent at most, and none lies beneath itself."""

    def __init__(self, parents: list[int | None]) -> None:
        self._parents = parents
        self.groups = UnionFind(range(len(parents)))
        self._trees = UnionFind(range(len(parents)))
        for directory, parent in enumerate(parents):
            if parent is not None:
                self._trees.union(parent, directory)

    def integrate(self, one: int, other: int) -> None:
        """Joins their groups, unless the result would not be a forest."""
        groups, parents = self.groups, self._parents
        one, other = groups[one], groups[other]
        if one == other:
            return
        if parents[one] is None or parents[other] is None:
            # A root may join any directory but one of its own tree.
            is_valid = self._trees[one] != self._trees[other]
        else:
            is_valid = groups[parents[one]] == groups[parents[other]]
        if is_valid:
            parent = parents[other] if parents[one] is None else parents[one]
            groups.union(one, other)
            self._trees.union(one, other)
            parents[groups[one]] = parent
