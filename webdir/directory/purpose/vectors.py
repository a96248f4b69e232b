"""Sections and labels as vectors, so that they can be compared without knowing their language."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from webdir.analysis.sections.section import LabelSource, Section, SiteSections
from webdir.directory.purpose.linkage import Numbers
from webdir.text.label_terms import sources, terms
from webdir.text.words import JAPANESE

MINOR_WORD = 0.25
"""What a filler or a word of the site's own name counts, against 1 for any other word."""
BODY_LENGTH = 500
EMBEDDED_SECTIONS = 40
BLOCK = 2000
"""How many rows are worked on at once."""

_JAPANESE = re.compile(f"[{JAPANESE}]")
_JAPANESE_PAIR = re.compile(rf"(?=([{JAPANESE}]{{2}}))")
_STEM = re.compile(rf"\b[^\W\d_{JAPANESE}]{{3,5}}")
_ASCII_STEM = re.compile(r"\b[a-z]{3,5}", re.ASCII)  # twice as fast

Floats = NDArray[np.float32]
Bag = Mapping[str, float]
Embed = Callable[[Sequence[str]], Floats]
"""Gives each text a row of length 1, such that texts of like meaning lie close together."""


class Bags:
    """Gathers the rows of a matrix that has a column for each term."""

    def __init__(self, bags: Iterable[Bag] = ()) -> None:
        self._columns: dict[str, int] = defaultdict(count().__next__)
        self._indices, self._values, self._starts = array("i"), array("f"), array("i", [0])
        for bag in bags:
            self.add(bag)

    def add(self, bag: Bag) -> None:
        self._indices.extend(map(self._columns.__getitem__, bag))
        self._values.extend(bag.values())
        self._starts.append(len(self._indices))

    def matrix(self) -> sparse.csr_array:
        parts = np.asarray(self._values), np.asarray(self._indices), np.asarray(self._starts)
        return sparse.csr_array(parts, (len(self._starts) - 1, len(self._columns)))

    def spelled(self) -> sparse.csr_array:
        """With each word spread over its character n-grams."""
        return self.matrix() @ Bags(map(_gram_bag, self._columns)).matrix()


def _gram_bag(word: str) -> Bag:
    if _JAPANESE.match(word):
        grams = [f"{word} ", *(word[start : start + 2] for start in range(len(word) - 1))]
    else:
        grams = [f" {word} ", *(f" {word} "[start : start + 4] for start in range(len(word) - 1))]
    return {gram: times / len(grams) ** 0.5 for gram, times in Counter(grams).items()}


def label_bag(labels: Iterable[tuple[str, float]], language: str, own_words: frozenset[str] = frozenset()) -> Bag:
    """The words of texts that each come with a weight."""
    bag: dict[str, float] = defaultdict(float)
    for text, trust in labels:
        words, minor, _, _ = terms(text, language)
        for word in (*words, *sources(text)):
            weight = MINOR_WORD if len(words) > 1 and (word in minor or word in own_words) else 1
            bag[word] += trust * weight / len(words or word) ** 0.5
    return bag


def address_bag(section: Section, own_words: frozenset[str]) -> Bag:
    """The URL stands apart from the labels, since it is often in English where they are not."""
    texts = [label.text for label in section.labels if label.source in (LabelSource.URL, LabelSource.TRANSLATED_TITLE)]
    return label_bag([(" ".join(texts), 1)], "en", own_words)


def text_bag(section: Section) -> Bag:
    if not section.content:
        return {}
    bag = word_bag(" ".join([*section.content.headings[:8], section.content.text[:BODY_LENGTH]]))
    # A list of documents is like another list of documents, whatever their titles.
    bag.update(f"<{kind}>" for kind in section.content.link_kinds)
    return bag


def word_bag(text: str) -> Counter[str]:
    """Pairs of Japanese characters, and the first five letters of other words: sponsor, sponsorship, sponsoring."""
    if text.isascii():
        return Counter(_ASCII_STEM.findall(text.lower()))
    return Counter(_JAPANESE_PAIR.findall(text) + _STEM.findall(text.lower()))


def tf_idf(matrix: sparse.csr_array) -> sparse.csr_array:
    """Makes rare terms weigh more, and gives each row the length 1. In place and in blocks, since it is large."""
    height, width = matrix.shape
    blocks = [matrix.indptr[first : first + BLOCK + 1] for first in range(0, height, BLOCK)]
    users = sum(np.bincount(matrix.indices[starts[0] : starts[-1]], minlength=width) for starts in blocks)
    rarity = np.log(1 + height / np.maximum(users, max(2, height / 100)))
    for starts in blocks:
        cells, sizes = slice(starts[0], starts[-1]), np.diff(starts)
        weighted = matrix.data[cells] * rarity[matrix.indices[cells]]
        matrix.data[cells] = weighted / np.repeat(np.sqrt(by_group(np.add, weighted[None] ** 2, sizes)[0]), sizes)
    return matrix


def meanings(sites: Sequence[SiteSections], embed: Embed) -> Floats:
    """For a site's most prominent sections, the mean of the embeddings of the first label and the title."""
    rows: list[list[str]] = []
    for site in sites:
        prominent = set(sorted(site.sections, key=lambda section: -section.prominence)[:EMBEDDED_SECTIONS])
        for section in site.sections:
            titles = [label for label in section.labels if label.source is LabelSource.TITLE]
            rows.append([label.text for label in section.labels[:1] + titles] if section in prominent else [])
    embedded = embed([text for row in rows for text in row])
    sums = by_group(np.add, embedded.T, np.array([len(row) for row in rows])).T
    sums /= np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)
    return sums


def centred(embed: Embed, texts: Sequence[str]) -> Embed:
    """Embeddings less the mean of these texts'. To a sentence model, any two short labels are somewhat alike."""
    centre = embed(texts).mean(axis=0)

    def embed_centred(texts: Sequence[str]) -> Floats:
        moved: Floats = embed(texts).reshape(-1, len(centre)) - centre
        moved /= np.maximum(np.linalg.norm(moved, axis=1, keepdims=True), 1e-9)
        return moved

    return embed_centred


def by_group(operation: np.ufunc, grid: Floats, sizes: Numbers) -> Floats:
    """Reduce runs of columns, of the given sizes, to one column each. An empty run gives zeros.

    >>> by_group(np.add, np.array([[1, 2, 3]]), np.array([2, 0, 1]))
    array([[3., 0., 3.]], dtype=float32)
    """
    reduced = np.zeros((len(grid), len(sizes)), np.float32)
    if sizes.any():
        reduced[:, sizes > 0] = operation.reduceat(grid, (np.cumsum(sizes) - sizes)[sizes > 0], axis=1)
    return reduced
