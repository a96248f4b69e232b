"""From facts to the conditions that they meet, at a cost that does not grow with the number of conditions."""

from collections import defaultdict
from collections.abc import Iterable

from webdir.categories.facts import Facts
from webdir.categories.rule import SHORTEST_FRAGMENT, Condition

_EDGE = "\n"  # Stands for the start and the end of a value, so that every wildcard is a search for a substring.


class ConditionIndex:
    """Numbers each distinct condition, and files it under every value that meets it."""

    def __init__(self, conditions: Iterable[Condition]) -> None:
        self.numbers = {condition: number for number, condition in enumerate(dict.fromkeys(conditions))}
        self._by_value: dict[str, dict[str, list[int]]] = defaultdict(dict)
        self._by_fragment_start: dict[str, dict[str, list[tuple[str, int]]]] = {}
        for condition, number in self.numbers.items():
            for field in condition.fields:
                for value in condition.values:
                    self._file(field, value, number)

    def _file(self, field: str, value: str, number: int) -> None:
        if "*" in (value[:1], value[-1:]) and len(value) > 1:
            fragment = f"{_EDGE}{value}{_EDGE}".replace(f"{_EDGE}*", "").replace(f"*{_EDGE}", "")
            fragments = self._by_fragment_start.setdefault(field, {})
            fragments.setdefault(fragment[:SHORTEST_FRAGMENT], []).append((fragment, number))
        else:
            self._by_value[field].setdefault(value, []).append(number)

    def met_by(self, facts: Facts) -> list[int]:
        met: list[int] = []
        for field, values in facts.items():
            by_value = self._by_value[field]
            for value in values:
                if value in by_value:
                    met += by_value[value]
            if values and field in self._by_fragment_start:
                by_start = self._by_fragment_start[field]
                text = f"{_EDGE}{_EDGE.join(values)}{_EDGE}"
                for start in range(len(text) - SHORTEST_FRAGMENT + 1):
                    if fragments := by_start.get(text[start : start + SHORTEST_FRAGMENT]):
                        met += [number for fragment, number in fragments if fragment in text]
        return met
