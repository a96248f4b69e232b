"""Walking a tree of any kind of node."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


def preorder(roots: Sequence[T], children: Callable[[T], Sequence[T]]) -> Iterator[tuple[T, int]]:
    """Every node with its depth. It does not recurse, since a chain of "next" links makes a very deep tree."""
    stack = [(root, 0) for root in reversed(roots)]
    while stack:
        node, depth = stack.pop()
        yield node, depth
        stack += [(child, depth + 1) for child in reversed(children(node))]
