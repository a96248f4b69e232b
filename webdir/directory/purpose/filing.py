"""Filing: a first guess proposes the topics, and the scorer then judges every section against them."""

from collections import Counter

import numpy as np

from webdir.analysis.sections.section import Section
from webdir.directory.evidence import Evidence, Reason, position_of
from webdir.directory.purpose.comparison import Comparison, Profile
from webdir.directory.purpose.features import candidates
from webdir.directory.purpose.proposals import Proposals
from webdir.directory.purpose.reading import Reading
from webdir.directory.purpose.scorer import Scorer
from webdir.directory.purpose.topic import Placement, Topic

OFFERED, FILED, FILED_AGAIN = 0.15, 0.3, 0.5
"""The chance from which a section is offered to the editor, is filed, and is filed in a second folder too."""


def file_sections(comparison: Comparison, scorer: Scorer) -> list[Topic]:
    """A topic for each purpose, most of them empty, and those that were discovered."""
    proposals = Proposals(comparison)
    topics = [Topic.of(purpose) for purpose in comparison.purposes]
    topics += [Topic() for _ in proposals.held[len(topics) :]]
    for profile in map(comparison.profile, comparison.sites):
        rows, numbers, features = candidates(comparison, proposals, profile)
        # A drop-down heading is no page to be judged, but it tells where its best topic stands in the tree.
        is_heading = np.array([not profile.site.sections[row].url for row in rows], bool)
        chances = np.where(is_heading, features.fit * (features.fit >= features.rival_topic), scorer.chances(features))
        best_first = np.argsort(-chances, kind="stable")[: np.sum(chances >= OFFERED)]
        _file(profile, [(rows[pair], topics[numbers[pair]], float(chances[pair])) for pair in best_first])
    return topics


def _file(profile: Profile, best_first: list[tuple[int, Topic, float]]) -> None:
    # An item is shown beneath its index already.
    times_filed = Counter(section for section in profile.site.sections if section.is_item)
    answered = set()
    for row, topic, chance in best_first:
        section = profile.site.sections[row]
        placement = _placement(section, profile.readings[row], topic, chance)
        if times_filed[section] < 2 and chance >= (FILED_AGAIN if times_filed[section] else FILED):
            if chance < FILED_AGAIN and topic not in answered:
                placement.evidence.append(Evidence(Reason.NO_LIKELIER_PAGE))
            topic.members.append(placement)
            times_filed[section] += 1
        elif topic not in answered:
            topic.near_misses.append(placement)
        if section.url:
            answered.add(topic)


def _placement(section: Section, readings: dict[str, Reading], topic: Topic, chance: float) -> Placement:
    reading = readings.get(topic.purpose.key) if topic.purpose else None
    evidence = reading.evidence() if reading else []
    if not reading or max(reading.strength, reading.narrower) < 0.5:
        evidence.append(Evidence(Reason.RESEMBLANCE))
    placement = Placement(section, chance, [*evidence, position_of(section)])

    # A title that was copied from another page would speak of that page's purpose.
    titled = [one for one in readings.values() if one.is_named_by(section.title)]
    if reading and titled and reading not in titled:
        placement.title = reading.best_label()
    return placement
