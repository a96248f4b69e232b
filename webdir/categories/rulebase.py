"""The production system: of the rules that match a page, the most salient in each dimension answers."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Self, TypeVar

from webdir.categories import facts
from webdir.categories.dimensions import CATEGORIES, DECISION_ORDER, DIMENSIONS, main_category
from webdir.categories.index import ConditionIndex
from webdir.categories.rule import Condition, Rule, read_rules
from webdir.categories.url_parts import parse_url
from webdir.errors import WebdirError

_CACHED_PARTS = 4096
_ALWAYS = -1  # The number of a condition that every URL meets.
_Part = TypeVar("_Part")


@dataclass(frozen=True, slots=True)
class Categories:
    """What a URL says of its page. A dimension on which it is silent is None."""

    bibliographic: str | None = None
    sphere: str | None = None
    technological: str | None = None
    rules: tuple[Rule, ...] = ()
    """The rule behind each answer."""

    @property
    def waterfall(self) -> str | None:
        """The answer in the first dimension that has one."""
        return self.bibliographic or self.sphere or self.technological

    def rule(self, dimension: str) -> Rule | None:
        """The rule that decided the dimension."""
        if dimension not in DIMENSIONS:
            raise ValueError(f"{dimension!r} is not one of {', '.join(DIMENSIONS)}")
        return next((rule for rule in self.rules if rule.dimension == dimension), None)

    def as_dict(self) -> dict[str, str | None]:
        return {"bibliographic": self.bibliographic, "sphere": self.sphere, "technological": self.technological}


class RuleBase:
    """Categorises pages by their URLs. Make one with `load` and keep it.

    >>> RuleBase.load().categorize("psyche.ee.auth.gr/people.htm").bibliographic
    'people-list'
    """

    def __init__(self, rules: Iterable[Rule]) -> None:
        # The sort is stable: of two equally salient rules, the one given first wins.
        self.rules = tuple(sorted(rules, key=lambda rule: (DECISION_ORDER.index(rule.dimension), -rule.salience)))
        index = self._index = ConditionIndex(condition for rule in self.rules for condition in rule._conditions)

        def numbers(conditions: Sequence[Condition]) -> frozenset[int]:
            return frozenset(index.numbers[condition] for condition in conditions)

        self._compiled = [
            (rule.dimension, numbers(rule._needs.conditions), numbers(rule._forbids.conditions), _checks(rule))
            for rule in self.rules
        ]
        # A rule is looked at only when its first condition on the page is met.
        self._woken_by: list[list[int]] = [[] for _ in range(len(index.numbers) + 1)]
        for rank, rule in enumerate(self.rules):
            on_page = (index.numbers[each] for each in rule._needs.conditions if each.fields[0] not in CATEGORIES)
            self._woken_by[next(on_page, _ALWAYS)].append(rank)
        self._met_by_answer = [
            index.met_by({rule.dimension: [main_category(rule.category or "")]}) for rule in self.rules
        ]

        self._met_by_server = self._cached(facts.server_facts)
        self._met_by_directory = self._cached(facts.directory_facts)
        self._met_by_parent = self._cached(facts.parent_facts)
        self._met_by_word = self._cached(facts.name_facts)
        self._answer = lru_cache(_CACHED_PARTS)(self._categories)

    @classmethod
    def load(cls, extra_files: Iterable[str | os.PathLike[str]] = ()) -> Self:
        """The shipped rules, and those of each file in turn. A rule replaces an earlier one of its name."""
        if isinstance(extra_files, str | os.PathLike):
            extra_files = [extra_files]
        shipped = sorted(files(__package__).joinpath("rules").iterdir(), key=lambda file: file.name)
        rules: dict[str, Rule | None] = {}
        for file in [*(file for file in shipped if file.name.endswith(".toml")), *map(Path, extra_files)]:
            newer = read_rules(file, rules)
            rules = newer | {name: rule for name, rule in rules.items() if name not in newer}
        return cls(filter(None, rules.values()))

    def categorize(self, url: str, *, title: str = "", snippet: str = "", size: int | None = None) -> Categories:
        """`size` is in bytes. Text that is no web address, such as a `mailto:` link, gets no category."""
        try:
            parsed = parse_url(url)
        except WebdirError:
            return Categories()

        met = {_ALWAYS, *self._met_by_server(parsed.server), *self._index.met_by(facts.shape_facts(parsed))}
        if steps := parsed.steps:
            name = steps[-1]  # Of names, only plain words repeat often enough to be worth caching.
            met.update(self._met_by_word(name) if name.isalpha() else self._index.met_by(facts.name_facts(name)))
            if len(steps) > 1:
                met.update(self._met_by_parent(steps[-2]), *map(self._met_by_directory, steps[:-1]))
        if title or snippet:
            met.update(self._index.met_by(facts.text_facts(title, snippet)))

        woken: list[int] = []
        for condition in met:
            woken += self._woken_by[condition]
        woken.sort()
        fired = []
        decided, text = "", title + snippet
        for rank in woken:
            dimension, needs, forbids, checks = self._compiled[rank]
            if dimension == decided or not needs <= met or not forbids.isdisjoint(met):
                continue
            for measure, low, high, wanted in checks:
                value = measure(parsed, text, size)
                if (value is not None and low <= value <= high) != wanted:
                    break
            else:
                decided = dimension
                fired.append(rank)
                met.update(self._met_by_answer[rank])
        return self._answer(*fired)

    def _cached(self, facts_of: Callable[[_Part], facts.Facts]) -> Callable[[_Part], tuple[int, ...]]:
        index = self._index
        return lru_cache(_CACHED_PARTS)(lambda part: tuple(index.met_by(facts_of(part))))

    def _categories(self, *ranks: int) -> Categories:
        rules = {self.rules[rank].dimension: self.rules[rank] for rank in ranks}
        behind = tuple(rules[dimension] for dimension in DIMENSIONS if dimension in rules)
        return Categories(**{rule.dimension: rule.category for rule in behind}, rules=behind)


def _checks(rule: Rule) -> list[tuple[facts.Measure, float, float, bool]]:
    """The tests that no index can answer: each a measure, its bounds, and whether it should lie within them."""

    def found(pattern: re.Pattern[str]) -> facts.Measure:
        return lambda url, text, size: pattern.search(url.path) is not None

    checks = []
    for tests, wanted in (rule._needs, True), (rule._forbids, False):
        checks += [(facts.MEASURES[measure], low, high, wanted) for measure, low, high in tests.bounds]
        checks += [(found(pattern), True, True, wanted) for pattern in tests.patterns]
    return checks
