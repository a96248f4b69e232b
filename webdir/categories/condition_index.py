"""From facts to the conditions that they meet, at a cost that does not grow with the number of conditions."""

from collections import defaultdict
from collections.abc import Iterable

from ahocorasick import Automaton

from webdir.categories.facts import Facts
from webdir.categories.rule import Condition, Rule

_EDGE = "\n"  # Stands for the start and the end of a value, so that every wildcard is a search for a substring.


class ConditionIndex:
    """Numbers each distinct condition of the rules, and files it under every value that meets it."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.numbers: dict[Condition, int] = {}
        for rule in rules:
            for condition in rule._needs.conditions + rule._forbids.conditions:
                self.numbers.setdefault(condition, len(self.numbers))
        self._by_value: defaultdict[str, dict[str, list[int]]] = defaultdict(dict)
        self._by_fragment: defaultdict[str, Automaton] = defaultdict(Automaton)
        for condition, number in self.numbers.items():
            for field in condition.fields:
                for value in condition.values:
                    self._file(field, value, number)
        for automaton in self._by_fragment.values():
            automaton.make_automaton()

    def _file(self, field: str, value: str, number: int) -> None:
        has_wildcard = value.startswith("*") or value.endswith("*")
        if has_wildcard and value.strip("*"):
            fragment = f"{_EDGE}{value}{_EDGE}".replace(f"{_EDGE}*", "").replace(f"*{_EDGE}", "")
            automaton = self._by_fragment[field]
            automaton.add_word(fragment, [*automaton.get(fragment, ()), number])
        else:
            self._by_value[field].setdefault(value, []).append(number)

    def met_by(self, facts: Facts) -> list[int]:
        met: list[int] = []
        for field, values in facts.items():
            by_value = self._by_value[field]
            for value in values:
                if value in by_value:
                    met += by_value[value]
            if field in self._by_fragment:
                text = f"{_EDGE}{_EDGE.join(values)}{_EDGE}"
                for _, numbers in self._by_fragment[field].iter(text):
                    met += numbers
        return met
