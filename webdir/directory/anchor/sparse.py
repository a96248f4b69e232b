"""Sparse matrices over rows of numbered features."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Numbers = NDArray[Any]

_BLOCK = 1 << 19


def incidence(rows: Iterable[Iterable[int]]) -> csr_array:
    """A column for each feature, with a 1 in the rows that have it. A row's entries stay in the order given."""
    features, ends = array("q"), [0]
    for row in rows:
        features.extend(row)
        ends.append(len(features))
    columns, indices = np.unique(features, return_inverse=True)
    return csr_array((np.ones(len(indices), np.int32), indices, ends), shape=(len(ends) - 1, len(columns)))


def numbering() -> defaultdict[Hashable, int]:
    """Gives each new key the next number."""
    return defaultdict(count().__next__)


def dot_products(left: csr_array, right: csr_array) -> Iterator[tuple[Numbers, Numbers, Numbers]]:
    """(Rows of `left`, rows of `right`, products) where they share a feature, by row, in blocks that bound memory."""
    columns = right.T.tocsr()
    work = np.cumsum(left.sign() @ np.diff(columns.indptr).astype(np.int64))
    starts = [0, *(np.flatnonzero(np.diff(work // _BLOCK)) + 1).tolist()]
    for start, end in zip(starts, [*starts[1:], len(work)], strict=True):
        block = (left[start:end] @ columns).tocoo()
        yield block.row + start, block.col, block.data
