"""Everything that a rule can name: crawled pages, and the documents, other sites and sections that they link to."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from urllib.parse import unquote

from webdir import urls
from webdir.analysis.sections.section import EntryKind
from webdir.analysis.summary import LinkSummary, PageSummary, SiteSummary
from webdir.analysis.titles import MAX_TITLE_LENGTH, shortened
from webdir.directory.curation.addresses import Pattern
from webdir.directory.model import Entry

NEIGHBOURS = 20

_ELSEWHERE: dict[str, EntryKind] = {"document": "document", "external": "external"}


class RuleTargets:
    """A thing's key is the same whichever of its URLs is given. A section's is its page's, with the `#fragment`."""

    def __init__(self, sites: Sequence[SiteSummary]) -> None:
        self.sites = sites
        self._pages: dict[str, PageSummary] = {}
        self._keys: dict[str, str] = {}
        pages = [page for site in sites for page in site.pages]
        for page in pages:
            self._pages.update(dict.fromkeys(page.keys, page))
        # A redirect from another site must not take a page's own address from it.
        for page in pages:
            self._keys[page.url] = page.key
            self._pages[page.key] = page

    def page(self, url: str) -> PageSummary | None:
        return self._pages.get(urls.page_key(url))

    def key(self, url: str) -> str:
        if url in self._keys:
            return self._keys[url]
        page = self.page(url)
        key = page.key if page else urls.page_key(url)
        fragment = url.partition("#")[2]
        return f"{key}#{unquote(fragment)}" if fragment else key

    def find(self, address: str | Pattern) -> list[str]:
        """The keys of what a rule's address names."""
        if isinstance(address, Pattern):
            return list(dict.fromkeys(self._matching(address)))
        # A rule for a section that is gone must not fall on its whole page.
        key = self.key(address)
        return [key] if key in self._pages or key in self._links else []

    def near(self, key: str) -> list[str]:
        """The keys that sort beside one that is not there, and so begin most like it."""
        place = bisect_left(self._spellings, key)
        return self._spellings[max(0, place - NEIGHBOURS) : place + NEIGHBOURS]

    def entry(self, key: str) -> Entry | None:
        """None for what asks not to be listed."""
        if key in self._pages:
            listed = self._pages[key]
            return None if listed.noindex else Entry(listed.url, listed.site, listed.title)
        site, link = self._links[key]
        url = urls.permalink(link.url if "#" in key else urls.without_fragment(link.url))
        page = self.page(url)
        if page and page.noindex:
            return None
        return Entry(url, site, shortened(link.text or url, MAX_TITLE_LENGTH), _ELSEWHERE.get(link.kind, "section"))

    def _matching(self, pattern: Pattern) -> Iterator[str]:
        first = bisect_left(self._spellings, pattern.prefix)
        for key in islice(self._spellings, first, None):
            if not key.startswith(pattern.prefix):
                break
            if pattern.matches(key):
                yield self._pages[key].key if key in self._pages else key

    @cached_property
    def _spellings(self) -> list[str]:
        return sorted({*self._pages, *self._links})

    @cached_property
    def _links(self) -> dict[str, tuple[str, LinkSummary]]:
        """Each with the site and the link that have it on the most pages."""
        links: dict[str, tuple[str, LinkSummary]] = {}
        for site in self.sites:
            for link in site.links:
                keys = []
                if link.kind in _ELSEWHERE:
                    keys.append(self.key(urls.without_fragment(link.url)))
                if "#" in link.url:
                    keys.append(self.key(link.url))
                for key in keys:
                    if key not in links or link.pages > links[key][1].pages:
                        links[key] = site.id, link
        return links
