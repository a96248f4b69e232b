"""Filing sections under the purposes that their labels name."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from webdir.directory.purpose.phrasebook import Match, Phrasebook, strongest
from webdir.directory.purpose.sections import Label, Section, SiteSections

AGREEMENT = 0.12
"""What each further label that names a purpose adds, as a share of its own score."""
SILENCE = 0.25
"""What is taken off when a trusted label says something else, so that a URL alone does not decide against a title."""
NEAR_MISS = 0.3


@dataclass(slots=True, eq=False)
class Placement:
    section: Section
    confidence: float
    evidence: list[str]


def site_kinds(
    sites: list[SiteSections], phrasebook: Phrasebook
) -> tuple[dict[str, float], dict[str, dict[str, float]]]:
    """How well each kind fits the whole set and each site, from 0 to 1. One menu is little to go by, so the set helps."""
    votes = {
        site.id: phrasebook.kinds(
            dict.fromkeys(s.labels[0].text for s in site.sections if s.labels and s.prominence >= 0.75)
        )
        for site in sites
    }
    together: dict[str, float] = defaultdict(float)
    for voted in votes.values():
        for kind, count in voted.items():
            together[kind] += count / (1 + sum(voted.values()))
    together = _scaled(together)
    by_site = {
        site: _scaled({kind: voted.get(kind, 0) + 4 * share for kind, share in together.items()})
        for site, voted in votes.items()
    }
    return together, by_site


def _scaled(votes: Mapping[str, float]) -> dict[str, float]:
    most = max(votes.values(), default=0)
    return {kind: count / most for kind, count in votes.items()}


def placements_of(
    section: Section, site: SiteSections, phrasebook: Phrasebook, kinds: Mapping[str, float]
) -> dict[str, Placement]:
    """The purpose that the section's labels name best, and a second one where a label joins two."""
    said: dict[str, list[tuple[float, Label, Match]]] = defaultdict(list)
    for label in section.labels:
        matches = phrasebook.matches(label.text, site.own_words)
        best = strongest(matches, kinds)
        if label is section.labels[0] and section.above:
            best |= {
                key: (score * 1.1, match)
                for key, (score, match) in strongest(
                    phrasebook.matches_under(label.text, section.above[-1]), kinds
                ).items()
            }
        for key, (score, match) in best.items():
            said[key].append((score * label.weight, label, match))

    scores = {}
    for key, sayings in said.items():
        sayings.sort(key=lambda saying: -saying[0])
        score = sayings[0][0] + AGREEMENT * sum(saying[0] for saying in sayings[1:])
        agreeing = {label for _, label, _ in sayings}
        silent = [label for label in section.labels if label not in agreeing and label.weight > sayings[0][1].weight]
        scores[key] = score * (1 - SILENCE * min(len(silent), 2) / 2) * section.prominence / (1 + 2 * AGREEMENT) * 1.1

    ranked = sorted(scores, key=lambda key: (-scores[key], key))
    chosen = ranked[:1]
    for key in ranked[1:]:
        joint = {label for _, label, match in said[ranked[0]] if match.is_one_of_several}
        taken = {match.phrase.words for other in chosen for _, _, match in said[other]}
        if len(chosen) < 2 and any(
            match.is_one_of_several and label in joint and match.phrase.words not in taken
            for _, label, match in said[key]
        ):
            chosen.append(key)
    return {
        key: Placement(
            section,
            scores[key],
            [f"its {label.source} “{label.text}” matches “{match.phrase.text}”" for _, label, match in said[key]]
            + [f"it is {section.place}"],
        )
        for key in chosen
        if scores[key] >= NEAR_MISS
    }
