"""Looking up the crawled pages and their links by page key. Only the sites that have the key are read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from webdir import urls
from webdir.analysis.fingerprints import FingerprintIndex, SiteFingerprints, fingerprint
from webdir.analysis.summary import LinkSummary, PageSummary, SiteSummary

MAX_OPEN_SITES = 16


class OpenSite:
    """One site's pages and links, by page key."""

    def __init__(self, site: SiteSummary) -> None:
        self.site = site

    @cached_property
    def pages(self) -> dict[str, PageSummary]:
        pages = self.site.pages
        by_any_key = {key: page for page in pages for key in page.keys}
        return by_any_key | {page.key: page for page in pages}

    @cached_property
    def links(self) -> dict[str, list[LinkSummary]]:
        links = defaultdict(list)
        for link in self.site.links:
            links[urls.page_key(link.url)].append(link)
        return dict(links)


class Crawled:
    """It remembers the pages that it was asked for, and no others."""

    def __init__(self, sites: Sequence[SiteSummary]) -> None:
        self._sites = sites
        self._numbers = {site.id: number for number, site in enumerate(sites)}
        self._pages: dict[str, PageSummary | None] = {}
        self._open = lru_cache(MAX_OPEN_SITES)(lambda number: OpenSite(sites[number]))

    def page(self, key: str) -> PageSummary | None:
        """A redirect from another site does not take a page's own address from it."""
        if key not in self._pages:
            pages = [site.pages[key] for site in self._having(fingerprint(key)) if key in site.pages]
            own = [page for page in pages if page.key == key]
            self._pages[key] = (own or pages)[-1] if pages else None
        return self._pages[key]

    def own_key(self, key: str) -> str:
        """That of the page which the key reaches. No site is read unless the key is one of a page's other addresses."""
        if key not in self._pages and not self._aliases.sites(fingerprint(key)):
            return key
        page = self.page(key)
        return page.key if page else key

    def with_fingerprint(self, wanted: int) -> PageSummary | None:
        for site in self._having(wanted):
            for key in site.pages:
                if fingerprint(key) == wanted:
                    return self.page(key)
        return None

    def possible_owners(self, key: str) -> set[str]:
        """The id of every site that has a page with this as its own key, and very seldom another. None is read."""
        return {self._sites[number].id for number in self._own_keys.sites(fingerprint(key))}

    def possible_linkers(self, keys: Sequence[str]) -> set[str]:
        """Likewise for the sites that link to any of those pages, or to their sections."""
        return {self._sites[number].id for key in keys for number in self._links.sites(fingerprint(key))}

    def links(self, keys: Sequence[str], site_id: str = "") -> Iterator[tuple[str, LinkSummary]]:
        """The links to those pages or their sections, each with its site's id. With `site_id`, only that site's."""
        linking = {site_id} & self._numbers.keys() if site_id else self.possible_linkers(keys)
        for id_ in sorted(linking, key=self._numbers.__getitem__):
            for key in keys:
                yield from ((id_, link) for link in self._open(self._numbers[id_]).links.get(key, ()))

    def sites_under(self, prefix: str) -> Iterator[OpenSite]:
        """Those that may have a page or a link whose key begins like this."""
        for number, fingerprints in enumerate(self._fingerprints):
            if fingerprints.may_have(prefix):
                yield self._open(number)

    def _having(self, wanted: int) -> Iterator[OpenSite]:
        return map(self._open, sorted({*self._own_keys.sites(wanted), *self._aliases.sites(wanted)}))

    @cached_property
    def _fingerprints(self) -> list[SiteFingerprints]:
        return [site.fingerprints for site in self._sites]

    @cached_property
    def _own_keys(self) -> FingerprintIndex:
        return FingerprintIndex([site.pages for site in self._fingerprints])

    @cached_property
    def _aliases(self) -> FingerprintIndex:
        return FingerprintIndex([site.aliases for site in self._fingerprints])

    @cached_property
    def _links(self) -> FingerprintIndex:
        return FingerprintIndex([site.links for site in self._fingerprints])
