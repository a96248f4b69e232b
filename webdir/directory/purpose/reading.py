"""What the vocabulary says of a section: the purposes that its labels and text point to."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import ahocorasick

from webdir.analysis.sections.section import Content, Label, LabelSource, Section, SiteSections
from webdir.directory.evidence import Evidence, Reason
from webdir.directory.purpose.kinds import site_kinds
from webdir.directory.purpose.phrasebook import Match, Phrasebook, has_japanese, phrasebook_for, strongest
from webdir.directory.purpose.vocabulary import EVERY_SITE, Vocabulary
from webdir.text.words import tidy

SAID = ("named", "named_by_url", "label_left_over", "named_on_other_kind", "names_narrower", "cues")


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

    @property
    def strength(self) -> float:
        return max((match.strength * label.weight for label, match in self.matches), default=0)

    def is_named_by(self, text: str) -> bool:
        return any(label.text == text and match.strength > 0.5 for label, match in self.matches)

    def best_label(self) -> str:
        """The first label that names it and is fit to be shown, or nothing."""
        return next((label.text for label, _ in self.matches if label.source is not LabelSource.URL), "")

    def features(self) -> tuple[float, ...]:
        """Those that `SAID` names."""
        by_url = max((match.strength for label, match in self.matches if label.source is LabelSource.URL), default=0)
        left_over = min((1 - match.fit for _, match in self.matches), default=0)
        return self.strength, by_url, left_over, self.on_other_kind, self.narrower, len(self.cues)

    def evidence(self) -> list[Evidence]:
        ranked = sorted(self.matches, key=lambda pair: -pair[1].strength * pair[0].weight)
        found = [Evidence(Reason.LABEL, (label.text, match.phrase.text), label.source) for label, match in ranked]
        if self.narrower > self.strength:
            found.append(Evidence(Reason.NARROWER))
        if len(self.cues) > 1:
            found.append(Evidence(Reason.CUES, self.cues))
        return found


class Reader:
    def __init__(
        self, sites: Sequence[SiteSections], vocabulary: Vocabulary, language: str, in_english: Mapping[str, str]
    ) -> None:
        """`language` is that of most sites. `in_english` translates labels, to tell the kinds of the sites."""
        sections = (section for site in sites for section in site.sections)
        self._with_japanese = any(has_japanese(label.text) for section in sections for label in section.labels)
        languages = sorted({site.language for site in sites})
        self._phrasebooks = {own: phrasebook_for(vocabulary, own, language, self._with_japanese) for own in languages}
        self.kinds = site_kinds(sites, self._phrasebooks, in_english)
        self.purposes = vocabulary.for_languages(languages).purposes(self.kinds.usual)
        self._cues = ahocorasick.Automaton()
        for purpose in self.purposes.values():
            for cue in purpose.cues:
                self._cues.add_word(cue, (*self._cues.get(cue, ()), (purpose.key, cue)))
        self._cues.make_automaton()

    def can_match(self, phrase: str) -> bool:
        return self._with_japanese or not has_japanese(phrase)

    def read(self, site: SiteSections) -> list[dict[str, Reading]]:
        """For each section, by the purpose's key."""
        return [self._read(*pair, site) for pair in zip(site.sections, site.contents(), strict=True)]

    def _read(self, section: Section, content: Content | None, site: SiteSections) -> dict[str, Reading]:
        readings: dict[str, Reading] = defaultdict(Reading)
        phrasebook = self._phrasebooks[site.language]
        own_kinds = phrasebook.for_kinds(self.kinds.own[site.id])
        for label in section.labels:
            for key, match in self._named_by(label, section.above, site, own_kinds).items():
                readings[key].matches.append((label, match))
            for phrase, fit, _ in phrasebook.matches(label.text, site.own_words):
                if phrase.kind != EVERY_SITE:
                    strength = fit * phrase.weight * label.weight * (1 + self.kinds.coverage.get(phrase.kind, 0)) / 2
                    readings[phrase.purpose].on_other_kind = max(readings[phrase.purpose].on_other_kind, strength)
        for key, reading in list(readings.items()):
            for broader in self._broader(key) if reading.matches else ():
                readings[broader].narrower = max(readings[broader].narrower, reading.strength)
        for key, cues in self._cues_in(content).items():
            if len(cues) > 1 or key in readings:
                readings[key].cues = cues
        return {key: reading for key, reading in readings.items() if key in self.purposes}

    def _named_by(self, label: Label, above: tuple[str, ...], site: SiteSections, book: Phrasebook) -> dict[str, Match]:
        matches = book.matches(label.text, site.own_words)
        # A phrase that the label makes with its menu's heading replaces the shorter ones within it.
        longer = book.matches_under(label.text, above[-1]) if above else []
        for whole in longer:
            matches = [match for match in matches if not match.phrase.words < whole.phrase.words]
        known = [match for match in matches + longer if match.phrase.purpose in self.purposes]
        return strongest(known, self.kinds.own[site.id]) if known else {}

    def _cues_in(self, content: Content | None) -> dict[str, tuple[str, ...]]:
        found: dict[str, tuple[str, ...]] = defaultdict(tuple)
        if content and len(self._cues):
            text = tidy(" ".join([*content.headings, content.text])).casefold()
            for key, cue in dict.fromkeys(pair for _, pairs in self._cues.iter(text) for pair in pairs):
                found[key] += (cue,)
        return found

    def _broader(self, key: str) -> list[str]:
        found: list[str] = []
        while key in self.purposes and self.purposes[key].is_kind_of_parent and len(found) < 2:
            key = self.purposes[key].parent
            found.append(key)
        return found
