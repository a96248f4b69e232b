"""From topics to a tree of about ten top folders, two or three levels deep."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from webdir.analysis.sections.section import Section
from webdir.directory.purpose.topic import Topic

MAX_DEPTH = 3
FEWEST_TOP, MOST_TOP = 5, 13
MAJORITY = 0.35
"""The share of a topic's sites that must put it under another. Many sites have a flat menu, and so no opinion."""


class Tree:
    def __init__(self, topics: list[Topic], filled: set[Topic], catch_all: Topic) -> None:
        """`filled` are the topics with pages to show. Any other is kept only if it groups several that are."""
        self._parents: dict[Topic, Topic | None] = dict.fromkeys(topics)
        self._filled, self._votes = filled, _votes(topics)
        by_key = {topic.purpose.key: topic for topic in topics if topic.purpose}
        for topic in topics:
            if topic.purpose and topic.usual_parent in by_key:
                self._attach(topic, by_key[topic.usual_parent])
        offers = self._offers()
        for share, topic, parent in offers:
            if share >= MAJORITY and not self._parents[topic]:
                self._attach(topic, parent)
        # Where the sites have no opinion, another kind's will do, if these sites have that parent.
        for topic in topics:
            if not self._parents[topic] and by_key.get(topic.usual_parent) in filled:
                self._attach(topic, by_key[topic.usual_parent])
        self._prune()
        self._limit_top(offers, catch_all)
        self._prune()
        self._spread_top()

    def children(self) -> dict[Topic | None, list[Topic]]:
        children = defaultdict(list)
        for topic, parent in self._parents.items():
            children[parent].append(topic)
        return children

    def weights(self) -> Counter[Topic]:
        """For each topic, how many times a site has a page in it or beneath it."""
        weights: Counter[Topic] = Counter()
        for topic in self._parents:
            weights.update(dict.fromkeys([topic, *self._ancestors(topic)], len(topic.sites())))
        return weights

    def _ancestors(self, topic: Topic) -> list[Topic]:
        found = []
        while parent := self._parents[topic]:
            found.append(topic := parent)
        return found

    def _attach(self, topic: Topic, parent: Topic) -> bool:
        if topic is parent or topic in self._ancestors(parent):
            return False
        self._parents[topic] = parent
        return True

    def _offers(self) -> list[tuple[float, Topic, Topic]]:
        """The parents that the sites propose for the discovered topics, the most widely proposed first."""
        offers = [
            (count / len({placement.section.site for placement in topic.members}), topic, parent)
            for topic, votes in self._votes.items()
            if not topic.purpose
            for parent, count in votes.items()
        ]
        return sorted(offers, key=lambda offer: -offer[0])

    def _prune(self) -> None:
        """Drop what is empty or only leads to one other folder, and lift what is too deep or in a chain."""
        children = self.children()
        for topic in sorted(self._parents, key=lambda topic: -len(self._ancestors(topic))):
            if topic not in self._filled and len(children[topic]) < 2:
                parent = self._parents.pop(topic)
                children[parent].remove(topic)
                children[parent] += children[topic]
                self._parents |= dict.fromkeys(children[topic], parent)
        for topic in sorted(self._parents, key=lambda topic: len(self._ancestors(topic))):
            above = self._ancestors(topic)
            if len(above) >= MAX_DEPTH or (len(above) > 1 and len(children[above[0]]) == len(children[above[1]]) == 1):
                children[above[0]].remove(topic)
                children[above[1]].append(topic)
                self._parents[topic] = above[1]
        if any(topic not in self._filled and len(children[topic]) < 2 for topic in self._parents):
            self._prune()

    def _limit_top(self, offers: list[tuple[float, Topic, Topic]], catch_all: Topic) -> None:
        """Too many top folders: a minority's vote will do, and what is still left over goes into one folder."""
        top = dict.fromkeys(self.children()[None])
        for _, topic, parent in offers:
            if len(top) > MOST_TOP and topic in top and parent in self._parents and self._attach(topic, parent):
                del top[topic]
        if len(top) > MOST_TOP:
            lightest = sorted(top, key=self.weights().__getitem__, reverse=True)[MOST_TOP - 1 :]
            self._parents |= {catch_all: None} | dict.fromkeys(lightest, catch_all)

    def _spread_top(self) -> None:
        """Too few: the weightiest of the second level move up."""
        while len((children := self.children())[None]) < FEWEST_TOP:
            if not (below := [child for topic in children[None] for child in children[topic]]):
                return
            self._parents[max(below, key=self.weights().__getitem__)] = None
            self._prune()


def _votes(topics: list[Topic]) -> Mapping[Topic, Counter[Topic]]:
    """For each topic, on how many sites its section lies beneath a section of each other topic."""
    topic_of: dict[Section, Topic] = {one.section: topic for topic in reversed(topics) for one in topic.members}
    votes = {}
    for topic in topics:
        voters: dict[tuple[str, Topic], None] = {}
        for placement in topic.members:
            parent = placement.section.parent
            if parent and topic_of.get(parent, topic) is topic:
                parent = parent.parent
            if parent and topic_of.get(parent, topic) is not topic:
                voters[placement.section.site, topic_of[parent]] = None
        votes[topic] = Counter(parent for _, parent in voters)
    return votes
