"""Sections and labels as vectors, so that they can be compared without knowing their language."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from webdir.analysis.sections.section import LabelSource, Section, SiteSections
from webdir.directory.purpose.linkage import Numbers, unit_rows
from webdir.text.label_terms import sources, terms
from webdir.text.words import JAPANESE

MINOR_WORD = 0.25
"""What a filler or a word of the site's own name counts, against 1 for any other word."""
BODY_LENGTH = 500
EMBEDDED_SECTIONS = 40

_JAPANESE = re.compile(f"[{JAPANESE}]")
# Pairs of Japanese characters, and the first five letters of other words: sponsor, sponsorship, sponsoring.
_BODY_TERM = re.compile(rf"(?=([{JAPANESE}]{{2}}))|\b([^\W\d_{JAPANESE}]{{3,5}})")

Floats = NDArray[np.float32]
Bag = Mapping[str, float]
Embed = Callable[[Sequence[str]], Floats]
"""Gives each text a row of length 1, such that texts of like meaning lie close together."""


@lru_cache(maxsize=1 << 14)
def spelling_bag(text: str, language: str, own_words: frozenset[str] = frozenset()) -> Bag:
    """The words of a label, and their character n-grams."""
    bag: dict[str, float] = defaultdict(float)
    words, minor, _, _ = terms(text, language)
    for word in (*words, *sources(text)):
        weight = MINOR_WORD if len(words) > 1 and (word in minor or word in own_words) else 1
        grams = _grams(word)
        for gram in grams:
            bag[gram] += weight / (len(grams) * len(words or word)) ** 0.5
    return bag


@lru_cache(maxsize=1 << 16)
def _grams(word: str) -> tuple[str, ...]:
    if _JAPANESE.match(word):
        return word + " ", *(word[start : start + 2] for start in range(len(word) - 1))
    padded = f" {word} "
    return padded, *(padded[start : start + 4] for start in range(len(padded) - 3))


def label_bag(section: Section, own_words: frozenset[str]) -> Bag:
    bag: dict[str, float] = defaultdict(float)
    for label in section.labels:
        for gram, weight in spelling_bag(label.text, section.language, own_words).items():
            bag[gram] += weight * label.weight
    return bag


def address_bag(section: Section, own_words: frozenset[str]) -> Bag:
    """The URL stands apart from the labels, since it is often in English where they are not."""
    texts = [label.text for label in section.labels if label.source in (LabelSource.URL, LabelSource.TRANSLATED_TITLE)]
    return spelling_bag(" ".join(texts), "en", own_words)


def text_bag(section: Section) -> Bag:
    if not section.content:
        return {}
    text = " ".join([*section.content.headings[:8], section.content.text[:BODY_LENGTH]])
    # A list of documents is like another list of documents, whatever their titles.
    return word_bag(text, [f"<{kind}>" for kind in section.content.link_kinds])


def word_bag(text: str, further: Iterable[str] = ()) -> Bag:
    found = [pair or stem for pair, stem in _BODY_TERM.findall(text.lower())]
    return {term: count**0.5 for term, count in Counter([*found, *further]).items()}


def tf_idf(bags: Iterable[Bag], further: Sequence[Bag] = ()) -> tuple[sparse.csr_array, sparse.csr_array]:
    """A row of length 1 for each bag and for each further one, in one space, in which rare terms weigh more."""
    columns: dict[str, int] = {}
    indices, values, starts = array("i"), array("f"), [0]
    for bag in chain(further, bags):
        indices.extend([columns.setdefault(term, len(columns)) for term in bag])
        values.extend(bag.values())
        starts.append(len(indices))
    count, used = len(starts) - 1, np.asarray(indices)
    rarity = np.log(1 + count / np.maximum(np.bincount(used), max(2, count / 100)))
    weighted = sparse.csr_array((values * rarity[used], used, starts), (count, len(columns)))
    rows = unit_rows(weighted).astype(np.float32)
    return rows[len(further) :], rows[: len(further)]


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
