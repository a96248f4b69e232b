"""All that is known of a group's sections before any is filed, as arrays with a row for each section."""

from array import array
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from scipy import sparse

from webdir.analysis.sections.section import Section, SiteSections
from webdir.directory.purpose import vectors
from webdir.directory.purpose.kinds import site_kinds
from webdir.directory.purpose.phrasebook import has_japanese, phrasebook_for
from webdir.directory.purpose.reading import CueFinder, Reading, SiteReader
from webdir.directory.purpose.vectors import BLOCK, Bags, Embed, Floats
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
        phrasebooks = {}
        for code in languages:
            said_in = [label.text for section in self.sections if section.language == code for label in section.labels]
            phrasebooks[code] = phrasebook_for(vocabulary, code, language, any(map(has_japanese, said_in)))
        embed = vectors.centred(embed, Vocabulary().english_names()) if embed else None
        self.meanings = vectors.meanings(sites, embed) if embed else np.zeros((len(self.sections), 0), np.float32)
        in_english = self._nearest_names(vocabulary, embed) if embed else {}
        kinds = site_kinds(sites, phrasebooks, in_english)
        known = vocabulary.for_languages(languages).purposes(kinds.usual)
        self.familiarity = max(kinds.usual.values(), default=0)
        self.kinds = kinds
        meant = set(in_english.values())
        self.purposes = [one for one in known.values() if one.is_expected or one.names.get("en") in meant]
        """Those that such sites have, and any other that a label points to. They are the first topics."""
        self.readings: list[dict[str, Reading]] = []
        """For each section, those that can be given as evidence."""

        # One pass, so that each label is split into words once.
        labels, addresses, texts = Bags(), Bags(), Bags()
        cue_finder, said = CueFinder(known.values()), _Said(self.purposes)
        for site in sites:
            phrasebook, own = phrasebooks[site.language], kinds.own[site.id]
            reader = SiteReader(phrasebook, site.own_words, own, kinds.coverage, known, cue_finder)
            for section in site.sections:
                readings = reader.read(section)
                said.add(section, readings, known)
                self.readings.append({key: one for key, one in readings.items() if one.is_evidence()})
                weighted = [(label.text, label.weight) for label in section.labels]
                labels.add(vectors.label_bag(weighted, site.language, site.own_words))
                addresses.add(vectors.address_bag(section, site.own_words))
                texts.add(vectors.text_bag(section))
        self.said = said.matrices(self.sections[0])
        """For each of the vocabulary's features, a column for each purpose."""

        # Purposes are put in the same spaces as the sections, by their phrases, in the rows after theirs.
        phrases = [purpose.plain_phrases() if purpose.is_expected else [] for purpose in self.purposes]
        for purpose, plain in zip(self.purposes, phrases, strict=True):
            texts.add(vectors.word_bag(" ".join([*plain, *purpose.cues])))
            for text in plain:
                labels.add(vectors.label_bag([(text, 1)], language))
        self.labels, self.addresses = vectors.tf_idf(labels.spelled()), vectors.tf_idf(addresses.spelled())
        self.texts = texts.matrix()
        self.texts.data **= 0.5
        count = len(self.sections)
        self.worded = vectors.tf_idf(self.texts)[count:].T.tocsr()
        self.said["spelled_like"] = _nearest(self.labels, self.labels[count:], phrases)[:count]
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


class _Said:
    """Gathers the readings' features. A purpose that is not among `purposes` is added to them."""

    def __init__(self, purposes: list[Purpose]) -> None:
        self._purposes, self._column_of = purposes, {purpose.key: column for column, purpose in enumerate(purposes)}
        self._starts, self._columns, self._values = array("i", [0]), array("i"), array("f")

    def add(self, section: Section, readings: dict[str, Reading], known: dict[str, Purpose]) -> None:
        for key, reading in readings.items():
            if key not in self._column_of:
                self._column_of[key] = len(self._purposes)
                self._purposes.append(known[key])
            self._columns.append(self._column_of[key])
            self._values.extend(reading.features(section).values())
        self._starts.append(len(self._columns))

    def matrices(self, section: Section) -> dict[str, sparse.csr_array]:
        names, shape = Reading().features(section), (len(self._starts) - 1, len(self._purposes))
        values = np.asarray(self._values).reshape(-1, len(names))
        return {
            name: sparse.csr_array((own, self._columns, self._starts), shape, copy=True)
            for name, own in zip(names, values.T, strict=True)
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
    for first in range(0, sections.shape[0], BLOCK):
        likeness = sections[first : first + BLOCK] @ vectors_of_phrases.T
        likeness = likeness.toarray() if isinstance(likeness, sparse.sparray) else likeness
        nearest = vectors.by_group(np.maximum, likeness, sizes)
        nearest[nearest < np.maximum(0.2, nearest.max(axis=1, keepdims=True, initial=0) - 0.25)] = 0
        blocks.append(sparse.csr_array(nearest))
    return sparse.vstack(blocks, format="csr")
