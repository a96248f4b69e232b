"""From topics to a tree that is two or three levels deep."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from webdir.directory.purpose.sections import Section
from webdir.directory.purpose.topics import Topic

MAX_DEPTH = 3
FEWEST_TOP, MOST_TOP = 5, 13


class Tree:
    def __init__(self, topics: list[Topic], catch_all: Topic) -> None:
        self.parents: dict[Topic, Topic | None] = dict.fromkeys(topics)
        self._votes = _votes(topics)
        by_key = {topic.purpose.key: topic for topic in topics if topic.purpose}
        for topic in topics:
            if topic.purpose and (parent := by_key.get(topic.purpose.parent)):
                self._attach(topic, parent)
        self._attach_by_vote([topic for topic in topics if not topic.purpose], share=0.35, least=2)
        self._prune()
        self._limit_top(catch_all)
        self._prune()
        self._spread_top()

    def children(self, parent: Topic | None) -> list[Topic]:
        return [topic for topic, its_parent in self.parents.items() if its_parent is parent]

    def _ancestors(self, topic: Topic) -> list[Topic]:
        found = []
        while parent := self.parents[topic]:
            found.append(topic := parent)
        return found

    def _attach(self, topic: Topic, parent: Topic) -> bool:
        if topic is parent or topic in self._ancestors(parent):
            return False
        self.parents[topic] = parent
        return True

    def _attach_by_vote(self, topics: list[Topic], share: float, least: int) -> None:
        offers = [
            (count, topic, parent)
            for topic in topics
            for parent, count in self._votes[topic].most_common()
            if parent in self.parents and count >= max(min(least, len(topic.sites()) / 2), share * len(topic.sites()))
        ]
        for _, topic, parent in sorted(offers, key=lambda offer: -offer[0]):
            if not self.parents[topic]:
                self._attach(topic, parent)

    def _prune(self) -> None:
        """Drop the folders that fewer than two sites fill, and those that would only lead to one other."""
        for topic in sorted(self.parents, key=lambda topic: -len(self._ancestors(topic))):
            if len(topic.sites()) < 2 and len(children := self.children(topic)) < 2:
                for child in children:
                    self.parents[child] = self.parents[topic]
                del self.parents[topic]
        for topic in sorted(self.parents, key=lambda topic: len(self._ancestors(topic))):
            above = self._ancestors(topic)
            is_chain = len(above) > 1 and len(self.children(above[0])) == len(self.children(above[1])) == 1
            if len(above) >= MAX_DEPTH or is_chain:
                self.parents[topic] = above[1]

    def weight(self, topic: Topic) -> int:
        return len(topic.sites()) + sum(map(self.weight, self.children(topic)))

    def _surplus(self) -> list[Topic]:
        return sorted(self.children(None), key=self.weight, reverse=True)[MOST_TOP - 1 :]

    def _limit_top(self, catch_all: Topic) -> None:
        if len(self.children(None)) > MOST_TOP:
            self._attach_by_vote([topic for topic in self.children(None) if not topic.purpose], share=0.2, least=1)
        if len(self.children(None)) > MOST_TOP:
            surplus = self._surplus()
            self.parents[catch_all] = None
            self.parents |= dict.fromkeys(surplus, catch_all)

    def _spread_top(self) -> None:
        """With few top folders, the weightiest second-level ones move up."""
        while len(top := self.children(None)) < FEWEST_TOP:
            if not (below := [child for topic in top for child in self.children(topic)]):
                return
            self.parents[max(below, key=self.weight)] = None
            self._prune()


def _votes(topics: list[Topic]) -> Mapping[Topic, Counter[Topic]]:
    """For each topic, on how many sites its section lies beneath a section of each other topic."""
    topic_of: dict[Section, Topic] = {}
    for topic in topics:
        for placement in topic.members:
            topic_of.setdefault(placement.section, topic)
    votes: dict[Topic, Counter[Topic]] = defaultdict(Counter)
    for topic in topics:
        voters = {}
        for placement in topic.members:
            parent = placement.section.parent
            for _ in range(2):
                if parent and topic_of.get(parent, topic) is topic:
                    parent = parent.parent
            if parent and topic_of.get(parent, topic) is not topic:
                voters[placement.section.site, topic_of[parent]] = None
        votes[topic].update(parent for _, parent in voters)
    return votes
