"""What it was in a URL, or in its title or snippet, that made a rule answer."""

from typing import NamedTuple

from webdir.categories.facts import MEASURES, all_facts
from webdir.categories.rule import Condition
from webdir.categories.rulebase import Categories
from webdir.categories.tokens import squeeze
from webdir.categories.url_parts import Url, parse_url


class Match(NamedTuple):
    field: str
    """A field of `facts`, a measure, a dimension, or `path`."""
    value: str


def matches(
    found: Categories, dimension: str, url: str, *, title: str = "", snippet: str = "", size: int | None = None
) -> list[Match]:
    """A match for each test of the rule that decided the dimension. The other arguments are those of `categorize`."""
    rule = found.rule(dimension)
    if rule is None:
        return []
    parsed = parse_url(url)
    facts = sorted(all_facts(parsed, title, snippet), key=lambda fact: (len(fact[1]), fact))
    facts += [(name, category.partition("/")[0]) for name, category in found.as_dict().items() if category]

    result = []
    for condition in rule._needs.conditions:
        field, value = next(fact for fact in facts if _meets(condition, *fact))
        result.append(Match(field, _as_written(field, value, parsed)))
    for pattern in rule._needs.patterns:
        in_path = pattern.search(parsed.path)
        result.append(Match("path", in_path[0] if in_path and in_path[0] else parsed.path))
    for bound in rule._needs.bounds:
        result.append(Match(bound.measure, str(MEASURES[bound.measure](parsed, title + snippet, size))))
    return result


def _meets(condition: Condition, field: str, value: str) -> bool:
    if field not in condition.fields:
        return False
    if value in condition.values:
        return True
    return any(_fits(wanted, value) for wanted in condition.values if "*" in wanted)


def _fits(wildcard: str, value: str) -> bool:
    core = wildcard.strip("*")
    if wildcard.startswith("*") and wildcard.endswith("*"):
        return core in value
    return value.endswith(core) if wildcard.startswith("*") else value.startswith(core)


def _as_written(field: str, value: str, url: Url) -> str:
    """Facts are spelled for comparing, as `aboutus` or `ac.{country}`. People look for what the URL has."""
    if field == "suffix":
        return url.server.suffix
    if field in ("name", "parent", "directory"):
        return next(step for step in url.steps if squeeze(step) == value)
    return value
