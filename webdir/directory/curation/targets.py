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
from webdir.directory.curation.rules import names_site
from webdir.directory.model import Entry, Folder, walk
from webdir.helpers.messages import did_you_mean

NEIGHBOURS = 20

_TEXT_FRAGMENT = ":~:text="
_ELSEWHERE: dict[str, EntryKind] = {"document": "document", "external": "external"}


class RuleTargets:
    """A thing's key is the same whichever of its URLs is given. A section's is its page's, with the `#fragment`."""

    def __init__(self, sites: Sequence[SiteSummary], drafted: Sequence[Folder] = ()) -> None:
        """The draft may list passages of pages, to which no page links."""
        self.sites = sites
        self._sites = {site.id: site for site in sites}
        self._pages: dict[str, PageSummary] = {}
        self._keys: dict[str, str] = {}
        pages = [page for site in sites for page in site.pages]
        for page in pages:
            self._pages.update(dict.fromkeys(page.keys, page))
        # A redirect from another site must not take a page's own address from it.
        for page in pages:
            self._keys[page.url] = page.key
            self._pages[page.key] = page
        self._passages: dict[str, Entry] = {}
        for folder, _ in walk(drafted):
            for entry in (*folder.entries, *folder.candidates):
                if entry.kind == "section":
                    self._passages.setdefault(self.key(entry.url), entry)

    def site(self, reference: str) -> SiteSummary | None:
        """The site of that id or start URL."""
        if reference in self._sites:
            return self._sites[reference]
        return next((site for site in self.sites if names_site(reference, site.site)), None)

    def unknown_site(self, reference: str) -> str:
        ids = {known: site.id for site in self.sites for known in (site.listing.name, site.id)}
        return f"no listed site is {reference!r}{did_you_mean(reference, ids)}"

    def page(self, url: str) -> PageSummary | None:
        return self._pages.get(urls.page_key(url))

    def page_of(self, key: str) -> PageSummary | None:
        return self._pages.get(key)

    def key(self, url: str) -> str:
        if url in self._keys:
            return self._keys[url]
        page = self.page(url)
        key = page.key if page else urls.page_key(url)
        fragment = url.partition("#")[2]
        if fragment.startswith(_TEXT_FRAGMENT):
            fragment = fragment.partition(",-")[0]  # the words after a heading change more often than it does
        return f"{key}#{unquote(fragment)}" if fragment else key

    def find(self, address: str | Pattern) -> list[str]:
        """The keys of what a rule's address names."""
        if isinstance(address, Pattern):
            return list(dict.fromkeys(self._matching(address)))
        # A rule for a section that is gone must not fall on its whole page.
        key = self.key(address)
        return [key] if self.sites_with(key) else []

    def near(self, key: str) -> list[str]:
        """The keys that sort beside one that is not there, and so begin most like it."""
        place = bisect_left(self._spellings, key)
        return self._spellings[max(0, place - NEIGHBOURS) : place + NEIGHBOURS]

    def sites_with(self, key: str) -> set[str]:
        """The ids of the sites that have the page, or link to it."""
        own = self._pages.get(key) or self._passages.get(key)
        linking = set(self._links.get(key, ()))
        return linking | {own.site} if own else linking

    def entry(self, key: str, site: str = "") -> Entry | None:
        """As one of `sites_with` lists it: by default its own, or the one that links to it most.

        None for what asks not to be listed.
        """
        listed = self._pages.get(key)
        if listed and site in ("", listed.site):
            return None if listed.noindex else Entry(listed.url, listed.site, listed.title)
        passage = self._passages.get(key)
        if passage and site in ("", passage.site):
            return Entry(passage.url, passage.site, passage.title, passage.kind)
        links = self._links[key]
        site = site or max(links, key=lambda linking: links[linking].pages)
        link = links[site]
        url = urls.permalink(link.url if "#" in key else urls.without_fragment(link.url))
        page = self.page(url)
        if page and page.noindex:
            return None
        kind = _ELSEWHERE.get(link.kind, "section" if "#" in link.url else "page")
        return Entry(url, site, shortened(link.text or url, MAX_TITLE_LENGTH), kind)

    def _matching(self, pattern: Pattern) -> Iterator[str]:
        first = bisect_left(self._spellings, pattern.prefix)
        for key in islice(self._spellings, first, None):
            if not key.startswith(pattern.prefix):
                break
            if pattern.matches(key):
                yield self._pages[key].key if key in self._pages else key

    @cached_property
    def _spellings(self) -> list[str]:
        return sorted({*self._pages, *self._passages, *self._links})

    @cached_property
    def _links(self) -> dict[str, dict[str, LinkSummary]]:
        """For each site that links there, the link that it has on the most pages."""
        links: dict[str, dict[str, LinkSummary]] = {}
        for site in self.sites:
            for link in site.links:
                keys = []
                if link.kind in _ELSEWHERE or "#" not in link.url:
                    keys.append(self.key(urls.without_fragment(link.url)))
                if "#" in link.url:
                    keys.append(self.key(link.url))
                for key in keys:
                    by_site = links.setdefault(key, {})
                    if site.id not in by_site or link.pages > by_site[site.id].pages:
                        by_site[site.id] = link
        return links
