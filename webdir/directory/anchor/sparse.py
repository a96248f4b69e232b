"""Sparse matrices over rows of named features."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Numbers = NDArray[Any]

_BLOCK = 1 << 20


def incidence(rows: Iterable[Iterable[Hashable]]) -> csr_array:
    """A column for each feature, with a 1 in the rows that have it. A row's entries stay in the order given."""
    columns: dict[Hashable, int] = {}
    indices: list[int] = []
    ends = [0]
    for row in rows:
        indices += [columns.setdefault(feature, len(columns)) for feature in row]
        ends.append(len(indices))
    return csr_array((np.ones(len(indices), np.int32), indices, ends), shape=(len(ends) - 1, len(columns)))


def dot_products(left: csr_array, right: csr_array) -> Iterator[tuple[Numbers, Numbers, Numbers]]:
    """(Rows of `left`, rows of `right`, products) for the rows that share a feature, in blocks that bound memory."""
    columns = right.T.tocsr()
    work = np.cumsum(left.sign() @ np.diff(columns.indptr).astype(np.int64))
    starts = [0, *(np.flatnonzero(np.diff(work // _BLOCK)) + 1).tolist()]
    for start, end in zip(starts, [*starts[1:], len(work)], strict=True):
        block = (left[start:end] @ columns).tocoo()
        yield block.row + start, block.col, block.data
