"""Filing: a first guess proposes the topics, and the scorer then judges every section against them."""

from collections import Counter

import numpy as np

from webdir.analysis.sections.section import Section
from webdir.directory.evidence import Evidence, Reason, position_of
from webdir.directory.purpose.comparison import Comparison
from webdir.directory.purpose.features import candidates
from webdir.directory.purpose.proposals import first_guess
from webdir.directory.purpose.reading import Reading
from webdir.directory.purpose.scorer import Scorer
from webdir.directory.purpose.standing import Scores, Standing
from webdir.directory.purpose.topic import Placement, Topic

OFFERED, FILED, FILED_AGAIN = 0.15, 0.3, 0.5
"""The chance from which a section is offered to the editor, is filed, and is filed in a second folder too."""


def file_sections(comparison: Comparison, scorer: Scorer) -> list[Topic]:
    """A topic for each purpose, most of them empty, and those that were discovered."""
    scores = _scores(comparison, scorer)
    topics = {number: Topic.of(purpose) for number, purpose in enumerate(comparison.purposes)}
    # An item is shown beneath its index already.
    times_filed = Counter(row for row, section in enumerate(comparison.sections) if section.is_item)
    times_answered: Counter[tuple[int, str]] = Counter()
    for row, number, chance in scores.best_first():
        topic, section = topics.setdefault(number, Topic()), comparison.sections[row]
        earlier = times_answered[number, section.site]
        is_filed = times_filed[row] < 2 and chance >= (FILED_AGAIN if times_filed[row] else FILED)
        if is_filed:
            placement = _placement(section, comparison.readings[row], topic, chance)
            if chance < FILED_AGAIN and not earlier:
                placement.evidence.append(Evidence(Reason.NO_LIKELIER_PAGE))
            topic.members.append(placement)
            times_filed[row] += 1
        elif not earlier:
            topic.near_misses.append(_placement(section, comparison.readings[row], topic, chance))
        times_answered[number, section.site] += bool(section.url)
    return [topic for _, topic in sorted(topics.items())]


def _scores(comparison: Comparison, scorer: Scorer) -> Scores:
    guess = first_guess(comparison)
    if not len(guess.rows):
        return guess
    standing = Standing(comparison, guess)
    # A drop-down heading is no page to be judged, but it tells where its topic stands in the tree.
    is_heading = np.array([not comparison.sections[row].url for row in guess.rows])
    parts = [Scores(*(column[is_heading] for column in guess))]
    for site in range(len(comparison.sites)):
        rows, topics, features = candidates(comparison, standing, site)
        chances = scorer.chances(features)
        kept = chances >= OFFERED
        parts.append(Scores(rows[kept], topics[kept], chances[kept]))
    return Scores(*map(np.concatenate, zip(*parts, strict=True)))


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
