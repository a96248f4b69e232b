"""The production system: of the rules that match a page, the most salient in each dimension answers."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

from webdir.categories import facts
from webdir.categories.condition_index import ConditionIndex
from webdir.categories.dimensions import CATEGORIES, DECISION_ORDER, DIMENSIONS, main_category
from webdir.categories.rule import Rule, read_rules
from webdir.categories.url_parts import Url, parse_url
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


class _Check(NamedTuple):
    """A test that no index can answer."""

    measure: facts.Measure
    low: float
    high: float
    wanted: bool
    """Whether the measure must lie between the bounds, or must not."""


class _CompiledRule(NamedTuple):
    """A rule whose conditions are given by their numbers in the index."""

    dimension: str
    needs: frozenset[int]
    forbids: frozenset[int]
    checks: list[_Check]
    met_by_answer: list[int]
    """The conditions of later dimensions' rules that hold once this rule has answered."""


class RuleBase:
    """Categorises pages by their URLs. Make one with `load` and keep it.

    >>> RuleBase.load().categorize("psyche.ee.auth.gr/people.htm").bibliographic
    'people-list'
    """

    def __init__(self, rules: Iterable[Rule]) -> None:
        # A rule's rank is its position here. The sort is stable: of two equally salient rules, the first given wins.
        self.rules = tuple(sorted(rules, key=lambda rule: (DECISION_ORDER.index(rule.dimension), -rule.salience)))
        self._index = ConditionIndex(self.rules)
        self._compiled = [self._compile(rule) for rule in self.rules]
        # A rule is tried only on URLs that meet one chosen condition of it, so most rules cost a URL nothing.
        self._ranks_by_condition: list[list[int]] = [[] for _ in range(len(self._index.numbers) + 1)]
        for rank, rule in enumerate(self.rules):
            self._ranks_by_condition[self._first_condition(rule)].append(rank)

        self._met_by_server = self._cached(facts.server_facts)
        self._met_by_directory = self._cached(facts.directory_facts)
        self._met_by_parent = self._cached(facts.parent_facts)
        self._met_by_word = self._cached(facts.name_facts)
        self._cached_categories = lru_cache(_CACHED_PARTS)(self._categories)

    def __reduce__(self) -> tuple[type[Self], tuple[tuple[Rule, ...]]]:
        """Another process gets the rules, and makes its own index."""
        return type(self), (self.rules,)

    @classmethod
    def load(cls, extra_files: Iterable[str | os.PathLike[str]] = ()) -> Self:
        """The shipped rules, and those of each file in turn. A rule replaces an earlier one of its name."""
        if isinstance(extra_files, str | os.PathLike):
            extra_files = [extra_files]
        rules = _with_files(_shipped_rules(), map(Path, extra_files))
        return cls(rule for rule in rules.values() if rule)

    def categorize(self, url: str, *, title: str = "", snippet: str = "", size: int | None = None) -> Categories:
        """`size` is in bytes. Text that is no web address, such as a `mailto:` link, gets no category."""
        try:
            parsed = parse_url(url)
        except WebdirError:
            return Categories()
        met = self._conditions_met(parsed)
        if title or snippet:
            met.update(self._index.met_by(facts.text_facts(title, snippet)))
        return self._cached_categories(*self._fire(met, parsed, title + snippet, size))

    def _conditions_met(self, url: Url) -> set[int]:
        met = {_ALWAYS, *self._met_by_server(url.server), *self._index.met_by(facts.shape_facts(url))}
        steps = url.steps
        if steps:
            name = steps[-1]
            if name.isalpha():  # Of names, only plain words repeat often enough to be worth caching.
                met.update(self._met_by_word(name))
            else:
                met.update(self._index.met_by(facts.name_facts(name)))
        if len(steps) > 1:
            met.update(self._met_by_parent(steps[-2]), *map(self._met_by_directory, steps[:-1]))
        return met

    def _fire(self, met: set[int], url: Url, text: str, size: int | None) -> list[int]:
        """The rank of the rule that answers in each dimension."""
        candidates: list[int] = []
        for condition in met:
            candidates += self._ranks_by_condition[condition]
        candidates.sort()

        fired = []
        decided_dimension = ""
        for rank in candidates:
            dimension, needs, forbids, checks, met_by_answer = self._compiled[rank]
            if dimension == decided_dimension or not needs <= met or not forbids.isdisjoint(met):
                continue
            if checks and not _passes(checks, url, text, size):
                continue
            decided_dimension = dimension
            fired.append(rank)
            met.update(met_by_answer)
        return fired

    def _compile(self, rule: Rule) -> _CompiledRule:
        numbers = self._index.numbers
        return _CompiledRule(
            rule.dimension,
            needs=frozenset(numbers[condition] for condition in rule._needs.conditions),
            forbids=frozenset(numbers[condition] for condition in rule._forbids.conditions),
            checks=_checks(rule),
            met_by_answer=self._index.met_by({rule.dimension: [main_category(rule.category or "")]}),
        )

    def _first_condition(self, rule: Rule) -> int:
        """The first that speaks of the page. One on another dimension's answer is not known early enough."""
        for condition in rule._needs.conditions:
            if condition.fields[0] not in CATEGORIES:
                return self._index.numbers[condition]
        return _ALWAYS

    def _cached(self, facts_of: Callable[[_Part], facts.Facts]) -> Callable[[_Part], tuple[int, ...]]:
        """A function from a part of a URL to the conditions that it meets."""
        index = self._index
        return lru_cache(_CACHED_PARTS)(lambda part: tuple(index.met_by(facts_of(part))))

    def _categories(self, *ranks: int) -> Categories:
        fired = sorted((self.rules[rank] for rank in ranks), key=lambda rule: DIMENSIONS.index(rule.dimension))
        return Categories(**{rule.dimension: rule.category for rule in fired}, rules=tuple(fired))


@cache
def _shipped_rules() -> Mapping[str, Rule | None]:
    """Read once in a process, since a crawl needs them for its pipeline and again for its build."""
    shipped = [file for file in files(__package__).joinpath("rules").iterdir() if file.name.endswith(".toml")]
    return _with_files({}, sorted(shipped, key=lambda file: file.name))


def _with_files(rules: Mapping[str, Rule | None], paths: Iterable[Traversable]) -> Mapping[str, Rule | None]:
    """The rules by name after each file has been read. A later file's rules come first, so that they win ties."""
    for path in paths:
        newer = read_rules(path, rules)
        rules = newer | {name: rule for name, rule in rules.items() if name not in newer}
    return rules


def _checks(rule: Rule) -> list[_Check]:
    checks = []
    for tests, wanted in (rule._needs, True), (rule._forbids, False):
        for measure, low, high in tests.bounds:
            checks.append(_Check(facts.MEASURES[measure], low, high, wanted))
        for pattern in tests.patterns:
            checks.append(_Check(_found_in_path(pattern), 1, 1, wanted))
    return checks


def _found_in_path(pattern: re.Pattern[str]) -> facts.Measure:
    """The pattern as a measure: 1 where the path has it, and 0 elsewhere."""
    return lambda url, text, size: pattern.search(url.path) is not None


def _passes(checks: list[_Check], url: Url, text: str, size: int | None) -> bool:
    for measure, low, high, wanted in checks:
        value = measure(url, text, size)
        is_within = value is not None and low <= value <= high
        if is_within != wanted:
            return False
    return True
