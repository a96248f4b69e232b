"""The categories of a crawled site's pages. The rules read the URL, and what the crawl knows corrects them."""

from typing import NamedTuple

from webdir import urls
from webdir.analysis.graph import Node, SiteGraph
from webdir.analysis.site_kind import SiteKind, site_kind
from webdir.categories import Categories, RuleBase
from webdir.categories.dimensions import main_category
from webdir.categories.rule import DEFAULT_SALIENCE

GUESS_SALIENCE = 100
"""A type from a rule below this is a guess for want of anything else: fair for a search hit, but not to publish."""
TELLING_SALIENCE = 390
"""Below this, rules go by the URL's shape or the title. Within a site, a name of many words is as often a manual's
topic or a talk as an article, so only a start page keeps such a type."""

WHOLE_SITE_TYPES = ("documentation", "course", "reference")
"""If a site's own folder gives one of these types, as `/docs/` does, it holds for all of the site's pages."""

FIRST_EXTRACTOR_WITH_FORMS = 2

PageCategories = dict[str, str | None]


class CategorizedSite(NamedTuple):
    sphere: str | None
    pages: dict[Node, PageCategories]


def categorize_site(graph: SiteGraph, rules: RuleBase) -> CategorizedSite:
    """By the rules of this build, which may not be those of the crawl."""
    kind = site_kind(graph, rules)
    pages = {}
    distinct: dict[tuple[str | None, ...], PageCategories] = {}  # pages share them, which makes a summary smaller
    for node in graph.nodes:
        categories = _categories(node, graph, kind, rules)
        pages[node] = distinct.setdefault(tuple(categories.values()), categories)
    return CategorizedSite(kind.sphere, pages)


def users_answers(found: Categories) -> PageCategories:
    """The answers of rules that outrank all shipped ones. Nothing that a build infers overrules these."""
    return {rule.dimension: rule.category for rule in found.rules if rule.salience >= DEFAULT_SALIENCE}


def _categories(node: Node, graph: SiteGraph, kind: SiteKind, rules: RuleBase) -> PageCategories:
    page = node.page
    by_url = rules.categorize(node.url, title=page.title, snippet=page.description, size=page.size)
    if node in graph.starts and kind.home_type:
        page_type: str | None = kind.home_type
    else:
        page_type = _type_within_site(node, graph, by_url, rules)
    if page_type and kind.rules_out(page_type):
        page_type = None
    # Where the URL suggests a private site, the rules take `/about` to be about a person.
    is_taken_for_private = by_url.sphere == "private" and kind.sphere != "private"
    if is_taken_for_private and main_category(page_type or "") == "personal-info":
        page_type = None

    technology = by_url.technological
    if technology == "form" and not _may_be_form(node, graph, page_type, kind):
        technology = None
    return {"bibliographic": page_type, "sphere": kind.sphere, "technological": technology} | users_answers(by_url)


def _may_be_form(node: Node, graph: SiteGraph, page_type: str | None, kind: SiteKind) -> bool:
    if node.page.has_form or node.page.has_login:
        return True
    if graph.crawl.run and graph.crawl.run.extractor >= FIRST_EXTRACTOR_WITH_FORMS:
        return False
    # An older crawl did not look for forms, so the URL is believed, except where it may name a manual's topic.
    return main_category(page_type or "") != "documentation" and kind.home_type != "project-info"


def _type_within_site(node: Node, graph: SiteGraph, by_url: Categories, rules: RuleBase) -> str | None:
    """The site's own folder says nothing of one page: `/2012/09/` makes no articles, and `/~lab/` no personal pages."""
    page = node.page
    found = by_url
    shortened = _without_site_folder(node.url, graph.crawl.site.scope)
    if shortened != node.url:
        found = rules.categorize(shortened, title=page.title, snippet=page.description, size=page.size)
    rule = found.rule("bibliographic")
    least_salience = GUESS_SALIENCE if node in graph.starts else TELLING_SALIENCE
    if rule and rule.category and rule.salience >= least_salience:
        return rule.category
    rule_for_whole_url = by_url.rule("bibliographic")
    is_telling = rule_for_whole_url is not None and rule_for_whole_url.salience >= TELLING_SALIENCE
    if is_telling and main_category(by_url.bibliographic or "") in WHOLE_SITE_TYPES:
        return by_url.bibliographic
    return None


def _without_site_folder(url: str, scope: tuple[str, ...]) -> str:
    """The URL as it would be if the site had its host to itself.

    >>> _without_site_folder("https://example.org/conf/2027/dates.html?day=1", ("example.org/conf/2027/",))
    'https://example.org/dates.html?day=1'
    """
    location = urls.location(url) + "/"
    depth = max((prefix.count("/") - 1 for prefix in scope if location.startswith(prefix)), default=0)
    if not depth:
        return url
    address, mark, query = url.partition("?")
    scheme, _, host, *steps = address.split("/")
    return f"{scheme}//{host}/{'/'.join(steps[depth:])}{mark}{query}"
