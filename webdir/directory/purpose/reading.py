"""What the vocabulary says of a section: the purposes that its labels, sub-headings and text point to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import ahocorasick

from webdir.analysis.sections.section import Label, LabelSource, Section
from webdir.directory.evidence import Evidence, Reason
from webdir.directory.purpose.kinds import Kinds
from webdir.directory.purpose.phrasebook import Match, Phrasebook, strongest
from webdir.directory.purpose.vocabulary import EVERY_SITE, Purpose
from webdir.text.words import tidy


@dataclass(slots=True)
class Reading:
    """What speaks for one purpose of one section. Strengths go from 0 to 1."""

    matches: list[tuple[Label, Match]] = field(default_factory=list)
    """The labels that name it."""
    on_other_kind: float = 0
    """How strongly a label would name it, were the site of the kind that has the phrase."""
    narrower: float = 0
    """How strongly a label names a kind of it, as "Faculty" does for People."""
    cues: tuple[str, ...] = ()
    subheading: str = ""

    @property
    def strength(self) -> float:
        return max((match.strength * label.weight for label, match in self.matches), default=0)

    def is_evidence(self) -> bool:
        return bool(self.matches or self.narrower or self.subheading or len(self.cues) > 1)

    def is_named_by(self, text: str) -> bool:
        return any(label.text == text and match.strength > 0.5 for label, match in self.matches)

    def best_label(self) -> str:
        """The first label that names it and is fit to be shown, or nothing."""
        return next((label.text for label, _ in self.matches if label.source is not LabelSource.URL), "")

    def features(self, section: Section) -> dict[str, float]:
        """By their names in `Features`."""
        first = by_url = explained = 0.0
        for label, match in self.matches:
            first = max(first, match.strength * (label is section.labels[0]))
            by_url = max(by_url, match.strength * (label.source is LabelSource.URL))
            explained = max(explained, match.fit)
        return {
            "named": self.strength,
            "named_first": first,
            "named_by_url": by_url,
            "labels_agreeing": len(self.matches) / max(len(section.labels), 1),
            "named_jointly": any(match.is_one_of_several for _, match in self.matches),
            "label_explained": explained,
            "named_on_other_kind": self.on_other_kind,
            "names_narrower": self.narrower,
            "cues": len(self.cues),
            "subheading": bool(self.subheading),
        }

    def evidence(self) -> list[Evidence]:
        ranked = sorted(self.matches, key=lambda pair: -pair[1].strength * pair[0].weight)
        found = [Evidence(Reason.LABEL, (label.text, match.phrase.text), label.source) for label, match in ranked]
        if self.narrower > self.strength:
            found.append(Evidence(Reason.NARROWER))
        if self.subheading:
            found.append(Evidence(Reason.SUBHEADING, (self.subheading,)))
        if len(self.cues) > 1:
            found.append(Evidence(Reason.CUES, self.cues))
        return found


class CueFinder:
    """Finds the cues of all purposes in one pass over a text."""

    def __init__(self, purposes: Iterable[Purpose]) -> None:
        self._purposes: dict[str, list[str]] = defaultdict(list)
        self._automaton = ahocorasick.Automaton()
        for purpose in purposes:
            for cue in purpose.cues:
                self._purposes[cue].append(purpose.key)
                self._automaton.add_word(cue, cue)
        self._automaton.make_automaton()

    def cues_in(self, text: str) -> dict[str, tuple[str, ...]]:
        """By the purpose's key."""
        found: dict[str, tuple[str, ...]] = defaultdict(tuple)
        hits = self._automaton.iter(tidy(text).casefold()) if self._purposes else ()
        for cue in dict.fromkeys(cue for _, cue in hits):
            for key in self._purposes[cue]:
                found[key] += (cue,)
        return found


@dataclass(slots=True)
class SiteReader:
    phrasebook: Phrasebook
    own_words: frozenset[str]
    kinds: Kinds
    """Those that fit this site."""
    coverage: Kinds
    """For every kind, how many of the sites' labels it knows, against the kind that knows the most."""
    purposes: Mapping[str, Purpose]
    cue_finder: CueFinder

    def read(self, section: Section) -> dict[str, Reading]:
        """By the purpose's key."""
        readings: dict[str, Reading] = defaultdict(Reading)
        own_kinds = self.phrasebook.for_kinds(self.kinds)
        for label in section.labels:
            for key, match in self._named_by(label, section.above, own_kinds).items():
                readings[key].matches.append((label, match))
            for match in self.phrasebook.matches(label.text, self.own_words):
                kind, key = match.phrase.kind, match.phrase.purpose
                if kind != EVERY_SITE:
                    strength = match.fit * match.phrase.weight * label.weight * (1 + self.coverage.get(kind, 0)) / 2
                    readings[key].on_other_kind = max(readings[key].on_other_kind, strength)
        for key, reading in list(readings.items()):
            for broader in self._broader(key) if reading.matches else ():
                readings[broader].narrower = max(readings[broader].narrower, reading.strength)
        if section.content:
            for heading in section.content.headings[1:]:
                for key in own_kinds.named_exactly(heading):
                    readings[key].subheading = heading
            text = " ".join([*section.content.headings, section.content.text])
            for key, cues in self.cue_finder.cues_in(text).items():
                if len(cues) > 1 or key in readings:
                    readings[key].cues = cues
        return {key: reading for key, reading in readings.items() if key in self.purposes}

    def _named_by(self, label: Label, above: tuple[str, ...], phrasebook: Phrasebook) -> dict[str, Match]:
        matches = phrasebook.matches(label.text, self.own_words)
        # A phrase that the label makes with its menu's heading replaces the shorter ones within it.
        longer = phrasebook.matches_under(label.text, above[-1]) if above else []
        for whole in longer:
            matches = [match for match in matches if not match.phrase.words < whole.phrase.words]
        known = [match for match in matches + longer if match.phrase.purpose in self.purposes]
        return strongest(known, self.kinds) if known else {}

    def _broader(self, key: str) -> list[str]:
        found: list[str] = []
        while key in self.purposes and self.purposes[key].is_kind_of_parent and len(found) < 2:
            key = self.purposes[key].parent
            found.append(key)
        return found
