"""FrequentTerm the terms, pairs and concepts that are frequent enough in URLs to deserve a rule."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from webdir.categories.condition_index import ConditionIndex
from webdir.categories.facts import shape_facts
from webdir.categories.rule import Rule
from webdir.categories.tokens import has_term, split_terms, squeeze
from webdir.categories.url_parts import Url, parse_url

DEFAULT_MIN_PERCENT = 0.05
MIN_SERVERS = 2

# The fields through which a rule can use what was found in each part of a URL.
_FIELDS = {
    "directory": ("directory", "directory_term", "parent"),
    "file": ("name", "name_term", "name_start", "name_end"),
}
_CONCEPT_FIELDS = {"directory": "directory_concept", "file": "name_concept"}


class FrequentTerm(NamedTuple):
    term: str
    kind: str
    """`term`, `pair` or `concept`."""
    part: str
    """`directory` or `file`."""
    servers: int
    percent: float
    """Of all servers."""
    used: bool
    """Whether a rule speaks of it in that part."""


def mine(urls: Iterable[str], rules: Iterable[Rule], min_percent: float = DEFAULT_MIN_PERCENT) -> list[FrequentTerm]:
    """What occurs on at least `min_percent` of the servers, the commonest first. Each server counts once."""
    servers: set[str] = set()
    counted: set[int] = set()  # Hashes take a fraction of the memory of the pairs that they stand for.
    counts: Counter[tuple[str, str, str]] = Counter()
    for url in map(parse_url, urls):
        servers.add(url.server.host)
        for occurrence in _occurrences(url):
            if (key := hash((url.server.host, occurrence))) not in counted:
                counted.add(key)
                counts[occurrence] += 1

    index = ConditionIndex(rules)
    findings = []
    for (term, kind, part), count in counts.items():
        if count >= min(MIN_SERVERS, len(servers)) and (percent := 100 * count / len(servers)) >= min_percent:
            fields = [_CONCEPT_FIELDS[part]] if kind == "concept" else _FIELDS[part]
            used = bool(index.met_by(dict.fromkeys(fields, (squeeze(term),))))
            findings.append(FrequentTerm(term, kind, part, count, percent, used))
    return sorted(findings, key=lambda finding: (-finding.servers, finding))


def samples(urls: Iterable[str], term: str) -> Iterator[str]:
    """The first URL on each server whose path has the term, compound or concept."""
    servers = set()
    wanted = squeeze(term)
    for text in urls:
        url = parse_url(text)
        if url.server.host not in servers and (
            has_term(url.steps, term) or any(concept == wanted for concept, _ in _concepts(url))
        ):
            servers.add(url.server.host)
            yield text


def _occurrences(url: Url) -> Iterator[tuple[str, str, str]]:
    for position, step in enumerate(url.steps, 1):
        part = "file" if position == len(url.steps) else "directory"
        terms = split_terms(step)
        yield from ((term, "term", part) for term in terms if len(term) > 1 or not term.isascii())
        yield from ((f"{first} {second}", "pair", part) for first, second in pairwise(terms))
    yield from ((concept, "concept", part) for concept, part in _concepts(url))


def _concepts(url: Url) -> Iterator[tuple[str, str]]:
    facts = shape_facts(url)
    return ((concept, part) for part, field in _CONCEPT_FIELDS.items() for concept in facts.get(field, ()))
