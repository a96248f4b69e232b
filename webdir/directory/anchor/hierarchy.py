"""Equations 6 to 8: integrating the clusters' super- and sub-directories into trees."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import gcd

import numpy as np

from webdir.directory.anchor.crowds import Vector, thin_vectors
from webdir.directory.anchor.sparse import dot_products, incidence, numbering

_DIGITS = 12  # of a cosine, so that rounding errors break no tie and cross no threshold
_BATCH = 1 << 14


@dataclass(slots=True)
class Integrated:
    pages: set[int] = field(default_factory=set)
    parent: int | None = None
    """Its place in the same list."""


def integrate(
    directory_pairs: Sequence[tuple[set[int], set[int]]], frequencies: Mapping[int, Mapping[str, int]], beta: float
) -> list[Integrated]:
    """The directories that remain. `frequencies` has, for each page, how often each noun occurs in its anchors."""
    sup_vectors = thin_vectors([_vector(sup, frequencies) for sup, _ in directory_pairs])
    # Super-directories with one vector would be the first to be integrated, and always validly. They start as one.
    numbers: dict[tuple[Vector, int], int] = {}
    sups = [numbers.setdefault((vector, 0 if beta < 1 else n), len(numbers)) for n, vector in enumerate(sup_vectors)]
    vectors = [vector for vector, _ in numbers] + [_vector(sub, frequencies) for _, sub in directory_pairs]

    forest = _Forest([None] * len(numbers) + [*sups])
    for one, other in _most_similar_first(vectors, len(numbers), beta):
        forest.integrate(one, other)

    places: dict[int, int] = {}
    place_of = [places.setdefault(forest.group(number), len(places)) for number in range(len(vectors))]
    directories = [Integrated() for _ in places]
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


def _most_similar_first(vectors: list[Vector], sups: int, beta: float) -> Iterator[tuple[int, int]]:
    """Equation 7: each of the first `sups` directories with each later one, where the cosine exceeds beta."""
    numbers = numbering()
    matrix = incidence((numbers[noun] for noun, _ in vector) for vector in vectors)
    matrix.data = np.array([weight for vector in vectors for _, weight in vector], float)
    squares = matrix.power(2).sum(axis=1)
    found = []
    for one, other, product in dot_products(matrix[:sups], matrix):
        cosine = np.round(product / np.sqrt(squares[one] * squares[other]), _DIGITS)
        kept = (cosine > beta) & (one < other)
        found.append((one[kept], other[kept], cosine[kept]))
    ones, others, cosines = map(np.concatenate, zip(*found, strict=True))
    order = np.lexsort((others, ones, -cosines))
    for batch in np.split(order, range(_BATCH, len(order), _BATCH)):
        yield from zip(ones[batch].tolist(), others[batch].tolist(), strict=True)


class _Forest:
    """Groups of integrated directories. Each has one parent at most, and none lies beneath itself."""

    def __init__(self, parents: list[int | None]) -> None:
        self._parents = parents
        self._groups = list(range(len(parents)))

    def group(self, directory: int) -> int:
        groups = self._groups
        while groups[directory] != directory:
            groups[directory] = groups[groups[directory]]
            directory = groups[directory]
        return directory

    def integrate(self, one: int, other: int) -> None:
        """Joins their groups, unless the result would not be a forest."""
        one, other = self.group(one), self.group(other)
        if one == other:
            return
        if self._parents[one] is None:
            one, other = other, one
        is_valid = (
            self._root(one) != other if self._parents[other] is None else self._parent(one) == self._parent(other)
        )
        if is_valid:
            self._groups[other] = one

    def _parent(self, group: int) -> int | None:
        parent = self._parents[group]
        return None if parent is None else self.group(parent)

    def _root(self, group: int) -> int:
        while (parent := self._parent(group)) is not None:
            group = parent
        return group
