"""Everything that a rule can name: crawled pages, and the documents, other sites and sections that they link to."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache

from webdir import urls
from webdir.analysis.sections.section import EntryKind
from webdir.analysis.summary import LinkSummary, PageSummary, SiteSummary
from webdir.analysis.titles import MAX_TITLE_LENGTH, shortened
from webdir.directory.curation.addresses import Pattern, section_part
from webdir.directory.curation.crawled import Crawled
from webdir.directory.curation.rules import names_site
from webdir.directory.model import Entry, Folder, walk
from webdir.helpers.messages import did_you_mean

NEIGHBOURS = 20
MAX_REMEMBERED_KEYS = 1 << 17

_ELSEWHERE: dict[str, EntryKind] = {"document": "document", "external": "external"}


class RuleTargets:
    """A thing's key is the same whichever of its URLs is given. A section's is its page's, with the `#fragment`.

    A question reads only the sites that it concerns, and its answer is remembered.
    """

    def __init__(self, sites: Sequence[SiteSummary], drafted: Sequence[Folder] = ()) -> None:
        """The draft may list passages of pages, to which no page links."""
        self.sites = sites
        self._sites = {site.id: site for site in sites}
        self._drafted = drafted
        self._crawled = Crawled(sites)
        self.key = lru_cache(MAX_REMEMBERED_KEYS)(self._key)
        self.possible_owners = cache(self._crawled.possible_owners)
        self.possible_linkers = cache(lambda key: self._crawled.possible_linkers(self._page_keys(key)))
        self.near = cache(self._near)
        self._started_at = cache(self._find_by_start)
        self._matching = cache(self._find_matching)
        self._links = cache(self._find_links)
        self._is_linked = cache(lambda key: any(self._each_link(key)))
        self.page_with_digest = cache(lambda digest: self._crawled.with_fingerprint(int(digest, 16)))

    def site(self, reference: str) -> SiteSummary | None:
        """The site of that id or start URL."""
        return self._sites.get(reference) or self._started_at(reference)

    def unknown_site(self, reference: str) -> str:
        ids = {known: site.id for site in self.sites for known in (site.listing.name, site.id)}
        return f"no listed site is {reference!r}{did_you_mean(reference, ids)}"

    def page(self, url: str) -> PageSummary | None:
        return self._crawled.page(urls.page_key(url))

    def page_of(self, key: str) -> PageSummary | None:
        return self._crawled.page(key)

    def find(self, address: str | Pattern) -> list[str]:
        """The keys of what a rule's address names."""
        if isinstance(address, Pattern):
            return list(self._matching(address))
        # A rule for a section that is gone must not fall on its whole page.
        key = self.key(address)
        return [key] if self.exists(key) else []

    def exists(self, key: str) -> bool:
        """Whether any site has the page, or links to it."""
        return bool(self.page_of(key) or key in self._passages or self._is_linked(key))

    def has(self, site: str, key: str) -> bool:
        """Whether that site has the page, or links to it."""
        own = self.page_of(key) or self._passages.get(key)
        return (own is not None and own.site == site) or bool(site and self._links(key, site))

    def entry(self, key: str, site: str = "") -> Entry | None:
        """As a site that `has` it lists it: by default its own, or the one that links to it most.

        None for what asks not to be listed.
        """
        listed = self.page_of(key)
        if listed and site in ("", listed.site):
            return None if listed.noindex else Entry(listed.url, listed.site, listed.title)
        passage = self._passages.get(key)
        if passage and site in ("", passage.site):
            return Entry(passage.url, passage.site, passage.title, passage.kind)
        links = self._links(key, site)
        site = site or max(links, key=lambda linking: links[linking].pages)
        return self._link_entry(links[site], key, site)

    def offered_by(self, site: SiteSummary) -> dict[str, Entry]:
        """Its `entry` for each of its pages and links that may be listed, by key."""
        pages = {page.key: page for page in site.pages}
        entries = {key: Entry(page.url, site.id, page.title) for key, page in pages.items() if not page.noindex}
        for link in sorted(site.links, key=lambda link: -link.pages):
            key = self._key(link.url)
            if key not in pages and key not in entries and (entry := self._link_entry(link, key, site.id)):
                entries[key] = entry
        return entries

    def _link_entry(self, link: LinkSummary, key: str, site: str) -> Entry | None:
        url = urls.permalink(link.url if "#" in key else urls.without_fragment(link.url))
        page = self.page(url)
        if page and page.noindex:
            return None
        kind = _ELSEWHERE.get(link.kind, "section" if "#" in link.url else "page")
        return Entry(url, site, shortened(link.text or url, MAX_TITLE_LENGTH), kind)

    def _key(self, url: str) -> str:
        return self._crawled.own_key(urls.page_key(url)) + section_part(url)

    def _near(self, key: str) -> list[str]:
        """The keys in the same folder that sort beside one that is not there, and so begin most like it."""
        spellings = sorted(set(self._spellings(key.rpartition("/")[0] + "/")))
        place = bisect_left(spellings, key)
        return spellings[max(0, place - NEIGHBOURS) : place + NEIGHBOURS]

    def _find_by_start(self, reference: str) -> SiteSummary | None:
        return next((site for site in self.sites if names_site(reference, site.site)), None)

    def _find_matching(self, pattern: Pattern) -> list[str]:
        matching = filter(pattern.matches, self._spellings(pattern.prefix))
        keys = {spelling: self._crawled.own_key(spelling) for spelling in matching}
        return list(dict.fromkeys(keys[spelling] for spelling in sorted(keys)))

    def _spellings(self, prefix: str) -> Iterator[str]:
        """The keys that begin like this, a page's other addresses among them. Some come more than once."""
        yield from (key for key in self._passages if key.startswith(prefix))
        for site in self._crawled.sites_under(prefix):
            keys = list(site.pages)
            for links in site.links.values():
                keys += [key for link in links for key in self._link_keys(link)]
            yield from (key for key in keys if key.startswith(prefix))

    def _find_links(self, key: str, site: str) -> dict[str, LinkSummary]:
        """For each site that links there, or only for `site`, the link that it has on the most pages."""
        links: dict[str, LinkSummary] = {}
        for linking, link in self._each_link(key, site):
            if linking not in links or link.pages > links[linking].pages:
                links[linking] = link
        return links

    def _each_link(self, key: str, site: str = "") -> Iterator[tuple[str, LinkSummary]]:
        links = self._crawled.links(self._page_keys(key), site)
        return ((linking, link) for linking, link in links if key in self._link_keys(link))

    def _page_keys(self, key: str) -> list[str]:
        """Those of its page's addresses. A `#` begins the name of a section, unless it is part of the page's key."""
        page_keys = [key[:place] for place, character in enumerate(f"{key}#") if character == "#"]
        for page in filter(None, list(map(self.page_of, page_keys))):
            page_keys += page.keys
        return list(dict.fromkeys(page_keys))

    def _link_keys(self, link: LinkSummary) -> list[str]:
        keys = []
        if link.kind in _ELSEWHERE or "#" not in link.url:
            keys.append(self._key(urls.without_fragment(link.url)))
        if "#" in link.url:
            keys.append(self._key(link.url))
        return keys

    @cached_property
    def _passages(self) -> dict[str, Entry]:
        passages: dict[str, Entry] = {}
        for folder, _ in walk(self._drafted):
            for entry in (*folder.entries, *folder.candidates):
                if entry.kind == "section":
                    passages.setdefault(self.key(entry.url), entry)
        return passages
