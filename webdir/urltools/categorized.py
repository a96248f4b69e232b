"""Hits with their categories, and the paper's two views of many: its table 2, and its meta-search groups."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from webdir.categories.dimensions import DIMENSIONS, main_category
from webdir.categories.rulebase import RuleBase
from webdir.categories.siblings import borrowed_types
from webdir.urltools.hits import Hit
from webdir.urltools.output import Row

UNDECIDED = "undecided"
LENT = "(its list)"
"""Stands for the rule behind a type that the link's siblings lent it."""


class Answer(NamedTuple):
    hit: Hit
    categories: dict[str, str | None]
    rules: dict[str, str]
    """The name of the rule behind each category, by dimension."""

    @property
    def deciding_dimension(self) -> str | None:
        """Where the hit comes to rest in the waterfall."""
        return next((dimension for dimension in DIMENSIONS if self.categories[dimension]), None)

    @property
    def waterfall(self) -> str | None:
        return next(filter(None, self.categories.values()), None)


class Group(NamedTuple):
    name: str
    dimension: str | None
    answers: list[Answer]
    groups: list["Group"]


def answer(hits: Iterable[Hit], rulebase: RuleBase) -> Iterator[Answer]:
    """The answers for the hits of one source. Only a saved page's links wait for each other."""
    for are_links, run in groupby(hits, key=lambda hit: hit.link is not None):
        answers = (_answer(hit, rulebase) for hit in run)
        yield from _with_borrowed_types(list(answers)) if are_links else answers


def _answer(hit: Hit, rulebase: RuleBase) -> Answer:
    # A link's text is shown as its title, but is not the title of the page.
    found = rulebase.categorize(hit.url, title="" if hit.link else hit.title, snippet=hit.snippet, size=hit.size)
    return Answer(hit, found.as_dict(), {rule.dimension: rule.name for rule in found.rules})


def _with_borrowed_types(answers: list[Answer]) -> Iterable[Answer]:
    links = [each.hit.link for each in answers if each.hit.link]
    for position, category in borrowed_types(links, [each.categories["bibliographic"] for each in answers]).items():
        answers[position].categories["bibliographic"] = category
        answers[position].rules["bibliographic"] = LENT
    by_url: dict[str, Answer] = {}
    for each in answers:
        if each.hit.url not in by_url or each.rules.get("bibliographic") == LENT:
            by_url[each.hit.url] = each
    return by_url.values()


def summarise(name: str, answers: Iterable[Answer]) -> list[Row]:
    """The percentage of hits that each dimension decides: on its own, and of what the ones before it left."""
    separate: Counter[str] = Counter()
    waterfall: Counter[str] = Counter()
    for each in answers:
        separate.update(dimension for dimension in DIMENSIONS if each.categories[dimension])
        waterfall[each.deciding_dimension or UNDECIDED] += 1

    def row(mode: str, counts: Counter[str], columns: Sequence[str]) -> Row:
        shares = {column: round(100 * counts[column] / max(waterfall.total(), 1)) for column in columns}
        blanks = dict.fromkeys((*DIMENSIONS, UNDECIDED))
        return {"source": name, "mode": mode, "hits": waterfall.total(), **blanks, **shares}

    return [row("separate", separate, DIMENSIONS), row("waterfall", waterfall, (*DIMENSIONS, UNDECIDED))]


def by_waterfall(answers: Sequence[Answer]) -> list[Group]:
    """One level: types, then the spheres of hits without a type, then technology, then the rest."""
    groups = []
    left = list(answers)
    for dimension in DIMENSIONS:
        groups += [group for group in _split(left, dimension) if group.dimension]
        left = [each for each in left if not each.categories[dimension]]
    return [*groups, Group(UNDECIDED, None, left, [])] if left else groups


def by_levels(answers: Sequence[Answer], dimensions: Sequence[str] = DIMENSIONS) -> list[Group]:
    """A level for each dimension, down to the last that says anything of the group's hits."""
    if not any(each.categories[dimension] for each in answers for dimension in dimensions):
        is_top = len(dimensions) == len(DIMENSIONS)
        return [Group(UNDECIDED, None, list(answers), [])] if is_top and answers else []
    return [group._replace(groups=by_levels(group.answers, dimensions[1:])) for group in _split(answers, dimensions[0])]


def _split(answers: Sequence[Answer], dimension: str) -> list[Group]:
    """The largest group first, and the undecided last. Hits keep their rank."""
    members = defaultdict(list)
    for each in answers:
        members[main_category(each.categories[dimension] or "")].append(each)
    names = sorted(members, key=lambda name: (not name, -len(members[name]), name))
    return [Group(name or UNDECIDED, dimension if name else None, members[name], []) for name in names]
