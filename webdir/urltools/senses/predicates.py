"""An example described by predicates, each of which is a condition that a rule file can state."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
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
_KEYS_OF_FIELD: defaultdict[str, list[str]] = defaultdict(list)
for _key, (_, _fields) in KEYS.items():
    for _field in _fields if _key not in ("host", "domain", "tenant") else ():
        _KEYS_OF_FIELD[_field].append(_key)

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

    predicates = {Predicate(key, text) for field, value in facts for key, text in _conditions(field, value)}
    patterns = (position.format(term=squeeze(term)) for position in _POSITIONS)
    predicates.update(Predicate("path", pattern) for pattern in patterns if re.search(pattern, url.path, re.IGNORECASE))
    for measure, thresholds in _THRESHOLDS.items():
        measured = MEASURES[measure](url, example.title + example.snippet, example.size) or 0
        predicates.update(Predicate(measure, threshold) for threshold in thresholds if measured >= threshold)
    return frozenset(predicates)


def spellings(examples: Sequence[Example]) -> dict[str, str]:
    """`fine art` for `fineart`. Rules take either, and people read the first."""
    texts = (text for example in examples for text in (*parse_url(example.url).steps, example.title, example.snippet))
    runs = [split_terms(text) for text in texts]
    words = {term for terms in runs for term in terms}
    return {"".join(pair): " ".join(pair) for terms in runs for pair in pairwise(terms) if "".join(pair) not in words}


def _conditions(field: str, value: str) -> Iterator[tuple[str, str]]:
    """Each way to write the fact in a rule file."""
    text = value.replace("{country}", "*") if field == "suffix" else value
    for key in _KEYS_OF_FIELD.get(field, ()):
        with suppress(ValueError):
            if value.strip() and value.isprintable() and "*" not in value and KEYS[key][0](text.strip()) == value:
                yield key, text
