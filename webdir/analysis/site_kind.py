"""Who publishes a crawled site, and what kind of site it is.

Most hosts say little: a laboratory, a club and a firm all publish on github.io. So the site's own words, its outside
links and its structured data are weighed with its URL. `site_kinds.toml` has the cues.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from webdir import urls
from webdir.analysis.graph import Node, SiteGraph
from webdir.categories import Rule, RuleBase
from webdir.categories.dimensions import main_category
from webdir.categories.tokens import fold
from webdir.page.content import Content
from webdir.store.database import Store

# The points that one cue gives its kind of site.
CLEAR_PHRASE = 3
COMMON_PHRASE = 1
LINKED_HOST = 1
SCHEMA_TYPE = 3
TITLE_FACTOR = 2
"""A phrase counts this many times in the site's name or in the start page's title or description."""

MIN_POINTS = 4
MIN_LEAD = 2
"""The winner needs this many times the points of the next."""

# What the URL's sphere is worth goes by the salience of its rule.
RESERVED_SALIENCE = 790
"""From here up, rules know a reserved suffix or a listed institution, and settle the matter."""
TELLING_SALIENCE = 600
OPEN_SALIENCE = 400
"""Below this are guesses such as that `.com` is commercial, which count for nothing."""

MAX_ABOUT_PAGES = 3
MAX_TEXT_LENGTH = 5000

_WORD = re.compile(r"[^\W_]+")
_UNSPACED_SCRIPT = re.compile("[\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


class SiteKind(NamedTuple):
    sphere: str | None = None
    home_type: str | None = None
    """The bibliographic type of its start page, where the kind of site tells it."""

    def rules_out(self, page_type: str) -> bool:
        unfitting = _knowledge().unfitting_types.get(self.home_type or "", [])
        return page_type in unfitting or main_category(page_type) in unfitting


class _Cues(NamedTuple):
    """Of one kind of site."""

    sphere: str | None
    home_type: str
    phrases: dict[str, int]
    hosts: list[str]
    schema_types: list[str]


class _Knowledge(NamedTuple):
    kinds: list[_Cues]
    about_phrases: list[str]
    unfitting_types: dict[str, list[str]]


class _Observed(NamedTuple):
    """What the crawl knows of the site. The texts are in the form that `_searchable` gives."""

    titles: str
    text: str
    hosts: set[str]
    schema_types: set[str]


def site_kind(graph: SiteGraph, rules: RuleBase) -> SiteKind:
    start = graph.starts[0].url if graph.starts else graph.crawl.site.start[0]
    url_rule = rules.categorize(start).rule("sphere")
    observed = _observe(graph)
    kinds = [(cues, _points(cues, observed)) for cues in _knowledge().kinds]

    if url_rule and url_rule.salience >= RESERVED_SALIENCE:
        sphere = url_rule.category
    else:
        by_sphere = _url_points(url_rule)
        for cues, points in kinds:
            if cues.sphere:
                by_sphere[cues.sphere] += points
        sphere = _clear_winner(by_sphere)

    by_home_type: Counter[str] = Counter()
    for cues, points in kinds:
        if cues.sphere in (sphere, None):
            by_home_type[cues.home_type] += points
    return SiteKind(sphere, _clear_winner(by_home_type))


def _clear_winner(points: Counter[str]) -> str | None:
    for name, own in points.items():
        best_other = max((points[other] for other in points if other != name), default=0)
        if own >= MIN_POINTS and own >= MIN_LEAD * best_other:
            return name
    return None


def _url_points(rule: Rule | None) -> Counter[str]:
    if rule is None or rule.category is None or rule.salience < OPEN_SALIENCE:
        return Counter()
    return Counter({rule.category: CLEAR_PHRASE if rule.salience >= TELLING_SALIENCE else COMMON_PHRASE})


def _points(cues: _Cues, observed: _Observed) -> int:
    """Each cue counts once, however often the site repeats it."""
    points = 0
    for phrase, worth in cues.phrases.items():
        if phrase in observed.titles:
            points += TITLE_FACTOR * worth
        elif phrase in observed.text:
            points += worth
    points += LINKED_HOST * len(observed.hosts.intersection(cues.hosts))
    if not observed.schema_types.isdisjoint(cues.schema_types):
        points += SCHEMA_TYPE
    return points


def _observe(graph: SiteGraph) -> _Observed:
    starts = [node for node in graph.nodes if node.depth == 0]  # with what their frames show
    pages = starts + _about_pages(starts)
    titles = [graph.crawl.site.name]
    texts = []
    for node in starts:
        titles += node.page.title, node.page.description
        texts += [edge.link.text for edge in node.edges if edge.target]
    for node in pages:
        texts += node.page.text, *node.page.headings

    schema_types: set[str] = set()
    for content in _contents(graph, pages):
        # The footer is where a site gives its legal form.
        texts += [passage.text[:MAX_TEXT_LENGTH] for passage in content.passages if passage.area == "footer"]
        schema_types.update(_schema_types(content.json_ld))
    return _Observed(_searchable(titles), _searchable(texts), _linked_hosts(graph), schema_types)


def _about_pages(starts: list[Node]) -> list[Node]:
    """Those that a start page links to."""
    phrases = _knowledge().about_phrases
    found: dict[Node, None] = {}
    for start in starts:
        for edge in start.edges:
            if edge.target is None or edge.target.depth == 0 or len(found) == MAX_ABOUT_PAGES:
                continue
            last_step = urls.page_key(edge.target.url).rpartition("/")[2]
            label = _searchable([edge.link.text, last_step])
            if any(phrase in label for phrase in phrases):
                found[edge.target] = None
    return list(found)


def _contents(graph: SiteGraph, nodes: list[Node]) -> list[Content]:
    """A store of format 1 has none."""
    if graph.crawl.store is None:
        return []
    wanted = {node.page.url for node in nodes}
    page_ids = [fetch.page for fetch in graph.crawl.fetches if fetch.url in wanted and fetch.page is not None]
    with Store(graph.crawl.store) as store:
        return [content for content in map(store.content, page_ids) if content]


def _schema_types(json_ld: list[object]) -> Iterator[str]:
    """The types of what a page describes, and of its publisher. A `Person` deeper down is just an author."""
    waiting = list(json_ld)
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value
        elif isinstance(value, dict):
            waiting += value.get("@graph"), value.get("publisher")
            declared = value.get("@type")
            for name in declared if isinstance(declared, list) else [declared]:
                yield str(name).rpartition("/")[2]


def _linked_hosts(graph: SiteGraph) -> set[str]:
    """Each host that the site links to, and each domain above those."""
    hosts = set()
    for edge in graph.edges:
        host = edge.link.url.split("/")[2] if edge.link.kind == "external" else ""
        while "." in host and host not in hosts:
            hosts.add(host)
            host = host.partition(".")[2]
    return hosts


def _searchable(texts: Iterable[str]) -> str:
    """The words, folded and with a space on each side. A bar keeps a phrase from running into the next text."""
    return "|".join(f" {' '.join(_WORD.findall(fold(text)))} " for text in texts)


def _as_searched(phrase: str) -> str:
    """The spaces at its ends make a phrase match whole words."""
    words = _searchable([phrase])
    if _UNSPACED_SCRIPT.search(words):
        return words.strip()
    return words.rstrip() if phrase.endswith("*") else words


@cache
def _knowledge() -> _Knowledge:
    document = tomllib.loads(files(__package__).joinpath("site_kinds.toml").read_text("utf-8"))
    kinds = []
    for table in document["kind"].values():
        phrases = dict.fromkeys(map(_as_searched, table["common"]), COMMON_PHRASE)
        phrases |= dict.fromkeys(map(_as_searched, table.get("clear", [])), CLEAR_PHRASE)
        home_type = table.get("home", "organisation-info/home")
        kinds.append(_Cues(table.get("sphere"), home_type, phrases, table.get("hosts", []), table.get("schema", [])))
    return _Knowledge(kinds, list(map(_as_searched, document["about_pages"])), document["unfitting_types"])
