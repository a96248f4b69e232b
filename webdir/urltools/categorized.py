"""Hits with their categories, and the paper's two views of many: its table 2, and its meta-search groups."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from webdir.categories.dimensions import DIMENSIONS, main_category
from webdir.categories.rulebase import Categories, RuleBase
from webdir.categories.siblings import borrowed_types
from webdir.urltools.hits import Hit
from webdir.urltools.printing import Row

MAX_WARNINGS_KEPT = 1000
UNDECIDED = "undecided"
BORROWED = "(its list)"
"""Is shown in place of a rule's name, for a type that a link borrowed from the others in its list."""


class CategorizedHit(NamedTuple):
    hit: Hit
    categories: Categories
    type_is_borrowed: bool = False

    def category(self, dimension: str) -> str | None:
        return self.categories.as_dict()[dimension]

    @property
    def deciding_dimension(self) -> str | None:
        """The dimension that gives the waterfall answer."""
        return next((dimension for dimension in DIMENSIONS if self.category(dimension)), None)

    @property
    def rule_names(self) -> dict[str, str]:
        """The name of the rule behind each category, by dimension."""
        names = {rule.dimension: rule.name for rule in self.categories.rules}
        if self.type_is_borrowed:
            names["bibliographic"] = BORROWED
        return names


class HitGroup(NamedTuple):
    dimension: str
    category: str | None
    """None for the hits that have no category in the dimension."""
    members: list[CategorizedHit]
    groups: Sequence["HitGroup"] = ()


@dataclass
class SkippedInput:
    """The warnings about the input: the first few, and how many there were."""

    first: list[str] = field(default_factory=list)
    total: int = 0

    def add(self, problem: str) -> None:
        self.total += 1
        if len(self.first) < MAX_WARNINGS_KEPT:
            self.first.append(problem)


def categorize_hits(hits: Iterable[Hit], rulebase: RuleBase) -> Iterator[CategorizedHit]:
    """The hits of one source, as they come. Only a saved page's links are gathered first, as they may borrow types."""
    for are_links, run in groupby(hits, key=lambda hit: hit.link is not None):
        categorized = (_categorize(hit, rulebase) for hit in run)
        if are_links:
            yield from _distinct(_with_borrowed_types(list(categorized)))
        else:
            yield from categorized


def _categorize(hit: Hit, rulebase: RuleBase) -> CategorizedHit:
    return CategorizedHit(hit, rulebase.categorize(hit.url, title=hit.page_title, snippet=hit.snippet, size=hit.size))


def _with_borrowed_types(links: list[CategorizedHit]) -> list[CategorizedHit]:
    own_types = [each.categories.bibliographic for each in links]
    borrowed = borrowed_types([each.hit.link for each in links if each.hit.link], own_types)
    result = list(links)
    for position, category in borrowed.items():
        hit, categories, _ = links[position]
        result[position] = CategorizedHit(hit, replace(categories, bibliographic=category), type_is_borrowed=True)
    return result


def _distinct(links: list[CategorizedHit]) -> Iterable[CategorizedHit]:
    """Each URL once. A link that borrowed a type says more than another link to the same URL."""
    by_url: dict[str, CategorizedHit] = {}
    for each in links:
        if each.hit.url not in by_url or each.type_is_borrowed:
            by_url[each.hit.url] = each
    return by_url.values()


def summarise(name: str, hits: Iterable[CategorizedHit]) -> list[Row]:
    """The percentage of hits that each dimension decides: on its own, and of what the ones before it left."""
    separate = dict.fromkeys(DIMENSIONS, 0)
    waterfall = Counter(dict.fromkeys((*DIMENSIONS, UNDECIDED), 0))
    for each in hits:
        for dimension in DIMENSIONS:
            if each.category(dimension):
                separate[dimension] += 1
        waterfall[each.deciding_dimension or UNDECIDED] += 1

    total = waterfall.total()
    rows: list[Row] = []
    for mode, counts in ("separate", separate), ("waterfall", waterfall):
        row = {"source": name, "mode": mode, "hits": total, **dict.fromkeys(waterfall)}
        for column, count in counts.items():
            row[column] = round(100 * count / max(total, 1))
        rows.append(row)
    return rows


def by_waterfall(hits: Sequence[CategorizedHit]) -> list[HitGroup]:
    """One level: types, then the spheres of hits without a type, then technology, then the rest."""
    groups = []
    left = list(hits)
    for dimension in DIMENSIONS:
        groups += [group for group in _split(left, dimension) if group.category]
        left = [each for each in left if not each.category(dimension)]
    if left:
        groups.append(HitGroup(DIMENSIONS[-1], None, left))
    return groups


def by_levels(hits: Sequence[CategorizedHit], dimensions: Sequence[str] = DIMENSIONS) -> list[HitGroup]:
    """A level for each dimension, down to the last that says anything of the group's hits."""
    dimension, *lower = dimensions
    groups = []
    for group in _split(hits, dimension):
        if _any_category(group.members, lower):
            group = group._replace(groups=by_levels(group.members, lower))
        groups.append(group)
    return groups


def _any_category(hits: Sequence[CategorizedHit], dimensions: Sequence[str]) -> bool:
    return any(each.category(dimension) for each in hits for dimension in dimensions)


def _split(hits: Sequence[CategorizedHit], dimension: str) -> list[HitGroup]:
    """The largest group first, and the undecided last. Hits keep their rank."""
    members = defaultdict(list)
    for each in hits:
        members[main_category(each.category(dimension) or "")].append(each)
    names = sorted(members, key=lambda name: (not name, -len(members[name]), name))
    return [HitGroup(dimension, name or None, members[name]) for name in names]
