"""All that is known of a group's sections before any is filed, as arrays with a row for each section."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from scipy import sparse

from webdir.analysis.sections.section import Section, SiteSections
from webdir.directory.purpose import vectors
from webdir.directory.purpose.kinds import site_kinds
from webdir.directory.purpose.phrasebook import Phrasebook
from webdir.directory.purpose.reading import CueFinder, Reading, SiteReader
from webdir.directory.purpose.vectors import Embed, Floats
from webdir.directory.purpose.vocabulary import Purpose, Vocabulary

HINTS = {"named_on_other_kind": 0.7, "names_narrower": 0.7, "spelled_like": 0.6, "meant_like": 0.8}
"""How far each weaker sign is trusted, against a phrase of the site's own kind."""
PLAINLY_NAMED = CLEARLY_MEANT = 0.6
EMBEDDED_PHRASES = 4
"""From each end of a purpose's list. A sentence model takes a millisecond for each word."""


class Comparison:
    def __init__(self, sites: Sequence[SiteSections], vocabulary: Vocabulary, language: str, embed: Embed | None):
        """`language` is that of most sites, and may be in the menu of any."""
        self.sections = [section for site in sites for section in site.sections]
        bounds = accumulate((len(site.sections) for site in sites), initial=0)
        self.sites = [slice(start, end) for start, end in pairwise(bounds)]
        """The rows of each site."""

        languages = sorted({site.language for site in sites})
        phrasebooks = {own: Phrasebook(vocabulary.for_languages({own, language}), own) for own in languages}
        embed = vectors.centred(embed, Vocabulary().english_names()) if embed else None
        self.meanings = vectors.meanings(sites, embed) if embed else np.zeros((len(self.sections), 0), np.float32)
        in_english = self._nearest_names(vocabulary, embed) if embed else {}
        kinds = site_kinds(sites, phrasebooks, in_english)
        known = vocabulary.for_languages(languages).purposes(kinds.usual)
        self.familiarity = max(kinds.usual.values(), default=0)
        self.readers: dict[str, SiteReader] = {}
        cue_finder = CueFinder(known.values())
        for site in sites:
            phrasebook, own = phrasebooks[site.language], kinds.own[site.id]
            self.readers[site.id] = SiteReader(phrasebook, site.own_words, own, kinds.coverage, known, cue_finder)
        meant = set(in_english.values())
        self.purposes = [one for one in known.values() if one.is_expected or one.names.get("en") in meant]
        """Those that such sites have, and any other that a label points to. They are the first topics."""
        self.said = self._read()
        """For each of the vocabulary's features, a column for each purpose."""

        # Purposes are put in the same spaces as the sections, by their phrases.
        owned = [(section, site.own_words) for site in sites for section in site.sections]
        phrases = [purpose.plain_phrases() if purpose.is_expected else [] for purpose in self.purposes]
        spellings = [vectors.spelling_bag(text, language) for own in phrases for text in own]
        wordings = [
            vectors.word_bag(" ".join([*own, *one.cues])) for own, one in zip(phrases, self.purposes, strict=True)
        ]
        self.labels, spelled = vectors.tf_idf((vectors.label_bag(*one) for one in owned), spellings)
        self.addresses, _ = vectors.tf_idf(vectors.address_bag(*one) for one in owned)
        self.texts, worded = vectors.tf_idf(map(vectors.text_bag, self.sections), wordings)
        self.worded = worded.T.tocsr()
        self.said["spelled_like"] = _nearest(self.labels, spelled, phrases)
        self.said["meant_like"] = sparse.csr_array(self.said["named"].shape, dtype=np.float32)
        if embed:
            english = [_to_embed(purpose) for purpose in self.purposes]
            embedded = embed([text for own in english for text in own])
            # A label that a phrase names plainly needs no guess at its meaning.
            is_unnamed = (self.said["named"] >= PLAINLY_NAMED).sum(axis=1)[:, None] == 0
            self.said["meant_like"] = _nearest(self.meanings * is_unnamed, embedded, english)

        claim = self.said["named"]
        for hint, trust in HINTS.items():
            claim = claim.maximum(self.said[hint] * trust)
        self.said["claim"] = claim

    def _nearest_names(self, vocabulary: Vocabulary, embed: Embed) -> dict[Section, str]:
        """The English name of the purpose that each section clearly means. It tells the kind in any language."""
        names = vocabulary.english_names()
        vectors_of_names, nearest = embed(names), {}
        for section, meaning in zip(self.sections if names else (), self.meanings, strict=False):
            likeness = vectors_of_names @ meaning
            if likeness.max() >= CLEARLY_MEANT:
                nearest[section] = names[likeness.argmax()]
        return nearest

    def _read(self) -> dict[str, sparse.csr_array]:
        column_of = {purpose.key: column for column, purpose in enumerate(self.purposes)}
        rows, columns, values = [], [], defaultdict(list)
        for row, section in enumerate(self.sections):
            reader = self.readers[section.site]
            for key, reading in reader.read(section).items():
                if key not in column_of:
                    column_of[key] = len(self.purposes)
                    self.purposes.append(reader.purposes[key])
                rows.append(row)
                columns.append(column_of[key])
                for name, value in reading.features(section).items():
                    values[name].append(value)
        shape = len(self.sections), len(self.purposes)
        return {
            name: sparse.csr_array((values[name], (rows, columns)), shape, np.float32)
            for name in Reading().features(self.sections[0])
        }


def _to_embed(purpose: Purpose) -> list[str]:
    """The first, which any site may use, and the last, of these sites' kind. To a model, "coc" means anything."""
    english = [text.capitalize() for text in purpose.plain_phrases("en") if len(text) > 3]
    if not purpose.is_expected:
        return english[:1]
    return list(dict.fromkeys(english[:EMBEDDED_PHRASES] + english[-EMBEDDED_PHRASES:]))


def _nearest(
    sections: sparse.csr_array | Floats, vectors_of_phrases: sparse.csr_array | Floats, phrases: list[list[str]]
) -> sparse.csr_array:
    """Each section's likeness to the nearest phrase of each purpose, where that is not far behind its best."""
    sizes = np.array([len(own) for own in phrases], int)
    blocks = []
    for first in range(0, sections.shape[0], 2000):
        likeness = sparse.csr_array(sections[first : first + 2000] @ vectors_of_phrases.T).toarray()
        nearest = vectors.by_group(np.maximum, likeness, sizes)
        nearest[nearest < np.maximum(0.2, nearest.max(axis=1, keepdims=True, initial=0) - 0.25)] = 0
        blocks.append(sparse.csr_array(nearest))
    return sparse.vstack(blocks, format="csr")
