"""A rule follows a page that its site has moved.

The crawl after a move sees the redirect, so the page still has its old URL among its keys. Later crawls do not,
and the ledger then says which page the rule's address stood for.
"""

from collections.abc import Mapping

from webdir import urls
from webdir.analysis.summary import PageSummary
from webdir.directory.curation.addresses import Pattern
from webdir.directory.curation.targets import RuleTargets
from webdir.directory.folder_ids import digest


class MovedPages:
    def __init__(self, targets: RuleTargets, remembered: Mapping[str, list[str]]) -> None:
        self._targets, self._remembered = targets, remembered
        self.moves: dict[str, list[str]] = {}
        """What the ledger is to remember: for each address that was asked for, the pages that it names by a move."""

    def find(self, address: str | Pattern) -> list[str]:
        """The keys of what a rule's address names, or named before it moved."""
        if isinstance(address, Pattern):
            return self._find(address, digest(address.text))
        key = self._targets.key(address)
        page_url, mark, _ = address.partition("#")
        pages = self._find(page_url, digest(urls.page_key(address)))
        if not mark:
            return pages
        sections = [f"{page}#{key.partition('#')[2]}" for page in pages]
        return self._targets.find(address) or [section for section in sections if self._targets.exists(section)]

    def _find(self, address: str | Pattern, name: str) -> list[str]:
        keys = self._targets.find(address)
        missing = []
        # A URL that leads to a page today means that page, whatever it once meant.
        if isinstance(address, Pattern) or not keys:
            for known in self._remembered.get(name, ()):
                page = self._targets.page_with_digest(known)
                if page and not self._is_start(page):
                    keys.append(page.key)
                else:
                    missing.append(known)  # it may be back next month
        moves = {*missing, *(digest(key) for key in keys if self._has_moved(key, address))}
        if moves:
            self.moves[name] = sorted(moves)
        return list(dict.fromkeys(keys))

    def _has_moved(self, key: str, address: str | Pattern) -> bool:
        """Sites also send what they have deleted to their start page."""
        is_own = address.matches(key) if isinstance(address, Pattern) else urls.page_key(address) == key
        page = None if is_own else self._targets.page_of(key)
        return page is not None and not self._is_start(page)

    def _is_start(self, page: PageSummary) -> bool:
        site = self._targets.site(page.site)
        return site is not None and site.listing.url == page.url
