"""The curation file's rules. `where` is the place of a rule in the file, for messages."""

from dataclasses import dataclass

from webdir import urls
from webdir.directory.curation.addresses import Pattern, typed_url
from webdir.sites.site import Site

NO_SPHERE = "none"


@dataclass(frozen=True, slots=True)
class FolderRule:
    where: str
    id: str
    name: str = ""
    description: str | None = None
    parent: str | None = None
    """Empty for the top level."""
    merge: tuple[str, ...] = ()
    hide: bool | None = None


@dataclass(frozen=True, slots=True)
class OrderRule:
    where: str
    folders: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class PageRule:
    where: str
    url: tuple[str | Pattern, ...]
    pin: tuple[str, ...] = ()
    cross_list: tuple[str, ...] = ()
    remove_from: tuple[str, ...] = ()
    unfile: bool | None = None
    exclude: bool | None = None
    title: str = ""
    note: str | None = None
    site: str = ""
    """The one site for whose entries the rule holds. Several sites may link to one document."""


@dataclass(frozen=True, slots=True)
class LinkRule:
    """A link that the editor adds, and that no crawl need have seen."""

    where: str
    url: str
    title: str
    folders: tuple[str, ...]
    site: str = ""
    """In whose row it stands. Empty for the site in which the URL lies."""
    note: str = ""


@dataclass(frozen=True, slots=True)
class SiteRule:
    where: str
    id: str
    name: str = ""
    accept: str = ""
    """A day or a time in ISO 8601 and UTC. Crawls up to then are published however few pages they found."""
    description: str | None = None
    sphere: str = ""
    """A category of the sphere dimension, or `NO_SPHERE`."""
    has_no: tuple[str, ...] = ()
    """The folders for which the editor has looked and found no page."""


@dataclass(frozen=True, slots=True)
class HomeRule:
    where: str
    text: str


@dataclass(frozen=True, slots=True)
class AnswerRule:
    where: str
    question: str
    site: str
    value: str = ""
    """As typed. It is read by the type of its question."""
    clear: bool | None = None
    url: str = ""
    quote: str = ""
    checked: str = ""
    """The day or time at which the editor looked, as `SiteRule.accept`."""

    def names(self, site: Site) -> bool:
        return names_site(self.site, site)


@dataclass(frozen=True, slots=True)
class Curation:
    folders: tuple[FolderRule, ...] = ()
    orders: tuple[OrderRule, ...] = ()
    pages: tuple[PageRule, ...] = ()
    sites: tuple[SiteRule, ...] = ()
    links: tuple[LinkRule, ...] = ()
    homes: tuple[HomeRule, ...] = ()
    answers: tuple[AnswerRule, ...] = ()

    @property
    def introduction(self) -> str:
        return self.homes[-1].text if self.homes else ""

    def accepted(self, site: Site) -> list[str]:
        return [rule.accept for rule in self.sites if rule.accept and names_site(rule.id, site)]

    def filed_urls(self) -> list[str]:
        """The pages that the editor has filed one by one. A crawl asks for them even if nothing links to them."""
        filed = []
        for rule in self.pages:
            if rule.pin or rule.cross_list:
                filed += [urls.without_fragment(url) for url in rule.url if isinstance(url, str)]
        return list(dict.fromkeys(filed))


def names_site(reference: str, site: Site) -> bool:
    """By the site's id or a start URL."""
    url = typed_url(reference)
    return reference == site.id or bool(url and urls.page_key(url) in {site.id, *map(urls.page_key, site.start)})
