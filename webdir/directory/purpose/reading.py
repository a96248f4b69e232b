"""Filing sections under the purposes that their labels name."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from webdir.analysis.sections.section import Label, LabelSource, Section, SiteSections
from webdir.directory.evidence import Evidence, Reason, position_of
from webdir.directory.purpose.phrasebook import Match, Phrasebook, strongest
from webdir.directory.purpose.topic import SURE, Placement
from webdir.directory.purpose.vocabulary import Purpose

AGREEMENT = 0.12
"""What each further label that names a purpose adds, as a share of its own score."""
SILENCE = 0.25
"""What is taken off when a trusted label says something else, so that a URL alone does not decide against a title."""
IN_ITS_PLACE = 1.08


class _ScoredMatch(NamedTuple):
    score: float
    label: Label
    match: Match


def read_labels(
    site: SiteSections, phrasebook: Phrasebook, kinds: Mapping[str, float], purposes: Mapping[str, Purpose]
) -> dict[Section, dict[str, Placement]]:
    """For each section, the purposes that its labels name, the likeliest first."""
    heard: dict[str, dict[str, tuple[float, Match]]] = {}

    def best_of(matches: list[Match]) -> dict[str, tuple[float, Match]]:
        return strongest([match for match in matches if match.phrase.purpose in purposes], kinds)

    def said_by(text: str) -> dict[str, tuple[float, Match]]:
        if text not in heard:
            heard[text] = best_of(phrasebook.matches(text, site.own_words))
        return heard[text]

    readings = {}
    for section in site.sections:
        said: dict[str, list[_ScoredMatch]] = defaultdict(list)
        for label in section.labels:
            best = said_by(label.text)
            if section.above and (joined := best_of(phrasebook.matches_under(label.text, section.above[-1]))):
                longer = [match.phrase.words for score, match in joined.values() if score > SURE]
                best = joined | {
                    key: pair for key, pair in best.items() if not any(pair[1].phrase.words < words for words in longer)
                }
            for key, (score, match) in best.items():
                said[key].append(_ScoredMatch(score * label.weight, label, match))
        above = {
            key
            for label in (section.parent.labels[:1] if section.parent else ())
            for key, (score, _) in said_by(label.text).items()
            if score > SURE
        }
        readings[section] = _placements(section, said, above, purposes)
    return readings


def _placements(
    section: Section, said: dict[str, list[_ScoredMatch]], above: set[str], purposes: Mapping[str, Purpose]
) -> dict[str, Placement]:
    placements = {}
    titled = {key for key in said for one in said[key] if one.label.text == section.title and one.score > SURE}
    for key, scored in said.items():
        best, *others = scored = sorted(scored, key=lambda one: -one.score)
        agreeing = {one.label for one in scored}
        silent = sum(label not in agreeing and label.weight > best.label.weight for label in section.labels)
        score = (best.score + AGREEMENT * sum(one.score for one in others[:3])) / (1 + 1.5 * AGREEMENT)
        score *= (1 - SILENCE * min(silent, 2) / 2) * section.prominence
        evidence = [Evidence(Reason.LABEL, (label.text, match.phrase.text), label.source) for _, label, match in scored]
        if purposes[key].parent in above and section.parent:
            score *= IN_ITS_PLACE
            evidence.append(Evidence(Reason.PARENT, (section.parent.title,)))
        title = best.label.text if titled and key not in titled and best.label.source is not LabelSource.URL else ""
        placements[key] = Placement(section, score, [*evidence, position_of(section)], title=title)

    # Of two that are named equally well, the narrower says more.
    ranked = sorted(
        placements, key=lambda key: (-round(placements[key].confidence, 6), not purposes[key].is_kind_of_parent, key)
    )
    for key in _likeliest(ranked, said):
        placements[key].is_likeliest = True
    return {key: placements[key] for key in ranked}


def _likeliest(ranked: list[str], said: Mapping[str, list[_ScoredMatch]]) -> list[str]:
    """The first purpose, and the next one that a label joins to it, as "Venue and Hotels" does."""
    if not ranked:
        return []
    joint = {label: match.phrase.words for _, label, match in said[ranked[0]] if match.is_one_of_several}
    for key in ranked[1:]:
        for _, label, match in said[key]:
            if match.is_one_of_several and joint.get(label, match.phrase.words) != match.phrase.words:
                return [ranked[0], key]
    return ranked[:1]
