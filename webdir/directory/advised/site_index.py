"""Finding what an address in the advice names on one site."""

from webdir import urls
from webdir.analysis.sections.section import Section
from webdir.analysis.summary import PageSummary, SiteSummary
from webdir.directory.folder_ids import digest
from webdir.directory.model import Entry

MARK_LENGTH = 8


class SiteIndex:
    """It knows only what the crawl found on this site, so advice can add no URL and file no page of another site."""

    def __init__(self, site: SiteSummary) -> None:
        self._pages = {key: page for page in site.pages for key in page.keys}
        self.sections: dict[str, Section] = {}
        for section in site.sections.sections if site.sections else ():
            if section.url:
                self.sections.setdefault(self.key(section.url), section)

    def page(self, url: str) -> PageSummary | None:
        """The crawled page at that address, or the one that it names a part of."""
        return self._pages.get(urls.page_key(url))

    def key(self, url: str) -> str:
        """The same for every URL that reaches a page. A part of a page keeps its `#fragment`."""
        page = self.page(url)
        _, sign, fragment = url.partition("#")
        return (page.key if page else urls.page_key(url)) + sign + fragment

    def mark(self, url: str) -> str:
        """By which the advice file remembers that the model has judged the page."""
        return digest(self.key(url))[:MARK_LENGTH]

    def entry(self, url: str) -> Entry | None:
        """None for what is gone, or asks not to be listed."""
        section = self.sections.get(self.key(url))
        if section:
            return Entry(section.url, section.site, section.title, section.kind, folded=section.folded)
        page = self.page(url)
        if page and not page.noindex and "#" not in url:
            return Entry(page.url, page.site, page.title)
        return None
