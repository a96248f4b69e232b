"""What `--embeddings` adds to the method: the meaning of labels, whatever their words and language."""

from collections.abc import Callable, Sequence

import numpy as np

from webdir.analysis.sections.section import Section, SiteSections
from webdir.directory.purpose.vectors import Floats, Numbers
from webdir.directory.purpose.vocabulary import Purpose, Vocabulary

EMBEDDED_SECTIONS = 40
"""Of each site. A sentence model takes a millisecond for each word."""
EMBEDDED_PHRASES = 3
"""From each end of a purpose's list."""
CLEARLY_MEANT = 0.6

Embed = Callable[[Sequence[str]], Floats]
"""Gives each text a row of length 1, such that texts of like meaning lie close together."""


class Meanings:
    def __init__(self, sites: Sequence[SiteSections], vocabulary: Vocabulary, embed: Embed) -> None:
        self._embed, self._names = embed, vocabulary.english_names()
        # To a sentence model any two short labels are somewhat alike, so what they all share is taken away.
        self._centre = embed(Vocabulary().english_names()).mean(axis=0)
        labels: set[str] = set()
        for site in sites:
            prominent = sorted(site.sections, key=lambda section: -section.prominence)[:EMBEDDED_SECTIONS]
            labels.update(section.labels[0].text for section in prominent if section.labels)
        self._of_label = dict(zip(sorted(labels), self._centred(sorted(labels)), strict=True))

    def of_sections(self, sections: Sequence[Section]) -> Floats:
        """Those of their first labels, or zeros where that has not been embedded."""
        labels = [section.labels[0].text if section.labels else "" for section in sections]
        return np.array([self._of_label.get(label, 0 * self._centre) for label in labels])

    def of_purposes(self, purposes: Sequence[Purpose]) -> tuple[Floats, Numbers]:
        """Those of some English phrases of each purpose, and how many each has."""
        phrases = [_to_embed(purpose) for purpose in purposes]
        return self._centred([text for own in phrases for text in own]), np.array(list(map(len, phrases)), int)

    def in_english(self) -> dict[str, str]:
        """For each label that clearly means a purpose, its English name. That tells the kind in any language."""
        names, nearest = self._centred(self._names), {}
        for label, meaning in self._of_label.items():
            likeness = names @ meaning
            if likeness.max(initial=0) >= CLEARLY_MEANT:
                nearest[label] = self._names[likeness.argmax()]
        return nearest

    def _centred(self, texts: Sequence[str]) -> Floats:
        moved: Floats = self._embed(texts).reshape(-1, len(self._centre)) - self._centre
        moved /= np.maximum(np.linalg.norm(moved, axis=1, keepdims=True), 1e-9)
        return moved


def _to_embed(purpose: Purpose) -> list[str]:
    """Its name, the first phrases, which any site may use, and the last, which are of these sites' kind."""
    # To a model, an abbreviation such as "coc" means anything.
    english = [text.capitalize() for text in purpose.plain_phrases("en")[1:] if len(text) > 3]
    chosen = english[: EMBEDDED_PHRASES - 1] + english[-EMBEDDED_PHRASES:] if purpose.is_expected else []
    return list(dict.fromkeys([*purpose.plain_phrases("en")[:1], *chosen]))
