"""What a site is, and which site a URL belongs to."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from webdir import urls

_CLIMBS = re.compile(r"[/\\]\.\.(?:[/\\;]|$)")


@dataclass(frozen=True, slots=True)
class Site:
    start: tuple[str, ...]
    scope: tuple[str, ...]
    """Prefixes of a host and a path, as `urls.location` spells them, each with its final slash.

    `*.example.org/` stands for `example.org/` and for every host beneath it.
    """
    name: str = ""
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    max_pages: int | None = None
    max_depth: int | None = None
    encoding: str | None = None
    ignore: tuple[str, ...] = ()
    render: bool = False
    language: str = ""
    """The language tag to ask the server for. Empty for the site's own choice."""
    ca_file: str = ""
    """A PEM file with the certificates to trust for this site."""
    verify: bool = True
    """Whether its certificate is checked."""
    has_given_scope: bool = field(default=False, compare=False)
    """Whether the user wrote the scope. A crawl may widen only one that it took from the start URLs."""

    @property
    def id(self) -> str:
        return self.scope[0].rstrip("/")

    def covers(self, url: str) -> bool:
        place = urls.location(url) + "/"
        is_inside = place.startswith(self.scope) or any(wide.startswith(self.scope) for wide in _with_wildcards(place))
        return is_inside and not _CLIMBS.search(place)

    def admits(self, url: str) -> bool:
        """Whether the include and exclude patterns let the URL in, as it is sent or as people read it."""
        if not self.include and not self.exclude:
            return True
        spellings = {url, unquote(url)}

        def matches(patterns: tuple[str, ...]) -> bool:
            return any(re.search(pattern, spelling) for pattern in patterns for spelling in spellings)

        return (not self.include or matches(self.include)) and not matches(self.exclude)


def _with_wildcards(place: str) -> Iterator[str]:
    """
    >>> list(_with_wildcards("a.example.org/x"))
    ['*.a.example.org/x', '*.example.org/x']
    """
    host, slash, path = place.partition("/")
    while "." in host:
        yield f"*.{host}{slash}{path}"
        host = host.partition(".")[2]


def scope_of(url: str) -> str:
    """The folder that a start URL stands for: `host/conf` means `/conf/`, and `host/index-j.html` means `/`."""
    return urls.folder(url) if urls.is_page_file(url) or urls.is_file(url) else urls.location(url).rstrip("/") + "/"


class SiteIndex:
    """Finds a URL's site. Where one site lies inside another, the inner one has it."""

    def __init__(self, sites: Iterable[Site]) -> None:
        self._by_prefix: dict[str, Site] = {}
        self._has_wildcards = False
        for site in sites:
            self.add(site)

    def add(self, site: Site) -> None:
        self._by_prefix.update(dict.fromkeys(site.scope, site))
        self._has_wildcards |= any(prefix.startswith("*.") for prefix in site.scope)

    def site_of(self, url: str) -> Site | None:
        place = urls.location(url)
        site = self._innermost(place)
        if not site and self._has_wildcards:
            site = next(filter(None, map(self._innermost, _with_wildcards(place))), None)
        return site if site and site.covers(url) else None

    def _innermost(self, place: str) -> Site | None:
        while place:
            if site := self._by_prefix.get(f"{place}/"):
                return site
            place = place.rpartition("/")[0]
        return None

    def has_site_under(self, folder: str, *, besides: Site) -> bool:
        return any(prefix.startswith(folder) and site.id != besides.id for prefix, site in self._by_prefix.items())
