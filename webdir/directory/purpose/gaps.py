"""A second look at one site, for the purposes that it seems to lack. It reads the pages' text too."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import prod
from typing import NamedTuple

from webdir.analysis.sections.section import Section
from webdir.directory.evidence import Evidence, Reason, position_of
from webdir.directory.purpose.phrasebook import Phrasebook
from webdir.directory.purpose.topic import Placement
from webdir.directory.purpose.vocabulary import Purpose
from webdir.text.words import tidy

NEAR_MISS = 0.35
FILLS = 0.55
EXPECTED = 0.3
"""The weight, as one more sign, of every other site's having such a page."""
PLAINLY_NAMED = 0.75
SUBHEADING = 0.35
CUES = (0, 0, 0.25, 0.45, 0.58, 0.66)
"""The weight of a page's text, by how many of a purpose's cues it holds."""
LISTED_FIRST = 3
"""How many more cues it is worth to come first on the parent purpose's page, as a head does among the members."""
FILED_ELSEWHERE = 0.85
LATER_PAGE = 0.9
"""Sites put the main page of several alike first, so a later one must be clearly better."""


class _Sign(NamedTuple):
    weight: float
    evidence: list[Evidence]


def fill_gaps(
    readings: Mapping[Section, Mapping[str, Placement]],
    gaps: Mapping[str, tuple[Purpose, float]],
    filed: Mapping[Section, str],
    phrasebook: Phrasebook,
) -> Iterator[tuple[str, Placement]]:
    """The site's best offer for each gap, which comes with the share of other sites that have the purpose.

    A page fills one gap at most. The offers that do have `is_likeliest` set; the rest are near misses.
    """
    listed_by = _listed_by({section: filed[section] for section in readings if section in filed})
    cued = [purpose for purpose, _ in gaps.values() if purpose.cues]

    offers: dict[str, Placement] = {}
    for section, read in readings.items():
        signs: dict[str, list[_Sign]] = defaultdict(list)
        for key in read if section.url else ():
            signs[key].append(_in_labels(read[key]))
        # The text speaks for a page whose labels say the same or nothing: a person's name, a town's.
        open_to = [] if section in filed else [purpose for purpose in cued if purpose.key in read or not read]
        for key, sign in _in_text(section, open_to, listed_by[section.url], phrasebook):
            signs[key].append(sign)
        for key in signs.keys() & gaps.keys():
            offer = _offer(section, signs[key], gaps[key][1], is_filed=section in filed)
            offer.title = read[key].title if key in read else ""
            if key not in offers or offer.confidence * LATER_PAGE > offers[key].confidence:
                offers[key] = offer

    used = set()
    for key, offer in sorted(offers.items(), key=lambda item: (-item[1].confidence, item[0])):
        offer.is_likeliest = offer.confidence >= FILLS and offer.section not in used
        used.add(offer.section)
        if offer.confidence >= NEAR_MISS:
            yield key, offer


def _listed_by(filed: Mapping[Section, str]) -> dict[str, dict[str, int]]:
    """For each URL, the purposes whose pages link to it from their own content, and its place among those links."""
    listed: dict[str, dict[str, int]] = defaultdict(dict)
    for section, key in filed.items():
        for place, url in enumerate(section.content.listed if section.content else ()):
            listed[url].setdefault(key, place)
    return listed


def _offer(section: Section, signs: list[_Sign], share: float, *, is_filed: bool) -> Placement:
    """The signs are taken as independent: the page is not the one only if all of them mislead."""
    doubt = prod(1 - sign.weight for sign in signs) * (1 - EXPECTED * min(share, 1))
    evidence = [reason for sign in signs for reason in sign.evidence]
    evidence += [position_of(section), Evidence(Reason.NO_LIKELIER_PAGE)]
    return Placement(section, (1 - doubt) * (FILED_ELSEWHERE if is_filed else 1), evidence)


def _in_labels(placement: Placement) -> _Sign:
    """With no better page on the site, depth counts less against one that is plainly named."""
    weight, prominence = placement.confidence, placement.section.prominence
    if weight >= PLAINLY_NAMED * prominence:
        weight /= prominence**0.5
    return _Sign(min(weight, 0.95), [one for one in placement.evidence if one.reason is not Reason.POSITION])


def _in_text(
    section: Section, cued: list[Purpose], listed_by: dict[str, int], phrasebook: Phrasebook
) -> Iterator[tuple[str, _Sign]]:
    page = section.content
    if not page:
        return
    for key, heading in {key: text for text in page.headings[1:] for key in phrasebook.named_exactly(text)}.items():
        yield key, _Sign(SUBHEADING * section.prominence**2, [Evidence(Reason.SUBHEADING, (heading,))])
    text = tidy(" ".join([*page.headings, page.text])).casefold() if cued else ""
    for purpose in cued:
        found = [cue for cue in purpose.cues if cue in text]
        is_first = found and listed_by.get(purpose.parent) == 0
        if weight := CUES[min(len(found) + (LISTED_FIRST if is_first else 0), len(CUES) - 1)]:
            prominence = 1 if purpose.parent in listed_by else section.prominence
            yield purpose.key, _Sign(weight * prominence, [Evidence(Reason.CUES, tuple(found))])
