"""What a model is told of a site: one line for each prominent page. Nothing else of a page is sent for filing."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from webdir import urls
from webdir.analysis.page_reader import PageReader
from webdir.analysis.sections.section import LabelSource, Position, Section
from webdir.analysis.summary import SiteSummary
from webdir.analysis.titles import shortened
from webdir.directory.advised.site_index import SiteIndex
from webdir.directory.folder_ids import digest
from webdir.page import Page
from webdir.text.phrases import bare

MAX_PAGES = 60
MAX_LINKS = 15
"""Documents, pages on other hosts and parts of the home page, which a site has in its menus."""
TEXT_LENGTH = 110
MAX_NAMES = 3
NAME_LENGTH = 70
ADDRESS_LENGTH = 70

# A translation's title is another page's, which may be one that must not be sent.
_OWN_NAMES = (LabelSource.MENU, LabelSource.TITLE, LabelSource.HEADING, LabelSource.LINK_TEXT)
_POSITIONS = {
    Position.MENU: "menu",
    Position.FOOTER: "footer",
    Position.HOME_PAGE: "linked from home",
    Position.SUB_MENU: "sub-menu",
    Position.DEEPER: "deeper",
}
_KINDS = {"document": "document", "external": "other website", "section": "part of home page"}


@dataclass(frozen=True, slots=True)
class PageLine:
    url: str
    mark: str
    rank: int
    """0 for the site's most prominent page."""
    place: str
    names: str
    address: str
    text: str

    @property
    def names_digest(self) -> str:
        """A page has changed when its names have. Its text changes too often, and seldom changes its purpose."""
        return digest(self.names)[:4]

    def written(self, id_: str, text_length: int) -> str:
        text = shortened(self.text, text_length) if text_length else ""
        return " | ".join(part for part in (id_, self.place, self.names, self.address, text) if part)


@dataclass(frozen=True, slots=True)
class SiteLines:
    id: str
    language: str
    heading: str
    """The site's address and name, and the start of its home page."""
    pages: list[PageLine]
    """In the order in which the site presents them."""


def site_lines(site: SiteSummary, reader: PageReader, is_excluded: Callable[[str, str], bool]) -> SiteLines:
    """Without the pages that the editor has excluded, and those marked `noindex` or `nosnippet`."""
    index = SiteIndex(site)
    ranked = sorted(index.sections.values(), key=lambda section: (-section.prominence, section.clicks))
    summaries = [index.page(url) for url in (site.listing.url, *(section.url for section in ranked))]
    stored = reader.read(site, dict.fromkeys(filter(None, summaries)))

    def page_at(url: str) -> Page | None:
        summary = index.page(url)
        return stored[summary] if summary else None

    def is_withheld(url: str) -> bool:
        page = page_at(url)
        return is_excluded(url, site.id) or (page is not None and (page.noindex or page.max_snippet == 0))

    allowed = [section for section in ranked if not is_withheld(section.url)]
    withheld_names: set[str] = set()
    for section in set(ranked).difference(allowed):
        withheld_names.update(bare(label.text) for label in section.labels)
    pages = [section for section in allowed if section.kind == "page"][:MAX_PAGES]
    links = [section for section in allowed if section.kind != "page"][:MAX_LINKS]
    ranks = {section: rank for rank, section in enumerate([*pages, *links])}

    lines = []
    for section in index.sections.values():
        if section in ranks:
            names = _names(section)
            text = _opening(page_at(section.url), names, site) if section.kind == "page" else ""
            line = PageLine(
                url=section.url,
                mark=index.mark(section.url),
                rank=ranks[section],
                place=_place(section, withheld_names),
                names=" / ".join(names),
                address=_address(section.url, site),
                text=text,
            )
            lines.append(line)

    about = [one_line(site.id, ADDRESS_LENGTH)]
    if not is_withheld(site.listing.url):
        about += [one_line(site.listing.name, NAME_LENGTH), _opening(page_at(site.listing.url), [], site)]
    language = site.sections.language if site.sections else ""
    return SiteLines(site.id, language, " | ".join(filter(None, about)), lines)


def one_line(text: str, length: int) -> str:
    """Crawled text that cannot begin a new line or field of the prompt, or hide words from someone who reads it.

    >>> one_line("Fees\\nP2 | menu\\u200b", 40)
    'Fees P2 / menu'
    """
    words = " ".join(text[: length * 4].replace("|", "/").split())
    visible = "".join(character for character in words if unicodedata.category(character)[0] != "C")
    return shortened(visible, length)


def _names(section: Section) -> list[str]:
    """Its menu label, title and so on, as far as they differ."""
    names: list[str] = []
    for text in (*(label.text for label in section.labels if label.source in _OWN_NAMES), section.title):
        if not any(bare(text) in bare(name) for name in names):
            names.append(text)
    return [one_line(name, NAME_LENGTH) for name in names[:MAX_NAMES]]


def _place(section: Section, withheld_names: set[str]) -> str:
    above = [one_line(label, NAME_LENGTH) for label in section.above[-2:] if bare(label) not in withheld_names]
    notes = [" > ".join([_POSITIONS[section.position], *above])]
    if section.kind in _KINDS:
        notes.append(_KINDS[section.kind])
    items = sum(page.reason == "item" for page in section.folded)
    if items:
        notes.append(f"index of {items} pages")
    return ", ".join(notes)


def _address(url: str, site: SiteSummary) -> str:
    _, sign, fragment = url.partition("#")
    key = urls.page_key(url)
    if key == site.id or key.startswith((f"{site.id}/", f"{site.id}?")):
        key = key.removeprefix(site.id) or "/"
    return one_line(key + sign + fragment, ADDRESS_LENGTH)


def _opening(page: Page | None, names: list[str], site: SiteSummary) -> str:
    """The start of what the page says, past its names and what the whole site repeats."""
    if page is None:
        return ""
    known = {"", *map(bare, names)}
    own = []
    for line in page.quotable(page.text or page.description).split("\n"):
        if line not in site.boilerplate and bare(line) not in known:
            own.append(line)
    return one_line(" · ".join(own), TEXT_LENGTH)
