"""Sections and labels as vectors, so that they can be compared without knowing their language."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from webdir.analysis.sections.section import Content, Label, LabelSource, SiteSections
from webdir.text.label_terms import sources, terms
from webdir.text.words import JAPANESE

COLUMNS = 1 << 18
"""A term's column is its hash, so a site's vectors need nothing from any other site."""
MINOR_WORD = 0.25
"""What a filler or a word of the site's own name counts, against 1 for any other word."""
BODY_LENGTH = 500

_JAPANESE_PAIR = re.compile(rf"(?=([{JAPANESE}]{{2}}))")
_STEM = re.compile(rf"\b[^\W\d_{JAPANESE}]{{3,5}}")

Floats = NDArray[np.float32]
Numbers = NDArray[np.intp]
Bag = Iterable[tuple[Sequence[int], float]]
"""Runs of the hashes of terms, each run with the weight of its terms."""


class Vectors(NamedTuple):
    """Each has a row for each section."""

    labels: sparse.csr_array
    addresses: sparse.csr_array
    texts: sparse.csr_array
    meanings: sparse.csr_array
    """Without embeddings it has no columns."""

    def rows(self, numbers: Numbers) -> "Vectors":
        """Stored by column, which makes them quick to compare with."""
        return Vectors(*(space[numbers].tocsc() for space in self))

    def likeness(self, others: "Vectors") -> tuple[Floats, Floats]:
        """From 0 to 1, with a column for each of the others: all in all, and by the text alone."""
        labels, address, text, meaning = ((own @ their.T).toarray() for own, their in zip(self, others, strict=True))
        meaning = np.maximum(meaning, 0) ** 2
        return 0.45 * np.maximum(labels, meaning) + 0.2 * np.maximum(address, labels) + 0.35 * text, text


def term_counts(site: SiteSections) -> list[sparse.csr_array]:
    """Of labels, addresses and texts. The URL stands apart, since it is often in English where the labels are not."""
    labels, addresses = [], []
    for section in site.sections:
        foreign = [one for one in section.labels if one.source in (LabelSource.URL, LabelSource.TRANSLATED_TITLE)]
        labels.append(spelling(section.labels, site.language, site.own_words))
        addresses.append(spelling(foreign, "en", site.own_words))
    return [counted(labels), counted(addresses), counted(map(_text, site.contents())).sqrt()]


def spelling(labels: Iterable[Label], language: str, own_words: frozenset[str] = frozenset()) -> Bag:
    """The words of the labels, and their character n-grams."""
    for label in labels:
        words, minor, _, _ = terms(label.text, language)
        for word in (*words, *sources(label.text)):
            weight = MINOR_WORD if len(words) > 1 and (word in minor or word in own_words) else 1
            grams = _grams(word)
            yield grams, label.weight * weight / (len(grams) * len(words or word)) ** 0.5


@lru_cache(maxsize=1 << 14)
def _grams(word: str) -> list[int]:
    padded = f" {word} "
    parts = _JAPANESE_PAIR.findall(word) or [padded[start : start + 4] for start in range(len(word) - 1)]
    return _hashed([padded, *parts])


def _hashed(run: Iterable[str]) -> list[int]:
    return list(map(crc32, map(str.encode, run)))


def _text(content: Content | None) -> Bag:
    if content:
        yield from wording(" ".join([*content.headings[:8], content.text[:BODY_LENGTH]]))
        # A list of documents is like another list of documents, whatever their titles.
        yield _hashed(f"<{kind}>" for kind in content.link_kinds), 1


def wording(text: str) -> Bag:
    """Pairs of Japanese characters, and the first five letters of other words: sponsor, sponsorship, sponsoring."""
    pairs = [] if text.isascii() else _JAPANESE_PAIR.findall(text)
    return [(_hashed(_STEM.findall(text.lower()) + pairs), 1)]


def counted(bags: Iterable[Bag]) -> sparse.csr_array:
    hashes, weights, starts = list[int](), list[float](), [0]
    for bag in bags:
        for run, weight in bag:
            hashes += run
            weights += [weight] * len(run)
        starts.append(len(hashes))
    columns = (np.array(hashes, int) % COLUMNS).astype(np.int32)
    counts = sparse.csr_array((weights, columns, np.array(starts, np.int32)), (len(starts) - 1, COLUMNS), np.float32)
    counts.sum_duplicates()
    return counts


def rarity(counts: Sequence[sparse.csr_array]) -> Floats:
    """The weight of each term: the fewer of these rows have it, the more."""
    rows = sum(each.shape[0] for each in counts)
    users = np.bincount(np.concatenate([each.indices for each in counts]), minlength=COLUMNS)
    return np.asarray(np.log(1 + rows / np.maximum(users, max(2, rows / 100))), np.float32)


def weighted(counts: sparse.csr_array, weights: Floats) -> sparse.csr_array:
    """With rows of length 1."""
    values, sizes = counts.data * weights[counts.indices], np.diff(counts.indptr)
    values /= np.repeat(np.sqrt(by_group(np.add, values[None] ** 2, sizes)[0]), sizes)
    return sparse.csr_array((values, counts.indices, counts.indptr), counts.shape)


def by_group(operation: np.ufunc, grid: Floats, sizes: Numbers) -> Floats:
    """Reduce runs of columns, of the given sizes, to one column each. An empty run gives zeros.

    >>> by_group(np.add, np.array([[1, 2, 3]]), np.array([2, 0, 1]))
    array([[3., 0., 3.]], dtype=float32)
    """
    reduced = np.zeros((len(grid), len(sizes)), np.float32)
    if sizes.any():
        reduced[:, sizes > 0] = operation.reduceat(grid, (np.cumsum(sizes) - sizes)[sizes > 0], axis=1)
    return reduced
