"""A section as a vector, so that sections of different sites can be compared without knowing their language."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse

from webdir.analysis.sections.section import LabelSource, Section
from webdir.directory.purpose.linkage import unit_rows
from webdir.text.label_terms import sources, terms
from webdir.text.words import JAPANESE

LABELS, ADDRESS, TEXT = 0.5, 0.15, 0.35
"""The shares of a similarity. The URL has one of its own, since it is often in English where the labels are not."""
STEM_LENGTH = 5
"""Words that begin alike are mostly akin, in any language with endings: sponsor, sponsorship, sponsoring."""
BODY_LENGTH = 400
MINOR_WORD = 0.25
MENU_HEADING = 0.3
MAX_HEADINGS = 8
MAX_JOINED_WORDS = 4

_BODY_TERM = re.compile(rf"(?=([{JAPANESE}]{{2}}))|\b([^\W\d_{JAPANESE}]{{3,{STEM_LENGTH}}})")


class Facet(NamedTuple):
    """A section, or one of the two things that its label joins."""

    section: Section
    without: frozenset[str] = frozenset()
    """The words of the other thing."""


def facets_of(section: Section) -> list[Facet]:
    """For "Call for Posters & Demos", that is "Call for Posters" and "Call for Demos"."""
    words, _, joint, _ = section.terms(section.labels[0])
    if not joint or len(words) > MAX_JOINED_WORDS:
        return [Facet(section)]
    return [Facet(section, frozenset(words[joint:])), Facet(section, frozenset(words[joint - 1 : joint]))]


def vectors(facets: list[Facet], own_words: Mapping[str, frozenset[str]]) -> sparse.csr_array:
    """A row for each facet, such that the product of two is their similarity times their prominence, up to 1."""
    labels, addresses, texts = [], [], []
    for facet in facets:
        section = facet.section
        named = [(label.text, label.weight) for label in section.labels]
        named += [(text, MENU_HEADING) for text in section.above[-1:]]
        addressed = [
            (label.text, 1.0)
            for label in section.labels
            if label.source in (LabelSource.URL, LabelSource.TRANSLATED_TITLE)
        ]
        labels.append(_label_terms(named, facet, own_words[section.site]))
        addresses.append(_label_terms(addressed, facet, own_words[section.site]) or labels[-1])
        texts.append(_body_terms(section))
    blocks = [_weighted(labels) * LABELS**0.5, _weighted(addresses) * ADDRESS**0.5, _weighted(texts) * TEXT**0.5]
    # Of two pages that are equally like a topic, the one that its site puts forward should found and join it.
    prominence = sparse.diags_array([facet.section.prominence for facet in facets])
    return sparse.csr_array(prominence @ sparse.hstack(blocks, format="csr"))


def _label_terms(texts: list[tuple[str, float]], facet: Facet, own_words: frozenset[str]) -> dict[str, float]:
    found: dict[str, float] = defaultdict(float)
    for text, weight in texts:
        words, minor, _, _ = terms(text, facet.section.language)
        for word in (*words, *sources(text)):
            if word not in facet.without:
                is_minor = (word in minor or word in own_words) and len(words) > 1
                share = weight / len(words) ** 0.5 * (MINOR_WORD if is_minor else 1)
                found[word] += share
                found[f"{word[:STEM_LENGTH]}…"] += share
    return found


def _body_terms(section: Section) -> dict[str, float]:
    page = section.content
    if not page:
        return {}
    text = " ".join([*page.headings[:MAX_HEADINGS], page.text[:BODY_LENGTH]]).lower()
    found = [pair or stem for pair, stem in _BODY_TERM.findall(text)]
    # A list of documents is like another list of documents, whatever their titles.
    found += [f"<{kind}>" for kind in page.link_kinds]
    return {term: count**0.5 for term, count in Counter(found).items()}


def _weighted(rows: list[dict[str, float]]) -> sparse.csr_array:
    """TF-IDF rows of length 1."""
    columns: dict[str, int] = {}
    indices = np.array([columns.setdefault(term, len(columns)) for row in rows for term in row], dtype=np.int32)
    values = np.array([value for row in rows for value in row.values()], dtype=np.float64)
    starts = np.cumsum([0, *map(len, rows)])
    frequency = np.bincount(indices, minlength=len(columns))
    values *= np.log(1 + len(rows) / np.maximum(frequency, max(2, len(rows) / 100)))[indices]
    return unit_rows(sparse.csr_array((values, indices, starts), shape=(len(rows), len(columns))))
