"""Rules, and the TOML files that hold them."""

import math
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from importlib.resources.abc import Traversable
from typing import Any, NamedTuple

from webdir.categories.dimensions import CATEGORIES, DECISION_ORDER, DIMENSIONS, main_category
from webdir.categories.facts import CONCEPTS, HOST_LISTS, MEASURES
from webdir.categories.tokens import LONGEST_COMPOUND, fold, squeeze
from webdir.categories.url_parts import OWNER_KINDS, parse_server
from webdir.errors import WebdirError
from webdir.helpers.messages import did_you_mean
from webdir.helpers.toml_tables import check_format, check_keys, strings
from webdir.helpers.user_files import read_toml

FORMAT = 1
DEFAULT_SALIENCE = 1000
"""Above every shipped rule, so that a user's rule wins unless it says otherwise."""
UNDECIDED = "none"


class Condition(NamedTuple):
    """Holds when any of the fields has any of the values."""

    fields: tuple[str, ...]
    values: frozenset[str]


class Bound(NamedTuple):
    """Holds when the measure is known and lies between the two, inclusive."""

    measure: str
    low: float
    high: float


class Tests(NamedTuple):
    conditions: tuple[Condition, ...] = ()
    bounds: tuple[Bound, ...] = ()
    patterns: tuple[re.Pattern[str], ...] = ()


@dataclass(frozen=True, slots=True)
class Rule:
    """A rule of the rule base. It fires when all that it needs holds and nothing that it forbids."""

    name: str
    file: str
    dimension: str
    category: str | None
    """None for a rule that keeps weaker rules from answering."""
    salience: int
    _needs: Tests = field(repr=False)
    _forbids: Tests = field(repr=False)


def _words(value: str) -> str:
    """The spelling that facts have, with a wildcard kept at either end."""
    if "*" in value.strip("*"):
        raise ValueError("may have * only at its start or end")
    return _with_stars(value, squeeze(value))


def _terms(value: str) -> str:
    if any(map(str.isdigit, value)):
        raise ValueError("can never match, as terms have no digits: use name, directory or path")
    if len(re.findall(r"[^\s_/.-]+", value)) > LONGEST_COMPOUND:
        raise ValueError(f"has more than {LONGEST_COMPOUND} words")
    return _words(value)


def _label(value: str) -> str:
    if not re.fullmatch(r"\*?[\w-]+\*?", value):
        raise ValueError("must be one part of a host name: use host for a whole one")
    return _with_stars(value, fold(value.strip("*")))


def _with_stars(value: str, core: str) -> str:
    if not core:
        raise ValueError("has no letters")
    start = "*" if value.startswith("*") else ""
    end = "*" if value.endswith("*") else ""
    return start + core + end


def _host(value: str) -> str:
    host = re.sub(r"^(https?://|\*?\.)|/$", "", value.lower())
    if not re.fullmatch(r"[\w.-]+", host):
        raise ValueError("must be a host name alone, such as example.org")
    # Splitting a host loads the suffix list, which only these two spellings need.
    return parse_server(host).host if host.startswith("ww") or "xn--" in host else host


def _suffix(value: str) -> str:
    if value.endswith(".*"):
        return _host(value.removesuffix(".*")) + ".{country}"
    return _host(value)


def _extension(value: str) -> str:
    return value.lower().lstrip("*.")


def _parameter(value: str) -> str:
    return _with_stars(value, fold(value.strip("*")))


def _symbol(value: str) -> str:
    if not re.fullmatch(r"[^\w\s]", value):
        raise ValueError("must be one character, neither letter nor digit")
    return value


def _one_of(choices: Collection[str]) -> Callable[[str], str]:
    def check(value: str) -> str:
        if value.lower() not in choices:
            raise ValueError(f"is not one of {', '.join(choices)}")
        return value.lower()

    return check


# Each key of `if` and `unless`: how its values are spelled, and the fields that it looks in.
# Keys that few URLs meet come first, since a rule is filed under its first condition.
KEYS: dict[str, tuple[Callable[[str], str], tuple[str, ...]]] = {
    "host": (_host, ("host",)),
    "domain": (_label, ("domain",)),
    "subdomain": (_label, ("subdomain",)),
    "tenant": (_label, ("tenant",)),
    "name": (_words, ("name",)),
    "parent": (_words, ("parent",)),
    "directory": (_words, ("directory",)),
    "step": (_words, ("name", "directory")),
    "name_start": (_terms, ("name_start",)),
    "name_end": (_terms, ("name_end",)),
    "name_term": (_terms, ("name_term",)),
    "directory_term": (_terms, ("directory_term",)),
    "term": (_terms, ("name_term", "directory_term")),
    "query": (_parameter, ("query",)),
    "title": (_terms, ("title",)),
    "snippet": (_terms, ("snippet",)),
    "symbol": (_symbol, ("symbol",)),
    "owner": (_one_of(OWNER_KINDS), ("owner",)),
    "extension": (_extension, ("extension",)),
    "listed_in": (_one_of(HOST_LISTS), ("listed_in",)),
    "directory_concept": (_one_of(CONCEPTS), ("directory_concept",)),
    "name_concept": (_one_of(CONCEPTS), ("name_concept",)),
    "concept": (_one_of(CONCEPTS), ("name_concept", "directory_concept")),
    "suffix": (_suffix, ("suffix",)),
    **{dimension: (_one_of(CATEGORIES[dimension]), (dimension,)) for dimension in DECISION_ORDER[:-1]},
}
_TEST_KEYS = (*KEYS, *MEASURES, "path")


def check_term(term: str) -> str:
    """The term as rules spell it. Refuses one that no rule could use."""
    try:
        return squeeze(_terms(term))
    except ValueError as error:
        raise WebdirError(f"the term {term!r} {error}") from error


def read_rules(path: Traversable, earlier: Collection[str] = ()) -> dict[str, Rule | None]:
    """A file's rules by name, with None for each that it switches off. `earlier` names the rules loaded before."""
    document = read_toml(path)
    check_format(document.get("format", FORMAT), FORMAT, path)
    check_keys(document, ("format", "rule"), str(path))
    tables = document.get("rule", {})
    if not isinstance(tables, dict):
        raise WebdirError(f"{path}: start each rule with a line such as [rule.my-name]")
    for name, table in tables.items():
        if table == {"enabled": False} and name not in earlier:
            hint = did_you_mean(name, list(earlier))
            raise WebdirError(f"{path}: rule {name!r}: there is no such rule to switch off{hint}")
    return {name: parse_rule(name, table, str(path)) for name, table in tables.items()}


def parse_rule(name: str, table: object, file: str) -> Rule | None:
    where = f"{file}: rule {name!r}"
    if not isinstance(table, dict):
        raise WebdirError(f"{where}: start each rule with a line such as [rule.my-name]")
    check_keys(table, ("if", "unless", "then", "salience", "enabled"), where)
    enabled = table.get("enabled", True)
    salience = table.get("salience", DEFAULT_SALIENCE)
    if type(enabled) is not bool:
        raise WebdirError(f"{where}: enabled must be true or false, not {enabled!r}")
    if not enabled:
        return None
    if type(salience) is not int:
        raise WebdirError(f"{where}: salience must be a whole number, not {salience!r}")
    then = table.get("then")
    if not isinstance(then, dict) or len(then) != 1:
        raise WebdirError(f'{where}: needs one conclusion, such as then.bibliographic = "article"')
    check_keys(then, DIMENSIONS, f"{where}: then")
    [(dimension, category)] = then.items()
    needs = _parse_tests(table.get("if", {}), dimension, f"{where}: if")
    if not any(needs):
        raise WebdirError(f'{where}: needs a condition, such as if.directory = "blog"')
    forbids = _parse_tests(table.get("unless", {}), dimension, f"{where}: unless")
    return Rule(name, file, dimension, parse_category(dimension, category, where), salience, needs, forbids)


def parse_category(dimension: str, category: object, where: str) -> str | None:
    category = category.strip().lower() if isinstance(category, str) else category
    if category == UNDECIDED:
        return None
    if not isinstance(category, str) or not re.fullmatch(r"[\w-]+(/[\w-]+)*", category):
        raise WebdirError(f"{where}: {category!r} is not the name of a category")
    if main_category(category) not in CATEGORIES[dimension]:
        known = ", ".join(CATEGORIES[dimension])
        raise WebdirError(f"{where}: {category!r} is no {dimension} category (known: {known}, {UNDECIDED})")
    return category


def _parse_tests(tables: object, dimension: str, where: str) -> Tests:
    conditions, bounds, patterns = [], [], []
    not_yet_decided = DECISION_ORDER[DECISION_ORDER.index(dimension) :]
    for table in tables if isinstance(tables, list) else [tables]:
        if not isinstance(table, dict):
            raise WebdirError(f'{where}: expected conditions such as {{ directory = "blog" }}, not {table!r}')
        check_keys(table, _TEST_KEYS, where)
        for key in sorted(table, key=_TEST_KEYS.index):
            if key in MEASURES:
                bounds.append(_parse_bound(key, table[key], where))
            elif key == "path":
                patterns.append(_parse_pattern(table[key], where))
            elif key in not_yet_decided:
                raise WebdirError(f"{where}: {key} is not yet known when {dimension} is decided")
            else:
                conditions.append(_parse_condition(key, strings(table, key, where), where))
    return Tests(tuple(conditions), tuple(bounds), tuple(patterns))


def _parse_condition(key: str, values: tuple[str, ...], where: str) -> Condition:
    if not values:
        raise WebdirError(f"{where}: {key} is an empty list")
    spell, fields = KEYS[key]
    spelled = set()
    for value in values:
        try:
            spelled.add(spell(value))
        except ValueError as error:
            raise WebdirError(f"{where}: {key} {value!r} {error}") from error
    return Condition(fields, frozenset(spelled))


def _parse_bound(measure: str, value: Any, where: str) -> Bound:
    limits = value if isinstance(value, dict) else {"min": value, "max": value}
    check_keys(limits, ("min", "max"), f"{where}: {measure}")
    if not limits or any(type(limit) is not int for limit in limits.values()):
        raise WebdirError(f"{where}: {measure} must be a whole number or such as {{ min = 1, max = 3 }}, not {value!r}")
    bound = Bound(measure, limits.get("min", 0), limits.get("max", math.inf))
    if bound.low > bound.high:
        raise WebdirError(f"{where}: the min of {measure} is above its max")
    return bound


def _parse_pattern(pattern: object, where: str) -> re.Pattern[str]:
    if not isinstance(pattern, str):
        raise WebdirError(f"{where}: path must be one regular expression, not {pattern!r}")
    try:
        return re.compile(pattern, re.IGNORECASE)
    except (re.error, OverflowError) as error:
        raise WebdirError(f"{where}: path {pattern!r} is not a regular expression: {error}") from error
