"""A section as a vector, so that sections of different sites can be compared without knowing their language."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
from scipy import sparse

from webdir.directory.purpose.sections import Section
from webdir.directory.purpose.terms import terms
from webdir.text.words import JAPANESE

LABEL_SHARE = 0.72
"""Of a similarity, the part that comes from labels. The rest is from the text."""
STEM_LENGTH = 5
"""Words that begin alike are mostly akin, in any language with endings: sponsor, sponsorship, sponsoring."""
BODY_LENGTH = 700
MINOR_WORD = 0.25
MENU_HEADING = 0.2

_BODY_TERM = re.compile(rf"(?=([{JAPANESE}]{{2}}))|\b([^\W\d_{JAPANESE}]{{3,{STEM_LENGTH}}})")


def vectors(sections: list[Section], own_words: Mapping[str, frozenset[str]]) -> sparse.csr_array:
    """A row for each section, such that the product of two rows is their similarity, from 0 to 1."""
    sites = [section.site for section in sections]
    labels = _weighted([_label_terms(section, own_words[section.site]) for section in sections], sites)
    bodies = _weighted([_body_terms(section) for section in sections], sites)
    return sparse.hstack([labels * LABEL_SHARE**0.5, bodies * (1 - LABEL_SHARE) ** 0.5], format="csr")


def _label_terms(section: Section, own_words: frozenset[str]) -> dict[str, float]:
    found: dict[str, float] = defaultdict(float)
    texts = [(label.text, label.weight) for label in section.labels] + [
        (text, MENU_HEADING) for text in section.above[-1:]
    ]
    for text, weight in texts:
        words, minor, _ = terms(text)
        for word in words:
            share = (
                weight
                / len(words) ** 0.5
                * (MINOR_WORD if (word in minor or word in own_words) and len(words) > 1 else 1)
            )
            found[word] += share / 2
            found[f"{word[:STEM_LENGTH]}…"] += share
    return found


def _body_terms(section: Section) -> dict[str, float]:
    if not section.node:
        return {}
    page = section.node.page
    text = " ".join([*page.headings[:8], page.text[:BODY_LENGTH]]).lower()
    return {
        term: count**0.5 for term, count in Counter(pair or stem for pair, stem in _BODY_TERM.findall(text)).items()
    }


def _weighted(rows: list[dict[str, float]], sites: Iterable[str]) -> sparse.csr_array:
    """TF-IDF rows of length 1."""
    columns: dict[str, int] = {}
    indices = np.array([columns.setdefault(term, len(columns)) for row in rows for term in row], dtype=np.int32)
    values = np.array([value for row in rows for value in row.values()], dtype=np.float64)
    starts = np.cumsum([0, *map(len, rows)])
    frequency = np.bincount(indices, minlength=len(columns))
    values *= np.log(1 + len(rows) / np.maximum(frequency, max(2, len(rows) / 100)))[indices]
    matrix = sparse.csr_array((values, indices, starts), shape=(len(rows), len(columns)))
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    return sparse.diags_array(1 / np.maximum(lengths, 1e-9)) @ matrix
