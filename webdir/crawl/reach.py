"""Where one site's crawl may go. It can widen on the way, by what the start page shows."""

from dataclasses import replace
from functools import lru_cache

from webdir import urls
from webdir.crawl.checks.scope import may_move_to
from webdir.page import FOLLOWED, Page
from webdir.sites.site import Site, SiteIndex, scope_of


class Reach:
    def __init__(self, site: Site, index: SiteIndex) -> None:
        self.site, self.index = site, index
        self.owns = lru_cache(maxsize=1 << 12)(self._owns)

    def _owns(self, url: str) -> bool:
        site = self.index.site_of(url)
        return site is not None and site.id == self.site.id

    def wants(self, url: str) -> bool:
        return self.owns(url) and self.site.admits(url) and not urls.is_file(url)

    def widen(self, *folders: str) -> None:
        self.site = replace(self.site, scope=(*self.site.scope, *folders))
        self.index.add(self.site)
        self.owns.cache_clear()

    def follows_start(self, start_url: str, target: str) -> bool:
        """A start URL may lead elsewhere on its host, and the site then takes in the folder that it leads to."""
        if self.index.site_of(target) is None and may_move_to(start_url, target):
            self.widen(scope_of(target))
        return self.owns(target)

    def targets(self, page: Page) -> dict[tuple[str, bool], None]:
        """Where the page lets a crawler go, each with whether the link has `rel=nofollow`."""
        links = [link for link in page.links if link.kind in FOLLOWED and not page.nofollow]
        if self.site.render:
            return {(urls.without_fragment(link.url), link.nofollow): None for link in links}
        return {(link.url.partition("#")[0], link.nofollow): None for link in links}
