"""An example described by predicates, each of which is a condition that a rule file can state."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from webdir.categories.dimensions import DECISION_ORDER, main_category
from webdir.categories.facts import MEASURES, all_facts
from webdir.categories.rule import KEYS
from webdir.categories.rulebase import RuleBase
from webdir.categories.tokens import split_terms, squeeze
from webdir.categories.url_parts import parse_url
from webdir.urltools.senses.examples import Example

# A clause that names a host has learned the host, not the term.
_KEYS_THAT_NAME_A_HOST = ("host", "domain", "tenant")

_THRESHOLDS = {
    "depth": (2, 3, 4, 6),
    "words": (1, 2, 3, 4, 6),
    "size": (2_000, 5_000, 10_000, 30_000, 100_000),
    "symbol_percent": (2, 5, 10),
}

# Where the term stands in the path, and what touches it.
_POSITIONS = (
    r"^/{term}/",  # The first directory.
    r"(?<![a-z]){term}[-_/]?\d",  # Before a number.
    r"[a-z][-_ +]{term}[-_ +][a-z]",  # Between two words.
    r"[a-z][-_ +]{term}(?![a-z])",  # After a word.
    r"/{term}[-_ +][a-z]",  # The first of several words.
    r"{term}(?-i:[A-Z])",  # Joined to a capital.
)


class Predicate(NamedTuple):
    key: str
    value: str | int
    """A value of the key, or the least that a measure is."""

    @property
    def is_incidental(self) -> bool:
        """Whether it speaks of something other than the words and the host of the URL."""
        return self.key in ("title", "snippet", "symbol", "symbol_percent", "size", "depth")


def describe(example: Example, term: str, rulebase: RuleBase, dimension: str) -> frozenset[Predicate]:
    """What holds of the example, as far as a rule that concludes in `dimension` can know it."""
    url = parse_url(example.url)
    facts = all_facts(url, example.title, example.snippet)
    categories = rulebase.categorize(example.url, title=example.title, snippet=example.snippet, size=example.size)
    for earlier in DECISION_ORDER[: DECISION_ORDER.index(dimension)]:
        if category := getattr(categories, earlier):
            facts.add((earlier, main_category(category)))

    predicates: set[Predicate] = set()
    for field, value in facts:
        predicates.update(_as_predicates(field, value))
    for position in _POSITIONS:
        pattern = position.format(term=squeeze(term))
        if re.search(pattern, url.path, re.IGNORECASE):
            predicates.add(Predicate("path", pattern))
    for measure, thresholds in _THRESHOLDS.items():
        measured = MEASURES[measure](url, example.title + example.snippet, example.size) or 0
        predicates.update(Predicate(measure, threshold) for threshold in thresholds if measured >= threshold)
    return frozenset(predicates)


def spellings(examples: Sequence[Example]) -> dict[str, str]:
    """`fine art` for `fineart`. Rules take either, and people read the first."""
    words: set[str] = set()
    spaced: dict[str, str] = {}
    for example in examples:
        for text in (*parse_url(example.url).steps, example.title, example.snippet):
            terms = split_terms(text)
            words.update(terms)
            for first, second in pairwise(terms):
                spaced[first + second] = f"{first} {second}"
    return {joined: pair for joined, pair in spaced.items() if joined not in words}


def _as_predicates(field: str, value: str) -> Iterator[Predicate]:
    """Each way to write the fact in a rule file, so that it is read back as the same fact."""
    if not value.strip() or not value.isprintable() or "*" in value:
        return
    text = value.replace("{country}", "*") if field == "suffix" else value
    for key in _keys_of(field):
        spell, _ = KEYS[key]
        try:
            read_back = spell(text.strip())
        except ValueError:
            continue
        if read_back == value:
            yield Predicate(key, text)


@cache
def _keys_of(field: str) -> list[str]:
    return [key for key, (_, fields) in KEYS.items() if field in fields and key not in _KEYS_THAT_NAME_A_HOST]
