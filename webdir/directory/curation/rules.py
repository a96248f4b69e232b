"""The curation file's rules. `where` is the place of a rule in the file, for messages."""

from dataclasses import dataclass

from webdir import urls
from webdir.directory.curation.addresses import Pattern, typed_url
from webdir.sites.site import Site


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


@dataclass(frozen=True, slots=True)
class SiteRule:
    where: str
    id: str
    name: str = ""
    accept: str = ""
    """A day or a time in ISO 8601 and UTC. Crawls up to then are published however few pages they found."""

    def names(self, site: Site) -> bool:
        """By the site's id or a start URL."""
        url = typed_url(self.id)
        return self.id == site.id or bool(url and urls.page_key(url) in {site.id, *map(urls.page_key, site.start)})


@dataclass(frozen=True, slots=True)
class Curation:
    folders: tuple[FolderRule, ...] = ()
    orders: tuple[OrderRule, ...] = ()
    pages: tuple[PageRule, ...] = ()
    sites: tuple[SiteRule, ...] = ()

    def site_name(self, site: Site) -> str:
        return next((rule.name for rule in reversed(self.sites) if rule.name and rule.names(site)), site.name)

    def accepted(self, site: Site) -> list[str]:
        return [rule.accept for rule in self.sites if rule.accept and rule.names(site)]
