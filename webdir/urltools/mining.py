"""Finding the terms, pairs and concepts that are frequent enough in URLs to deserve a rule."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

from webdir.categories.condition_index import ConditionIndex
from webdir.categories.facts import shape_facts
from webdir.categories.rule import Rule
from webdir.categories.tokens import has_term, split_terms, squeeze
from webdir.categories.url_parts import Url, parse_url
from webdir.errors import WebdirError

DEFAULT_MIN_PERCENT = 0.05
MIN_SERVERS = 2


class Kind(StrEnum):
    TERM = "term"
    PAIR = "pair"
    CONCEPT = "concept"


class Part(StrEnum):
    DIRECTORY = "directory"
    FILE = "file"


# The fields through which a rule can use what was found in each part of a URL.
# To a rule, the last directory of `/papers/` is the page's name.
_NAME_FIELDS = ("name", "name_term", "name_start", "name_end")
_FIELDS = {Part.DIRECTORY: ("directory", "directory_term", "parent", *_NAME_FIELDS), Part.FILE: _NAME_FIELDS}
_CONCEPT_FIELDS = {Part.DIRECTORY: ("directory_concept", "name_concept"), Part.FILE: ("name_concept",)}

# The database knows each kind and part by its position here.
_PLACES = [(kind, part) for kind in Kind for part in Part]
_PLACE_NUMBERS = {place: number for number, place in enumerate(_PLACES)}


class FrequentTerm(NamedTuple):
    term: str
    kind: Kind
    part: Part
    servers: int
    percent: float
    """Of all servers."""
    used: bool
    """Whether a rule speaks of it in that part."""


def mine(urls: Iterable[str], rules: Iterable[Rule], min_percent: float = DEFAULT_MIN_PERCENT) -> list[FrequentTerm]:
    """What occurs on at least `min_percent` of the servers, the commonest first. Each server counts once."""
    try:
        counts, servers = _count_servers(urls, min_percent)
    except sqlite3.OperationalError as error:
        raise WebdirError(f"cannot count terms in a temporary file: {error} (TMPDIR says where it goes)") from error
    index = ConditionIndex(rules)
    found = []
    for term, place, count in counts:
        kind, part = _PLACES[place]
        fields = _CONCEPT_FIELDS[part] if kind is Kind.CONCEPT else _FIELDS[part]
        used = bool(index.met_by(dict.fromkeys(fields, (squeeze(term),))))
        found.append(FrequentTerm(term, kind, part, count, 100 * count / servers, used))
    return sorted(found, key=lambda each: (-each.servers, each))


def _count_servers(urls: Iterable[str], min_percent: float) -> tuple[list[tuple[str, int, int]], int]:
    """Each frequent term with its place and its number of servers, and the number of all servers.

    Nearly all terms are rare, but which ones is known only at the end. So SQLite keeps and sorts them in a temporary
    file, and memory holds only the hosts and the frequent terms.
    """
    host_numbers: dict[str, int] = {}

    def rows() -> Iterator[tuple[str, int, int]]:
        for url in map(parse_url, urls):
            host = host_numbers.setdefault(url.server.host, len(host_numbers))
            for term, kind, part in _occurrences(url):
                yield term, _PLACE_NUMBERS[kind, part], host

    with closing(sqlite3.connect("")) as database:  # Without a name, it is a file that is deleted on closing.
        database.execute("CREATE TABLE occurrence (term TEXT, place INTEGER, host INTEGER)")
        database.executemany("INSERT INTO occurrence VALUES (?, ?, ?)", rows())
        servers = len(host_numbers)
        frequent = database.execute(
            """SELECT term, place, count(DISTINCT host) AS hosts FROM occurrence GROUP BY term, place
               HAVING hosts >= ? AND 100.0 * hosts / ? >= ?""",
            (min(MIN_SERVERS, servers), servers, min_percent),
        )
        return frequent.fetchall(), servers


def samples(urls: Iterable[str], term: str) -> Iterator[str]:
    """The first URL on each server whose path has the term, compound or concept."""
    servers = set()
    wanted = squeeze(term)
    for text in urls:
        url = parse_url(text)
        if url.server.host in servers:
            continue
        if has_term(url.steps, term) or any(concept == wanted for concept, _ in _concepts(url)):
            servers.add(url.server.host)
            yield text


def _occurrences(url: Url) -> Iterator[tuple[str, Kind, Part]]:
    for position, step in enumerate(url.steps, 1):
        part = _last_part(url) if position == len(url.steps) else Part.DIRECTORY
        terms = split_terms(step)
        for term in terms:
            if len(term) > 1 or not term.isascii():
                yield term, Kind.TERM, part
        for first, second in pairwise(terms):
            yield f"{first} {second}", Kind.PAIR, part
    for concept, part in _concepts(url):
        yield concept, Kind.CONCEPT, part


def _concepts(url: Url) -> Iterator[tuple[str, Part]]:
    facts = shape_facts(url)
    for concept in facts.get("directory_concept", ()):
        yield concept, Part.DIRECTORY
    for concept in facts["name_concept"]:
        yield concept, _last_part(url)


def _last_part(url: Url) -> Part:
    """The last step of `/papers/` and of `/papers/index.html` is a directory, and that of `/papers` a file."""
    return Part.DIRECTORY if url.steps and not url.has_own_file else Part.FILE
