"""How the first guess has filed all sites, in the form in which one site's sections are compared with it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from webdir.analysis.sections.section import Section
from webdir.directory.purpose.comparison import Comparison
from webdir.directory.purpose.linkage import Numbers
from webdir.directory.purpose.vectors import Floats, by_group

PLAUSIBLE = 0.2
"""A section with less chance than this does not stand for a topic."""
EXEMPLARS = 16
"""How many sites' pages stand for a topic. This keeps the work in step with the number of sites."""


class Scores(NamedTuple):
    """For pairs of a section's row and a topic's number, the chance that the section is its site's page for it."""

    rows: Numbers
    topics: Numbers
    chances: Floats

    def best_first(self) -> Iterator[tuple[int, int, float]]:
        order = np.argsort(-self.chances, kind="stable")
        return zip(self.rows[order].tolist(), self.topics[order].tolist(), self.chances[order].tolist(), strict=True)


class Standing:
    def __init__(self, comparison: Comparison, scores: Scores) -> None:
        sections = comparison.sections
        self.topic_count = topic_count = max(len(comparison.purposes), int(scores.topics.max(initial=0)) + 1)
        site_of = np.repeat(np.arange(len(comparison.sites)), [rows.stop - rows.start for rows in comparison.sites])
        self.held = np.zeros((topic_count, len(comparison.sites)), np.float32)
        """The chance of each site's best section in each topic."""
        topic_of: dict[Section | None, int] = {}
        exemplars: list[list[int]] = [[] for _ in range(topic_count)]
        for row, topic, chance in scores.best_first():
            if chance < PLAUSIBLE:
                break
            is_its_own = topic_of.setdefault(sections[row], topic) == topic or chance >= 0.5
            if is_its_own and sections[row].url and not self.held[topic, site_of[row]]:
                self.held[topic, site_of[row]] = chance
                exemplars[topic].append(row)
        self.support = self.held.sum(axis=1)
        self.together = (self.held @ self.held.T) / (np.minimum.outer(self.support, self.support) + 0.5)
        """For two topics, the share of the rarer one's sites that have both. Synonyms seldom meet on one site."""

        exemplars = [rows[:EXEMPLARS] for rows in exemplars]
        self._sizes = np.array([len(rows) for rows in exemplars], int)
        self._starts = np.concatenate([[0], np.cumsum(self._sizes)])
        self.rows = np.array([row for rows in exemplars for row in rows], int)
        """The sections that stand for the topics, topic by topic."""
        self.topics = np.repeat(np.arange(topic_count), self._sizes)
        self._sites = site_of[self.rows]
        self.labels = comparison.labels[self.rows].T.tocsr()
        self.addresses = comparison.addresses[self.rows].T.tocsr()
        self.texts = comparison.texts[self.rows].T.tocsr()
        self.meanings = comparison.meanings[self.rows].T
        self.prominence = np.array([sections[row].prominence for row in self.rows], np.float32)
        self.cohesion = np.array([_cohesion(comparison, rows) for rows in exemplars], np.float32)

        self.parent_topics = np.array([topic_of.get(section.parent, -1) for section in sections], int)
        """For each section, the topic of the one above it, or -1."""

    def weights_without(self, site: int) -> Floats:
        weights: Floats = self.held[self.topics, self._sites] * (self._sites != site)
        return weights

    def nearest(self, grid: Floats, weights: Floats) -> Floats:
        """From a column for each of `rows` to one for each topic."""
        return by_group(np.maximum, grid * np.sqrt(weights), self._sizes)

    def mean(self, grid: Floats | NDArray[np.bool], weights: Floats) -> Floats:
        by_topic = sparse.csr_array((weights, np.arange(len(weights)), self._starts), (self.topic_count, len(weights)))
        means: Floats = (by_topic @ grid.T).T / (by_topic.sum(axis=1) + np.float32(0.1))
        return means


def _cohesion(comparison: Comparison, rows: list[int]) -> float:
    """How alike the labels of a topic's sections are, on average."""
    if len(rows) < 2:
        return 0
    total = comparison.labels[rows].sum(axis=0)
    return max(0, float(total @ total - len(rows)) / (len(rows) * (len(rows) - 1)))
