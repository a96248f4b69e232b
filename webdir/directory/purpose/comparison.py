"""What is known of a site's sections before any is filed, in terms that a sample of the sites has set."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy import sparse

from webdir.analysis.sections.section import Label, LabelSource, SiteSections
from webdir.directory.purpose.kinds import MIN_PROMINENCE
from webdir.directory.purpose.meanings import Embed, Meanings
from webdir.directory.purpose.reading import SAID, Reader, Reading
from webdir.directory.purpose.vectors import (
    Floats,
    Numbers,
    Vectors,
    by_group,
    counted,
    rarity,
    spelling,
    term_counts,
    weighted,
    wording,
)
from webdir.directory.purpose.vocabulary import Vocabulary

SAMPLE = 100
"""How many sites propose the topics. The rest are judged one at a time, so they cost time but next to no memory."""
HINTS = {"named": 1, "named_on_other_kind": 0.7, "names_narrower": 0.7, "spelled_like": 0.6, "meant_like": 0.8}
"""How far each sign is trusted, against a phrase of the site's own kind."""
PLAINLY_NAMED = 0.6

Grids = dict[str, Floats]
"""Features by name, each with a row for each of one site's sections and a column for each topic, or just one."""


class Profile(NamedTuple):
    site: SiteSections
    readings: list[dict[str, Reading]]
    vectors: Vectors


class Comparison:
    def __init__(self, sites: Sequence[SiteSections], vocabulary: Vocabulary, language: str, embed: Embed | None):
        """`language` is that of most sites, and may be in the menu of any."""
        self.sites = sites
        self._meanings = Meanings(sites, vocabulary, embed) if embed else None
        self.reader = Reader(sites, vocabulary, language, self._meanings.in_english() if self._meanings else {})
        self.purposes = list(self.reader.purposes.values())
        """They are the first topics."""
        self.column_of = {purpose.key: column for column, purpose in enumerate(self.purposes)}

        # By a hash, so that a further site changes the sample by one site at most.
        drawn = set(sorted(sites, key=lambda site: crc32(site.id.encode()))[:SAMPLE])
        counts = {site: term_counts(site) for site in sites if site in drawn}
        self._rarities = [rarity(space) for space in zip(*counts.values(), strict=True)]
        self.sample = {site: self._profile(site, counts.pop(site)) for site in list(counts)}

        # Purposes are put in the same spaces as the sections, by their phrases.
        spellings, wordings, sizes = [], [], []
        for purpose in self.purposes:
            phrases = purpose.plain_phrases() if purpose.is_expected else []
            phrases = list(filter(self.reader.can_match, phrases))
            spellings += [spelling([Label(LabelSource.MENU, text, 1)], language) for text in phrases]
            wordings.append(wording(" ".join([*phrases, *purpose.cues])))
            sizes.append(len(phrases))
        self._spelled = weighted(counted(spellings), self._rarities[0]).tocsc(), np.array(sizes, int)
        self._worded = weighted(counted(wordings).sqrt(), self._rarities[2]).tocsc()
        self._meant = self._meanings.of_purposes(self.purposes) if self._meanings else None

    def profile(self, site: SiteSections) -> Profile:
        return self.sample.get(site) or self._profile(site, term_counts(site))

    def _profile(self, site: SiteSections, counts: list[sparse.csr_array]) -> Profile:
        meanings = self._meanings.of_sections(site.sections) if self._meanings else (len(site.sections), 0)
        labels, addresses, texts = map(weighted, counts, self._rarities)
        vectors = Vectors(labels, addresses, texts, sparse.csr_array(meanings, dtype=np.float32))
        return Profile(site, self.reader.read(site), vectors)

    def said(self, profile: Profile) -> Grids:
        """What the vocabulary says of the site's sections, with a column for each purpose."""
        values = np.zeros((len(SAID), len(profile.readings), len(self.purposes)), np.float32)
        for row, readings in enumerate(profile.readings):
            for key, reading in readings.items():
                values[:, row, self.column_of[key]] = reading.features()
        said, vectors = dict(zip(SAID, values, strict=True)), profile.vectors
        said["worded_like"] = (vectors.texts @ self._worded.T).toarray()
        said["spelled_like"] = _nearest((vectors.labels @ self._spelled[0].T).toarray(), self._spelled[1])
        said["meant_like"] = np.zeros_like(said["named"])
        if self._meant:
            # A label that a phrase names plainly needs no guess at its meaning. And where the phrases name most of a
            # menu, they know the site's language, so the other labels probably mean none of them.
            is_unnamed = said["named"].max(axis=1, keepdims=True, initial=0) < PLAINLY_NAMED
            in_menu = np.array([section.prominence >= MIN_PROMINENCE for section in profile.site.sections])
            trust = np.float32(1 + is_unnamed[in_menu].sum() / max(in_menu.sum(), 1)) / 2
            meant = _nearest(vectors.meanings.toarray() @ self._meant[0].T, self._meant[1])
            said["meant_like"] = meant * is_unnamed * trust
        said["claim"] = np.maximum.reduce([said[sign] * trust for sign, trust in HINTS.items()])
        return said


def _nearest(likeness: Floats, sizes: Numbers) -> Floats:
    """From a column for each phrase to one for each purpose, without those that lie far behind a section's best."""
    nearest = by_group(np.maximum, likeness, sizes)
    nearest[nearest < np.maximum(0.2, nearest.max(axis=1, keepdims=True, initial=0) - 0.25)] = 0
    return nearest
